// A random program as a whole: its theme, buffers, aliases and calls.
#include "tests/random/generator.h"
#include "tests/random/oracle.h"
#include "tests/random/samples.h"

#include <llvm/ADT/STLExtras.h>

namespace weft::random {

void Generator::chooseTheme() {
    program.isIntegerOnly = chance(42);
    const bool favoursFloats = !program.isIntegerOnly && chance(60);
    theme = {.favourite = favoursFloats ? pick({Type::Float, Type::Float, Type::Double}) : integerType(),
             .favouritePercent = favoursFloats ? 85 : pick({0, 50, 85}),
             .bitwisePercent = pick({3, 3, 3, 30}),
             .updatePercent = pick({0, 0, 50}),
             .constantMaskPercent = pick({0, 0, 0, 0, 0, 0, 0, 35}),
             .conversionPercent = 5,
             .isContiguous = chance(45),
             .clampsIndices = chance(favoursFloats ? 50 : 20),
             .hidesIndices = chance(10),
             .floatBits = chance(75) ? kAnyReal : kWholeFloatBits};
    if (favoursFloats)
        return;
    if (chance(35)) {
        // Conversions need buffers of several types, or they cancel out.
        theme.favouritePercent = 0;
        theme.conversionPercent = 50;
    } else if (chance(35)) {
        // Bit operations under masks, in one type.
        theme.favouritePercent = 90;
        theme.bitwisePercent = theme.updatePercent = 70;
    }
}

void Generator::chooseIdiom() {
    theme.idiom =
        pick({Theme::Arms, Theme::Arms, Theme::Arms, Theme::Folds, Theme::Folds, Theme::NarrowSums, Theme::NarrowSums,
              Theme::Columns, Theme::Lookups, Theme::Lookups, Theme::ShortRows, Theme::Calls, Theme::Chains,
              Theme::Chains, Theme::Chains, Theme::Lattices, Theme::Refills, Theme::Refills});
    theme.updatePercent = theme.constantMaskPercent = 0;
    if (theme.idiom == Theme::Lookups || theme.idiom == Theme::Calls || theme.idiom == Theme::Lattices) {
        theme.isContiguous = chance(25);
    } else if (chance(85)) {
        theme.isContiguous = true;
        theme.clampsIndices = false;
    }
    if (theme.idiom == Theme::NarrowSums) {
        theme.favourite =
            pick({Type::UInt8, Type::UInt8, Type::UInt8, Type::Int16, Type::Int16, Type::Int8, Type::UInt16});
        theme.favouritePercent = 95;
    } else if ((theme.idiom == Theme::Folds || theme.idiom == Theme::Columns) && chance(65)) {
        // Steps in floating point are slow, and so the likeliest to be regrouped.
        program.isIntegerOnly = false;
        theme.favourite = pick({Type::Float, Type::Float, Type::Float, Type::Double});
        theme.favouritePercent = 95;
    }
}

Buffer Generator::anyBuffer() {
    Buffer buffer{.fields = {anyType()}};
    if (!theme.isContiguous && chance(20)) {
        buffer.form =
            pick({Buffer::Struct, Buffer::Struct, Buffer::ArrayInStruct, Buffer::StructInStruct, Buffer::Vector});
        buffer.fields.resize(between(2, 4), buffer.fields[0]);
    } else if (!theme.isContiguous && chance(10)) {
        buffer.form = Buffer::Struct;
        for (int count = between(1, 3); count > 0; --count)
            buffer.fields.push_back(chance(50) ? anyType() : pick({Type::Int16, Type::UInt8, Type::Int8}));
    }
    buffer.bits = llvm::any_of(buffer.fields, isFloating) ? theme.floatBits : pick({64U, 64U, 64U, 12U, 5U});
    return buffer;
}

void Generator::addViews() {
    for (unsigned id = 0; id < kBuffers; ++id)
        program.views.push_back({id});
    scope.views = {0, 1, 2, 3};

    const bool passesTwice = chance(theme.idiom == Theme::Arms ? 55 : 35);
    const unsigned shared = next() % kOrdinaryBuffers;
    while (program.views.size() < kPointers) {
        if (passesTwice)
            scope.views.push_back(program.views.size());
        program.views.push_back({chance(70) ? shared : static_cast<unsigned>(next() % kOrdinaryBuffers)});
    }
    if (chance(passesTwice ? 60 : 10))
        program.linkage = anyLinkage();
    program.showsAliases = chance(60);

    while (chance(25)) {
        const unsigned buffer = next() % kOrdinaryBuffers;
        // The bytes of a NaN are open, and so are those of padding.
        const Buffer &viewed = program.buffers[buffer];
        const bool hasDefinedBytes =
            !isFloating(viewed.fields[0]) && llvm::all_equal(viewed.fields) && viewed.form != Buffer::Vector;
        scope.views.push_back(program.views.size());
        program.views.push_back({buffer, between(-3, 3), chance(30), hasDefinedBytes && chance(40)});
    }
}

void Generator::addTable() {
    Variable table{
        .name = "t", .type = anyType(), .isVarying = false, .shape = Variable::Table, .length = 2U << between(0, 5)};
    const bool isReal = isFloating(table.type) && theme.floatBits == kAnyReal;
    table.bits = isFloating(table.type) ? theme.floatBits : bitsOf(table.type);
    for (unsigned index = 0; index < table.length; ++index)
        table.values.push_back(isReal ? ordinaryReal(next(), table.type) : sample(next(), table.type, table.bits));
    scope.variables.push_back(addVariable(table));
}

void Generator::addCalls() {
    const bool anyHasRows = llvm::any_of(program.phases, [](const Phase &phase) { return phase.hasRows(); });
    const auto addCall = [&](int length, bool isFlat) {
        const int divisor = chance(70) ? pick({1, 2, 3, 5, 7, 8, 10, 100, -3, -4, 127}) : static_cast<int>(next()) | 1;
        const int giant = between(1 << 21, 1 << 22) * pick({256, -256});
        program.calls.push_back({{length, between(1, length > 50 ? 3 : 5), between(-5, 8), divisor, giant}, isFlat});
    };
    // A tail alone, whole gangs alone, and both.
    for (const int length : {between(0, 7), pick({8, 16, 32, 64}), between(9, 50), between(65, anyHasRows ? 80 : 200)})
        addCall(length, /*isFlat=*/false);
    if (!program.isIntegerOnly && theme.floatBits == kAnyReal)
        for (const int length : {16, 32, 32, 64, 64, 128})
            addCall(length + between(1, 15), /*isFlat=*/true);

    // A constant length is very short, or at or beside a multiple of the gang's width.
    const int length = chance(35) ? pick({1, 1, 2, 3, 4, 5}) : pick({4, 8, 16, 16, 32, 64}) + pick({-1, 0, 1, 1, 2});
    program.isConstant[kLength] = chance(theme.idiom == Theme::None ? 30 : 12);
    if (program.isConstant[kLength])
        program.calls[0].arguments[kLength] = length;
    for (const Parameter parameter : {kHeight, kSmall, kDivisor})
        program.isConstant[parameter] = chance(12);
    for (Call &call : program.calls)
        for (unsigned parameter = 0; parameter < kParameters; ++parameter)
            if (program.isConstant[parameter])
                call.arguments[parameter] = program.calls[0].arguments[parameter];
}

Program Generator::run() {
    for (const auto &[name, bits] : {std::pair{"n", 8U}, {"h", 3U}, {"u", 4U}, {"d", 31U}, {"g", 31U}})
        program.variables.push_back({.name = name, .isVarying = false, .bits = bits});
    scope.variables = {kLength, kHeight, kSmall, kDivisor};

    chooseTheme();
    const bool hasMatrices = chance(3);
    if (!hasMatrices && chance(48))
        chooseIdiom();
    if (hasMatrices)
        addMatrixBuffers();
    while (program.buffers.size() < kOrdinaryBuffers)
        program.buffers.push_back(anyBuffer());
    program.buffers.push_back({.fields = {Type::Int32}, .bits = 64});
    program.buffers.push_back({.fields = {Type::Int64}, .bits = 64});
    addViews();
    if (chance(20))
        addTable();

    for (int phases = chance(8) ? 2 : 1; phases > 0; --phases) {
        if (hasMatrices)
            addMatrixPhase();
        else if (theme.idiom == Theme::Columns)
            addColumnPhase();
        else if (theme.idiom == Theme::None && chance(28))
            addUniformPhase();
        else
            addPhase();
    }
    addCalls();
    program.isExternalOnly = chance(85);
    return std::move(program);
}

Case generate(std::uint64_t seed) {
    for (unsigned attempt = 0;; ++attempt) {
        Program program = Generator(seed, attempt).run();
        if (std::optional<std::vector<Outcome>> expected = interpret(program))
            return {std::move(program), std::move(*expected)};
    }
}

} // namespace weft::random
