// Under --opt=reproducible, every NaN that arithmetic makes has the same bits. Otherwise its sign and payload depend on
// the order in which the back end puts the operands, and on whether the operation was folded.
//
//     canonicalise-nans:   r = fadd a, b   =>   s = fadd a, b;  r = isnan(s) ? NaN : s
//     bypass-nan-checks:   fmul r, c       =>   fmul s, c
//
// The second leaves only the checks whose bits can be seen, such as one before a store. It may run at any time after
// the first, since each operation that it passes an unchecked value to has a check of its own.
//
// LLVM's back end drops the check of a square root, which it knows to give some NaN anyway. fence-nan-checks hides the
// root from it.
#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/transform/arithmetic/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isFloating(const Value &value) {
    return value.getType()->isFPOrFPVectorTy();
}

/// Whether `instruction` computes a floating-point number, as opposed to moving one or changing its sign.
bool isArithmetic(Instruction &instruction) {
    if (!isFloating(instruction))
        return false;
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
        return isTriviallyVectorizable(call->getIntrinsicID()) &&
               !is_contained({Intrinsic::fabs, Intrinsic::copysign}, call->getIntrinsicID());
    return isa<BinaryOperator, FPExtInst, FPTruncInst>(instruction) ||
           any_of(std::array{Builtin::Lerp, Builtin::FloatDot, Builtin::Length, Builtin::ReduceAdd},
                  [&](Builtin builtin) { return asBuiltinCall(&instruction, builtin); });
}

/// The value that `instruction` checks, if it is such a check.
Value *checkedBy(Instruction &instruction) {
    Value *raw = nullptr;
    const auto itselfOrZero = m_CombineOr(m_Deferred(raw), m_AnyZeroFP());
    const auto test = [&](FCmpInst::Predicate predicate) {
        return m_SpecificFCmp(predicate, m_Value(raw), itselfOrZero);
    };
    const APFloat *nan = nullptr;
    const bool matches = match(&instruction, m_Select(test(FCmpInst::FCMP_UNO), m_APFloat(nan), m_Deferred(raw))) ||
                         match(&instruction, m_Select(test(FCmpInst::FCMP_ORD), m_Deferred(raw), m_APFloat(nan)));
    return matches && nan->isNaN() ? raw : nullptr;
}

/// Whether a NaN in an operand of `user` can show only as a NaN in its result.
bool passesOn(Instruction &user) {
    return isFloating(user) && (isa<PHINode, SelectInst, FreezeInst, UnaryOperator, ShuffleVectorInst,
                                    InsertElementInst, ExtractElementInst>(user) ||
                                matchBlend(&user) || match(&user, m_FAbs(m_Value())));
}

bool ignoresNanBits(Instruction &user) {
    return isArithmetic(user) || isa<FCmpInst, FPToSIInst, FPToUIInst>(user) || checkedBy(user);
}

/// The instructions through which the bits of a NaN operand can come to be seen.
SmallSetVector<Instruction *, 32> findObservers(Function &function) {
    SmallSetVector<Instruction *, 32> observers;
    for (Instruction &instruction : instructions(function))
        if (!ignoresNanBits(instruction) && !passesOn(instruction))
            observers.insert(&instruction);
    for (std::size_t next = 0; next < observers.size(); ++next)
        for (Value *operand : observers[next]->operand_values())
            if (auto *source = dyn_cast<Instruction>(operand); source && !ignoresNanBits(*source))
                observers.insert(source);
    return observers;
}

} // namespace

bool canonicaliseNans(Function &function, FunctionAnalysisManager &, const PassContext &) {
    for (Instruction &raw : make_early_inc_range(instructions(function))) {
        if (!isArithmetic(raw))
            continue;
        const SmallVector<Use *> uses(make_pointer_range(raw.uses()));
        IRBuilder<> builder(raw.getNextNode());
        builder.SetCurrentDebugLocation(raw.getDebugLoc());
        Value *checked =
            builder.CreateSelect(builder.CreateFCmpUNO(&raw, &raw), ConstantFP::getQNaN(raw.getType()), &raw);
        for (Use *use : uses)
            use->set(checked);
    }
    return true;
}

bool bypassNanChecks(Function &function, FunctionAnalysisManager &, const PassContext &) {
    const SmallSetVector<Instruction *, 32> observers = findObservers(function);
    SmallVector<WeakTrackingVH> checks;
    for (Instruction &check : instructions(function)) {
        if (Value *raw = checkedBy(check)) {
            check.replaceUsesWithIf(raw,
                                    [&](Use &use) { return !observers.contains(cast<Instruction>(use.getUser())); });
            checks.emplace_back(&check);
        }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(checks);
    return true;
}

bool fenceNanChecks(Function &function, FunctionAnalysisManager &, const PassContext &) {
    for (Instruction &root : instructions(function)) {
        if (!match(&root, m_Sqrt(m_Value())))
            continue;
        IRBuilder<> builder(root.getNextNode());
        Value *hidden = builder.CreateArithmeticFence(&root, root.getType());
        root.replaceUsesWithIf(hidden, [&](Use &use) { return use.getUser() != hidden; });
    }
    return true;
}

} // namespace weft::transform::arithmetic
