// lower-masks: turns the two builtins on masks into instructions.
//
//     __ispc_blend(m, a, b)   =>   select m, a, b
//     __ispc_movmsk(m)        =>   zext (bitcast m to iN) to i64
#include "opt/masks/mask_ir.h"
#include "opt/masks/passes.h"

#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

bool lowerMasks(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (Instruction &call : make_early_inc_range(instructions(function))) {
        const std::optional<Builtin> builtin = builtinOf(&call);
        if (builtin != Builtin::Blend && builtin != Builtin::Movmsk)
            continue;
        IRBuilder<> builder(&call);
        Value *mask = call.getOperand(0);
        Type *bits = builder.getIntNTy(cast<FixedVectorType>(mask->getType())->getNumElements());
        Value *lowered = builtin == Builtin::Blend
                             ? builder.CreateSelect(mask, call.getOperand(1), call.getOperand(2))
                             : builder.CreateZExt(builder.CreateBitCast(mask, bits), call.getType());
        if (isa<Instruction>(lowered))
            lowered->takeName(&call);
        call.replaceAllUsesWith(lowered);
        call.eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace weft
