// Works out what the copies of a loop's body can share, and how they get past each branch.
#include "opt/analysis/empty_mask.h"
#include "opt/analysis/locals.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/loops/interleave.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::loops {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Whether the only effects of `instruction` are those that the overlap checks cover.
bool canBeInterleaved(const Instruction &instruction) {
    if (instruction.isTerminator())
        return isa<BranchInst, SwitchInst>(instruction);
    // A load is volatile only so that it may reach past its object.
    if (isa<LoadInst, StoreInst>(instruction))
        return !instruction.isAtomic() && (isa<LoadInst>(instruction) || !instruction.isVolatile());
    if (enablingMask(&instruction) || isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
        return true;
    return !instruction.mayReadOrWriteMemory() && !instruction.mayThrow() && !isa<AllocaInst>(instruction);
}

bool isCounter(PHINode &phi, const Loop &loop) {
    Value *step = nullptr;
    Value *next = phi.getIncomingValueForBlock(loop.getLoopLatch());
    return match(next,
                 m_CombineOr(m_Add(m_Specific(&phi), m_Value(step)), m_PtrAdd(m_Specific(&phi), m_Value(step)))) &&
           loop.isLoopInvariant(step);
}

class Planner {
public:
    Planner(Loop &loop, const LoopAnalyses &analyses) : loop(loop), analyses(analyses) { plan.loop = &loop; }

    std::optional<Interleaving> run() {
        LoopBlocksRPO order(&loop);
        order.perform(&analyses.loops);
        // A cycle that `goto` enters in two places is no inner loop to LLVM, and would pass for straight code.
        if (containsIrreducibleCFG<const BasicBlock *>(order, analyses.loops))
            return std::nullopt;
        plan.blocks.assign(order.begin(), order.end());
        for (PHINode &phi : loop.getHeader()->phis()) {
            (isCounter(phi, loop) ? plan.counters
             : isOverwritten(phi) ? plan.overwritten
                                  : plan.carried)
                .push_back(&phi);
            spread(phi, plan.perCopy);
        }
        for (BasicBlock *block : plan.blocks) {
            for (Instruction &instruction : *block) {
                if (isLifetimeStart(&instruction) && !makePrivate(cast<Instruction>(*instruction.getOperand(0))))
                    return std::nullopt;
                if (!canBeInterleaved(instruction) && !fillsPrivate(instruction))
                    return std::nullopt;
                if (instruction.mayHaveSideEffects() && !isa<LoadInst>(instruction))
                    spread(instruction, plan.perCopy);
            }
        }
        // A new region makes more values differ between copies, which can undo what was proved of a branch before it.
        size_t regions = 0;
        do {
            regions = plan.regions.size();
            if (!planBranches())
                return std::nullopt;
        } while (regions != plan.regions.size());
        // Where the copies all take one path, either each overwrites such a variable or none does.
        if ((!plan.overwritten.empty() && !(plan.regions.empty() && plan.merged.empty())) || !planCarried())
            return std::nullopt;
        plan.reductions = findReductions(plan);
        return std::move(plan);
    }

private:
    /// Adds `source` to `set`, with all that depends on it within one iteration.
    void spread(const Instruction &source, DenseSet<const Value *> &set) const {
        SmallVector<const Instruction *> waiting{&source};
        while (!waiting.empty()) {
            const Instruction *next = waiting.pop_back_val();
            if (!set.insert(next).second)
                continue;
            for (const User *user : next->users())
                if (const auto *reader = cast<Instruction>(user);
                    loop.contains(reader) && !(isa<PHINode>(reader) && reader->getParent() == loop.getHeader()))
                    waiting.push_back(reader);
        }
    }

    /// Fails unless every use of `array` in the loop comes after its lifetime has started in the same iteration.
    bool makePrivate(Instruction &array) {
        if (plan.privates.contains(&array))
            return true;
        const std::optional<LocalAddresses> addresses = addressesIn(array, /*mayEscape=*/false);
        if (!addresses)
            return false;
        const auto isStarted = [&](User *user) {
            auto *use = cast<Instruction>(user);
            return !loop.contains(use) || addresses->contains(use) || any_of(array.users(), [&](User *marker) {
                return isLifetimeStart(marker) && loop.contains(cast<Instruction>(marker)) &&
                       (marker == use || analyses.dominators.dominates(marker, use));
            });
        };
        for (Value *value : *addresses) {
            auto *address = cast<Instruction>(value);
            if (!isa<AllocaInst, GetElementPtrInst>(address) || !all_of(address->users(), isStarted))
                return false;
            if (!loop.contains(address) && analyses.dominators.dominates(address, loop.getHeader())) {
                plan.privates.insert(address);
                spread(*address, plan.perCopy);
            }
        }
        return true;
    }

    bool isPrivate(const Value *address) const {
        return plan.privates.contains(dyn_cast<Instruction>(getUnderlyingObject(const_cast<Value *>(address), 0)));
    }

    /// Whether `instruction` marks, clears or fills a private array, and reads nothing that the loop may write.
    bool fillsPrivate(const Instruction &instruction) const {
        if (!isa<LifetimeIntrinsic, MemIntrinsic>(instruction) || !isPrivate(instruction.getOperand(0)))
            return false;
        const auto *copy = dyn_cast<MemTransferInst>(&instruction);
        const auto *table = copy ? dyn_cast<GlobalVariable>(getUnderlyingObject(copy->getSource())) : nullptr;
        return !copy || isPrivate(copy->getSource()) || (table && table->isConstant());
    }

    /// Whether `value` is the same for all copies, or is the same place in each one's private array.
    bool isInStep(const Value *value) const {
        const auto *step = dyn_cast<GetElementPtrInst>(value);
        return !plan.perCopy.contains(value) || isa<AllocaInst>(value) ||
               (step && all_of(step->operand_values(), [&](const Value *part) { return isInStep(part); }));
    }

    /// Whether a copy with no lane on can run `instruction`, given that another copy does.
    bool mayRun(const Instruction &instruction) const {
        if (plan.inRegion.contains(instruction.getParent()))
            return false;
        if (isa<LoadInst, StoreInst>(instruction)) {
            const Value *address = getLoadStorePointerOperand(&instruction);
            return isInStep(address) && (isa<LoadInst>(instruction) || isPrivate(address));
        }
        if (isa<LifetimeIntrinsic, MemIntrinsic>(instruction))
            return all_of(instruction.operand_values(), [&](const Value *operand) { return isInStep(operand); });
        return !plan.perCopy.contains(&instruction);
    }

    /// Lets a copy with no lane on get past `instruction`, if it is a load that only `branch` leads to.
    bool guard(const Instruction &instruction, MergedBranch &branch) const {
        const auto *load = dyn_cast<LoadInst>(&instruction);
        const BasicBlockEdge taken(branch.branch->getParent(), branch.ifAny);
        if (!load || !analyses.dominators.dominates(taken, load->getParent()))
            return false;
        branch.guardedLoads.insert(load);
        return true;
    }

    /// Whether `phi` only passes through other phis, on the paths that do not assign it, to its own next value.
    bool isOverwritten(const PHINode &phi) const {
        DenseSet<const Value *> reached;
        spread(phi, reached);
        const Value *next = phi.getIncomingValueForBlock(loop.getLoopLatch());
        return next != &phi && reached.contains(next) && all_of(reached, [&](const Value *value) {
                   return isa<PHINode>(value) && all_of(value->users(), [&](const User *user) {
                              return reached.contains(user) ||
                                     (value == next && !loop.contains(cast<Instruction>(user)));
                          });
               });
    }

    bool planBranches() {
        plan.merged.clear();
        for (BasicBlock *block : plan.blocks) {
            if (block == loop.getLoopLatch() || plan.inRegion.contains(block) || heads.contains(block) ||
                !plan.perCopy.contains(block->getTerminator()))
                continue;
            std::optional<MergedBranch> branch = matchMergeable(block->getTerminator());
            const auto isSafe = [&](const Instruction &instruction) {
                return mayRun(instruction) || guard(instruction, *branch);
            };
            if (branch &&
                doesNothingWhenEmpty(*branch, analyses.known, analyses.loops, {isSafe, &analyses.postDominators}))
                plan.merged.try_emplace(block, *branch);
            else if (!addRegion(*block))
                return false;
        }
        return true;
    }

    std::optional<MergedBranch> matchMergeable(Instruction *terminator) const {
        if (const std::optional<AnyBranch> plain = matchAnyBranch(terminator))
            return MergedBranch{*plain};
        auto *branch = dyn_cast<BranchInst>(terminator);
        Value *first = nullptr;
        Value *second = nullptr;
        if (!branch || !match(branch->getCondition(), m_LogicalOp(m_Value(first), m_Value(second))))
            return std::nullopt;
        if (!plan.perCopy.contains(first))
            std::swap(first, second);
        const bool isAnd = match(branch->getCondition(), m_LogicalAnd());
        const std::optional<MaskTest> test = matchMaskTest(first);
        if (!test || test->lanes || test->negated != isAnd || plan.perCopy.contains(second))
            return std::nullopt;
        return MergedBranch{
            {branch, test->mask, branch->getSuccessor(isAnd ? 0 : 1), branch->getSuccessor(isAnd ? 1 : 0)},
            second,
            isAnd};
    }

    bool addRegion(BasicBlock &head) {
        const DomTreeNode *meeting = analyses.postDominators.getNode(&head)->getIDom();
        BasicBlock *join = meeting ? meeting->getBlock() : nullptr;
        const Loop *around = analyses.loops.getLoopFor(&head);
        if (!join || analyses.loops.getLoopFor(join) != around || analyses.loops.isLoopHeader(join))
            return false;
        SmallSetVector<BasicBlock *, 8> blocks;
        blocks.insert(&head);
        for (size_t next = 0; next < blocks.size(); ++next) {
            for (BasicBlock *successor : successors(blocks[next])) {
                if (successor == join)
                    continue;
                if (!analyses.dominators.properlyDominates(&head, successor) || !around->contains(successor) ||
                    heads.contains(successor))
                    return false;
                blocks.insert(successor);
            }
        }
        const auto isInside = [&](BasicBlock *block) { return blocks.contains(block); };
        if (!all_of(drop_begin(blocks), [&](BasicBlock *block) { return all_of(predecessors(block), isInside); }))
            return false;

        heads.insert(&head);
        plan.regions.push_back({&head, join, to_vector(drop_begin(blocks))});
        for (BasicBlock *block : plan.regions.back().blocks) {
            plan.inRegion.insert(block);
            for (const Instruction &instruction : *block)
                spread(instruction, plan.perCopy);
        }
        for (const PHINode &phi : join->phis())
            spread(phi, plan.perCopy);
        return true;
    }

    bool planCarried() {
        for (PHINode *phi : plan.carried)
            spread(*phi, plan.serial);
        return all_of(plan.serial, [&](const Value *value) {
            const auto *instruction = cast<Instruction>(value);
            const BasicBlock *block = instruction->getParent();
            if (isa<PHINode>(instruction))
                return block == loop.getHeader();
            return !instruction->mayReadOrWriteMemory() && !instruction->isTerminator() &&
                   analyses.loops.getLoopFor(block) == &loop &&
                   analyses.dominators.dominates(block, loop.getLoopLatch());
        });
    }

    Loop &loop;
    const LoopAnalyses &analyses;
    Interleaving plan;
    SmallPtrSet<const BasicBlock *, 8> heads;
};

const SCEV *strideOfExpression(const SCEV *expression, const Interleaving &plan, ScalarEvolution &evolution) {
    const auto isShared = [&](const SCEV *whole) {
        return !SCEVExprContains(whole, [&](const SCEV *part) {
            if (const auto *unknown = dyn_cast<SCEVUnknown>(part))
                return plan.perCopy.contains(unknown->getValue());
            return isa<SCEVAddRecExpr>(part) && cast<SCEVAddRecExpr>(part)->getLoop() == plan.loop;
        });
    };
    if (isShared(expression))
        return evolution.getZero(evolution.getEffectiveSCEVType(expression->getType()));
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(expression); recurrence && recurrence->isAffine()) {
        // It may start in a private array, which is at another place for each copy.
        if (recurrence->getLoop() == plan.loop)
            return isShared(recurrence->getStart()) ? recurrence->getOperand(1) : nullptr;
        const bool isInStep =
            isShared(recurrence->getOperand(1)) && !plan.inRegion.contains(recurrence->getLoop()->getHeader());
        return isInStep ? strideOfExpression(recurrence->getStart(), plan, evolution) : nullptr;
    }
    if (!isa<SCEVAddExpr>(expression))
        return nullptr;
    SmallVector<const SCEV *> strides;
    for (const SCEV *term : expression->operands())
        strides.push_back(strideOfExpression(term, plan, evolution));
    return is_contained(strides, nullptr) ? nullptr : evolution.getAddExpr(strides);
}

} // namespace

std::optional<Interleaving> planInterleaving(Loop &loop, const LoopAnalyses &analyses) {
    if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
        !isa<BranchInst>(loop.getLoopLatch()->getTerminator()) || !loop.getExitBlock() ||
        isa<SCEVCouldNotCompute>(analyses.evolution.getBackedgeTakenCount(&loop)))
        return std::nullopt;
    return Planner(loop, analyses).run();
}

Value *pointerOf(Instruction &instruction) {
    const std::optional<Access> access = Access::of(&instruction);
    if (!access || !access->isIndexed())
        return enablingMask(&instruction) ? instruction.getOperand(0) : getLoadStorePointerOperand(&instruction);
    const auto parts = access->constantOffsets();
    return parts ? parts->first : nullptr;
}

const SCEV *strideOf(Value *pointer, const Interleaving &plan, ScalarEvolution &evolution) {
    const SCEV *stride = strideOfExpression(evolution.getSCEV(pointer), plan, evolution);
    return stride && evolution.isLoopInvariant(stride, plan.loop) ? stride : nullptr;
}

} // namespace weft::transform::loops
