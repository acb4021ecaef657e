// Runs masked code symbolically under an empty mask.
//
// Each value on the way comes out as a constant, as a value from before the branch, or as unknown (null). A loop around
// the branch is followed until it leaves, which proves by induction that any number of further iterations does nothing.
// A branch that could go either way is followed both ways, and the two states are joined where the ways meet.
#include "opt/analysis/empty_mask.h"

#include "builtins/calls.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/truth_tables.h"
#include "opt/ir/control_flow.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr int kMostSteps = 6000;
constexpr unsigned kLookBack = 4;

/// The state at the end of one way through the code.
struct Path {
    DenseMap<Value *, Value *> values;
    /// The loops that it has entered at the header and not yet left.
    SmallVector<const Loop *, 4> loops;
};

/// Where the ways from a branch come together, and what is known there of those that have arrived.
struct Meeting {
    const BasicBlock *block = nullptr;
    std::optional<Path> joined;

    void arrive(Path path) {
        if (!joined) {
            joined = std::move(path);
            return;
        }
        for (auto &[value, mine] : joined->values)
            if (mine != path.values.lookup(value))
                mine = nullptr;
        for (Value *value : make_first_range(path.values))
            joined->values.try_emplace(value, nullptr);
    }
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
    EmptyRun(const AnyBranch &branch, const KnownMasks &known, const LoopInfo &loops, const Speculation &allowed)
        : branch(branch), known(known), loops(loops), allowed(allowed), query(branch.branch->getDataLayout()) {}

    bool prove() {
        BasicBlock *from = branch.branch->getParent();
        goal = branch.ifNone;
        enter(expected, from, goal);
        while (onlyForwards(*goal) && !loops.isLoopHeader(goal) && !loops.isLoopHeader(goal->getSingleSuccessor())) {
            enter(expected, goal, goal->getSingleSuccessor());
            goal = goal->getSingleSuccessor();
        }
        Meeting none;
        return follow(Path(), from, branch.ifAny, none);
    }

private:
    /// Goes on from the edge into `block`, or if `from` is null from just after its phis.
    bool follow(Path path, BasicBlock *from, BasicBlock *block, Meeting &meeting) {
        while (block != goal) {
            if (loops.isLoopHeader(block)) {
                const Loop *loop = loops.getLoopFor(block);
                if (loop->contains(goal) || loop->contains(meeting.block))
                    return false;
                if (!enterLoop(path, from, block))
                    return true;
            } else if (from) {
                enter(path, from, block);
            }
            if (block == meeting.block) {
                meeting.arrive(std::move(path));
                return true;
            }
            for (Instruction &instruction : make_range(block->getFirstNonPHIIt(), std::prev(block->end())))
                if (--budget < 0 || !execute(path, instruction))
                    return false;

            Instruction *exit = block->getTerminator();
            if (!isa<BranchInst, SwitchInst>(exit) || --budget < 0)
                return false;
            BasicBlock *next = successorTaken(path, *exit);
            if (!next)
                return mayGoEitherWay(*exit) && fork(path, *block, meeting);
            from = std::exchange(block, next);
        }
        enter(path, from, goal);
        return arrivesAlike(path);
    }

    /// Whether the phis of the goal are as expected, or differ only in ways that its own logic cancels. InstCombine
    /// moves there the last steps of the masks that a loop computes.
    bool arrivesAlike(const Path &path) {
        SmallPtrSet<const Value *, 8> differing;
        for (PHINode &phi : goal->phis()) {
            Value *wanted = expected.values.lookup(&phi);
            Value *found = path.values.lookup(&phi);
            if (isa<UndefValue>(wanted) || found == wanted)
                continue;
            if (!found || !isMaskType(phi.getType()))
                return false;
            differing.insert(&phi);
        }
        return differing.empty() || cancels(path, differing);
    }

    bool cancels(const Path &path, SmallPtrSetImpl<const Value *> &differing) const {
        TruthTables tables;
        DenseMap<Value *, std::optional<std::uint64_t>> direct, actual;
        // The mask is empty, so the rows in which it has a lane on do not occur.
        const std::uint64_t impossible = tables.of(branch.mask).value_or(0);
        for (Instruction &instruction : *goal) {
            if (isa<PHINode>(instruction) && isMaskType(instruction.getType())) {
                direct[&instruction] = tables.of(expected.values.lookup(&instruction));
                actual[&instruction] = tables.of(path.values.lookup(&instruction));
            } else {
                for (auto *way : {&direct, &actual}) {
                    const std::optional<std::uint64_t> table = TruthTables::ofLogic(instruction, [&](Value *operand) {
                        return isa<Constant>(operand) ? tables.of(operand) : way->lookup(operand);
                    });
                    (*way)[&instruction] = table;
                }
                if (any_of(instruction.operand_values(), [&](Value *operand) { return differing.contains(operand); })) {
                    if (!direct[&instruction] || !actual[&instruction])
                        return false;
                    differing.insert(&instruction);
                }
            }
            if (direct[&instruction] && actual[&instruction] &&
                ((*direct[&instruction] ^ *actual[&instruction]) & ~impossible) == 0)
                differing.erase(&instruction);
        }
        return none_of(differing, [&](const Value *value) {
            return any_of(value->users(), [&](const User *user) {
                return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != goal;
            });
        });
    }

    SmallVector<Value *> operandsOf(const Path &path, Instruction &instruction) {
        return map_to_vector(instruction.operand_values(), [&](Value *operand) { return valueOf(path, operand); });
    }

    BasicBlock *successorTaken(const Path &path, Instruction &exit) {
        if (exit.getNumSuccessors() == 1)
            return exit.getSuccessor(0);
        const auto *condition =
            isa<BranchInst>(exit) ? dyn_cast_or_null<ConstantInt>(valueOf(path, exit.getOperand(0))) : nullptr;
        return condition ? exit.getSuccessor(condition->isOne() ? 0 : 1) : nullptr;
    }

    /// The library tests for rare inputs in all lanes, since a mask is never poison. A loop on such a test might not
    /// end.
    bool mayGoEitherWay(Instruction &exit) const {
        const Loop *loop = loops.getLoopFor(exit.getParent());
        return allowed.mayRun(exit) || (allowed.postDominators && isBiased(exit) && matchAnyBranch(&exit) &&
                                        !(loop && loop->isLoopExiting(exit.getParent())));
    }

    bool fork(const Path &path, BasicBlock &block, Meeting &outer) {
        const DomTreeNode *node = allowed.postDominators->getNode(&block)->getIDom();
        BasicBlock *join = node ? node->getBlock() : nullptr;
        Meeting own{join};
        const bool isNested = join && join != outer.block && join != goal && !loops.isLoopHeader(join) &&
                              !allowed.postDominators->dominates(join, goal);
        Meeting &meeting = isNested ? own : outer;
        if (!all_of(successors(&block), [&](BasicBlock *next) { return follow(path, &block, next, meeting); }))
            return false;
        if (!own.joined)
            return true;
        own.joined->loops = path.loops;
        return follow(std::move(*own.joined), nullptr, join, outer);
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
        const SmallVector<Value *> operands = operandsOf(path, instruction);
        Value *result = evaluate(instruction, operands);
        // Computed again from the same operands, it has the value that it had before the branch.
        if (!result && !instruction.mayReadOrWriteMemory() && !isa<FreezeInst>(instruction) &&
            all_of(zip(instruction.operand_values(), operands),
                   [&](auto pair) { return std::get<1>(pair) == earlierValue(std::get<0>(pair), 0); }))
            result = &instruction;
        path.values[&instruction] = result;

        if (Value *mask = enablingMask(&instruction))
            return isZero(valueOf(path, mask));
        if (isa<LifetimeIntrinsic, MemIntrinsic, StoreInst>(instruction))
            return allowed.mayRun(instruction) && changesNothingKept(path, instruction);
        if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
            intrinsic && intrinsic->isAssumeLikeIntrinsic())
            return isa<NoAliasScopeDeclInst>(intrinsic);
        if (instruction.isIntDivRem() && operands[1] && match(operands[1], m_One()))
            return true;
        return isSafeToSpeculativelyExecute(&instruction) ||
               ((!instruction.mayHaveSideEffects() || isa<LoadInst>(instruction)) && allowed.mayRun(instruction));
    }

    /// Whether `write` goes to a local whose lifetime has started on the way, or puts back what was there.
    bool changesNothingKept(Path &path, Instruction &write) {
        Value *address = addressUse(write);
        if (isLifetimeStart(&write))
            path.values[address] = address;
        if (path.values.lookup(getUnderlyingObject(address)))
            return true;
        const std::optional<Blend> blend = isa<StoreInst>(write) ? matchBlend(write.getOperand(0)) : std::nullopt;
        auto *old = blend ? dyn_cast<LoadInst>(blend->off) : nullptr;
        return old && old->getPointerOperand() == address && old->getParent() == write.getParent() &&
               isZero(valueOf(path, blend->mask));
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
    const Speculation &allowed;
    const SimplifyQuery query;
    BasicBlock *goal = nullptr;
    Path expected;
    DenseMap<Value *, Value *> earlier;
    int budget = kMostSteps;
};

} // namespace

bool doesNothingWhenEmpty(const AnyBranch &branch, const KnownMasks &known, const LoopInfo &loops,
                          const Speculation &allowed) {
    return EmptyRun(branch, known, loops, allowed).prove();
}

} // namespace weft::analysis
