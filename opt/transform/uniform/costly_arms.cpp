// Gives a vectorised loop back the branches round its costly arms.
//
//     x = exp(v); y = select(m, x, v)   =>   if (any(m)) x = exp(v);  y = select(m, x, v)
//
// The vectoriser computes both arms of each `if` in every iteration, and takes each to be needed half of the time.
// Where one is seldom needed, the scalar loop would be faster.
#include "opt/analysis/cost.h"
#include "opt/ir/masks.h"
#include "opt/transform/uniform/passes.h"
#include "opt/transform/uniform/vectorise.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ArmGuarded, Remark, "the vectorised loop skips this where none of its iterations needs it");

/// A budget for compile time.
constexpr unsigned kMostLookedAt = 2000;

/// What is left of a branch. The call of a rare path tests its mask by itself.
bool isChoice(Instruction &step) {
    const auto isRarePath = [](const Value *side) {
        return isa<CallInst>(side) && cast<CallInst>(side)->hasFnAttr(kVariantOf);
    };
    return asBuiltinCall(&step, Builtin::MaskedStore) ||
           (isa<SelectInst>(step) && isMaskType(step.getOperand(0)->getType()) &&
            none_of(step.operand_values(), isRarePath));
}

/// The instructions that serve `use` alone and can be moved to its user, last first.
SmallVector<Instruction *> sliceOf(Use &use) {
    auto *root = cast<Instruction>(use.getUser());
    SmallSetVector<Instruction *, 16> slice;
    bool hasPassedStore = false;
    unsigned lookedAt = 0;
    for (Instruction *step = root->getPrevNode(); step && !isa<PHINode>(step) && ++lookedAt <= kMostLookedAt;
         step = step->getPrevNode()) {
        const auto isWithin = [&](Use &each) {
            return &each == &use || slice.contains(cast<Instruction>(each.getUser()));
        };
        if (step->mayHaveSideEffects())
            hasPassedStore = true;
        else if (!step->use_empty() && all_of(step->uses(), isWithin) && !(hasPassedStore && step->mayReadFromMemory()))
            slice.insert(step);
    }
    return SmallVector<Instruction *>(slice.getArrayRef());
}

/// Runs `slice`, for the operand `use` of a select or a masked store, only if some lane of the mask equals `wanted`.
void guard(Use &use, ArrayRef<Instruction *> slice, Value *mask, bool wanted, const PassContext &context) {
    const Costs costs(context);
    auto *root = cast<Instruction>(use.getUser());
    const bool isStore = !isa<SelectInst>(root);
    double cost = isStore ? costs.of(*root).cost : 0;
    for (const Instruction *step : slice)
        cost += costs.of(*step).cost;
    // A select with one division is mostly the library's, and needed by some lane every time.
    if (cost <= (isStore ? 1 : 2) * costs.model.branch)
        return;
    context.remark(isStore ? *root : *slice.front(), ArmGuarded);
    IRBuilder<> builder(root);
    // The condition of an inner `if` may be poison in the lanes that do not get there.
    Value *lanes = builder.CreateFreeze(wanted ? mask : builder.CreateNot(mask));
    BasicBlock *head = root->getParent();
    Instruction *end = SplitBlockAndInsertIfThen(createAnyTest(builder, lanes), root, /*Unreachable=*/false);
    for (Instruction *step : reverse(slice))
        step->moveBefore(end->getIterator());
    if (isStore)
        return root->moveBefore(end->getIterator());
    PHINode *value = PHINode::Create(use->getType(), 2, "", root->getParent()->begin());
    value->addIncoming(use, end->getParent());
    value->addIncoming(PoisonValue::get(use->getType()), head);
    use = value;
}

} // namespace

void guardCostlyArms(const LoopInfo &loops, const PassContext &context) {
    SmallVector<Instruction *> choices;
    for (const Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost() && getBooleanLoopAttribute(loop, "llvm.loop.isvectorized"))
            for (BasicBlock *block : loop->blocks())
                append_range(choices, make_pointer_range(make_filter_range(*block, isChoice)));
    for (Instruction *choice : reverse(choices)) {
        Use &taken = choice->getOperandUse(1);
        if (!isa<SelectInst>(choice)) {
            guard(taken, sliceOf(taken), accessMask(choice), true, context);
            continue;
        }
        Use &other = choice->getOperandUse(2);
        // A guard splits the block.
        const SmallVector<Instruction *> otherSlice = sliceOf(other);
        guard(taken, sliceOf(taken), choice->getOperand(0), true, context);
        guard(other, otherSlice, choice->getOperand(0), false, context);
    }
}

} // namespace weft::transform::uniform
