#include "opt/analysis/indexing.h"

#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

struct ScaledIndex {
    /// Its sign extension is what counts.
    Value *index;
    std::int64_t scale;
};

/// Sorts the parts of a chain of `getelementptr`s into those that all lanes share and those that differ.
class AddressParts {
public:
    AddressParts(IRBuilderBase &builder, Value *addresses) : builder(builder) { base = addPointer(addresses); }

    Value *emitBase() {
        for (const auto &[index, scale] : shared) {
            Value *wide = builder.CreateSExt(index, builder.getInt64Ty());
            base = builder.CreatePtrAdd(base, scale == 1 ? wide : builder.CreateMul(wide, builder.getInt64(scale)));
        }
        return base;
    }

    SmallVector<ScaledIndex, 2> varying;

private:
    Value *addPointer(Value *pointer) {
        if (!pointer->getType()->isVectorTy())
            return pointer;
        if (Value *scalar = getSplatValue(pointer))
            return scalar;
        auto *step = dyn_cast<GEPOperator>(pointer);
        if (!step || step->getNumIndices() != 1) {
            varying.push_back(
                {builder.CreatePtrToInt(pointer, pointer->getType()->getWithNewType(builder.getInt64Ty())), 1});
            return ConstantPointerNull::get(builder.getPtrTy());
        }
        const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
        addIndex(step->getOperand(1), layout.getTypeAllocSize(step->getSourceElementType()));
        return addPointer(step->getPointerOperand());
    }

    void addIndex(Value *index, std::int64_t scale) {
        if (Value *scalar = index->getType()->isVectorTy() ? getSplatValue(index) : index) {
            shared.push_back({scalar, scale});
            return;
        }
        const bool isWide = index->getType()->getScalarSizeInBits() == 64;
        Value *left = nullptr;
        Value *right = nullptr;
        const APInt *constant = nullptr;
        if (match(index, m_SExtLike(m_Value(left))))
            return addIndex(left, scale);
        if (isWide && match(index, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(16) && isInt<32>(scale))
            return addIndex(left, scale << constant->getZExtValue());
        if (isWide && match(index, m_Mul(m_Value(left), m_APInt(constant))) && constant->isIntN(16) && isInt<32>(scale))
            return addIndex(left, scale * constant->getSExtValue());
        const bool isSum = isWide ? match(index, m_AddLike(m_Value(left), m_Value(right)))
                                  : match(index, m_NSWAddLike(m_Value(left), m_Value(right)));
        if (isSum && (getSplatValue(left) || getSplatValue(right))) {
            addIndex(left, scale);
            return addIndex(right, scale);
        }
        varying.push_back({index, scale});
    }

    IRBuilderBase &builder;
    Value *base;
    SmallVector<ScaledIndex, 2> shared;
};

bool fits32Bits(ArrayRef<ScaledIndex> parts, std::int64_t scale, Ranges &ranges) {
    ConstantRange sum(APInt(64, 0));
    for (const ScaledIndex &part : parts)
        sum = sum.add(ranges.of(part.index).sextOrTrunc(64).multiply(APInt(64, part.scale / scale, true)));
    return sum.getMinSignedBits() <= 32;
}

Value *emitSum(IRBuilderBase &builder, ArrayRef<ScaledIndex> parts, std::int64_t scale, Type *type) {
    Value *sum = nullptr;
    for (const ScaledIndex &part : parts) {
        Value *term = builder.CreateSExtOrTrunc(part.index, type);
        if (part.scale != scale)
            term = builder.CreateMul(term, ConstantInt::getSigned(type, part.scale / scale, /*ImplicitTrunc=*/true));
        sum = sum ? builder.CreateAdd(sum, term) : term;
    }
    return sum ? sum : Constant::getNullValue(type);
}

/// Brings the base near to the small variable in which the lanes lie, so that the low 32 bits of the index are enough.
Indexing countFrom(IRBuilderBase &builder, Value *variable, const Indexing &indexing) {
    APInt offset(64, 0);
    const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
    if (indexing.base->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true) == variable &&
        offset.isSignedIntN(30))
        return indexing;
    Value *steps = builder.CreateSDiv(builder.CreatePtrDiff(builder.getInt8Ty(), indexing.base, variable),
                                      builder.getInt64(indexing.scale));
    Value *added = builder.CreateVectorSplat(lanesOf(indexing.index), builder.CreateTrunc(steps, builder.getInt32Ty()));
    return {builder.CreatePtrAdd(indexing.base, builder.CreateMul(steps, builder.getInt64(-indexing.scale))),
            builder.CreateAdd(indexing.index, added), indexing.scale};
}

} // namespace

Indexing emitIndexing(IRBuilderBase &builder, Value *addresses, Ranges &ranges, bool machineScale) {
    AddressParts parts(builder, addresses);
    Value *base = parts.emitBase();
    std::int64_t scale = machineScale ? 8 : 0;
    for (const ScaledIndex &part : parts.varying)
        scale = std::gcd(scale, part.scale);
    scale = std::max<std::int64_t>(scale, 1);

    Type *narrow = addresses->getType()->getWithNewType(builder.getInt32Ty());
    Value *object = getUnderlyingObject(base, 0);
    const bool isAbsolute = isa<ConstantPointerNull>(object);
    if (fits32Bits(parts.varying, scale, ranges))
        return {base, emitSum(builder, parts.varying, scale, narrow), scale, isAbsolute};
    if (isInt<31>(variableBytes(object).value_or(INT64_MAX)))
        return countFrom(builder, object, {base, emitSum(builder, parts.varying, scale, narrow), scale});

    // An unsigned index becomes a signed one that counts from the middle of its range.
    if (parts.varying.size() == 1 && parts.varying[0].scale == scale &&
        ranges.of(parts.varying[0].index).sextOrTrunc(64).getActiveBits() <= 32) {
        constexpr std::int64_t kMiddle = std::int64_t{1} << 31;
        Value *index = builder.CreateXor(emitSum(builder, parts.varying, scale, narrow), kMiddle);
        return {stepBy(builder, scale, base, builder.getInt64(kMiddle)), index, scale, isAbsolute};
    }
    return {base, emitSum(builder, parts.varying, scale, narrow->getWithNewBitWidth(64)), scale, isAbsolute};
}

Value *emitLaneAddress(IRBuilderBase &builder, const Indexing &indexing, Value *index) {
    if (!indexing.isAbsolute)
        return stepBy(builder, indexing.scale, indexing.base, index);
    // To LLVM an offset from null points at nothing, and aliases nothing.
    Type *number = builder.getInt64Ty();
    Value *offset = builder.CreateMul(builder.CreateSExt(index, number), builder.getInt64(indexing.scale));
    return builder.CreateIntToPtr(builder.CreateAdd(offset, builder.CreatePtrToInt(indexing.base, number)),
                                  builder.getPtrTy());
}

/// Takes two 32-bit lanes from the vector at a time, since that move is what limits scalar gathers.
SmallVector<Value *> emitScalarIndices(IRBuilderBase &builder, Value *index) {
    const unsigned lanes = lanesOf(index);
    Type *wide = builder.getInt64Ty();
    SmallVector<Value *> scalars;
    if (isa<Constant>(index) || index->getType()->getScalarSizeInBits() == 64 || lanes % 2 != 0) {
        for (unsigned lane = 0; lane < lanes; ++lane)
            scalars.push_back(builder.CreateSExt(builder.CreateExtractElement(index, lane), wide));
        return scalars;
    }
    Value *pairs = builder.CreateBitCast(builder.CreateFreeze(index), FixedVectorType::get(wide, lanes / 2));
    // Where LLVM 22 knows the upper bits of both lanes to be zero, it can lose the move that separates them.
    InlineAsm *hide = InlineAsm::get(FunctionType::get(wide, wide, false), "", "=r,0", /*hasSideEffects=*/false);
    for (unsigned position = 0; position < lanes / 2; ++position) {
        CallInst *pair = builder.CreateCall(hide, builder.CreateExtractElement(pairs, position));
        pair->setDoesNotAccessMemory();
        pair->setDoesNotThrow();
        scalars.push_back(builder.CreateSExt(builder.CreateTrunc(pair, builder.getInt32Ty()), wide));
        scalars.push_back(builder.CreateAShr(pair, 32));
    }
    return scalars;
}

} // namespace weft::analysis
