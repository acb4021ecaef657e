// Random loops over positions, and the helpers that they call.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

void Generator::addHelper() {
    const llvm::SaveAndRestore outer(scope);
    Helper helper{.linkage = anyLinkage(), .view = pick(scope.views), .hasEffects = chance(45)};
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
    const View &view = program.views[helper.view];
    if (const Buffer &buffer = program.buffers[view.buffer]; buffer.form != Buffer::Scalar && !view.isBytes)
        addParameter(
            {.name = "s", .bits = buffer.bits, .isAssignable = true, .shape = Variable::Struct, .buffer = view.buffer});
    if (helper.hasEffects && chance(50))
        addParameter({.name = "ref", .isAssignable = true, .shape = Variable::Reference});

    scope.views = {helper.view};
    scope.result = anyType();
    scope.mayReturn = true;
    scope.mayStore = helper.hasEffects;
    budget = between(1, 3);
    helper.body = block(between(1, 3));
    const Expr sum = digest(value(*scope.result, 1), firstLocal, scope.variables.size());
    helper.result = fit(sum, *scope.result, bitsOf(*scope.result));
    program.helpers.push_back(std::move(helper));
}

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
    for (int count = theme.updatePercent != 0 ? between(2, 3) : pick({0, 0, 0, 1, 2}); count > 0; --count) {
        const Expr source = load();
        scope.inputs.push_back(addVariable({.name = "in", .type = source.type, .bits = source.bits}));
        block.push_back({.kind = Stmt::Declare, .exprs = {source}, .variable = scope.inputs.back()});
    }
}

void Generator::addPhase() {
    const llvm::SaveAndRestore outer(scope);
    Phase phase{.form = chance(55) ? Phase::Foreach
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

    const unsigned output = chooseOwnerships();
    scope.hasFixedLanes = phase.form != Phase::Tiled;
    while (program.helpers.size() < firstHelper + 2 && chance(18))
        addHelper();

    scope.mayContinue = true;
    scope.isOrdered = phase.form <= Phase::Rows;
    mayPack = true;
    addInputs(phase.body);
    const size_t firstLocal = scope.variables.size();
    budget = std::max(chooseBudget(), theme.updatePercent != 0 ? 1 : 0);
    for (int count = budget > 0 ? pick({0, 1, 1, 1, 2}) : 0; count > 0; --count)
        phase.body.push_back(declare());
    // A variable for a helper's reference to bind to.
    if (program.helpers.size() != firstHelper) {
        const unsigned id = addVariable({.name = "v", .isAssignable = true});
        phase.body.push_back({.kind = Stmt::Declare, .exprs = {value(Type::Int32, 0)}, .variable = id});
        scope.variables.push_back(id);
    }
    while (budget > 0)
        addStatement(phase.body);

    // A loop that only reduces has no store to keep its iterations apart.
    if (scope.variables.size() == firstLocal && chance(20))
        phase.body.push_back(chance(30) ? onlyIf(accumulate()) : accumulate());
    else
        addResults(phase.body, output, firstLocal);
    program.phases.push_back(std::move(phase));
}

} // namespace weft::random
