// Runs masked code symbolically under an empty mask.
//
// Each value on the way comes out as a constant, as a value from before the branch, or as unknown (null). A loop around
// the branch is followed until it leaves, which proves by induction that any number of further iterations does nothing.
#include "opt/analysis/empty_mask.h"

#include "builtins/calls.h"
#include "opt/analysis/registry.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr int kMostSteps = 2000;
constexpr unsigned kLookBack = 4;

/// The state at the end of one way through the code.
struct Path {
    DenseMap<Value *, Value *> values;
    /// The loops that it has entered at the header and not yet left.
    SmallVector<const Loop *, 4> loops;
};

/// Whether `block` only hands its phis on to the phis of the next block.
bool onlyForwards(const BasicBlock &block) {
    const BasicBlock *next = block.getSingleSuccessor();
    return next && block.getFirstNonPHIIt()->isTerminator() && all_of(block.phis(), [&](const PHINode &phi) {
               return all_of(phi.users(), [&](const User *user) {
                   return isa<PHINode>(user) && cast<PHINode>(user)->getParent() == next;
               });
           });
}

class EmptyRun {
public:
    EmptyRun(const AnyBranch &branch, const KnownMasks &known, const LoopInfo &loops,
             function_ref<bool(const Instruction &)> mayRun)
        : branch(branch), known(known), loops(loops), mayRun(mayRun), query(branch.branch->getDataLayout()) {}

    bool prove() {
        BasicBlock *from = branch.branch->getParent();
        goal = branch.ifNone;
        enter(expected, from, goal);
        while (onlyForwards(*goal) && !loops.isLoopHeader(goal) && !loops.isLoopHeader(goal->getSingleSuccessor())) {
            enter(expected, goal, goal->getSingleSuccessor());
            goal = goal->getSingleSuccessor();
        }
        return follow(Path(), from, branch.ifAny);
    }

private:
    bool follow(Path path, BasicBlock *from, BasicBlock *block) {
        while (block != goal) {
            if (!loops.isLoopHeader(block))
                enter(path, from, block);
            else if (loops.getLoopFor(block)->contains(goal))
                return false;
            else if (!enterLoop(path, from, block))
                return true;
            for (Instruction &instruction : make_range(block->getFirstNonPHIIt(), std::prev(block->end())))
                if (--budget < 0 || !execute(path, instruction))
                    return false;

            auto *exit = dyn_cast<BranchInst>(block->getTerminator());
            if (!exit || --budget < 0)
                return false;
            unsigned taken = 0;
            if (exit->isConditional()) {
                const auto *condition = dyn_cast_or_null<ConstantInt>(valueOf(path, exit->getCondition()));
                if (condition)
                    taken = condition->isOne() ? 0 : 1;
                else if (!mayRun(*exit) || !follow(path, block, exit->getSuccessor(1)))
                    return false;
            }
            from = std::exchange(block, exit->getSuccessor(taken));
        }
        enter(path, from, goal);
        return all_of(goal->phis(), [&](PHINode &phi) {
            Value *wanted = expected.values.lookup(&phi);
            return isa<UndefValue>(wanted) || path.values.lookup(&phi) == wanted;
        });
    }

    SmallVector<Value *> phiValues(const Path &path, BasicBlock *from, BasicBlock *block) {
        SmallVector<Value *> values;
        for (const PHINode &phi : block->phis())
            values.push_back(valueOf(path, phi.getIncomingValueForBlock(from)));
        return values;
    }

    void enter(Path &path, BasicBlock *from, BasicBlock *block) {
        const SmallVector<Value *> values = phiValues(path, from, block);
        for (auto [phi, value] : zip(block->phis(), values))
            path.values[&phi] = value;
    }

    /// Returns false if an earlier iteration of the loop already stands for this one.
    bool enterLoop(Path &path, BasicBlock *from, BasicBlock *header) {
        const Loop *loop = loops.getLoopFor(header);
        erase_if(path.loops, [&](const Loop *other) { return !other->contains(loop); });
        if (!is_contained(path.loops, loop)) {
            path.loops.push_back(loop);
            enter(path, from, header);
            return true;
        }
        const SmallVector<Value *> values = phiValues(path, from, header);
        bool widened = false;
        for (auto [phi, value] : zip(header->phis(), values)) {
            Value *&before = path.values[&phi];
            if (before && before != value) {
                before = nullptr;
                widened = true;
            }
        }
        return widened;
    }

    bool execute(Path &path, Instruction &instruction) {
        const auto operands = map_to_vector(instruction.operand_values(), [&](Value *v) { return valueOf(path, v); });
        Value *result = evaluate(instruction, operands);
        // Computed again from the same operands, it has the value that it had before the branch.
        if (!result && !instruction.mayReadOrWriteMemory() && !isa<FreezeInst>(instruction) &&
            all_of(zip(instruction.operand_values(), operands),
                   [&](auto pair) { return std::get<1>(pair) == earlierValue(std::get<0>(pair), 0); }))
            result = &instruction;
        path.values[&instruction] = result;

        if (Value *mask = enablingMask(&instruction))
            return isZero(valueOf(path, mask));
        if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
            intrinsic && intrinsic->isAssumeLikeIntrinsic())
            return isa<NoAliasScopeDeclInst>(intrinsic);
        if (instruction.isIntDivRem() && operands[1] && match(operands[1], m_One()))
            return true;
        return isSafeToSpeculativelyExecute(&instruction) || (!instruction.mayHaveSideEffects() && mayRun(instruction));
    }

    static bool isZero(Value *value) { return value && match(value, m_Zero()); }

    Value *valueOf(const Path &path, Value *value) {
        const auto found = path.values.find(value);
        return found == path.values.end() ? earlierValue(value, 0) : found->second;
    }

    /// The simplest form of a value from before the branch.
    Value *earlierValue(Value *value, unsigned depth) {
        if (isa<Constant>(value))
            return value;
        if (Value *cached = earlier.lookup(value))
            return cached;
        Value *simpler = nullptr;
        auto *instruction = dyn_cast<Instruction>(value);
        if (isMaskType(value->getType()) && known.isSubset(value, branch.mask)) {
            simpler = Constant::getNullValue(value->getType());
        } else if (instruction && !isa<PHINode>(instruction) && !instruction->mayReadOrWriteMemory()) {
            if (depth == kLookBack)
                return value;
            simpler = evaluate(*instruction, map_to_vector(instruction->operand_values(), [&](Value *operand) {
                return earlierValue(operand, depth + 1);
            }));
        }
        return earlier[value] = simpler ? simpler : value;
    }

    Value *evaluate(Instruction &instruction, ArrayRef<Value *> operands) const {
        if (isa<SelectInst>(instruction) || matchBlend(&instruction)) {
            if (isZero(operands[0]) || operands[1] == operands[2])
                return operands[2];
            return operands[0] && match(operands[0], m_AllOnes()) ? operands[1] : nullptr;
        }
        if (instruction.getOpcode() == Instruction::And || builtinOf(&instruction) == Builtin::Movmsk)
            if (any_of(operands, isZero))
                return Constant::getNullValue(instruction.getType());
        if (instruction.getOpcode() == Instruction::Or)
            for (Value *operand : operands)
                if (operand && match(operand, m_AllOnes()))
                    return operand;
        if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
            if (Value *chosen = decide(extreme->getPredicate(), operands[0], operands[1]))
                return chosen;
        if (is_contained(operands, nullptr) || instruction.mayReadOrWriteMemory())
            return nullptr;
        return simplifyInstructionWithOperands(&instruction, operands, query.getWithoutUndef());
    }

    /// The minimum or maximum of two values, if the mask is their comparison.
    Value *decide(CmpPredicate prefers, Value *first, Value *second) const {
        CmpPredicate fails;
        if (!first || !second || !match(branch.mask, m_c_ICmp(fails, m_Specific(first), m_Specific(second))))
            return nullptr;
        const CmpInst::Predicate strict = CmpInst::getStrictPredicate(fails);
        return strict == CmpInst::Predicate(prefers)             ? second
               : strict == CmpInst::getSwappedPredicate(prefers) ? first
                                                                 : nullptr;
    }

    const AnyBranch &branch;
    const KnownMasks &known;
    const LoopInfo &loops;
    function_ref<bool(const Instruction &)> mayRun;
    const SimplifyQuery query;
    BasicBlock *goal = nullptr;
    Path expected;
    DenseMap<Value *, Value *> earlier;
    int budget = kMostSteps;
};

} // namespace

bool doesNothingWhenEmpty(const AnyBranch &branch, const KnownMasks &known, const LoopInfo &loops,
                          function_ref<bool(const Instruction &)> mayRun) {
    return EmptyRun(branch, known, loops, mayRun).prove();
}

} // namespace weft::analysis
