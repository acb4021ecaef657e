// pack-truncations: with AVX-512, narrows several registers into one by packing them, where that also clamps them.
//
//     trunc (clamp <64 x i32> x, 0, 255)   =>   permute(packuswb(packssdw(a, b), packssdw(c, d)))
//
// LLVM truncates each register by itself and joins the parts, which takes nearly three times the shuffles. With no
// clamp to save, bytes that are only stored go there a register at a time.
#include "opt/analysis/ranges.h"
#include "opt/ir/vectors.h"
#include "opt/lower/x86/encodings.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::lower::x86 {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kRegisterBits = 512;
/// Packing works within blocks of 16 bytes.
constexpr unsigned kBlocks = 4;

/// Leaves out of `value` the clamps to `least` and `most`, which saturation repeats.
Value *stripClamps(Value *value, std::int64_t least, std::int64_t most, Ranges &ranges) {
    const unsigned bits = value->getType()->getScalarSizeInBits();
    for (Value *inner = nullptr;; value = inner)
        if (!match(value, m_SMax(m_Value(inner), m_SpecificInt(APInt(bits, least, /*isSigned=*/true)))) &&
            !match(value, m_SMin(m_Value(inner), m_SpecificInt(most))) &&
            !(match(value, m_UMin(m_Value(inner), m_SpecificInt(most))) && ranges.of(inner).isAllNonNegative()))
            return value;
}

/// One register of `bits`-bit elements, from those of `wide`, saturated.
Value *packRegister(IRBuilderBase &builder, Value *wide, unsigned bits, bool isSigned) {
    unsigned wideBits = wide->getType()->getScalarSizeInBits();
    const unsigned sources = wideBits / bits, lanes = kRegisterBits / wideBits;
    SmallVector<Value *, 4> parts;
    for (const unsigned source : seq(sources))
        parts.push_back(sliceLanes(builder, wide, source * lanes, lanes));
    for (; wideBits > bits; wideBits /= 2) {
        const bool keepsSign = isSigned || wideBits > 2 * bits;
        const Intrinsic::ID pack =
            wideBits == 32 ? (keepsSign ? Intrinsic::x86_avx512_packssdw_512 : Intrinsic::x86_avx512_packusdw_512)
                           : (keepsSign ? Intrinsic::x86_avx512_packsswb_512 : Intrinsic::x86_avx512_packuswb_512);
        for (const unsigned pair : seq(parts.size() / 2))
            parts[pair] = callInstruction(builder, pack, {parts[2 * pair], parts[2 * pair + 1]});
        parts.truncate(parts.size() / 2);
    }
    SmallVector<int> order;
    for (const unsigned piece : seq(sources * kBlocks))
        order.push_back(piece % kBlocks * sources + piece / kBlocks);
    Type *pieces = FixedVectorType::get(builder.getIntNTy(kRegisterBits / order.size()), order.size());
    return builder.CreateBitCast(builder.CreateShuffleVector(builder.CreateBitCast(parts.front(), pieces), order),
                                 parts.front()->getType());
}

/// For a store of bytes that were truncated from 32 bits.
void storeEachRegister(StoreInst &store) {
    constexpr unsigned kLanes = kRegisterBits / 32;
    IRBuilder<> builder(&store);
    Value *wide = cast<TruncInst>(store.getValueOperand())->getOperand(0);
    for (unsigned first = 0; first < lanesOf(wide); first += kLanes) {
        Value *part = sliceLanes(builder, wide, first, kLanes);
        builder.CreateAlignedStore(builder.CreateTrunc(part, part->getType()->getWithNewBitWidth(8)),
                                   offsetBy(builder, store.getPointerOperand(), first), Align(1));
    }
    store.eraseFromParent();
}

} // namespace

bool packTruncations(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (context.target.integerVectorBits() != kRegisterBits)
        return false;
    Ranges ranges;
    SmallVector<WeakTrackingVH> replaced;
    SmallVector<StoreInst *> stores;
    for (Instruction &truncation : instructions(function)) {
        const unsigned bits = truncation.getType()->getScalarSizeInBits(), lanes = lanesOf(&truncation);
        if (!isa<TruncInst>(truncation) || (bits != 8 && bits != 16) || lanes * bits % kRegisterBits != 0 ||
            !is_contained({16U, 32U}, truncation.getOperand(0)->getType()->getScalarSizeInBits()))
            continue;
        Value *wide = truncation.getOperand(0);
        const bool isSigned = !ranges.fitsUnsigned(wide, bits);
        Value *unclamped = !isSigned                       ? stripClamps(wide, 0, maxUIntN(bits), ranges)
                           : ranges.fitsSigned(wide, bits) ? stripClamps(wide, minIntN(bits), maxIntN(bits), ranges)
                                                           : wide;
        if (unclamped != wide) {
            IRBuilder<> builder(&truncation);
            truncation.replaceAllUsesWith(
                mapRegisters(builder, builder.CreateFreeze(unclamped), kRegisterBits / bits,
                             [&](ArrayRef<Value *> part) { return packRegister(builder, part[0], bits, isSigned); }));
            replaced.emplace_back(&truncation);
        } else if (auto *store = dyn_cast_or_null<StoreInst>(truncation.getUniqueUndroppableUser());
                   store && store->isSimple() && bits == 8 && wide->getType()->isIntOrIntVectorTy(32)) {
            stores.push_back(store);
        }
    }
    for (StoreInst *store : stores) {
        replaced.emplace_back(store->getValueOperand());
        storeEachRegister(*store);
    }
    return RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace weft::lower::x86
