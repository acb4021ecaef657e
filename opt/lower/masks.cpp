// lower-masks: turns the builtins on masks into instructions.
//
//     __ispc_blend(m, a, b)   =>   select m, a, b
//     __ispc_movmsk(m)        =>   zext (bitcast m to iN) to i64
//     __ispc_first_lanes(n)   =>   <0,1,2,...> < n
//
// The passes after InstCombine must still know the tail of a `foreach`, so `lower-blends` leaves out the last.
#include "opt/ir/masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/expansion.h"
#include "opt/ir/vectors.h"
#include "opt/lower/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace weft::lower {

using namespace llvm;

namespace {

Value *expandBlends(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &) {
    if (builtin == Builtin::Blend)
        return builder.CreateSelect(call.getOperand(0), call.getOperand(1), call.getOperand(2));
    return builtin == Builtin::Movmsk ? builder.CreateZExt(maskBits(builder, call.getOperand(0)), call.getType())
                                      : nullptr;
}

Value *expand(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    if (builtin != Builtin::FirstLanes)
        return expandBlends(builder, call, builtin, context);
    const unsigned lanes = lanesOf(&call);
    Value *count = call.getOperand(0);
    if (computeConstantRange(count, /*ForSigned=*/false).getUnsignedMax().ugt(lanes))
        count = builder.CreateBinaryIntrinsic(Intrinsic::umin, count, ConstantInt::get(count->getType(), lanes));
    Type *form = machineType(call.getType(), context.target);
    if (form->isVectorTy())
        return builder.CreateICmpSLT(
            builder.CreateStepVector(form),
            builder.CreateVectorSplat(lanes, builder.CreateZExtOrTrunc(count, form->getScalarType())));
    Value *unused = builder.CreateSub(builder.getInt64(64), builder.CreateZExt(count, builder.getInt64Ty()));
    return builder.CreateBitCast(builder.CreateTrunc(builder.CreateLShr(builder.getInt64(-1), unused), form),
                                 call.getType());
}

} // namespace

bool lowerBlends(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return replaceBuiltinCalls(function, context, expandBlends);
}

bool lowerMasks(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return replaceBuiltinCalls(function, context, expand);
}

} // namespace weft::lower
