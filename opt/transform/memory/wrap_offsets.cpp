// wrap-offsets: under --addressing=32, computes the byte offsets of gathers and scatters in 32 bits, as ISPC does.
//
//     gather(p + 12*sext(k + bias))   =>   gather(p + sext(12*(k + bias)))
//
// The user promises that the whole offset fits, not that its parts do. So this comes before LLVM's passes, which may
// move a uniform part of an index into the base.
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// The step by a varying index that `address` is a uniform distance from.
GetElementPtrInst *lastVaryingStep(Value *address) {
    auto *step = dyn_cast<GetElementPtrInst>(address);
    if (!step || !step->getType()->isVectorTy() || step->getNumIndices() != 1)
        return nullptr;
    return step->getOperand(1)->getType()->isVectorTy() ? step : lastVaryingStep(step->getPointerOperand());
}

/// `last` with all the steps of its chain summed in 32 bits, or null if they do not start from one pointer.
Value *wrapped(GetElementPtrInst &last) {
    SmallVector<GetElementPtrInst *> steps;
    Value *base = &last;
    while (base->getType()->isVectorTy() && !getSplatValue(base)) {
        auto *step = dyn_cast<GetElementPtrInst>(base);
        if (!step || step->getNumIndices() != 1)
            return nullptr;
        steps.push_back(step);
        base = step->getPointerOperand();
    }
    IRBuilder<> builder(&last);
    Type *type = last.getType()->getWithNewType(builder.getInt32Ty());
    Value *offset = nullptr;
    for (GetElementPtrInst *step : steps) {
        Value *index = step->getOperand(1);
        if (!index->getType()->isVectorTy())
            index = builder.CreateVectorSplat(lanesOf(&last), index);
        const std::uint64_t scale = last.getDataLayout().getTypeAllocSize(step->getSourceElementType());
        Value *bytes = builder.CreateMul(builder.CreateSExtOrTrunc(index, type), ConstantInt::get(type, Lo_32(scale)));
        offset = offset ? builder.CreateAdd(offset, bytes) : bytes;
    }
    return builder.CreatePtrAdd(base, builder.CreateSExt(offset, type->getWithNewBitWidth(64)));
}

} // namespace

bool wrapOffsets(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (!context.settings.addressing32)
        return false;
    SmallSetVector<GetElementPtrInst *, 8> steps;
    {
        // Addresses that follow from scalars need no vector of offsets.
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        for (const Access &access : indexedAccessesOf(function))
            if (GetElementPtrInst *step = lastVaryingStep(access.address()); step && !shapes.of(step).shape.isKnown())
                steps.insert(step);
    }
    SmallVector<WeakTrackingVH> replaced;
    // Last first, so that each chain is still whole when it is summed.
    for (GetElementPtrInst *step : reverse(steps)) {
        if (Value *address = wrapped(*step)) {
            step->replaceAllUsesWith(address);
            replaced.emplace_back(step);
        }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return !steps.empty();
}

} // namespace weft::transform::memory
