// Does in 16-bit lanes the 32-bit arithmetic that starts from narrow values and needs no more.
//
//   trunc((77 * zext r + 150 * zext g + 128) >> 8)        the same in <N x i16>
//
// The low bits of a sum or product depend only on the low bits of its operands. A shift to the right, a comparison or
// a division is narrowed only if the ranges of its operands fit, and so is a result that is still wanted in 32 bits.
#include "opt/analysis/ranges.h"
#include "opt/ir/narrow_operands.h"
#include "opt/ir/vectors.h"
#include "opt/transform/arithmetic/passes.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(NarrowedArithmetic, Remark, "32-bit arithmetic is done in 16-bit lanes");

constexpr unsigned kBits = 16;

bool isWide(const Value *value) {
    return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(32);
}

bool isNarrowingUse(const User *user) {
    return isa<TruncInst>(user) && user->getType()->getScalarSizeInBits() <= kBits;
}

class Narrower {
public:
    Narrower(Function &function, const PassContext &context) : context(context), builder(function.getContext()) {
        for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
            for (Instruction &instruction : *block)
                consider(instruction);
    }

    bool run() {
        dropThoseWantedWide();
        dropUnprofitable();
        SmallVector<WeakTrackingVH> leftovers;
        for (Instruction *instruction : order)
            if (chosen.contains(instruction))
                narrow[instruction] = emit(*instruction);
        for (Instruction *instruction : order)
            if (chosen.contains(instruction))
                redirectUsers(*instruction, leftovers);
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
        return !chosen.empty();
    }

private:
    static auto wideOperands(Instruction &instruction) {
        return make_filter_range(instruction.operand_values(), isWide);
    }

    /// How the operands of an instruction that looks at their upper bits all fit: signed, unsigned or not at all.
    std::optional<bool> fitsAsSigned(Instruction &instruction, bool isSigned) {
        if (all_of(wideOperands(instruction), [&](Value *operand) { return ranges.fitsUnsigned(operand, kBits - 1); }))
            return isSigned;
        if (isSigned &&
            all_of(wideOperands(instruction), [&](Value *operand) { return ranges.fitsSigned(operand, kBits); }))
            return true;
        if (all_of(wideOperands(instruction), [&](Value *operand) { return ranges.fitsUnsigned(operand, kBits); }))
            return false;
        return std::nullopt;
    }

    /// Whether the narrow form of `instruction` is the signed one, if it has any.
    std::optional<bool> narrowForm(Instruction &instruction) {
        const auto isShortShift = [&] { return ranges.fitsUnsigned(instruction.getOperand(1), Log2_32(kBits)); };
        switch (instruction.getOpcode()) {
        case Instruction::Add:
        case Instruction::Sub:
        case Instruction::Mul:
        case Instruction::And:
        case Instruction::Or:
        case Instruction::Xor:
        case Instruction::Select:
            return false;
        case Instruction::Shl:
            return isShortShift() && isNarrowOperand(instruction.getOperand(1)) ? std::optional(false) : std::nullopt;
        case Instruction::LShr:
        case Instruction::AShr:
            return isShortShift() && isNarrowOperand(instruction.getOperand(1))
                       ? fitsAsSigned(instruction, instruction.getOpcode() == Instruction::AShr)
                       : std::nullopt;
        case Instruction::UDiv:
        case Instruction::URem:
            return fitsAsSigned(instruction, false);
        case Instruction::SDiv:
        case Instruction::SRem:
            return match(instruction.getOperand(1), m_NonNegative()) ? fitsAsSigned(instruction, true) : std::nullopt;
        case Instruction::ICmp:
            return fitsAsSigned(instruction, !cast<ICmpInst>(instruction).isUnsigned());
        default:
            if (auto *minMax = dyn_cast<MinMaxIntrinsic>(&instruction))
                return fitsAsSigned(instruction, minMax->isSigned());
            if (match(&instruction, m_Intrinsic<Intrinsic::abs>()) &&
                ranges.fitsSigned(instruction.getOperand(0), kBits))
                return true;
            return std::nullopt;
        }
    }

    void consider(Instruction &instruction) {
        const auto operands = wideOperands(instruction);
        const auto isFromNarrow = [&](Value *operand) { return isChosen(operand) || isa<ZExtInst, SExtInst>(operand); };
        if (none_of(operands, isFromNarrow) ||
            !all_of(operands, [&](Value *operand) { return isChosen(operand) || isNarrowOperand(operand); }))
            return;
        if (const std::optional<bool> isSigned = narrowForm(instruction)) {
            chosen[&instruction] = *isSigned;
            order.push_back(&instruction);
        }
    }

    bool isChosen(const Value *value) const { return chosen.contains(value); }

    bool isWantedWide(Instruction &instruction) const {
        return isWide(&instruction) &&
               any_of(instruction.users(), [&](User *user) { return !isChosen(user) && !isNarrowingUse(user); });
    }

    void dropThoseWantedWide() {
        SmallVector<Value *> worklist(order.begin(), order.end());
        const auto isAvailable = [&](Value *operand) { return isChosen(operand) || isNarrowOperand(operand); };
        while (!worklist.empty()) {
            Value *value = worklist.pop_back_val();
            if (!isChosen(value))
                continue;
            auto *instruction = cast<Instruction>(value);
            if (all_of(wideOperands(*instruction), isAvailable) &&
                (!isWantedWide(*instruction) || ranges.fitsSigned(value, kBits) || ranges.fitsUnsigned(value, kBits)))
                continue;
            chosen.erase(instruction);
            append_range(worklist, instruction->operand_values());
            append_range(worklist, instruction->users());
        }
    }

    /// A connected piece must save more than it takes to extend its results again.
    void dropUnprofitable() {
        EquivalenceClasses<Value *> pieces;
        for (Instruction *instruction : order) {
            if (!isChosen(instruction))
                continue;
            pieces.insert(instruction);
            for (Value *operand : instruction->operand_values())
                if (isChosen(operand))
                    pieces.unionSets(instruction, operand);
        }
        DenseMap<Value *, int> gain;
        for (Instruction *instruction : order) {
            if (!isChosen(instruction))
                continue;
            const unsigned lanes = lanesOf(instruction);
            const bool savesRegisters = 32 * lanes > context.target.vectorBits();
            const int saving =
                instruction->isIntDivRem() ? 4 : savesRegisters || instruction->getOpcode() == Instruction::Mul;
            // The masks of several gangs at a time are narrow, unless they choose between wide values.
            const bool isWantedAsMask = isa<ICmpInst>(instruction) && any_of(instruction->users(), [&](User *user) {
                                            return !isChosen(user) && (lanes <= context.target.width || isWide(user));
                                        });
            gain[pieces.getLeaderValue(instruction)] += saving + any_of(instruction->users(), isNarrowingUse) -
                                                        (isWantedWide(*instruction) || isWantedAsMask ? 3 : 0);
        }
        for (Instruction *instruction : order)
            if (isChosen(instruction) && gain[pieces.getLeaderValue(instruction)] <= 0)
                chosen.erase(instruction);
    }

    Value *operand(Instruction &instruction, unsigned index) {
        Value *wide = instruction.getOperand(index);
        Value *&found = narrow[wide];
        if (!found)
            found = isWide(wide) ? emitNarrowOperand(builder, wide) : wide;
        return found;
    }

    Value *emit(Instruction &instruction) {
        builder.SetInsertPoint(&instruction);
        const bool isSigned = chosen[&instruction];
        Value *first = operand(instruction, 0);
        if (match(&instruction, m_Intrinsic<Intrinsic::abs>()))
            return builder.CreateBinaryIntrinsic(Intrinsic::abs, first, builder.getFalse());
        Value *second = operand(instruction, 1);
        if (isa<SelectInst>(instruction))
            return builder.CreateSelect(first, second, operand(instruction, 2));
        if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
            return builder.CreateICmp(isSigned ? comparison->getSignedPredicate() : comparison->getUnsignedPredicate(),
                                      first, second);
        if (auto *minMax = dyn_cast<MinMaxIntrinsic>(&instruction)) {
            const bool isMin = ICmpInst::isLT(minMax->getPredicate());
            return builder.CreateBinaryIntrinsic(isSigned ? (isMin ? Intrinsic::smin : Intrinsic::smax)
                                                          : (isMin ? Intrinsic::umin : Intrinsic::umax),
                                                 first, second);
        }
        Instruction::BinaryOps opcode = cast<BinaryOperator>(instruction).getOpcode();
        if (!isSigned)
            opcode = opcode == Instruction::AShr   ? Instruction::LShr
                     : opcode == Instruction::SDiv ? Instruction::UDiv
                     : opcode == Instruction::SRem ? Instruction::URem
                                                   : opcode;
        return builder.CreateBinOp(opcode, first, second);
    }

    void redirectUsers(Instruction &instruction, SmallVectorImpl<WeakTrackingVH> &leftovers) {
        builder.SetInsertPoint(&instruction);
        Value *result = narrow[&instruction];
        Value *extended = nullptr;
        for (Use &use : make_early_inc_range(instruction.uses())) {
            auto *user = cast<Instruction>(use.getUser());
            if (isChosen(user))
                continue;
            if (isNarrowingUse(user)) {
                context.remark(*user, NarrowedArithmetic);
                user->replaceAllUsesWith(builder.CreateTrunc(result, user->getType()));
                leftovers.push_back(user);
                continue;
            }
            if (!extended)
                extended =
                    builder.CreateIntCast(result, instruction.getType(), !ranges.fitsUnsigned(&instruction, kBits));
            use = extended;
        }
        leftovers.push_back(&instruction);
    }

    const PassContext &context;
    IRBuilder<> builder;
    Ranges ranges;
    /// The instructions to narrow, and whether each takes the signed form. Definitions come before uses in `order`.
    DenseMap<const Value *, bool> chosen;
    SmallVector<Instruction *> order;
    DenseMap<Value *, Value *> narrow;
};

} // namespace

bool narrowArithmetic(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    return Narrower(function, context).run();
}

} // namespace weft::transform::arithmetic
