// Random gathers at an index that comes from data: runs of elements, the pairs of an interpolation, and small tables.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>

namespace weft::random {

Expr Generator::keep(Block &block, const Expr &value) {
    scope.variables.push_back(addVariable({.name = "j", .type = value.type, .bits = value.bits}));
    block.push_back({.kind = Stmt::Declare, .exprs = {value}, .variable = scope.variables.back()});
    return read(scope.variables.back());
}

/// An index whose range the compiler can see.
Expr Generator::tableIndex() {
    const Expr datum = fit(load(), Type::Int32, 31);
    const int entries = pick({2, 3, 4, 5, 8, 9, 12, 16, 17, 32, 33, 64, 128});
    switch (between(0, 4)) {
    case 0:
        return operation(Op::Clamp, {datum, constant(pick({0, 0, -1})), constant(entries - 1)});
    case 1:
        return with(Op::Remainder, chance(50) ? datum : cast(datum, Type::UInt32), entries);
    case 2:
        return with(Op::ShiftRight, cast(datum, pick({Type::UInt8, Type::Int8})), between(0, 6));
    default:
        return with(Op::And, datum, entries - 1);
    }
}

/// Neighbouring elements or fields, perhaps with gaps, in either order.
void Generator::addRun(Block &block, unsigned view) {
    Expr index = chance(25) ? tableIndex() : fit(load(), Type::Int32, pick({8U, 10U, 11U}));
    if (chance(25))
        index = operation(Op::Add, {cast(index, Type::Int32), parameter(kSmall)});
    index = keep(block, cast(index, pick({Type::Int32, Type::Int32, Type::Int32, Type::Int32, Type::UInt32,
                                          Type::UInt32, Type::Int64})));
    const int fields =
        program.views[view].isBytes ? 1 : static_cast<int>(program.buffers[program.views[view].buffer].fields.size());
    if (const int stride = pick({1, 1, 1, 2, 3, 4}); stride != 1)
        index = with(Op::Multiply, index, stride);
    const int count = pick({2, 2, 3, 3, 4, 4, 5, 8});
    const int first = pick({0, 0, 0, 1, -1});
    const bool isReversed = chance(20);
    for (int step = 0; step < count; ++step) {
        const int part = isReversed ? count - 1 - step : step;
        Expr element = access(view, plus(index, first + part / fields));
        if (fields > 1) {
            const Buffer &buffer = program.buffers[program.views[view].buffer];
            element.field = part % fields;
            element.type = buffer.fields[element.field];
            element.bits = buffer.bitsIn(element.field);
        }
        if (chance(88))
            keep(block, element);
        if (const std::optional<unsigned> written = chance(5) ? writableView() : std::nullopt)
            addStores(block, *written);
    }
}

void Generator::addClampedPair(Block &block, unsigned view) {
    // Sometimes most gangs have a lane at an edge, and sometimes few do.
    const Expr near =
        keep(block, plus(with(Op::And, fit(load(), Type::Int32, 31), pick({7, 31, 63})), pick({0, 0, -1})));
    const Expr last = chance(70) ? parameter(kLength) : constant(pick({6, 30, 62, 100}));
    const auto clamped = [&](const Expr &index) { return operation(Op::Clamp, {index, constant(0), last}); };
    const int step = chance(85) ? 1 : pick({2, -1});
    const Expr left = keep(block, chance(75) ? clamped(near) : near);
    const Expr right =
        keep(block, chance(50) ? clamped(plus(near, step)) : operation(Op::Min, {plus(left, step), last}));
    const int stride = pick({1, 1, 1, 2, 3, 4, 5});
    const Expr top = chance(50) ? smallInt(3) : parameter(kSmall);
    for (int row = 0, rows = between(1, 2); row < rows; ++row) {
        const auto at = [&](const Expr &column) {
            const Expr start = operation(Op::Multiply, {plus(top, row), parameter(kLength)});
            return with(Op::Multiply, rows == 1 ? column : operation(Op::Add, {start, column}), stride);
        };
        Expr element = access(view, at(left));
        keep(block, element);
        element.operands = {at(right)};
        keep(block, element);
    }
}

std::vector<unsigned> Generator::readOnlyViews() const {
    std::vector<unsigned> views;
    llvm::copy_if(scope.views, std::back_inserter(views), [&](unsigned view) { return !ownershipOf(view).isWritable; });
    return views;
}

/// Many gathers, some at indices that others have loaded, from a few values that are often the same in a whole gang.
void Generator::addLattice(Block &block) {
    const std::vector<unsigned> views = readOnlyViews();
    const auto lookUp = [&](Block &into) {
        std::vector<Expr> indices;
        for (int count = between(1, 3); count > 0; --count)
            indices.push_back(
                keep(into,
                     with(Op::ShiftRight, operation(Op::Add, {read(scope.x), smallInt(pick({1, 3}))}), between(3, 6))));
        for (int count = between(10, 20); count > 0; --count) {
            const Expr index =
                operation(pick({Op::Add, Op::Xor}), {pick(indices), with(Op::Multiply, pick(indices), between(2, 9))});
            // With one index for all, the lanes are often close enough for permutations.
            const bool sharesIndex = program.seed % 3 == 0;
            const unsigned view = pick(views);
            const int offset = between(0, 40);
            const Expr element =
                keep(into, access(view, sharesIndex ? plus(indices.front(), 9 * offset) : plus(index, offset)));
            if (!isFloating(element.type) && chance(30))
                indices.push_back(keep(into, with(Op::And, fit(element, Type::Int32, 31), 63)));
        }
    };
    if (views.empty())
        return;
    if (chance(60))
        return lookUp(block);
    block.push_back(declare({.name = "v", .type = Type::UInt32, .isAssignable = true}));
    block.push_back({.kind = Stmt::If, .exprs = {condition(0)}, .blocks = {enclosed(lookUp), {}}});
}

void Generator::addLookups(Block &block) {
    const std::vector<unsigned> views = readOnlyViews();
    if (views.empty())
        return;
    const auto lookUp = [&](Block &into) {
        const int roll = between(0, 9);
        if (roll < 4)
            addRun(into, pick(views));
        else if (roll < 8)
            addClampedPair(into, pick(views));
        else
            keep(into,
                 access(pick(views), plus(with(Op::Multiply, cast(tableIndex(), Type::Int32), pick({1, 1, 1, 2, 3})),
                                          pick({0, 0, 1, -2}))));
    };
    if (chance(70))
        return lookUp(block);
    block.push_back(declare({.name = "v", .type = Type::UInt32, .isAssignable = true}));
    block.push_back({.kind = Stmt::If, .exprs = {condition(0)}, .blocks = {enclosed(lookUp), {}}});
}

} // namespace weft::random
