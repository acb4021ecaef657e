// sink-blends: moves a blend from after a branch into the one arm where its mask can have a lane on.
//
//     if (any(m)) { found = ...; t = ... }                if (any(m)) { found = ...; least1 = select(found, t, least) }
//     found = phi [found], [none]                   =>    least2 = phi [least1], [least]
//     least2 = select(found, t, least)
//
// That is what is left of `if (intersect(..., t)) least = t` once the call has been inlined. The way round the arm then
// does nothing.
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::masks {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// How far back from a blend its operands are followed within the block.
constexpr unsigned kDeepest = 4;

/// The one way into `join` on which some mask of its phis is not empty, or null.
BasicBlock *findArm(BasicBlock &join) {
    for (PHINode &phi : join.phis()) {
        const auto mayBeOn = [](const Use &mask) { return !match(mask.get(), m_Zero()); };
        if (isMaskType(phi.getType()) && phi.getNumIncomingValues() > 1 &&
            count_if(phi.incoming_values(), mayBeOn) == 1)
            return phi.getIncomingBlock(*find_if(phi.incoming_values(), mayBeOn));
    }
    return nullptr;
}

class Sinker {
public:
    Sinker(BasicBlock &join, BasicBlock &arm) : join(join), arm(arm) {}

    /// The phi that takes the place of `instruction`, or null.
    Value *sink(Instruction &instruction) {
        const auto folds = [&](BasicBlock *from) { return from == &arm || foldedOn(from, &instruction, 0); };
        if (!instruction.getType()->isVectorTy() || !all_of(predecessors(&join), folds) || !canMove(&instruction, 0))
            return nullptr;
        PHINode *phi = PHINode::Create(instruction.getType(), 2, instruction.getName());
        for (BasicBlock *from : predecessors(&join))
            phi->addIncoming(from == &arm ? copyToArm(&instruction) : foldedOn(from, &instruction, 0), from);
        phi->insertBefore(join.begin());
        return phi;
    }

private:
    Instruction *computedInJoin(Value *value) const {
        auto *step = dyn_cast<Instruction>(value);
        return step && step->getParent() == &join && !isa<PHINode>(step) ? step : nullptr;
    }

    /// What `value` is on the way in from `from`, if that takes no instruction.
    Value *foldedOn(BasicBlock *from, Value *value, unsigned depth) const {
        Instruction *step = computedInJoin(value);
        if (!step)
            return value->DoPHITranslation(&join, from);
        const auto operand = [&](unsigned number) { return foldedOn(from, step->getOperand(number), depth + 1); };
        const auto isZero = [&](unsigned number) {
            Value *folded = operand(number);
            return folded && match(folded, m_Zero());
        };
        if (depth == kDeepest)
            return nullptr;
        if (matchBlend(step))
            return isZero(0) || (isZero(1) && isZero(2)) ? operand(2) : nullptr;
        if (step->getOpcode() == Instruction::And && (isZero(0) || isZero(1)))
            return Constant::getNullValue(step->getType());
        if (step->getOpcode() == Instruction::Or)
            return isZero(0) ? operand(1) : isZero(1) ? operand(0) : nullptr;
        return nullptr;
    }

    bool canMove(Value *value, unsigned depth) const {
        Instruction *step = computedInJoin(value);
        return !step || (depth < kDeepest && isLaneWise(*step) && isSafeToSpeculativelyExecute(step) &&
                         all_of(step->operand_values(), [&](Value *operand) { return canMove(operand, depth + 1); }));
    }

    Value *copyToArm(Value *value) {
        Instruction *step = computedInJoin(value);
        if (!step)
            return value->DoPHITranslation(&join, &arm);
        if (Value *known = copies.lookup(step))
            return known;
        Instruction *copy = step->clone();
        for (Use &operand : copy->operands())
            operand.set(copyToArm(operand));
        copy->insertBefore(arm.getTerminator()->getIterator());
        return copies[step] = copy;
    }

    BasicBlock &join;
    BasicBlock &arm;
    DenseMap<Value *, Value *> copies;
};

} // namespace

bool sinkBlends(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    SmallVector<WeakTrackingVH> replaced;
    for (BasicBlock *join : ReversePostOrderTraversal<Function *>(&function)) {
        BasicBlock *arm = findArm(*join);
        if (!arm)
            continue;
        // An arm that ends in a loop would do the work in each iteration.
        const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
        if (loops.isLoopHeader(join) || loops.getLoopFor(arm) != loops.getLoopFor(join))
            continue;
        Sinker sinker(*join, *arm);
        for (Instruction &instruction : make_range(join->getFirstNonPHIIt(), join->end())) {
            if (Value *phi = sinker.sink(instruction)) {
                instruction.replaceAllUsesWith(phi);
                replaced.emplace_back(&instruction);
            }
        }
    }
    const bool changed = !replaced.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return changed;
}

} // namespace weft::transform::masks
