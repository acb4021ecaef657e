// Random statements, helpers and whole programs.
#include "tests/random/generator.h"
#include "tests/random/oracle.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {
namespace {

constexpr unsigned kMaxDepth = 4;
/// Floating-point variables and buffers stay this small, so that they can be multiplied.
constexpr unsigned kFloatBits = 10;

} // namespace

unsigned Generator::addVariable(Variable variable) {
    const unsigned id = program.variables.size();
    variable.name += std::to_string(id);
    if (variable.bits == 0)
        variable.bits = isFloating(variable.type) && variable.isAssignable ? kFloatBits : bitsOf(variable.type);
    program.variables.push_back(std::move(variable));
    return id;
}

Block Generator::block(int count) {
    Block result;
    for (; count > 0 && (budget > 0 || result.empty()); --count)
        addStatement(result);
    return result;
}

Block Generator::nested(llvm::function_ref<void()> adjust) {
    const llvm::SaveAndRestore outer(scope);
    ++scope.depth;
    if (adjust)
        adjust();
    const size_t firstLocal = scope.variables.size();
    Block result = block(between(1, 3));
    if (scope.variables.size() == firstLocal)
        return result;

    // What the block has computed must show, or the compiler would drop it.
    const Expr sum = digest(partOf(scope.variables.back()), firstLocal, scope.variables.size() - 1);
    scope.variables.resize(firstLocal);
    const auto isInteger = [](const Variable &each) {
        return each.isAssignable && each.shape != Variable::Struct && each.type <= Type::UInt64;
    };
    if (const std::optional<unsigned> sink = pickVariable(isInteger)) {
        result.push_back(mixInto(partOf(*sink), sum));
    } else if (const std::optional<unsigned> view = writableView()) {
        result.push_back(mixInto(ownedPlace(*view), sum));
    }
    return result;
}

Expr Generator::digest(const Expr &start, size_t first, size_t end) {
    Expr sum = fit(start, Type::UInt32, 32);
    for (size_t index = first; index < end; ++index)
        sum = operation(Op::Add, {sum, fit(partOf(scope.variables[index]), Type::UInt32, 32)});
    return sum;
}

Stmt Generator::mixInto(const Expr &place, const Expr &value) {
    return {.kind = Stmt::Assign,
            .exprs = {place, fit(value, place.type, isFloating(place.type) ? kFloatBits : 64)},
            .op = isFloating(place.type) ? Op::Add : Op::Xor};
}

Stmt Generator::declare() {
    if (chance(15)) {
        const Expr test = condition(1);
        scope.variables.push_back(addVariable({.name = "c", .type = Type::Bool, .isAssignable = true}));
        return {.kind = Stmt::Declare, .exprs = {test}, .variable = scope.variables.back()};
    }
    Variable variable{.name = "v", .type = anyType(), .isVarying = chance(88)};
    variable.isAssignable = variable.isVarying;
    if (variable.isVarying && chance(10)) {
        variable.shape = Variable::Array;
        variable.length = pick({2U, 4U});
    }
    Stmt result{.kind = Stmt::Declare, .variable = addVariable(variable)};
    const unsigned bits = program.variables[result.variable].bits;
    for (unsigned index = 0; index < variable.length; ++index)
        result.exprs.push_back(variable.isVarying
                                   ? fit(value(variable.type, variable.length == 1 ? 2 : 0), variable.type, bits)
                                   : uniformValue(variable.type));
    scope.variables.push_back(result.variable);
    return result;
}

Stmt Generator::assign(Expr place, unsigned bits) {
    const Type type = place.type;
    if (type == Type::Bool)
        return {.kind = Stmt::Assign,
                .exprs = {std::move(place), chance(40) ? constant(between(0, 1), type) : condition(1)}};
    Stmt result{.kind = Stmt::Assign};
    if (chance(35) && !isFloating(type))
        result.op = isUnsigned(type) ? pick({Op::Add, Op::Add, Op::Subtract, Op::Multiply, Op::Xor})
                                     : pick({Op::Xor, Op::Xor, Op::Or, Op::And});
    else if (chance(35) && bits + 6 < bitsOf(type))
        result.op = pick({Op::Add, Op::Subtract});
    result.exprs = {std::move(place), chance(8) ? literal(type) : fit(value(type, between(0, 2)), type, bits)};
    return result;
}

/// One store, or one to each element or member that the position owns.
void Generator::addStores(Block &block, unsigned view) {
    const Buffer &buffer = program.buffers[program.views[view].buffer];
    const auto store = [&](Expr place) {
        const unsigned bits = place.bits;
        block.push_back(assign(std::move(place), bits));
    };
    if (chance(50) || program.views[view].isBytes)
        return store(ownedPlace(view));
    const bool isStruct = buffer.fields.size() > 1;
    const int parts = isStruct ? static_cast<int>(buffer.fields.size()) : std::abs(ownershipOf(view).stride);
    const int first = between(0, parts - 1);
    for (int part = 0; part < parts; ++part, --budget) {
        const int chosen = (first + part) % parts;
        Expr place = ownedPlace(view, isStruct ? 0 : chosen);
        place.field = isStruct ? chosen : 0;
        place.type = buffer.fields[place.field];
        place.bits = std::min(buffer.bits, bitsOf(place.type));
        store(std::move(place));
    }
}

bool Generator::addStructCopy(Block &block) {
    Expr source = load();
    const View &view = program.views[source.id];
    if (view.isBytes || program.buffers[view.buffer].fields.size() == 1)
        return false;
    const unsigned copy = addVariable({.name = "s",
                                       .bits = program.buffers[view.buffer].bits,
                                       .isAssignable = true,
                                       .shape = Variable::Struct,
                                       .buffer = view.buffer});
    const unsigned through = source.id;
    block.push_back({.kind = Stmt::LoadStruct, .exprs = {std::move(source)}, .variable = copy});
    scope.variables.push_back(copy);
    if (ownershipOf(through).isWritable && scope.mayStore) {
        const Expr member = partOf(copy);
        block.push_back(assign(member, member.bits));
        block.push_back({.kind = Stmt::StoreStruct, .exprs = {ownedPlace(through)}, .variable = copy});
    }
    return true;
}

Stmt Generator::branch() {
    Stmt result{.kind = Stmt::If, .exprs = {condition(1)}, .blocks = {nested(), chance(40) ? nested() : Block()}};
    if (chance(30))
        result.style = pick({Stmt::Coherent, Stmt::GuardedByAny, Stmt::SplitOnAll});
    if (const std::optional<Stmt> exit = chance(25) ? jump() : std::nullopt)
        result.blocks[next() % 2].push_back(*exit);
    return result;
}

std::optional<Stmt> Generator::jump() {
    std::vector<Stmt::Kind> kinds;
    if (scope.mayBreak)
        kinds.insert(kinds.end(), 2, Stmt::Break);
    if (scope.mayContinue)
        kinds.push_back(Stmt::Continue);
    if (scope.mayReturn)
        kinds.push_back(Stmt::Return);
    if (kinds.empty())
        return std::nullopt;
    Stmt result{.kind = pick(kinds)};
    if (result.kind == Stmt::Return)
        result.exprs = {chance(30) ? literal(*scope.result) : value(*scope.result, 1)};
    return result;
}

Stmt Generator::loop() {
    Stmt result{.kind = Stmt::Loop, .variable = addVariable({.name = "k", .isVarying = chance(45), .bits = 3})};
    result.style = pick({Stmt::Plain, Stmt::Plain, Stmt::Plain, Stmt::Coherent, Stmt::While, Stmt::DoWhile});
    const int bound = between(0, 3);
    result.exprs = {bound == 0   ? constant(between(1, 4))
                    : bound == 1 ? parameter(kHeight)
                                 : smallInt(pick({3, 3, 7})),
                    chance(25) ? condition(0) : constant(1, Type::Bool)};
    result.blocks = {nested([&] {
        scope.variables.push_back(result.variable);
        scope.counters.push_back(result.variable);
        scope.mayBreak = scope.mayContinue = true;
        scope.isOrdered = false;
    })};
    return result;
}

Stmt Generator::switchStatement() {
    Stmt result{.kind = Stmt::Switch};
    result.exprs = {chance(20) ? operation(Op::And, {uniformValue(Type::Int32), constant(3)}) : smallInt(pick({3, 7}))};
    for (int cases = between(2, 4); cases > 0; --cases) {
        const int label = between(-1, 4);
        if (llvm::is_contained(result.labels, label))
            continue;
        result.labels.push_back(label);
        result.blocks.push_back(chance(15) ? Block() : nested([&] { scope.mayBreak = true; }));
        if (chance(65))
            result.blocks.back().push_back({.kind = Stmt::Break});
    }
    return result;
}

Stmt Generator::overLanes() {
    Stmt result{.kind = pick({Stmt::ForeachActive, Stmt::ForeachUnique})};
    if (result.kind == Stmt::ForeachUnique) {
        result.exprs = {smallInt(3)};
        result.variable = addVariable({.name = "q", .isVarying = false, .bits = 2});
    }
    result.blocks = {nested([&] {
        if (result.kind == Stmt::ForeachUnique)
            scope.variables.push_back(result.variable);
        scope.mayContinue = true;
        scope.mayBreak = scope.mayReturn = scope.isOrdered = false;
    })};
    return result;
}

Stmt Generator::accumulate() {
    if (program.accumulators.empty() || chance(50)) {
        const Op fold = pick({Op::Add, Op::Add, Op::Min, Op::Max});
        const Type type = pick({Type::Int32, Type::Int32, Type::UInt32, Type::Int64, Type::Float, Type::Double});
        const Value start = fold == Op::Add ? 0 : fold == Op::Min ? 30'000 : 1;
        program.accumulators.push_back(
            addVariable({.name = "a", .type = type, .isVarying = chance(60), .values = {start}, .fold = fold}));
    }
    const unsigned id = pick(program.accumulators);
    const Type type = program.variables[id].type;
    const bool mayOverflow = program.variables[id].fold == Op::Add && !isUnsigned(type);
    return {.kind = Stmt::Accumulate,
            .exprs = {fit(value(type, between(0, 2)), type, bitsOf(type) - (mayOverflow ? 7 : 0))},
            .variable = id,
            .style = chance(20) ? Stmt::LaneByLane : Stmt::Plain};
}

void Generator::addStatement(Block &block) {
    --budget;
    for (const size_t before = block.size(); block.size() == before;) {
        const int roll = between(scope.depth < kMaxDepth && budget > 0 ? 0 : 36, 99);
        const std::optional<unsigned> view = writableView();
        const std::optional<unsigned> variable = pickVariable([](const Variable &each) { return each.isAssignable; });
        if (roll < 19) {
            block.push_back(branch());
        } else if (roll < 29) {
            block.push_back(loop());
        } else if (roll < 34) {
            block.push_back(switchStatement());
        } else if (roll < 36) {
            block.push_back(overLanes());
        } else if (roll < 44) {
            if (const std::optional<Stmt> exit = scope.depth > 0 || scope.result ? jump() : std::nullopt)
                block.push_back({.kind = Stmt::If, .exprs = {condition(1)}, .blocks = {{*exit}, {}}});
        } else if (roll < 51) {
            block.push_back(declare());
        } else if (roll < 66 && variable) {
            const Expr place = partOf(*variable);
            block.push_back(assign(place, place.bits));
        } else if (roll < 81 && view) {
            addStores(block, *view);
        } else if (roll < 84) {
            addStructCopy(block);
        } else if (roll < 92) {
            if (const std::optional<Expr> result = call(/*mayHaveEffects=*/scope.mayStore)) {
                scope.variables.push_back(addVariable({.name = "r", .type = result->type}));
                block.push_back({.kind = Stmt::Declare, .exprs = {*result}, .variable = scope.variables.back()});
            }
        } else if (roll < 97 && !scope.result) {
            block.push_back(accumulate());
        } else if (scope.isOrdered && std::exchange(mayPack, false)) {
            block.push_back({.kind = Stmt::If,
                             .exprs = {condition(1)},
                             .blocks = {{{.kind = Stmt::Pack, .exprs = {value(Type::Int32, 1)}}}, {}}});
        }
    }
}

void Generator::addBuffers() {
    for (unsigned id = 0; id < kOrdinaryBuffers; ++id) {
        const Type type = anyType();
        Buffer buffer{.fields = {type}, .bits = isFloating(type) ? kFloatBits : pick({64U, 64U, 12U, 5U})};
        if (chance(20))
            buffer.fields.assign(between(2, 4), type);
        else if (chance(6))
            buffer = {.fields = {pick({Type::Int32, Type::Float}), Type::Int16, Type::UInt8, Type::Int8},
                      .bits = kFloatBits};
        program.buffers.push_back(buffer);
    }
    program.buffers.push_back({.fields = {Type::Int32}, .bits = 64});
    program.buffers.push_back({.fields = {Type::Int64}, .bits = 64});
    for (unsigned id = 0; id < kBuffers; ++id)
        program.views.push_back({id});

    scope.views = {0, 1, 2, 3};
    while (chance(30)) {
        const unsigned buffer = next() % kOrdinaryBuffers;
        const bool isBytes = chance(40) && llvm::none_of(program.buffers[buffer].fields, isFloating);
        scope.views.push_back(program.views.size());
        program.views.push_back({buffer, between(-3, 3), isBytes});
    }
}

void Generator::addTable() {
    Variable table{
        .name = "t", .type = anyType(), .isVarying = false, .shape = Variable::Table, .length = 2U << between(0, 5)};
    table.bits = isFloating(table.type) ? kFloatBits : 0;
    for (unsigned index = 0; index < table.length; ++index)
        table.values.push_back(isFloating(table.type) ? between(-999, 999)
                                                      : wrap(static_cast<Value>(next()), table.type));
    scope.variables.push_back(addVariable(table));
}

void Generator::addHelper() {
    const llvm::SaveAndRestore outer(scope);
    Helper helper{
        .linkage = static_cast<Helper::Linkage>(between(0, 3)), .view = pick(scope.views), .hasEffects = chance(45)};
    if (!program.helpers.empty() && chance(60))
        helper.view = program.helpers.back().view;
    llvm::erase_if(scope.variables, [&](unsigned id) { return program.variables[id].shape != Variable::Table; });

    const auto addParameter = [&](const Variable &parameter) {
        scope.variables.push_back(helper.parameters.emplace_back(addVariable(parameter)));
        return helper.parameters.back();
    };
    scope.x = addParameter(program.variables[scope.x]);
    scope.y = addParameter(program.variables[scope.y]);
    for (unsigned &parameter : scope.parameters)
        parameter = addParameter(program.variables[parameter]);
    if (chance(30))
        addParameter({.name = "w", .type = integerType(), .isVarying = false});
    const size_t firstLocal = scope.variables.size();
    addParameter({.name = "v", .type = integerType(), .isAssignable = true});
    if (helper.hasEffects && chance(50))
        addParameter({.name = "ref", .isAssignable = true, .shape = Variable::Reference});

    scope.views = {helper.view};
    scope.result = anyType();
    scope.mayReturn = true;
    scope.mayStore = helper.hasEffects;
    budget = between(2, 5);
    helper.body = block(between(1, 3));
    const Expr sum = digest(value(*scope.result, 1), firstLocal, scope.variables.size());
    helper.result = fit(sum, *scope.result, bitsOf(*scope.result));
    program.helpers.push_back(std::move(helper));
}

Generator::Ownership Generator::chooseOwnership(bool isWritable) {
    Ownership result{.isWritable = isWritable, .stride = chance(50) ? 1 : pick({2, 2, 3, 3, 4, 4, -1, -1, -2, -3})};
    if (chance(25))
        result.order = static_cast<Ownership::Order>(between(Ownership::Swapped, Ownership::RunTimeStride));
    else if (hasOrderedRows && chance(30))
        result.order = Ownership::ByColumn;
    if (result.order == Ownership::Unsigned)
        result.stride = std::abs(result.stride);
    else if (chance(30))
        result.offset = chance(50) ? constant(between(1, 9)) : read(pick({kLength, kSmall}));
    return result;
}

void Generator::addPhase() {
    const llvm::SaveAndRestore outer(scope);
    Phase phase{.form = chance(45) ? Phase::Foreach
                                   : pick({Phase::ByProgramIndex, Phase::ByVaryingCounter, Phase::Rows, Phase::Rows,
                                           Phase::Foreach2D, Phase::Tiled})};
    hasRows = phase.hasRows();
    hasOrderedRows = phase.form == Phase::Rows;
    scope.x = phase.x = addVariable({.name = "x", .bits = 8});
    scope.y = phase.y = addVariable({.name = "y", .isVarying = phase.form > Phase::Rows, .bits = 3});
    scope.variables.push_back(phase.x);
    if (hasRows)
        scope.variables.push_back(phase.y);
    if (chance(20))
        phase.begin = hasRows || chance(50) ? constant(between(1, 3)) : read(kSmall);

    ownerships.clear();
    const unsigned output = next() % kOrdinaryBuffers;
    for (unsigned buffer = 0; buffer < kOrdinaryBuffers; ++buffer)
        ownerships.push_back(chooseOwnership(buffer == output || chance(25)));
    firstHelper = program.helpers.size();
    while (program.helpers.size() < firstHelper + 2 && chance(40))
        addHelper();

    scope.mayContinue = true;
    scope.isOrdered = phase.form <= Phase::Rows;
    mayPack = true;
    const size_t firstLocal = scope.variables.size();
    // Short bodies let the rewrites that need a simple loop apply, and long ones nest control flow.
    budget = chance(35) ? between(0, 2) : between(4, 10);
    while (budget > 0 && phase.body.size() < 2 && chance(70))
        phase.body.push_back(declare());
    // A variable for a helper's reference to bind to.
    if (program.helpers.size() != firstHelper) {
        const unsigned id = addVariable({.name = "v", .isAssignable = true});
        phase.body.push_back({.kind = Stmt::Declare, .exprs = {value(Type::Int32, 0)}, .variable = id});
        scope.variables.push_back(id);
    }
    while (budget > 0)
        addStatement(phase.body);

    if (scope.variables.size() == firstLocal)
        addStores(phase.body, output);
    else
        phase.body.push_back(mixInto(ownedPlace(output), digest(load(), firstLocal, scope.variables.size())));
    program.phases.push_back(std::move(phase));
}

Program Generator::run() {
    for (const auto &[name, bits] : {std::pair{"n", 8U}, {"h", 3U}, {"u", 4U}, {"d", 31U}}) {
        scope.variables.push_back(program.variables.size());
        program.variables.push_back({.name = name, .isVarying = false, .bits = bits});
    }
    addBuffers();
    if (chance(35))
        addTable();
    addPhase();
    if (chance(20))
        addPhase();

    // A tail alone, whole gangs alone, and both.
    const bool anyHasRows = llvm::any_of(program.phases, [](const Phase &phase) { return phase.hasRows(); });
    for (const int length :
         {between(0, 7), pick({8, 16, 32, 64}), between(9, 50), between(65, anyHasRows ? 80 : 200)}) {
        const int divisor = chance(70) ? pick({1, 2, 3, 5, 7, 8, 10, 100, -3, -4, 127}) : static_cast<int>(next()) | 1;
        program.calls.push_back({length, between(1, length > 50 ? 3 : 5), between(-5, 8), divisor});
    }
    return std::move(program);
}

Program generate(std::uint64_t seed) {
    for (unsigned attempt = 0;; ++attempt)
        if (Program program = Generator(seed, attempt).run(); interpret(program))
            return program;
}

} // namespace weft::random
