// vectorise-loops: LLVM's loop vectoriser, with what it makes put into weft's forms.
//
//     llvm.masked.load, llvm.masked.store   =>   weft's builtins, which InstCombine does not reorder
//     rare.8(xs, mask)                      =>   if (any(mask)) rare(x) for each lane that is on
//
// No floating-point operation may be reordered, so the results stay the same. The terms of a sum may still be vectors.
#include "opt/transform/uniform/vectorise.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/lane_loop.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/VFABIDemangler.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(LoopVectorised, Remark, "this uniform loop was vectorised");

Value *callForEachLane(CallInst &call) {
    Function &scalar = *call.getModule()->getFunction(call.getFnAttr(kVariantOf).getValueAsString());
    IRBuilder<> builder(&call);
    const auto callScalar = [&](Value *lane) {
        return builder.CreateCall(&scalar, map_to_vector(drop_end(call.args()), [&](Value *vector) {
            return builder.CreateExtractElement(vector, lane);
        }));
    };
    return emitLaneLoop(builder, builder.CreateFreeze(call.getArgOperand(scalar.arg_size())), call.getType(),
                        callScalar, likelyWeights(call.getContext(), false));
}

/// Replaces `call` by weft's builtin, if it is a masked access of the vectoriser's.
void useBuiltin(CallInst &call) {
    IRBuilder<> builder(&call);
    const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
    if (call.getIntrinsicID() == Intrinsic::masked_load && isa<PoisonValue>(operand(2)))
        call.replaceAllUsesWith(loadLanes(builder, cast<FixedVectorType>(call.getType()), operand(0), operand(1)));
    else if (call.getIntrinsicID() == Intrinsic::masked_store)
        storeLanes(builder, operand(0), operand(1), operand(2));
    else
        return;
    call.eraseFromParent();
}

/// Whether LLVM underprices something in `loop`. Before AVX-512, a vector counts the zeros of 64-bit numbers in three
/// times the instructions that it reckons with. And what an arm does without a masked instruction takes a branch for
/// each lane.
bool isFasterAsScalars(const Loop &loop, const DominatorTree &dominators, const Target &target) {
    const auto isSlow = [&](const Instruction &step) {
        if (const auto *call = dyn_cast<IntrinsicInst>(&step))
            return call->getIntrinsicID() == Intrinsic::ctlz && call->getType()->isIntegerTy(64) &&
                   !target.hasMaskRegisters();
        const bool isNarrowStore =
            isa<StoreInst>(step) &&
            step.getDataLayout().getTypeStoreSize(step.getOperand(0)->getType()) < target.capabilities().maskedElement;
        return (isNarrowStore || (step.isIntDivRem() && !isa<Constant>(step.getOperand(1)))) &&
               !runsInEachIteration(*step.getParent(), loop, dominators);
    };
    return holdsAny(loop, isSlow);
}

} // namespace

SmallVector<Function *> declareVariants(CallInst &call, bool isMasked, const Target &target) {
    Function &scalar = *call.getCalledFunction();
    SmallVector<Function *> variants;
    SmallVector<std::string> mappings;
    for (unsigned lanes = 2; lanes * 32 <= target.vectorBits(); lanes *= 2) {
        const auto widened = [&](Type *type) -> Type * {
            return type->isVoidTy() ? type : FixedVectorType::get(type, lanes);
        };
        SmallVector<Type *> parameters(map_range(scalar.getFunctionType()->params(), widened));
        if (isMasked)
            parameters.push_back(widened(Type::getInt1Ty(call.getContext())));
        Function *variant =
            Function::Create(FunctionType::get(widened(call.getType()), parameters, /*isVarArg=*/false),
                             GlobalValue::ExternalLinkage, scalar.getName() + "." + Twine(lanes), scalar.getParent());
        variant->setMemoryEffects(scalar.getMemoryEffects());
        variant->setDoesNotThrow();
        variant->setWillReturn();
        variants.push_back(variant);
        mappings.push_back(formatv("_ZGV_LLVM_{0}{1}{2}_{3}({4})", isMasked ? 'M' : 'N', lanes,
                                   std::string(call.arg_size(), 'v'), scalar.getName(), variant->getName()));
    }
    VFABI::setVectorVariantNames(&call, mappings);
    return variants;
}

bool vectoriseLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (!hasUniformLoop(function, analyses))
        return false;
    SmallVector<HiddenRecurrence, 1> recurrences;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (!isUniformLoop(*loop))
            continue;
        if (isFasterAsScalars(*loop, analyses.getResult<DominatorTreeAnalysis>(function), context.target)) {
            addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", 1);
            continue;
        }
        if (std::optional<HiddenRecurrence> recurrence = hideRecurrence(*loop, context))
            recurrences.push_back(std::move(*recurrence));
    }
    if (!recurrences.empty())
        analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    const bool hidTraps = hideTraps(function, analyses);
    if (LoopVectorizePass().run(function, analyses).areAllPreserved() && recurrences.empty())
        return hidTraps;
    for (const HiddenRecurrence &recurrence : recurrences) {
        DominatorTree dominators(function);
        restoreRecurrence(recurrence, dominators);
    }
    SmallVector<CallInst *> variants;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop);
            loop && findOptionMDForLoopID(loop, "llvm.loop.isvectorized"))
            context.remark(instruction, LoopVectorised);
        if (auto *call = dyn_cast<CallInst>(&instruction); call && call->hasFnAttr(kVariantOf))
            variants.push_back(call);
        else if (call)
            useBuiltin(*call);
    }
    analyses.invalidate(function, PreservedAnalyses::none());
    guardCostlyArms(analyses.getResult<LoopAnalysis>(function), context);
    for (CallInst *call : reverse(variants)) {
        call->replaceAllUsesWith(callForEachLane(*call));
        call->eraseFromParent();
    }
    return true;
}

} // namespace weft::transform::uniform
