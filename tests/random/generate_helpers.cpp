// Random functions, and the calls to them.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

void Generator::addHelper() {
    const llvm::SaveAndRestore outer(scope);
    Helper helper{.linkage = anyLinkage(),
                  .view = pick(scope.views),
                  .hasEffects = chance(theme.idiom == Theme::Calls ? 70 : 45)};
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
    if (theme.idiom == Theme::Calls && chance(60))
        helper.linkage = pick({Linkage::Static, Linkage::Noinline, Linkage::Noinline});
    if (chance(theme.idiom == Theme::Calls ? 70 : 30))
        addParameter({.name = "w", .type = integerType(), .isVarying = false});
    const size_t firstLocal = scope.variables.size();
    addParameter({.name = "v", .type = integerType(), .isAssignable = true});
    const View &view = program.views[helper.view];
    if (const Buffer &buffer = program.buffers[view.buffer]; buffer.form != Buffer::Scalar && !view.isBytes) {
        const bool isByReference = chance(35);
        const bool isVarying = isByReference || ownershipOf(helper.view).isWritable || chance(70);
        addParameter({.name = "s",
                      .isVarying = isVarying,
                      .bits = buffer.bits,
                      .isAssignable = isByReference ? helper.hasEffects : isVarying,
                      .shape = Variable::Struct,
                      .buffer = view.buffer,
                      .isByReference = isByReference});
    }
    if (chance(theme.idiom == Theme::Calls ? 60 : 10))
        addParameter({.name = "row",
                      .type = anyType(),
                      .isAssignable = helper.hasEffects,
                      .shape = Variable::Array,
                      .length = pick({2U, 3U, 4U, 4U, 6U, 8U})});
    if (helper.hasEffects && chance(50))
        addParameter({.name = "ref", .isAssignable = true, .shape = Variable::Reference});

    scope.views = {helper.view};
    scope.result = anyType();
    scope.mayReturn = true;
    scope.mayStore = helper.hasEffects;
    budget = between(1, 3);
    helper.body = block(between(1, 3));
    for (const unsigned parameter : helper.parameters) {
        if (!helper.hasEffects || !program.variables[parameter].isShared() || chance(25))
            continue;
        const Expr place = partOf(parameter);
        helper.body.push_back(chance(40) ? onlyIf(assign(place, place.bits)) : assign(place, place.bits));
    }
    const Expr sum = digest(value(*scope.result, 1), firstLocal, scope.variables.size());
    helper.result = fit(sum, *scope.result, bitsOf(*scope.result));
    program.helpers.push_back(std::move(helper));
}

std::optional<Expr> Generator::argumentFor(const Variable &wanted, unsigned view) {
    if (wanted.shape == Variable::Scalar)
        return wanted.isVarying ? value(wanted.type, 0) : chance(50) ? literal(wanted.type) : uniformValue(wanted.type);
    const std::optional<unsigned> local = pickVariable([&](const Variable &each) {
        if (!each.isAssignable || each.isVarying != wanted.isVarying || each.type != wanted.type)
            return false;
        if (wanted.shape == Variable::Reference)
            return each.shape <= Variable::Reference;
        return each.shape == wanted.shape && each.length == wanted.length && each.buffer == wanted.buffer;
    });
    Expr result;
    if (local && (wanted.isShared() || chance(50)))
        result = read(*local);
    else if (wanted.isShared())
        return std::nullopt;
    else
        result = wanted.isVarying ? ownedPlace(view) : access(view, parameter(kSmall));
    if (wanted.shape == Variable::Struct)
        result.field = kAllFields;
    return result;
}

std::optional<Expr> Generator::call(bool mayHaveEffects) {
    if (firstHelper == program.helpers.size())
        return std::nullopt;
    const llvm::SaveAndRestore scalar(scope.width, 0U);
    const unsigned id = between(static_cast<int>(firstHelper), static_cast<int>(program.helpers.size()) - 1);
    const Helper &helper = program.helpers[id];
    if ((helper.hasEffects && !mayHaveEffects) || !llvm::is_contained(scope.views, helper.view))
        return std::nullopt;

    Expr result{
        .op = Op::Call, .type = helper.result.type, .id = id, .isVarying = true, .bits = bitsOf(helper.result.type)};
    result.operands = {read(scope.x), hasRows ? read(scope.y) : constant(0)};
    for (const unsigned known : scope.parameters)
        result.operands.push_back(read(known));
    for (const unsigned parameter : llvm::drop_begin(helper.parameters, result.operands.size())) {
        std::optional<Expr> argument = argumentFor(program.variables[parameter], helper.view);
        if (!argument)
            return std::nullopt;
        result.operands.push_back(std::move(*argument));
    }
    return result;
}

void Generator::addCall(Block &block) {
    if (const std::optional<Expr> result = call(/*mayHaveEffects=*/scope.mayStore)) {
        scope.variables.push_back(addVariable({.name = "r", .type = result->type}));
        block.push_back({.kind = Stmt::Declare, .exprs = {*result}, .variable = scope.variables.back()});
    }
}

void Generator::addArguments(Block &block) {
    for (const Helper &helper : llvm::drop_begin(program.helpers, firstHelper)) {
        for (const unsigned parameter : helper.parameters) {
            Variable local = program.variables[parameter];
            if (!local.isShared())
                continue;
            local.name = "v";
            local.isAssignable = true;
            local.isByReference = false;
            if (local.shape == Variable::Reference)
                local.shape = Variable::Scalar;
            if (local.shape != Variable::Struct) {
                block.push_back(declare(local));
                continue;
            }
            block.push_back(
                {.kind = Stmt::LoadStruct, .exprs = {ownedPlace(helper.view)}, .variable = addVariable(local)});
            scope.variables.push_back(block.back().variable);
        }
    }
}

} // namespace weft::random
