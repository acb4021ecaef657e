// Random branches whose arms store to one element, with other accesses to it in between.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Expr Generator::aliasOf(const Expr &place) {
    std::vector<unsigned> views;
    llvm::copy_if(scope.views, std::back_inserter(views), [&](unsigned view) {
        return view != place.id && program.views[view].buffer == program.views[place.id].buffer;
    });
    return views.empty() || chance(35) ? place : ownedPlace(pick(views), 0);
}

Block Generator::storingArm(const std::vector<Expr> &places, unsigned sink, int depth) {
    const auto store = [&](const Expr &place) {
        if (chance(15))
            return assign(place, place.bits);
        // A load from any buffer might be in the way of a store that is to move.
        if (!scope.inputs.empty() && chance(60))
            return Stmt{.kind = Stmt::Assign, .exprs = {place, fit(read(pick(scope.inputs)), place.type, place.bits)}};
        const Expr stored =
            chance(30) ? literal(place.type) : fit(value(place.type, chance(25)), place.type, place.bits);
        return Stmt{.kind = Stmt::Assign, .exprs = {place, stored}};
    };
    Block result;
    const auto disturb = [&] {
        const Expr other = aliasOf(pick(places));
        const Stmt access = chance(70) ? mixInto(read(sink), other) : store(other);
        result.push_back(chance(20) ? onlyIf(access) : access);
    };
    if (chance(15))
        disturb();
    if (depth > 0 && chance(20))
        result.push_back(storingBranch(places, sink, depth - 1));
    else if (chance(90))
        for (const Expr &place : places)
            if (places.size() == 1 || chance(75))
                result.push_back(store(place));
    if (chance(10))
        disturb();
    if (const std::optional<Stmt> exit = chance(15) ? jump() : std::nullopt)
        result.insert(chance(60) ? result.end() : result.begin(), onlyIf(*exit));
    else if (const std::optional<Stmt> always = chance(8) ? jump() : std::nullopt)
        result.push_back(*always);
    return result;
}

Stmt Generator::storingBranch(const std::vector<Expr> &places, unsigned sink, int depth) {
    if (chance(70))
        return {.kind = Stmt::If,
                .exprs = {chance(50) ? with(Op::Less, smallInt(3), between(1, 3)) : condition(chance(20))},
                .blocks = {storingArm(places, sink, depth), chance(85) ? storingArm(places, sink, depth) : Block()},
                .style = chance(85) ? Stmt::Plain : pick({Stmt::Coherent, Stmt::GuardedByAny, Stmt::SplitOnAll})};

    const llvm::SaveAndRestore inSwitch(scope.mayBreak, true);
    Stmt result{.kind = Stmt::Switch, .exprs = {smallInt(3)}};
    for (int label = 0, cases = between(2, 4); label < cases; ++label) {
        result.labels.push_back(label);
        Block &arm = result.blocks.emplace_back(storingArm(places, sink, 0));
        if (chance(80))
            arm.push_back({.kind = Stmt::Break});
    }
    if (chance(60))
        result.labels[next() % result.labels.size()] = -1;
    return result;
}

void Generator::addArms(Block &block, unsigned buffer) {
    const unsigned sink = addVariable({.name = "v", .type = Type::UInt32, .isAssignable = true});
    block.push_back({.kind = Stmt::Declare, .exprs = {constant(0, Type::UInt32)}, .variable = sink});
    scope.variables.push_back(sink);

    // If only every other position runs, each can have the next one's element too.
    const bool ownsNeighbour = chance(12);
    std::vector<Expr> places = {ownedPlace(buffer, 0)};
    if (ownsNeighbour)
        places.push_back(access(buffer, plus(places[0].operands[0], 1)));
    else if (chance(20))
        places.push_back(ownedPlace(*writableView(), 0));

    const bool isInLoop = chance(15);
    const llvm::SaveAndRestore inLoop(scope.mayBreak, isInLoop);
    Block branches = chance(15) ? storingArm(places, sink, 0) : Block();
    for (int count = pick({1, 1, 1, 2}); count > 0; --count) {
        branches.push_back(storingBranch(places, sink, 1));
        if (chance(20))
            branches.push_back(mixInto(read(sink), aliasOf(pick(places))));
    }
    if (isInLoop)
        branches = {{.kind = Stmt::Loop,
                     .exprs = {chance(50) ? parameter(kHeight) : smallInt(3), constant(1, Type::Bool)},
                     .blocks = {branches},
                     .variable = addVariable({.name = "k", .isVarying = chance(30), .bits = 3})}};
    if (ownsNeighbour)
        branches = {
            {.kind = Stmt::If, .exprs = {with(Op::Equal, with(Op::And, position(), 1), 0)}, .blocks = {branches, {}}}};
    llvm::append_range(block, branches);
}

} // namespace weft::random
