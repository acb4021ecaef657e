// narrow-bools: keeps a varying `bool` as a mask once it has left memory, where it has a byte for each lane.
//
//     b = phi [1], [blend(m, zext c, b)]   =>   n = phi [true], [blend(m, c, n)];  b = zext n
//
// The known-mask analysis can then follow it, and the back end does not pack and unpack it in every iteration.
#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

/// Phis, blends and selects, in an order where only phis use what comes later.
using Choices = SetVector<Instruction *>;

bool isChoiceOfBytes(const Instruction &instruction) {
    Type *type = instruction.getType();
    return type->isIntOrIntVectorTy(8) && isMaskType(type->getWithNewBitWidth(1)) &&
           (isa<PHINode, SelectInst>(instruction) || builtinOf(&instruction) == Builtin::Blend);
}

/// Takes every choice of bytes to be a `bool`, then strikes out those with a source that is not. One that is made of
/// constants alone is a `bool` too, whatever its declared type.
Choices findBools(Function &function) {
    Choices choices;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
        for (Instruction &instruction : *block)
            if (isChoiceOfBytes(instruction))
                choices.insert(&instruction);
    DenseSet<Value *> bools(choices.begin(), choices.end());
    const auto isBool = [&](Value *source) {
        using namespace PatternMatch;
        Value *mask = nullptr;
        return bools.contains(source) || isa<UndefValue>(source) ||
               (isa<ConstantDataVector, ConstantAggregateZero>(source) &&
                cast<Constant>(source)->toConstantRange().getActiveBits() <= 1) ||
               (match(source, m_ZExt(m_Value(mask))) && isMaskType(mask->getType()));
    };
    for (SmallVector<Instruction *> suspects(choices.getArrayRef()); !suspects.empty();) {
        Instruction *suspect = suspects.pop_back_val();
        if (!bools.contains(suspect) ||
            (isa<PHINode>(suspect) ? all_of(suspect->operand_values(), isBool)
                                   : isBool(suspect->getOperand(1)) && isBool(suspect->getOperand(2))))
            continue;
        bools.erase(suspect);
        for (User *user : suspect->users())
            suspects.push_back(cast<Instruction>(user));
    }
    choices.remove_if([&](Instruction *choice) { return !bools.contains(choice); });
    return choices;
}

} // namespace

bool narrowBools(Function &function, FunctionAnalysisManager &, const PassContext &) {
    const Choices choices = findBools(function);
    DenseMap<Value *, Value *> masks;
    const auto maskOf = [&](Value *bytes, Type *type) -> Value * {
        if (auto *constant = dyn_cast<Constant>(bytes))
            return isa<UndefValue>(constant) ? Constant::getNullValue(type) : ConstantExpr::getTrunc(constant, type);
        return isa<ZExtInst>(bytes) ? cast<ZExtInst>(bytes)->getOperand(0) : masks.lookup(bytes);
    };
    for (Instruction *choice : choices) {
        IRBuilder<> builder(choice);
        Type *type = choice->getType()->getWithNewBitWidth(1);
        masks[choice] = isa<PHINode>(choice)
                            ? builder.CreatePHI(type, choice->getNumOperands(), choice->getName())
                            : builder.CreateSelect(choice->getOperand(0), maskOf(choice->getOperand(1), type),
                                                   maskOf(choice->getOperand(2), type));
    }
    for (Instruction *choice : choices) {
        if (auto *phi = dyn_cast<PHINode>(choice)) {
            auto *narrow = cast<PHINode>(masks[phi]);
            for (const Use &incoming : phi->incoming_values())
                narrow->addIncoming(maskOf(incoming, narrow->getType()), phi->getIncomingBlock(incoming));
        }
    }
    for (Instruction *choice : choices) {
        IRBuilder<> builder(choice->getParent(), *choice->getInsertionPointAfterDef());
        choice->replaceAllUsesWith(builder.CreateZExt(masks[choice], choice->getType()));
        choice->eraseFromParent();
    }
    return !choices.empty();
}

} // namespace weft::transform::masks
