#include "opt/products/sum_block.h"

#include "opt/products/control_flow.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {
namespace {

using namespace llvm;

/// How the target multiplies a group.
enum class Method : std::uint8_t {
    /// vpdpbusd, which takes one unsigned and one signed operand.
    ByteDot,
    /// vpdpbusd on operands of one sign: `a * b = (a ^ 0x80) * b - 0x80 * b`, with both factors of the other sign.
    FlippedByteDot,
    /// pmaddwd on the even bytes and on the odd bytes, widened. pmaddubsw would saturate.
    WidenedBytes,
    /// pmaddwd.
    WordDot,
    /// vdpbf16ps.
    BFloatDot,
    /// A multiply-add on the even elements and one on the odd elements, widened.
    WidenedFloats,
    Floats,
};

Method methodOf(const Target &target, ProductKind kind) {
    if (kind == ProductKind::Int16)
        return Method::WordDot;
    if (hasIntegerSums(kind)) {
        if (!target.has("avx512vnni") && !(target.has("avxvnni") && target.vectorBits() <= 256))
            return Method::WidenedBytes;
        return kind == ProductKind::S8S8 || kind == ProductKind::U8U8 ? Method::FlippedByteDot : Method::ByteDot;
    }
    if (kind == ProductKind::BFloat16 && target.has("avx512bf16"))
        return Method::BFloatDot;
    return kind == ProductKind::Float ? Method::Floats : Method::WidenedFloats;
}

/// The registers that a block needs beside its sums.
unsigned workingRegisters(const Target &target, ProductKind kind, unsigned vectors) {
    switch (methodOf(target, kind)) {
    case Method::ByteDot:
    case Method::BFloatDot:
        return vectors + 1;
    case Method::Floats:
        return vectors + (target.has("fma") ? 1 : 2);
    case Method::FlippedByteDot:
        return 2 * vectors + 2;
    case Method::WordDot:
        return vectors + 2;
    case Method::WidenedBytes:
    case Method::WidenedFloats:
        return 2 * vectors + 4;
    }
    llvm_unreachable("unknown method");
}

/// The time that a block takes for one group, in eighths of a multiplication.
unsigned costOf(Method method, unsigned rows, unsigned vectors) {
    // Two multipliers with a latency of up to six cycles need twelve independent sums. pmaddwd waits for no sum.
    const unsigned sumsInFlight = method == Method::WordDot ? 8 : 12;
    if (rows == 0)
        return 0;
    return 8 * std::max(rows * vectors, sumsInFlight) + 2 * rows + 3 * vectors;
}

/// A vector of groups, ready to multiply: whole, or as its even and its odd elements.
using Factor = SmallVector<Value *, 2>;

class Multiplier {
public:
    Multiplier(IRBuilderBase &builder, const Target &target, ProductKind kind)
        : builder(builder), target(target), kind(kind), method(methodOf(target, kind)), lanes(sumLanes(target, kind)) {}

    Factor loadLeft(Value *address) {
        Value *group = builder.CreateAlignedLoad(groupType(), address, Align(1));
        Value *groups = builder.CreateVectorSplat(lanes, group);
        if (method == Method::FlippedByteDot)
            groups = builder.CreateXor(groups, signBits());
        return prepare(groups, /*isLeft=*/true);
    }

    Factor loadRight(Value *address) {
        return prepare(builder.CreateAlignedLoad(vectorOf(groupType()), address, Align(1)), /*isLeft=*/false);
    }

    Factor prepare(Value *groups, bool isLeft) {
        if (method == Method::WidenedBytes) {
            Value *words = viewAs(groups, builder.getInt16Ty());
            if (isLeft ? isLeftSigned() : isRightSigned())
                return {builder.CreateAShr(builder.CreateShl(words, 8), 8), builder.CreateAShr(words, 8)};
            return {builder.CreateAnd(words, 0xff), builder.CreateLShr(words, 8)};
        }
        if (method != Method::WidenedFloats)
            return {groups};
        if (kind == ProductKind::Float16)
            return {widenHalves(groups), widenHalves(builder.CreateLShr(groups, 16))};
        return {viewAs(builder.CreateShl(groups, 16), builder.getFloatTy()),
                viewAs(builder.CreateAnd(groups, 0xffff0000U), builder.getFloatTy())};
    }

    Value *signBits() { return ConstantInt::get(vectorOf(builder.getInt32Ty()), 0x80808080U); }

    Value *multiplyAdd(Value *sum, const Factor &left, const Factor &right) {
        for (auto [a, b] : zip(left, right))
            sum = multiplyAddPart(sum, a, b);
        return sum;
    }

private:
    bool isLeftSigned() const { return kind == ProductKind::S8S8 || kind == ProductKind::S8U8; }
    bool isRightSigned() const { return kind == ProductKind::S8S8 || kind == ProductKind::U8S8; }
    Type *groupType() { return method == Method::Floats ? builder.getFloatTy() : builder.getInt32Ty(); }
    Type *vectorOf(Type *element) const { return FixedVectorType::get(element, lanes); }

    Value *viewAs(Value *groups, Type *element) {
        return builder.CreateBitCast(groups,
                                     FixedVectorType::get(element, lanes * 32 / element->getScalarSizeInBits()));
    }

    /// The float16 in the low half of each i32, as a float.
    Value *widenHalves(Value *halves) {
        Type *floats = vectorOf(builder.getFloatTy());
        if (target.has("f16c")) {
            Value *narrow = builder.CreateTrunc(halves, vectorOf(builder.getInt16Ty()));
            return builder.CreateFPExt(builder.CreateBitCast(narrow, vectorOf(builder.getHalfTy())), floats);
        }
        const auto constant = [&](std::uint32_t value) { return ConstantInt::get(halves->getType(), value); };
        constexpr std::uint32_t kRebias = (127 - 15) << 23;
        Value *magnitude = builder.CreateAnd(halves, 0x7fff);
        Value *isSpecial = builder.CreateICmpSGE(magnitude, constant(0x7c00));
        Value *normal = builder.CreateAdd(builder.CreateShl(magnitude, 13),
                                          builder.CreateSelect(isSpecial, constant(2 * kRebias), constant(kRebias)));
        Value *denormal = builder.CreateFMul(builder.CreateSIToFP(magnitude, floats), ConstantFP::get(floats, 0x1p-24));
        Value *bits = builder.CreateSelect(builder.CreateICmpSLT(magnitude, constant(0x400)),
                                           builder.CreateBitCast(denormal, halves->getType()), normal);
        Value *sign = builder.CreateShl(builder.CreateAnd(halves, 0x8000), 16);
        return builder.CreateBitCast(builder.CreateOr(bits, sign), floats);
    }

    /// Calls the one of three intrinsics that has the width of the sums.
    Value *call(Intrinsic::ID narrow, Intrinsic::ID middle, Intrinsic::ID wide, ArrayRef<Value *> operands) {
        const Intrinsic::ID id = lanes == 4 ? narrow : lanes == 8 ? middle : wide;
        SmallVector<Value *, 3> arguments;
        for (auto [operand, type] : zip(operands, Intrinsic::getType(builder.getContext(), id)->params()))
            arguments.push_back(builder.CreateBitCast(operand, type));
        return builder.CreateIntrinsic(id, {}, arguments);
    }

    Value *multiplyAddPart(Value *sum, Value *left, Value *right) {
        switch (method) {
        case Method::ByteDot:
        case Method::FlippedByteDot:
            if (!isRightSigned())
                std::swap(left, right);
            return call(Intrinsic::x86_avx512_vpdpbusd_128, Intrinsic::x86_avx512_vpdpbusd_256,
                        Intrinsic::x86_avx512_vpdpbusd_512, {sum, left, right});
        case Method::WidenedBytes:
        case Method::WordDot:
            return builder.CreateAdd(sum, call(Intrinsic::x86_sse2_pmadd_wd, Intrinsic::x86_avx2_pmadd_wd,
                                               Intrinsic::x86_avx512_pmaddw_d_512, {left, right}));
        case Method::BFloatDot:
            return call(Intrinsic::x86_avx512bf16_dpbf16ps_128, Intrinsic::x86_avx512bf16_dpbf16ps_256,
                        Intrinsic::x86_avx512bf16_dpbf16ps_512, {sum, right, left});
        case Method::WidenedFloats:
        case Method::Floats:
            return builder.CreateIntrinsic(Intrinsic::fmuladd, {sum->getType()}, {left, right, sum});
        }
        llvm_unreachable("unknown method");
    }

    IRBuilderBase &builder;
    const Target &target;
    ProductKind kind;
    Method method;
    unsigned lanes;
};

} // namespace

unsigned sumLanes(const Target &target, ProductKind kind) {
    return kind == ProductKind::Float || target.has("avx2") ? target.vectorBits() / 32 : 4;
}

BlockShape chooseBlock(const Target &target, ProductKind kind, BlockShape whole) {
    // Each row takes a general register for its address.
    constexpr unsigned kMostRows = 8;
    const unsigned registers = target.has("avx512f") ? 32 : 16;
    const unsigned lanes = sumLanes(target, kind);
    const Method method = methodOf(target, kind);
    const unsigned allVectors = whole.columns / lanes;

    BlockShape best;
    unsigned bestCost = ~0U;
    for (unsigned vectors = 1; vectors <= allVectors; ++vectors) {
        if (allVectors % vectors != 0)
            continue;
        for (unsigned rows = 1; rows <= std::min(whole.rows, kMostRows); ++rows) {
            if (rows * vectors + workingRegisters(target, kind, vectors) > registers)
                break;
            const unsigned cost =
                (whole.rows / rows * costOf(method, rows, vectors) + costOf(method, whole.rows % rows, vectors)) *
                (allVectors / vectors);
            if (cost < bestCost) {
                bestCost = cost;
                best = {rows, vectors * lanes};
            }
        }
    }
    return best;
}

std::optional<ProductKind> widenedKind(const Target &target, ProductKind kind) {
    const Method method = methodOf(target, kind);
    if (method != Method::WidenedBytes && method != Method::WidenedFloats)
        return std::nullopt;
    return hasIntegerSums(kind) ? ProductKind::Int16 : ProductKind::Float;
}

std::array<Value *, 2> widenGroups(IRBuilderBase &builder, const Target &target, ProductKind kind, Value *groups,
                                   bool isLeft) {
    const Factor parts = Multiplier(builder, target, kind).prepare(groups, isLeft);
    return {parts[0], parts[1]};
}

void emitPrefetch(IRBuilderBase &builder, Value *address, Prefetch purpose) {
    constexpr unsigned kFirstLevel = 3;
    constexpr unsigned kSecondLevel = 2;
    constexpr unsigned kDataCache = 1;
    builder.CreateIntrinsic(Intrinsic::prefetch, {address->getType()},
                            {address, builder.getInt32(purpose == Prefetch::ForWriting),
                             builder.getInt32(purpose == Prefetch::ForReadingLater ? kSecondLevel : kFirstLevel),
                             builder.getInt32(kDataCache)});
}

SumBlock::SumBlock(IRBuilderBase &builder, const Target &target, ProductKind kind, BlockShape shape)
    : builder(builder), target(target), kind(kind), lanes(sumLanes(target, kind)), rows(shape.rows),
      vectors(shape.columns / lanes), hasExcess(methodOf(target, kind) == Method::FlippedByteDot) {
    Type *element = hasIntegerSums(kind) ? builder.getInt32Ty() : builder.getFloatTy();
    registers.assign((rows + hasExcess) * vectors, Constant::getNullValue(FixedVectorType::get(element, lanes)));
}

void SumBlock::load(SumAddress address) {
    Type *type = registers.front()->getType();
    fill(registers, Constant::getNullValue(type));
    for (unsigned row = 0; row < rows; ++row)
        for (unsigned vector = 0; vector < vectors; ++vector)
            sum(row, vector) = builder.CreateAlignedLoad(type, address(row, vector * lanes), Align(1));
}

void SumBlock::store(SumAddress address) {
    for (unsigned row = 0; row < rows; ++row)
        for (unsigned vector = 0; vector < vectors; ++vector) {
            Value *value = hasExcess ? builder.CreateSub(sum(row, vector), excess(vector)) : sum(row, vector);
            builder.CreateAlignedStore(value, address(row, vector * lanes), Align(1));
        }
}

void SumBlock::addGroup(Address leftOfRow, Address rightOfColumn) {
    Multiplier multiplier(builder, target, kind);
    SmallVector<Factor, 4> right;
    for (unsigned vector = 0; vector < vectors; ++vector) {
        right.push_back(multiplier.loadRight(rightOfColumn(vector * lanes)));
        if (hasExcess)
            excess(vector) = multiplier.multiplyAdd(excess(vector), {multiplier.signBits()}, right.back());
    }
    for (unsigned row = 0; row < rows; ++row) {
        const Factor left = multiplier.loadLeft(leftOfRow(row));
        for (unsigned vector = 0; vector < vectors; ++vector)
            sum(row, vector) = multiplier.multiplyAdd(sum(row, vector), left, right[vector]);
    }
}

void SumBlock::addGroups(Value *groups, Address leftOfRow, function_ref<Rows(unsigned)> rightOfColumn,
                         Value *lookAhead) {
    SmallVector<Value *, 8> left;
    for (unsigned row = 0; row < rows; ++row)
        left.push_back(leftOfRow(row));
    SmallVector<Rows, 4> right;
    for (unsigned vector = 0; vector < vectors; ++vector)
        right.push_back(rightOfColumn(vector * lanes));

    emitLoop(builder, groups, registers, [&](Value *group) {
        Value *offset = builder.CreateShl(group, 2);
        if (lookAhead)
            emitPrefetch(builder, right.front().below(builder, group).after(builder, lookAhead).first,
                         Prefetch::ForReadingLater);
        addGroup([&](unsigned row) { return builder.CreatePtrAdd(left[row], offset); },
                 [&](unsigned column) { return right[column / lanes].below(builder, group).first; });
    });
}

} // namespace weft
