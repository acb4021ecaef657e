// Expands the builtins that stand for the same LLVM instructions on every target.
//
//     __ispc_sclamp(x, a, b)   =>  smin(smax(x, a), b)
//     __ispc_extract(v, i)     =>  extractelement v, i % N
//     __ispc_atomic_add(p, x)  =>  atomicrmw add p, x seq_cst
#include "opt/analysis/registry.h"
#include "opt/ir/expansion.h"
#include "opt/ir/vectors.h"
#include "opt/transform/library/high_level.h"
#include "opt/transform/library/passes.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::library {
namespace {

using namespace llvm;

constexpr AtomicOrdering kOrdering = AtomicOrdering::SequentiallyConsistent;

struct AtomicUpdate {
    Builtin builtin;
    AtomicRMWInst::BinOp onIntegers;
    AtomicRMWInst::BinOp onFloats = AtomicRMWInst::BAD_BINOP;
};

constexpr AtomicUpdate kAtomicUpdates[] = {
    {Builtin::AtomicAdd, AtomicRMWInst::Add, AtomicRMWInst::FAdd},
    {Builtin::AtomicSubtract, AtomicRMWInst::Sub, AtomicRMWInst::FSub},
    {Builtin::AtomicAnd, AtomicRMWInst::And},
    {Builtin::AtomicOr, AtomicRMWInst::Or},
    {Builtin::AtomicXor, AtomicRMWInst::Xor},
    {Builtin::AtomicMin, AtomicRMWInst::Min, AtomicRMWInst::FMin},
    {Builtin::AtomicMax, AtomicRMWInst::Max, AtomicRMWInst::FMax},
    {Builtin::AtomicUnsignedMin, AtomicRMWInst::UMin},
    {Builtin::AtomicUnsignedMax, AtomicRMWInst::UMax},
    {Builtin::AtomicSwap, AtomicRMWInst::Xchg, AtomicRMWInst::Xchg},
};

Value *expandAtomicUpdate(IRBuilderBase &builder, CallInst &call, Builtin builtin) {
    const auto *update = find_if(kAtomicUpdates, [&](const AtomicUpdate &row) { return row.builtin == builtin; });
    if (update == std::end(kAtomicUpdates))
        return nullptr;
    return builder.CreateAtomicRMW(call.getType()->isFloatingPointTy() ? update->onFloats : update->onIntegers,
                                   call.getArgOperand(0), call.getArgOperand(1), {}, kOrdering);
}

Value *reduceByHalves(IRBuilderBase &builder, Builtin builtin, Value *vector) {
    for (unsigned half = lanesOf(vector) / 2; half > 0; half /= 2) {
        Value *low = sliceLanes(builder, vector, 0, half);
        Value *high = sliceLanes(builder, vector, half, half);
        if (builtin == Builtin::ReduceAdd) {
            vector = builder.CreateFAdd(low, high);
        } else {
            const auto order = builtin == Builtin::ReduceMin ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT;
            vector = builder.CreateSelect(builder.CreateFCmp(order, low, high), low, high);
        }
    }
    return builder.CreateExtractElement(vector, std::uint64_t{0});
}

Value *multiplyHigh(IRBuilderBase &builder, Value *left, Value *right) {
    Type *wide = builder.getInt128Ty();
    Value *product = builder.CreateMul(builder.CreateZExt(left, wide), builder.CreateZExt(right, wide));
    return builder.CreateTrunc(builder.CreateLShr(product, 64), left->getType());
}

Value *storeStreaming(IRBuilderBase &builder, Value *address, Value *value) {
    const Align alignment(std::min(lanesOf(value) * value->getType()->getScalarSizeInBits() / 8, 64U));
    StoreInst *store = builder.CreateAlignedStore(value, address, alignment);
    store->setMetadata(LLVMContext::MD_nontemporal,
                       MDNode::get(builder.getContext(), ConstantAsMetadata::get(builder.getInt32(1))));
    return store;
}

Value *expand(IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &context) {
    const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
    const auto lane = [&] { return builder.CreateAnd(operand(1), lanesOf(operand(0)) - 1); };
    switch (builtin) {
    case Builtin::Extract:
        return builder.CreateExtractElement(operand(0), lane());
    case Builtin::Insert:
        return builder.CreateInsertElement(operand(0), operand(2), lane());
    case Builtin::ReduceAdd:
    case Builtin::ReduceMin:
    case Builtin::ReduceMax:
        return reduceByHalves(builder, builtin, operand(0));
    case Builtin::MultiplyHigh:
        return multiplyHigh(builder, operand(0), operand(1));
    case Builtin::StreamingStore:
        return storeStreaming(builder, operand(0), operand(1));
    case Builtin::AtomicCompareExchange:
        return builder.CreateExtractValue(
            builder.CreateAtomicCmpXchg(operand(0), operand(1), operand(2), {}, kOrdering, kOrdering), 0);
    case Builtin::Fence:
        return builder.CreateFence(kOrdering);
    default:
        if (Value *update = expandAtomicUpdate(builder, call, builtin))
            return update;
        return expandHighLevel(builder, call, builtin, context);
    }
}

} // namespace

bool expandPortable(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return replaceBuiltinCalls(function, context, expand);
}

} // namespace weft::transform::library
