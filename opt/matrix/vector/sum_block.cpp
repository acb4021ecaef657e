#include "opt/matrix/vector/sum_block.h"

#include "opt/matrix/ir/control_flow.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A vector of groups, ready to multiply: whole, as its even and its odd elements, or as magnitudes and signs.
using Factor = SmallVector<Value *, 2>;

class Multiplier {
public:
    Multiplier(IRBuilderBase &builder, const Scheme &scheme)
        : builder(builder), scheme(scheme), method(scheme.method), lanes(scheme.lanes) {}

    Factor loadLeft(Value *address) {
        return prepareLeft(builder.CreateVectorSplat(lanes, builder.CreateAlignedLoad(groupType(), address, Align(1))));
    }

    Factor prepareLeft(Value *groups) {
        if (method == Method::FlippedByteDot)
            return {builder.CreateXor(viewAs(groups, builder.getInt8Ty()), 0x80)};
        if (method != Method::MagnitudePairs)
            return widen(groups, /*isLeft=*/true);
        Value *bytes = viewAs(groups, builder.getInt8Ty());
        Value *flips = builder.CreateSExt(builder.CreateIsNeg(bytes), bytes->getType());
        // Flipping the top bit as well takes 128 from an unsigned right operand, which the excess makes up for.
        return {builder.CreateBinaryIntrinsic(Intrinsic::abs, bytes, builder.getFalse()),
                hide(scheme.isRightSigned() ? flips : builder.CreateXor(flips, 0x80))};
    }

    Factor prepareRight(Value *groups) {
        if (scheme.rightOffset == 0)
            return widen(viewAs(groups, groupType()), /*isLeft=*/false);
        Value *bytes = viewAs(groups, builder.getInt8Ty());
        return {builder.CreateAdd(bytes, ConstantInt::get(bytes->getType(), scheme.rightOffset))};
    }

    Factor widen(Value *groups, bool isLeft) {
        if (method == Method::WidenedBytes) {
            Value *words = viewAs(groups, builder.getInt16Ty());
            if (isLeft ? scheme.isLeftSigned() : scheme.isRightSigned())
                return {builder.CreateAShr(builder.CreateShl(words, 8), 8), builder.CreateAShr(words, 8)};
            return {builder.CreateAnd(words, 0xff), builder.CreateLShr(words, 8)};
        }
        if (method != Method::WidenedFloats)
            return {groups};
        if (scheme.kind == ProductKind::Float16)
            return {widenHalves(groups), widenHalves(builder.CreateLShr(groups, 16))};
        return {viewAs(builder.CreateShl(groups, 16), builder.getFloatTy()),
                viewAs(builder.CreateAnd(groups, 0xffff0000U), builder.getFloatTy())};
    }

    Type *groupsType() { return vectorOf(groupType()); }
    Value *zeros() { return Constant::getNullValue(groupsType()); }

    Value *multiplyAdd(Value *sum, const Factor &left, const Factor &right) {
        if (method == Method::BytePairs || method == Method::MagnitudePairs)
            return addWords(sum, multiplyPairs(left, right));
        for (auto [a, b] : zip(left, right))
            sum = multiplyAddPart(sum, a, b);
        return sum;
    }

    /// The sums of each two products, in 16 bits.
    Value *multiplyPairs(const Factor &left, const Factor &right) {
        std::array factors{left[0], right[0]};
        if (method == Method::MagnitudePairs)
            factors[1] = builder.CreateXor(viewAs(right[0], builder.getInt8Ty()), left[1]);
        else if (!scheme.isRightSigned())
            std::swap(factors[0], factors[1]);
        return call(Intrinsic::x86_ssse3_pmadd_ub_sw_128, Intrinsic::x86_avx2_pmadd_ub_sw,
                    Intrinsic::x86_avx512_pmaddubs_w_512, factors);
    }

    Value *addWords(Value *sum, Value *words) {
        return add(sum, multiplyWords(words, ConstantInt::get(words->getType(), 1)));
    }

    Value *add(Value *sum, Value *term) {
        if (const auto *constant = dyn_cast<Constant>(sum); constant && constant->isNullValue())
            return term;
        return scheme.keepsOrder ? hide(builder.CreateAdd(sum, term)) : builder.CreateAdd(sum, term);
    }

private:
    Type *groupType() { return method == Method::Floats ? builder.getFloatTy() : builder.getInt32Ty(); }
    Type *vectorOf(Type *element) const { return FixedVectorType::get(element, lanes); }

    /// The same value, about which LLVM knows nothing. It takes no instruction.
    Value *hide(Value *value) {
        Value *floats = viewAs(value, builder.getFloatTy());
        return builder.CreateBitCast(builder.CreateArithmeticFence(floats, floats->getType()), value->getType());
    }

    Value *multiplyWords(Value *left, Value *right) {
        return call(Intrinsic::x86_sse2_pmadd_wd, Intrinsic::x86_avx2_pmadd_wd, Intrinsic::x86_avx512_pmaddw_d_512,
                    {left, right});
    }

    Value *viewAs(Value *groups, Type *element) {
        return builder.CreateBitCast(groups,
                                     FixedVectorType::get(element, lanes * 32 / element->getScalarSizeInBits()));
    }

    /// The float16 in the low half of each i32, as a float.
    Value *widenHalves(Value *halves) {
        Type *floats = vectorOf(builder.getFloatTy());
        if (scheme.convertsHalves) {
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
            if (!scheme.isRightSigned())
                std::swap(left, right);
            return call(Intrinsic::x86_avx512_vpdpbusd_128, Intrinsic::x86_avx512_vpdpbusd_256,
                        Intrinsic::x86_avx512_vpdpbusd_512, {sum, left, right});
        case Method::WidenedBytes:
        case Method::WordDot:
            return add(sum, multiplyWords(left, right));
        case Method::BFloatDot:
            return call(Intrinsic::x86_avx512bf16_dpbf16ps_128, Intrinsic::x86_avx512bf16_dpbf16ps_256,
                        Intrinsic::x86_avx512bf16_dpbf16ps_512, {sum, right, left});
        default:
            return scheme.fuses ? builder.CreateIntrinsic(Intrinsic::fmuladd, {sum->getType()}, {left, right, sum})
                                : builder.CreateFAdd(sum, builder.CreateFMul(left, right));
        }
    }

    IRBuilderBase &builder;
    const Scheme &scheme;
    Method method;
    unsigned lanes;
};

} // namespace

std::array<Value *, 2> widenGroups(IRBuilderBase &builder, const Scheme &scheme, Value *groups, bool isLeft) {
    const Factor parts = Multiplier(builder, scheme).widen(groups, isLeft);
    return {parts[0], parts[1]};
}

SumBlock::SumBlock(IRBuilderBase &builder, const Scheme &scheme, BlockShape shape)
    : builder(builder), scheme(scheme), rows(shape.rows), vectors(shape.columns / scheme.lanes) {
    Type *element = hasIntegerSums(scheme.kind) ? builder.getInt32Ty() : builder.getFloatTy();
    registers.assign(indexOf(rows + scheme.hasColumnExcess(), 0),
                     Constant::getNullValue(FixedVectorType::get(element, scheme.lanes)));
    words.resize(registers.size());
    seconds.resize(registers.size());
}

void SumBlock::set(AtSum value) {
    for (unsigned row = 0; row < rows; ++row)
        for (unsigned vector = 0; vector < vectors; ++vector)
            registers[indexOf(row, vector)] = value(row, vector * scheme.lanes);
}

Value *SumBlock::get(unsigned row, unsigned column) {
    const unsigned vector = column / scheme.lanes;
    Value *sum = registers[indexOf(row, vector)];
    if (scheme.hasColumnExcess())
        return builder.CreateSub(sum, registers[indexOf(rows, vector)]);
    return scheme.hasRowExcess() ? builder.CreateSub(sum, registers[indexOf(row, vectors)]) : sum;
}

void SumBlock::load(AtSum address) {
    Type *type = registers.front()->getType();
    set([&](unsigned row, unsigned column) { return builder.CreateAlignedLoad(type, address(row, column), Align(1)); });
}

void SumBlock::store(AtSum address) {
    for (unsigned row = 0; row < rows; ++row)
        for (unsigned column = 0; column < vectors * scheme.lanes; column += scheme.lanes) {
            Value *sum = get(row, column);
            builder.CreateAlignedStore(sum, address(row, column), Align(1));
        }
}

void SumBlock::addGroup(unsigned products, AtOperand leftOfRow, AtOperand rightOfColumn) {
    Multiplier multiplier(builder, scheme);
    const unsigned allVectors = vectors + scheme.hasRowExcess();
    SmallVector<Factor, 9> lefts(products * (rows + 1)), rights(products * allVectors);
    const auto leftAt = [&](unsigned product, unsigned row) -> const Factor & {
        Factor &left = lefts[product * (rows + 1) + row];
        if (left.empty())
            left =
                row < rows ? multiplier.loadLeft(leftOfRow(product, row)) : multiplier.prepareLeft(multiplier.zeros());
        return left;
    };
    const auto rightAt = [&](unsigned product, unsigned vector) -> const Factor & {
        Factor &right = rights[product * allVectors + vector];
        if (right.empty())
            right = multiplier.prepareRight(vector < vectors ? rightOfColumn(product, vector * scheme.lanes)
                                                             : multiplier.zeros());
        return right;
    };
    const bool alternates = scheme.method == Method::ByteDot && 4 * registers.size() <= scheme.sumsInFlight();
    const auto multiply = [&](unsigned product, unsigned row, unsigned vector) {
        const unsigned index = indexOf(row, vector);
        const Factor &left = leftAt(product, row), &right = rightAt(product, vector);
        if (scheme.wordGroups == 1) {
            Value *&sum = alternates && (unsettled - products + product) % 2 != 0 ? seconds[index] : registers[index];
            sum = multiplier.multiplyAdd(sum ? sum : multiplier.zeros(), left, right);
            return;
        }
        Value *pairs = multiplier.multiplyPairs(left, right);
        words[index] = words[index] ? multiplier.add(words[index], pairs) : pairs;
    };

    if (scheme.wordGroups > 1 && unsettled + products > scheme.wordGroups)
        settle();
    unsettled += products;
    // A single row is done with each right vector at once. Otherwise those stay in registers for all the rows.
    if (rows + scheme.hasColumnExcess() == 1) {
        for (unsigned vector = 0; vector < allVectors; ++vector)
            for (unsigned product = 0; product < products; ++product)
                multiply(product, 0, vector);
        return;
    }
    for (unsigned product = 0; product < products; ++product) {
        for (unsigned vector = 0; vector < vectors; ++vector)
            rightAt(product, vector);
        for (unsigned row = 0; row < rows + scheme.hasColumnExcess(); ++row)
            for (unsigned vector = 0; vector < allVectors; ++vector)
                multiply(product, row, vector);
    }
}

void SumBlock::settle() {
    unsettled = 0;
    for (auto [sum, collected] : zip(registers, words))
        if (collected)
            sum = Multiplier(builder, scheme).addWords(sum, std::exchange(collected, nullptr));
    for (auto [sum, second] : zip(registers, seconds))
        if (second)
            sum = builder.CreateAdd(sum, std::exchange(second, nullptr));
}

void SumBlock::addGroups(Value *groups, AtLine leftOfRow, function_ref<Rows(unsigned)> rightOfColumn, Watcher watch) {
    // This hides that the rows are evenly spaced, and takes no instruction. LLVM would step from each to the next.
    SmallVector<Value *, 8> left;
    for (unsigned row = 0; row < rows; ++row)
        left.push_back(builder.CreateStripInvariantGroup(leftOfRow(row)));
    SmallVector<Rows, 4> right;
    for (unsigned vector = 0; vector < vectors; ++vector)
        right.push_back(rightOfColumn(vector * scheme.lanes));

    emitLoop(builder, groups, registers, [&](Value *group) {
        Value *offset = builder.CreateShl(group, 2);
        SmallVector<Value *, 8> loaded;
        for (const Rows &lines : right)
            loaded.push_back(builder.CreateAlignedLoad(Multiplier(builder, scheme).groupsType(),
                                                       lines.below(builder, group).first, Align(1)));
        if (watch)
            watch(group, loaded);
        addGroup(
            1, [&](unsigned, unsigned row) { return builder.CreatePtrAdd(left[row], offset); },
            [&](unsigned, unsigned column) { return loaded[column / scheme.lanes]; });
        settle();
    });
}

} // namespace weft::matrix
