// Moves the updates of a loop's sums out of its varying branches, so that copies of the loop can do them last and in
// turn.
//
//     br any(m), then, join                          br any(m), then, join
//     then: v = ...; s1 = blend(m, s + v, s)   =>    then: v = ...
//     join: s2 = phi [s1], [s]                       join: n = phi [m], [none]; w = phi [v], [poison]
//                                                          s2 = blend(n, s + w, s)
#include "opt/transform/loops/interleave.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// What makes the one value of `phi` that differs from the sum as it was before the branch.
class Update {
public:
    /// The `sums` are the values so far that depend on an earlier iteration.
    Update(PHINode &phi, SmallPtrSetImpl<Value *> &sums, const DominatorTree &dominators)
        : phi(phi), sums(sums), dominators(dominators) {}

    bool sink() {
        const auto isOld = [&](Value *value) { return sums.contains(value) && isAvailable(value); };
        const auto *old = find_if(phi.incoming_values(), isOld);
        if (old == phi.op_end() || count(phi.incoming_values(), *old) + 1 != phi.getNumIncomingValues())
            return false;
        const Use &updated = *find_if(phi.incoming_values(), [&](const Use &value) { return value != *old; });
        const auto isOwn = [&](User *user) { return user == &phi || steps.contains(cast<Instruction>(user)); };
        if (valueWithoutLanes(updated) != *old || !canMove ||
            !all_of(steps, [&](Instruction *step) { return all_of(step->users(), isOwn); }))
            return false;

        BasicBlock *join = phi.getParent();
        const BasicBlock::iterator place = join->getFirstInsertionPt();
        for (Instruction *step : steps) {
            step->moveBefore(place);
            for (Use &operand : step->operands())
                if (isInput(operand))
                    operand = merge(operand, phi.getIncomingBlock(updated));
        }
        phi.replaceAllUsesWith(updated);
        phi.eraseFromParent();
        return true;
    }

private:
    bool isAvailable(Value *value) const {
        return !isa<Instruction>(value) ||
               dominators.properlyDominates(cast<Instruction>(value)->getParent(), phi.getParent());
    }

    bool isStep(Value *value) const {
        const bool extendsMask = isa<ZExtInst, SExtInst>(value) && isMaskType(cast<CastInst>(value)->getSrcTy());
        return (sums.contains(value) || extendsMask) && !isAvailable(value);
    }

    bool isInput(Value *value) const {
        return !sums.contains(value) && !steps.contains(dyn_cast<Instruction>(value)) && !isa<Constant>(value) &&
               (isMaskType(value->getType()) || !isAvailable(value));
    }

    /// What an input is when the branch is not taken.
    static Constant *standIn(Type *type) {
        return isMaskType(type) ? Constant::getNullValue(type) : PoisonValue::get(type);
    }

    /// What `value` comes to with those inputs, or null if that is nothing simpler. Collects the steps on the way.
    Value *valueWithoutLanes(Value *value) {
        if (!isStep(value))
            return isInput(value) ? standIn(value->getType()) : value;
        auto *step = cast<Instruction>(value);
        if (const auto known = results.find(step); known != results.end())
            return known->second;
        canMove &= !isa<PHINode>(step) && !step->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(step);
        if (!canMove)
            return nullptr;
        SmallVector<Value *, 3> operands;
        for (Value *operand : step->operand_values())
            operands.push_back(valueWithoutLanes(operand));
        steps.insert(step);
        const bool isOff = matchBlend(step) && operands[0] == standIn(step->getOperand(0)->getType());
        return results[step] = isOff ? operands[2]
                               : is_contained(operands, nullptr) || any_of(operands, IsaPred<PoisonValue>)
                                   ? nullptr
                                   : simplifyInstructionWithOperands(step, operands, step->getDataLayout());
    }

    Value *merge(Value *input, const BasicBlock *taken) const {
        PHINode *merged = PHINode::Create(input->getType(), phi.getNumIncomingValues(), "", phi.getIterator());
        for (BasicBlock *from : phi.blocks())
            merged->addIncoming(from == taken ? input : standIn(input->getType()), from);
        return merged;
    }

    PHINode &phi;
    SmallPtrSetImpl<Value *> &sums;
    const DominatorTree &dominators;
    /// Each comes after its operands.
    SmallSetVector<Instruction *, 8> steps;
    DenseMap<Instruction *, Value *> results;
    bool canMove = true;
};

} // namespace

bool sinkUpdates(Loop &loop, const LoopInfo &loops, const DominatorTree &dominators) {
    LoopBlocksRPO order(&loop);
    order.perform(&loops);
    SmallPtrSet<Value *, 16> sums;
    for (PHINode &phi : loop.getHeader()->phis())
        if (phi.getType()->isVectorTy())
            sums.insert(&phi);
    bool changed = false;
    for (BasicBlock *block : order) {
        if (loops.getLoopFor(block) != &loop)
            continue;
        if (block != loop.getHeader())
            for (PHINode *phi : to_vector(make_pointer_range(block->phis())))
                changed |= Update(*phi, sums, dominators).sink();
        for (Instruction &instruction : *block)
            if (any_of(instruction.operand_values(), [&](Value *operand) { return sums.contains(operand); }))
                sums.insert(&instruction);
    }
    return changed;
}

} // namespace weft::transform::loops
