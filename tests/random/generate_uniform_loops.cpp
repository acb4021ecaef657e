// Random uniform loops, of the kinds that a loop vectoriser meets: copies, fills, reductions, searches and state
// machines. They run in order, so any iteration may touch what another does, through any view.
#include "tests/random/generator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Stmt Generator::recurrence(const std::vector<unsigned> &carried) {
    const Expr place = read(pick(carried));
    const Type type = place.type;
    const auto set = [](const Expr &to, const Expr &from) { return Stmt{.kind = Stmt::Assign, .exprs = {to, from}}; };
    const Expr input =
        fit(chance(isFloating(type) ? 40 : 70) ? load() : value(type, isFloating(type) ? 3 : 1), type, place.bits);
    switch (between(0, 6)) {
    case 0:
    case 1: {
        const bool mayOverflow = !isUnsigned(type) && !isFloating(type);
        if (mayOverflow && bytesOf(type) < 4)
            return {.kind = Stmt::Assign, .exprs = {place, input}, .op = pick({Op::Xor, Op::Or, Op::And})};
        const Stmt sum{.kind = Stmt::Assign,
                       .exprs = {place, mayOverflow ? fit(input, type, bitsOf(type) - 10) : input},
                       .op = pick({Op::Add, Op::Add, Op::Subtract})};
        return chance(25) ? onlyIf(sum) : sum;
    }
    case 2:
        return set(place, operation(pick({Op::Min, Op::Max}),
                                    chance(50) ? std::vector{place, input} : std::vector{input, place}));
    case 3: {
        // The best so far, and perhaps where it was.
        Block found = {set(place, input)};
        if (const Expr where = read(pick(carried)); where.id != place.id)
            found.push_back(set(where, fit(read(scope.x), where.type, where.bits)));
        return {.kind = Stmt::If,
                .exprs = {operation(pick({Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual}), {input, place})},
                .blocks = {found, {}}};
    }
    case 4: {
        // A state machine whose transitions are in memory.
        const Expr transition = operation(Op::Xor, {with(Op::And, fit(place, Type::Int32, 31), 7), smallInt(15)});
        return set(place, fit(access(pick(scope.views), transition), type, place.bits));
    }
    case 5:
        return chance(50) ? set(place, input) : onlyIf(set(place, input));
    default:
        return assign(place, place.bits);
    }
}

/// A variable that a branch sets again: to something costly, or on a condition that no loop changes.
void Generator::addRevised(Block &block) {
    const bool isFixed = program.isIntegerOnly || chance(20);
    const Type type = isFixed ? Type::Int32 : pick({Type::Float, Type::Double});
    const Expr start = isFixed ? parameter(kHeight) : fit(load(), type, kAnyReal);
    const unsigned variable =
        addVariable({.name = "r", .type = type, .isVarying = false, .bits = isFixed ? 8 : kAnyReal});
    const auto root = [&](const Expr &of) { return operation(Op::Sqrt, {operation(Op::Abs, {of})}); };
    const Expr test = isFixed ? with(Op::Greater, parameter(kSmall), between(0, 3)) : condition(0);
    const Expr revised = isFixed ? operation(pick({Op::Divide, Op::Remainder}), {parameter(kLength), parameter(kSmall)})
                                 : operation(Op::Divide, {root(read(variable)), root(value(type, 1))});
    const Stmt set{.kind = Stmt::Assign, .exprs = {read(variable), revised}};
    const Stmt branch{.kind = Stmt::If, .exprs = {test}, .blocks = {{set}, {}}};
    block.push_back({.kind = Stmt::Declare, .exprs = {start}, .variable = variable});
    block.push_back(chance(25) ? onlyIf(branch) : branch);
    scope.variables.push_back(variable);
}

Stmt Generator::uniformLoop(unsigned output, const std::vector<unsigned> &carried) {
    const llvm::SaveAndRestore outer(scope);
    const Type counterType = chance(75) ? Type::Int32 : pick({Type::UInt32, Type::Int64, Type::UInt64});
    Stmt loop{.kind = Stmt::Loop,
              .exprs = {cast(parameter(kLength), counterType), constant(1, Type::Bool)},
              .variable = addVariable({.name = "x", .type = counterType, .isVarying = false, .bits = 8}),
              .style = isUnsigned(counterType) || chance(70) ? Stmt::Plain
                                                             : pick({Stmt::Downward, Stmt::While, Stmt::DoWhile})};
    Block &body = loop.blocks.emplace_back();
    scope.x = loop.variable;
    if (counterType != Type::Int32) {
        scope.x = addVariable({.name = "x", .isVarying = false, .bits = 8});
        body.push_back({.kind = Stmt::Declare, .exprs = {cast(read(loop.variable), Type::Int32)}, .variable = scope.x});
    }
    scope.variables.push_back(scope.x);
    scope.mayBreak = scope.mayContinue = true;
    ++scope.depth;

    const size_t firstLocal = scope.variables.size();
    budget = chance(60) ? 0 : chooseBudget();
    if (chance(20))
        addVectors(body);
    if (chance(25))
        addRevised(body);
    while (budget > 0)
        addStatement(body);
    for (size_t count = carried.empty() ? 0 : between(1, static_cast<int>(carried.size())); count > 0; --count)
        body.push_back(chance(20) ? choice(carried) : recurrence(carried));

    if (scope.variables.size() != firstLocal || chance(30)) {
        addResults(body, output, firstLocal);
    } else if (carried.empty()) {
        // A copy or a fill.
        const Expr place = ownedPlace(*writableView());
        const Expr source = chance(65) ? load() : chance(50) ? literal(place.type) : uniformValue(place.type);
        body.push_back({.kind = Stmt::Assign, .exprs = {place, fit(source, place.type, bitsOf(place.type))}});
    }
    return loop;
}

std::vector<unsigned> Generator::addCarried(Block &block, int count) {
    std::vector<unsigned> carried;
    for (; count > 0; --count) {
        const Type type = anyType();
        carried.push_back(
            addVariable({.name = "m", .type = type, .isVarying = !scope.isUniform, .isAssignable = true}));
        const Expr start = chance(60)   ? constant(pick({0, 0, 1, 100}), type)
                           : chance(50) ? literal(type)
                                        : uniformValue(type);
        block.push_back({.kind = Stmt::Declare, .exprs = {start}, .variable = carried.back()});
        scope.variables.push_back(carried.back());
    }
    return carried;
}

/// The results go below index 0 of their buffer, away from the accumulators.
void Generator::addCarriedResults(Block &block, const std::vector<unsigned> &carried, const Expr &cell) {
    for (const unsigned variable : carried) {
        Expr result = read(variable);
        if (isFloating(result.type))
            result = reinterpret(with(Op::Max, result, -1'000'000));
        block.push_back({.kind = Stmt::Assign,
                         .exprs = {access(kResultBuffer, plus(cell, -4 * static_cast<Value>(variable))),
                                   cast(result, Type::Int64)}});
    }
}

void Generator::addUniformPhase() {
    const llvm::SaveAndRestore outer(scope);
    scope.isUniform = true;
    scope.x = kSmall;
    hasRows = hasOrderedRows = false;
    const unsigned output = chooseOwnerships();

    Phase phase{.form = Phase::Uniform};
    const std::vector<unsigned> carried = addCarried(phase.body, pick({0, 0, 1, 1, 2}));
    phase.body.push_back(uniformLoop(output, carried));
    addCarriedResults(phase.body, carried, constant(0));
    program.phases.push_back(std::move(phase));
}

} // namespace weft::random
