#include "opt/ir/expansion.h"

#include <llvm/IR/InstIterator.h>

namespace weft::ir {

using namespace llvm;

bool replaceBuiltinCalls(Function &function, const PassContext &context, Expansion expansion) {
    bool changed = false;
    IRBuilder<> builder(function.getContext());
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *call = dyn_cast<CallInst>(&instruction);
        const std::optional<Builtin> builtin = call ? builtinOf(call) : std::nullopt;
        if (!builtin)
            continue;
        builder.SetInsertPoint(call);
        Value *replacement = expansion(builder, *call, *builtin, context);
        if (!replacement)
            continue;
        if (isa<Instruction>(replacement) && !replacement->hasName() && !call->getType()->isVoidTy())
            replacement->takeName(call);
        if (!call->getType()->isVoidTy())
            call->replaceAllUsesWith(replacement);
        call->eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace weft::ir
