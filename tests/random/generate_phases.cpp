// Random loops over positions.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

Generator::Ownership Generator::chooseOwnership(bool isWritable) {
    if (theme.isContiguous)
        return {.isWritable = isWritable};
    Ownership result{.isWritable = isWritable, .stride = chance(35) ? 1 : pick({2, 2, 3, 3, 4, 4, -1, -1, -2, -3})};
    if (chance(30))
        result.order = static_cast<Ownership::Order>(between(Ownership::Swapped, Ownership::RunTimeStride));
    else if (hasOrderedRows && chance(30))
        result.order = Ownership::ByColumn;
    if (result.order == Ownership::Unsigned)
        result.stride = std::abs(result.stride);
    else if (chance(30))
        result.offset = chance(50) ? constant(between(1, 9)) : read(pick({kLength, kSmall}));
    return result;
}

unsigned Generator::chooseOwnerships() {
    ownerships.clear();
    // A buffer that has a second name is the likeliest to be written.
    const unsigned output = program.views[chance(50) ? scope.views.back() : pick(scope.views)].buffer;
    for (unsigned buffer = 0; buffer < kOrdinaryBuffers; ++buffer)
        ownerships.push_back(chooseOwnership(buffer == output || chance(20)));
    firstHelper = program.helpers.size();
    return output;
}

int Generator::chooseBudget() {
    // Short bodies let the rewrites that need a simple loop apply, and long ones nest control flow.
    return chance(70) ? between(0, 2) : chance(75) ? between(3, 5) : between(6, 10);
}

void Generator::addResults(Block &block, unsigned output, size_t firstLocal) {
    if (scope.variables.size() == firstLocal)
        return addStores(block, output);
    const Expr place = ownedPlace(output);
    if (scope.variables.size() == firstLocal + 1 && chance(70))
        block.push_back(
            {.kind = Stmt::Assign, .exprs = {place, fit(partOf(scope.variables.back()), place.type, place.bits)}});
    else
        block.push_back(mixInto(place, digest(partOf(scope.variables.back()), firstLocal, scope.variables.size() - 1)));
}

/// A load that comes first has no mask but the loop's, and what follows may overwrite its source.
void Generator::addInputs(Block &block) {
    const bool needsInputs = theme.updatePercent != 0 || (theme.idiom == Theme::Arms && chance(70));
    for (int count = needsInputs ? between(2, 3) : pick({0, 0, 0, 1, 2}); count > 0; --count) {
        const Expr source = load();
        scope.inputs.push_back(addVariable({.name = "in", .type = source.type, .bits = source.bits}));
        block.push_back({.kind = Stmt::Declare, .exprs = {source}, .variable = scope.inputs.back()});
    }
}

Phase Generator::choosePhase() {
    Phase phase{.form = chance(55) ? Phase::Foreach
                                   : pick({Phase::ByProgramIndex, Phase::ByVaryingCounter, Phase::Rows, Phase::Rows,
                                           Phase::Foreach2D, Phase::Tiled})};
    if ((theme.hasFolds() || theme.idiom == Theme::Chains || theme.idiom == Theme::Refills) && chance(70))
        phase.form = Phase::Foreach;
    if (theme.idiom == Theme::ShortRows) {
        phase.form = chance(90) ? Phase::Rows : Phase::Foreach2D;
        phase.columns = pick({1, 2, 2, 2, 3, 3, 3, 4});
    } else if ((phase.form == Phase::Foreach || phase.hasRows()) && chance(10)) {
        // The index is small, or crosses a limit of 32 bits, or is far beyond them.
        phase.origin = chance(25) ? with(Op::Multiply, cast(read(kGiant), Type::Int64), 1000)
                                  : constant(pick<Value>({0, 0, (1LL << 31) - 5, (1LL << 32) - 11, -(1LL << 31) - 3}),
                                             Type::Int64);
    }
    columns = phase.columns;
    hasRows = phase.hasRows();
    hasOrderedRows = phase.form == Phase::Rows;
    scope.x = phase.x = addVariable({.name = "x", .bits = 8});
    scope.y = phase.y =
        addVariable({.name = "y", .isVarying = phase.form > Phase::Rows, .bits = columns != 0 ? 8U : 3U});
    scope.variables.push_back(phase.x);
    if (hasRows)
        scope.variables.push_back(phase.y);
    if (chance(20))
        phase.begin = hasRows || chance(50) ? constant(between(1, 3)) : read(kSmall);
    return phase;
}

void Generator::addPhase() {
    const llvm::SaveAndRestore outer(scope);
    Phase phase = choosePhase();
    unsigned output = chooseOwnerships();
    const unsigned spare = (output + 1) % kOrdinaryBuffers;
    ownerships[spare].isWritable |= theme.idiom == Theme::Arms;
    scope.hasFixedLanes = phase.form != Phase::Tiled;
    if (theme.idiom == Theme::Calls)
        addHelper();
    while (program.helpers.size() < firstHelper + 2 &&
           chance(theme.idiom == Theme::None || theme.idiom == Theme::Calls ? 18 : 4))
        addHelper();

    scope.mayContinue = true;
    scope.isOrdered = phase.form <= Phase::Rows;
    mayPack = true;
    addInputs(phase.body);
    const size_t firstLocal = scope.variables.size();
    budget = theme.idiom != Theme::None && chance(75) ? 0 : std::max(chooseBudget(), theme.updatePercent != 0 ? 1 : 0);
    for (int count = budget > 0 ? pick({0, 1, 1, 1, 2}) : 0; count > 0; --count)
        phase.body.push_back(declare());
    addArguments(phase.body);
    while (budget > 0)
        addStatement(phase.body);

    switch (theme.idiom) {
    case Theme::Arms:
        addArms(phase.body, output);
        // The other results must not overwrite what the arms have stored.
        output = spare;
        break;
    case Theme::Folds:
    case Theme::NarrowSums:
        addFolds(phase.body);
        break;
    case Theme::Lookups:
        addLookups(phase.body);
        break;
    case Theme::Lattices:
        addLattice(phase.body);
        break;
    case Theme::Chains:
        addChains(phase.body);
        break;
    case Theme::Refills:
        addRefilled(phase.body);
        break;
    case Theme::Calls:
        for (int count = between(1, 2); count > 0; --count) {
            addCall(phase.body);
            if (chance(40))
                phase.body.push_back({.kind = Stmt::If,
                                      .exprs = {condition(0)},
                                      .blocks = {enclosed([&](Block &inner) { addCall(inner); }), {}}});
        }
        break;
    default:
        break;
    }

    // A loop that only reduces has no store to keep its iterations apart.
    const bool hasLocals = scope.variables.size() != firstLocal;
    if (!hasLocals && theme.idiom == Theme::None && chance(20))
        phase.body.push_back(chance(30) ? onlyIf(accumulate()) : accumulate());
    else if (hasLocals || !theme.hasFolds() || chance(15))
        addResults(phase.body, output, firstLocal);
    program.phases.push_back(std::move(phase));
}

} // namespace weft::random
