// preserve-registers: makes a function that is only called on rare paths save the registers that it uses.
//
//     if (unlikely(huge)) r = reduce_exactly(x)   =>   ... call preserve_allcc reduce_exactly(x)
//
// System V lets a callee overwrite every vector register. What lives across the call would then be kept on the stack
// all the time, and not only when the call is made.
#include "opt/ir/control_flow.h"
#include "opt/lower/x86/passes.h"

namespace weft::lower::x86 {

using namespace llvm;

bool preserveRegisters(Module &module, ModuleAnalysisManager &, const PassContext &context) {
    // `preserve_all` saves only the lower half of a 512-bit register. The OpenCL convention saves %zmm16 to %zmm31
    // whole.
    const CallingConv::ID convention =
        context.target.vectorBits() <= 256 ? CallingConv::PreserveAll : CallingConv::Intel_OCL_BI;
    bool changed = false;
    for (Function &function : module) {
        const auto isRare = [](const User *call) { return ir::isRareBlock(*cast<Instruction>(call)->getParent()); };
        const auto isWide = [](const Type *type) { return type->getPrimitiveSizeInBits() > 128; };
        if (none_of(function.getFunctionType()->params(), isWide) || !function.hasLocalLinkage() ||
            !function.hasFnAttribute(Attribute::Cold) || function.hasAddressTaken() ||
            !function.doesNotAccessMemory() || none_of(function.users(), isRare))
            continue;
        function.setCallingConv(convention);
        // LLVM 22 would clear the upper halves of the registers that it has just restored.
        function.addFnAttr("target-features", context.target.featureString() + ",-vzeroupper");
        for (User *call : function.users())
            cast<CallInst>(call)->setCallingConv(convention);
        changed = true;
    }
    return changed;
}

} // namespace weft::lower::x86
