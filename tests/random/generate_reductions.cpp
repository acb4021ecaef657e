// Random reductions: over all positions, in an order that is open, and down a column, in an order that is fixed.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {
namespace {

/// Below every position.
constexpr Value kNowhere = -1000;

Stmt set(const Expr &place, const Expr &value) {
    return {.kind = Stmt::Assign, .exprs = {place, value}};
}

} // namespace

unsigned Generator::addAccumulator(Variable accumulator) {
    const Op fold = accumulator.fold;
    const Type type = accumulator.type;
    // Each lane starts with this, so it must not matter how many there are.
    Value start = fold == Op::And ? wrap(-1, type) : fold == Op::Multiply;
    if (fold > Op::Xor)
        start = fromWhole(accumulator.seeksLeast() ? pick({30'000, 30'000, 0})
                          : isUnsigned(type)       ? 0
                                                   : pick({1, -30'000}),
                          type);
    accumulator.name = "a";
    accumulator.values = {start};
    if (accumulator.isSearch())
        accumulator.values.push_back(kNowhere);
    accumulator.length = accumulator.values.size();
    return program.accumulators.emplace_back(addVariable(accumulator));
}

Expr Generator::candidate(Type type) {
    Expr term = fit(load(), type, bitsOf(type));
    if (chance(55))
        return term;
    if (!isFloating(type))
        return with(Op::And, std::move(term), pick({3, 15, 63}));
    // The product is a zero of either sign, or a NaN.
    return chance(60) ? with(Op::Multiply, std::move(term), 0) : operation(Op::Round, {std::move(term)});
}

Stmt Generator::accumulate() {
    const auto isReusable = [&](unsigned id) {
        return !program.variables[id].isSearch() && !program.variables[id].weighsLanes;
    };
    unsigned id = program.accumulators.empty() ? 0 : pick(program.accumulators);
    if (program.accumulators.empty() || !isReusable(id) || chance(50)) {
        const Op fold = chance(70) ? pick({Op::Add, Op::Add, Op::Min, Op::Min, Op::Max, Op::Max})
                                   : pick({Op::Multiply, Op::And, Op::Or, Op::Xor});
        const bool isInLibrary = fold == Op::Add || fold >= Op::Min;
        Type type = pick({Type::Int32, Type::Int32, Type::UInt32, Type::Int64, Type::UInt64});
        if (!isInLibrary)
            type = pick({Type::UInt32, Type::UInt32, Type::UInt64, Type::UInt16, Type::UInt8});
        else if (!program.isIntegerOnly && chance(50))
            type = isFloating(theme.favourite) ? theme.favourite : pick({Type::Float, Type::Float, Type::Double});
        id = addAccumulator(
            {.type = type, .isVarying = !isInLibrary || chance(theme.idiom == Theme::Folds ? 90 : 60), .fold = fold});
    }
    const Variable accumulator = program.variables[id];
    const Type type = accumulator.type;
    if (accumulator.fold >= Op::Min && accumulator.isVarying && chance(75))
        return {.kind = Stmt::Accumulate,
                .exprs = {candidate(type)},
                .variable = id,
                .style = pick({Stmt::TermFirst, Stmt::ByBranch, Stmt::BySelect})};

    const bool mayOverflow = accumulator.fold == Op::Add && !isUnsigned(type);
    // The order of a floating-point sum is open, so its terms are whole and small.
    const unsigned bits = isFloating(type) ? kWholeFloatBits : bitsOf(type) - (mayOverflow ? 7 : 0);
    Expr term = fit(value(type, between(0, 2)), type, bits);
    // Any term would soon leave a product at 0, and all the bits of the others alike.
    if (accumulator.fold == Op::Multiply)
        term = with(Op::Or, std::move(term), 1);
    if (accumulator.fold == Op::And || accumulator.fold == Op::Or)
        term = operation(Op::ShiftLeft, {constant(1, type), with(Op::And, std::move(term), bitsOf(type) - 1)});
    if (accumulator.fold == Op::And)
        term = operation(Op::Complement, {std::move(term)});
    return {.kind = Stmt::Accumulate,
            .exprs = {std::move(term)},
            .variable = id,
            .style = chance(20) ? Stmt::LaneByLane : Stmt::Plain};
}

Stmt Generator::search() {
    const Type type =
        isFloating(theme.favourite) ? theme.favourite : pick({Type::Int32, Type::Int32, Type::UInt32, Type::Int64});
    const Op order = chance(75) ? pick({Op::Less, Op::Greater}) : pick({Op::LessEqual, Op::GreaterEqual});
    return {.kind = Stmt::Accumulate,
            .exprs = {candidate(type), position()},
            .variable = addAccumulator({.type = type, .fold = order}),
            .style = pick({Stmt::TermFirst, Stmt::ByBranch, Stmt::ByBranch, Stmt::BySelect})};
}

/// A sum of narrow values, of their distances or of their products, or a count.
Stmt Generator::narrowSum() {
    const auto sample = [&] { return fit(chance(85) ? ownedPlace(pick(scope.views)) : load(), Type::Int32, 16); };
    Expr term = sample();
    switch (between(0, 6)) {
    case 0:
    case 1:
        term = operation(Op::Abs, {operation(Op::Subtract, {term, sample()})});
        break;
    case 2:
        term = operation(Op::Multiply, {cast(term, Type::UInt32), cast(chance(25) ? term : sample(), Type::UInt32)});
        break;
    case 3:
        // Some of these just fit in a byte or a word, and some just fail to.
        term = chance(50) ? plus(term, pick({1, -1, 128})) : with(Op::Multiply, term, pick({-1, 3, 128, 129, 32768}));
        break;
    case 4:
        term = chance(50) ? constant(1) : fit(with(Op::Greater, term, between(0, 100)), Type::Int32, 1);
        break;
    default:
        break;
    }
    const Type type = term.bits <= 20 && chance(60) ? Type::Int32 : chance(85) ? Type::UInt32 : Type::UInt64;
    const bool weighsLanes = isUnsigned(type) && scope.hasFixedLanes && chance(20);
    return {.kind = Stmt::Accumulate,
            .exprs = {cast(term, type)},
            .variable = addAccumulator({.type = type, .weighsLanes = weighsLanes})};
}

void Generator::addFolds(Block &block) {
    for (int count = pick({1, 1, 1, 1, 1, 2, 2, 3}); count > 0; --count) {
        const Stmt step = theme.idiom == Theme::NarrowSums ? narrowSum() : chance(45) ? search() : accumulate();
        block.push_back(chance(18) ? onlyIf(step) : step);
    }
}

/// The best so far, by any comparison. They differ in which of two ties they keep, and in what a NaN does.
Stmt Generator::choice(const std::vector<unsigned> &carried) {
    const Expr best = read(pick(carried));
    const Expr term = candidate(best.type);
    const std::vector<Expr> pair = chance(50) ? std::vector{best, term} : std::vector{term, best};
    Expr test = operation(pick({Op::Less, Op::Less, Op::Greater, Op::Greater, Op::LessEqual, Op::GreaterEqual}), pair);
    if (chance(25))
        test = operation(Op::Not, {test});
    Block taken;
    for (const Expr &where : llvm::map_range(carried, [&](unsigned id) { return read(id); }))
        if (where.id != best.id && chance(85))
            taken.push_back(set(where, fit(read(scope.x), where.type, where.bits)));
    taken.push_back(set(best, term));
    if (taken.size() == 1 && chance(60))
        return set(best, chance(50) ? operation(pick({Op::Min, Op::Max}), pair)
                                    : operation(Op::Select, {test, pair[0], pair[1]}));
    return {.kind = Stmt::If, .exprs = {test}, .blocks = {taken, {}}};
}

/// Four positions each run down a column of `n` rows. So each lane's order is fixed, whatever the width of the gang.
void Generator::addColumnPhase() {
    const llvm::SaveAndRestore outer(scope);
    hasRows = hasOrderedRows = false;
    chooseOwnerships();
    for (Ownership &ownership : ownerships)
        ownership.isWritable = false;
    Phase phase{.form = chance(70) ? Phase::OneGang : Phase::Foreach,
                .x = addVariable({.name = "x", .bits = 2}),
                .y = addVariable({.name = "y"}),
                .columns = 4};
    const std::vector<unsigned> carried = addCarried(phase.body, pick({1, 1, 2}));

    const unsigned row = addVariable({.name = "k", .isVarying = false, .bits = 8});
    scope.x = addVariable({.name = "x", .bits = 10});
    const Expr index = operation(Op::Add, {with(Op::Multiply, read(row), 4), read(phase.x)});
    Block body = {{.kind = Stmt::Declare, .exprs = {index}, .variable = scope.x}};
    for (int count = chance(85) ? 1 : 2; count > 0; --count)
        body.push_back(chance(80) ? choice(carried) : recurrence(carried));
    phase.body.push_back({.kind = Stmt::Loop,
                          .exprs = {read(kLength), constant(1, Type::Bool)},
                          .blocks = {body},
                          .variable = row,
                          .style = chance(85) ? Stmt::Plain : Stmt::Downward});
    addCarriedResults(phase.body, carried, read(phase.x));
    program.phases.push_back(std::move(phase));
}

} // namespace weft::random
