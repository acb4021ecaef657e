// Computes sums of products of 16-bit values with `pmaddwd`, which multiplies neighbouring pairs and adds them.
//
//   sext a * sext b + sext c * sext d        pmaddwd(unpack(a, c), unpack(b, d)), for the low and the high halves
//
// Unpacking works within 16 bytes, and so leaves the lanes out of order. What follows with uniform operands is done in
// that order too, since packing back to 16 bits undoes it for nothing.
#include "builtins/calls.h"
#include "opt/analysis/ranges.h"
#include "opt/analysis/registry.h"
#include "opt/ir/narrow_operands.h"
#include "opt/ir/vectors.h"
#include "opt/lower/x86/encodings.h"
#include "opt/lower/x86/passes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::lower::x86 {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(PairedProducts, Remark, "products of 16-bit values are added in pairs by pmaddwd");

/// The 16-bit lanes in 16 bytes.
constexpr unsigned kBlockLanes = 8;

constexpr Encoding kPack[] = {
    {32, 128, "sse2", Intrinsic::x86_sse2_packssdw_128},
    {32, 256, "avx2", Intrinsic::x86_avx2_packssdw},
    {32, 512, "avx512bw", Intrinsic::x86_avx512_packssdw_512},
};

bool isSum(Value *value) {
    return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(32) &&
           match(value, m_Add(m_Value(), m_Value()));
}

class Sum {
public:
    Sum(Instruction &root, const Target &target, Ranges &ranges, const DominatorTree &dominators)
        : root(root), target(target), words(target.integerVectorBits() / 16), ranges(ranges), dominators(dominators),
          builder(&root) {
        collect(root.getOperand(0));
        collect(root.getOperand(1));
        if (products.size() % 2 != 0)
            others.push_back(products.pop_back_val());
    }

    bool hasPairs() const { return !products.empty(); }

    /// Returns the instruction that is left without uses.
    Instruction *replace() {
        for (unsigned index = 0; index < products.size(); index += 2)
            addPair(*products[index], *products[index + 1]);
        Instruction *last = &root;
        Value *result = nullptr;
        if (all_of(others, getSplatValue)) {
            for (Value *other : others)
                apply([&, addend = halfOf(other)](Value *half) { return builder.CreateAdd(half, addend); });
            result = follow(last);
        } else {
            result = inOrder();
            for (Value *other : others)
                result = builder.CreateAdd(result, other);
        }
        last->replaceAllUsesWith(result);
        return last;
    }

private:
    void collect(Value *term) {
        auto *operation = dyn_cast<BinaryOperator>(term);
        const auto isFactor = [&](Value *factor) { return isNarrowOperand(factor) && ranges.fitsSigned(factor, 16); };
        if (term->hasOneUse() && isSum(term)) {
            collect(operation->getOperand(0));
            collect(operation->getOperand(1));
        } else if (operation && operation->getOpcode() == Instruction::Mul && term->hasOneUse() &&
                   all_of(operation->operand_values(), isFactor)) {
            products.push_back(operation);
        } else {
            others.push_back(term);
        }
    }

    /// The factors of a product in 16 bits, with a uniform one second, so that uniform ones are unpacked together.
    std::pair<Value *, Value *> factorsOf(Instruction &product) {
        const bool isSwapped = getSplatValue(product.getOperand(0)) != nullptr;
        return {emitNarrowOperand(builder, product.getOperand(isSwapped)),
                emitNarrowOperand(builder, product.getOperand(!isSwapped))};
    }

    Value *unpack(Value *even, Value *odd, unsigned half) {
        if (getSplatValue(even) && getSplatValue(odd))
            return splatPair(getSplatValue(even), getSplatValue(odd));
        const unsigned start = half / 2 * words + half % 2 * kBlockLanes / 2;
        SmallVector<int> mask;
        for (const unsigned lane : seq(words))
            mask.push_back(start + lane - lane % kBlockLanes + lane % kBlockLanes / 2 + lane % 2 * lanesOf(even));
        return builder.CreateShuffleVector(even, odd, mask);
    }

    /// Built where the later of the two is, so as to stay outside the same loops.
    Value *splatPair(Value *even, Value *odd) {
        const IRBuilderBase::InsertPointGuard restore(builder);
        auto *first = dyn_cast<Instruction>(even);
        auto *second = dyn_cast<Instruction>(odd);
        moveAfter(builder, !first || (second && dominators.dominates(first, second)) ? odd : even);
        Value *pair = builder.CreateOr(builder.CreateZExt(even, builder.getInt32Ty()),
                                       builder.CreateShl(builder.CreateZExt(odd, builder.getInt32Ty()), 16));
        return builder.CreateBitCast(builder.CreateVectorSplat(words / 2, pair),
                                     FixedVectorType::get(builder.getInt16Ty(), words));
    }

    void addPair(Instruction &first, Instruction &second) {
        const auto [a, b] = factorsOf(first);
        const auto [c, d] = factorsOf(second);
        halves.resize(2 * lanesOf(&root) / words);
        for (auto [index, half] : enumerate(halves)) {
            Type *type = FixedVectorType::get(builder.getInt32Ty(), words / 2);
            Value *left = builder.CreateBitCast(unpack(a, c, index), type);
            Value *pairs =
                createDot(builder, target, kDotWords | kDotLeftSigned | kDotRightSigned, Constant::getNullValue(type),
                          left, builder.CreateBitCast(unpack(b, d, index), type));
            half = half ? builder.CreateAdd(half, pairs) : pairs;
        }
    }

    Value *halfOf(Value *splat) {
        const IRBuilderBase::InsertPointGuard restore(builder);
        moveAfter(builder, splat);
        return builder.CreateVectorSplat(words / 2, getSplatValue(splat));
    }

    void apply(function_ref<Value *(Value *)> operation) {
        for (Value *&half : halves)
            half = operation(half);
    }

    /// Carries the halves through the operations after `last`, which it advances, and returns that one's value.
    Value *follow(Instruction *&last) {
        for (; last->hasOneUse(); last = last->user_back()) {
            Instruction *next = last->user_back();
            if (Instruction *clamped = next->hasOneUse() ? next->user_back() : nullptr;
                clamped && isClampToShort(clamped, last) && isPacking(clamped)) {
                last = clamped->user_back();
                return packed(*last);
            }
            if (isPacking(last)) {
                if (!ranges.fitsSigned(last, 16))
                    apply([&](Value *half) { return builder.CreateAShr(builder.CreateShl(half, 16), 16); });
                last = next;
                return packed(*last);
            }
            auto *minMax = dyn_cast<MinMaxIntrinsic>(next);
            if ((!minMax && !isa<BinaryOperator>(next)) || !getSplatValue(next->getOperand(1)))
                break;
            builder.SetInsertPoint(next);
            apply([&, other = halfOf(next->getOperand(1))](Value *half) {
                return minMax ? builder.CreateBinaryIntrinsic(minMax->getIntrinsicID(), half, other)
                              : builder.CreateBinOp(cast<BinaryOperator>(next)->getOpcode(), half, other);
            });
        }
        return inOrder();
    }

    static bool isClampToShort(Value *value, Value *source) {
        const APInt least(32, INT16_MIN, /*isSigned=*/true);
        const auto lowest = m_SpecificInt(least);
        const auto highest = m_SpecificInt(INT16_MAX);
        return match(value, m_SMin(m_SMax(m_Specific(source), lowest), highest)) ||
               match(value, m_SMax(m_SMin(m_Specific(source), highest), lowest));
    }

    static bool isPacking(Instruction *value) {
        return value->hasOneUse() && isa<TruncInst>(value->user_back()) &&
               value->user_back()->getType()->getScalarSizeInBits() <= 16;
    }

    Value *packed(Instruction &truncation) {
        SmallVector<Value *> registers;
        for (unsigned index = 0; index < halves.size(); index += 2)
            registers.push_back(
                builder.CreateBitCast(applyInstruction(builder, target, kPack, {halves[index], halves[index + 1]}),
                                      FixedVectorType::get(builder.getInt16Ty(), words)));
        return builder.CreateTrunc(joinLanes(builder, registers), truncation.getType());
    }

    Value *inOrder() {
        constexpr unsigned kRun = kBlockLanes / 2;
        SmallVector<int> mask;
        for (const unsigned lane : seq(lanesOf(&root))) {
            const unsigned inRegister = lane % words;
            mask.push_back(lane - inRegister + inRegister / kRun % 2 * words / 2 + inRegister / kBlockLanes * kRun +
                           lane % kRun);
        }
        return builder.CreateShuffleVector(concatenateVectors(builder, halves), mask);
    }

    Instruction &root;
    const Target &target;
    /// The 16-bit lanes in a register.
    const unsigned words;
    Ranges &ranges;
    const DominatorTree &dominators;
    IRBuilder<> builder;
    SmallVector<Instruction *> products;
    SmallVector<Value *> others;
    /// For each register of 16-bit lanes, the sums of its low and of its high halves.
    SmallVector<Value *> halves;
};

} // namespace

bool pairProducts(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {

    SmallVector<Instruction *> roots;
    for (Instruction &instruction : instructions(function))
        if (isSum(&instruction) && lanesOf(&instruction) % (context.target.integerVectorBits() / 16) == 0 &&
            !(instruction.hasOneUse() && isSum(instruction.user_back())))
            roots.push_back(&instruction);

    Ranges &ranges = get<Ranges>(function, analyses);
    SmallVector<WeakTrackingVH> leftovers;
    for (Instruction *root : roots) {
        Sum sum(*root, context.target, ranges, analyses.getResult<DominatorTreeAnalysis>(function));
        if (!sum.hasPairs())
            continue;
        context.remark(*root, PairedProducts);
        leftovers.push_back(sum.replace());
    }
    const bool changed = !leftovers.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return changed;
}

} // namespace weft::lower::x86
