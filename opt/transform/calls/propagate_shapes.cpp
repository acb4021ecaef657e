// propagate-shapes: tells a function how the lanes of a parameter differ, if they do so alike in all its calls.
//
//     call f(splat(n), i + <0,1,2,3>)          call f(splat(n), splat(i))
//     f(count, k) { ... }               =>     f(a, b) { count = splat(a[0]); k = splat(b[0]) + <0,1,2,3>; ... }
//
// Work on a uniform argument then becomes scalar, and an access at the index of the caller's `foreach` a vector access.
#include "opt/analysis/known_masks.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/calls/passes.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ShapePassed, Remark, "the called function is compiled for how the lanes of an argument differ");

auto argumentsFor(Argument &parameter) {
    return map_to_vector(parameter.getParent()->users(),
                         [&](User *call) { return &cast<CallBase>(call)->getArgOperandUse(parameter.getArgNo()); });
}

/// Makes the function use what `rebuild` makes of a splat of the parameter's first lane.
void readFirstLane(Argument &parameter, function_ref<Value *(IRBuilderBase &, Value *)> rebuild) {
    BasicBlock &entry = parameter.getParent()->front();
    IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    Value *first = builder.CreateExtractElement(&parameter, std::uint64_t{0});
    parameter.replaceUsesWithIf(rebuild(builder, builder.CreateVectorSplat(lanesOf(&parameter), first)),
                                [&](const Use &use) { return use.getUser() != first; });
}

bool passUniform(Argument &parameter) {
    if (!all_of(argumentsFor(parameter), [](const Use *argument) { return getSplatValue(*argument); }))
        return false;
    readFirstLane(parameter, [](IRBuilderBase &, Value *splat) { return splat; });
    return true;
}

bool isFirstLaneOn(CallBase &call, FunctionAnalysisManager &analyses) {
    const Function &callee = *call.getCalledFunction();
    const Argument &last = *callee.getArg(callee.arg_size() - 1);
    return isExecutionMask(last) ? (get<KnownMasks>(*call.getFunction(), analyses)
                                        .factsOf(call.getArgOperandUse(last.getArgNo()))
                                        .lanesOn() &
                                    1) != 0
                                 : callee.hasFnAttribute(kAllOnCopy);
}

bool passOffsets(Argument &parameter, FunctionAnalysisManager &analyses) {
    Type *type = parameter.getType();
    if (!type->isIntOrIntVectorTy(32) && !type->isIntOrIntVectorTy(64))
        return false;
    const auto arguments = argumentsFor(parameter);
    const auto shapesFor = [&](Use *argument) -> ShapeAnalysis & {
        return get<ShapeAnalysis>(*cast<CallBase>(argument->getUser())->getFunction(), analyses);
    };
    const LaneShape spread = shapesFor(arguments.front()).of(*arguments.front()).shape.spread();
    if (!spread.terms().empty() || any_of(arguments, [&](Use *argument) {
            const LaneShape shape = shapesFor(argument).of(*argument).shape;
            return shape.spread() != spread || shapesFor(argument).symbols.pointerOf(shape);
        }))
        return false;
    // A first lane that is off may have overflowed, and then the others wrap back.
    bool mayWrap = false;
    for (Use *argument : arguments) {
        auto &call = cast<CallBase>(*argument->getUser());
        IRBuilder<> builder(&call);
        ShapeAnalysis &shapes = shapesFor(argument);
        Value *first = shapes.symbols.emit(builder, shapes.of(*argument).shape.lane(0));
        argument->set(builder.CreateVectorSplat(lanesOf(type), builder.CreateTrunc(first, type->getScalarType())));
        mayWrap |= !isFirstLaneOn(call, analyses);
    }
    Constant *offsets = ConstantVector::get(map_to_vector(seq(lanesOf(type)), [&](unsigned lane) {
        return ConstantInt::getSigned(type->getScalarType(), spread.offsets()[lane], /*ImplicitTrunc=*/true);
    }));
    const bool fits = isInt<32>(spread.offsets().min()) && isInt<32>(spread.offsets().max());
    readFirstLane(parameter, [&](IRBuilderBase &builder, Value *splat) {
        return builder.CreateAdd(splat, offsets, "", /*HasNUW=*/false,
                                 /*HasNSW=*/!mayWrap && fits && type->isIntOrIntVectorTy(32));
    });
    return true;
}

} // namespace

bool propagateShapes(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    bool changed = false;
    for (Function *function : callersFirst(module)) {
        if (!function->hasLocalLinkage() || function->hasAddressTaken() || function->use_empty() ||
            any_of(function->users(), [&](User *call) { return cast<CallBase>(call)->getFunction() == function; }))
            continue;
        bool isTold = false;
        for (Argument &parameter : function->args()) {
            if (!parameter.getType()->isVectorTy() || isMaskType(parameter.getType()) || parameter.use_empty() ||
                !(passUniform(parameter) || passOffsets(parameter, ofFunctions)))
                continue;
            context.remark(*cast<CallBase>(function->user_back()), ShapePassed);
            isTold = true;
        }
        if (isTold) {
            // What it passes on may be uniform now.
            masks::scalariseUniforms(*function, ofFunctions, context);
            ofFunctions.invalidate(*function, PreservedAnalyses::none());
        }
        changed |= isTold;
    }
    return changed;
}

} // namespace weft::transform::calls
