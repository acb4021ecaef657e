// fence-shuffled-constants: keeps the back end from building a shuffle of words and a constant element by element.
//
//     shufflevector <8 x i16> x, splat 1.0h, ...   =>   shufflevector x, fence(splat 1.0h), ...
//
// It takes the constant for a reason to insert every element by itself, where a `pshufb` and a blend would do.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {

using namespace llvm;

bool fenceShuffledConstants(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (Instruction &shuffle : instructions(function)) {
        if (!isa<ShuffleVectorInst>(shuffle) || shuffle.getType()->getScalarSizeInBits() != 16)
            continue;
        for (Use &operand : shuffle.operands()) {
            if (!isa<Constant>(operand) || isa<UndefValue, ConstantAggregateZero>(operand))
                continue;
            operand = new FreezeInst(operand, "", shuffle.getIterator());
            fenceOperand(operand);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
