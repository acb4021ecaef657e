// fence-load-masks: keeps the back end from taking a masked load for a whole one.
//
//     masked.load(p, m)   =>   masked.load(p, fence(sext m) < 0)
//
// Below AVX-512 only the sign of each lane of a mask counts. Where LLVM 22 finds part of a mask to be constant, it may
// leave other bits set in a lane that is off, and then loads the whole vector since its ends are "not zero".
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::lower::x86 {

using namespace llvm;

bool fenceLoadMasks(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (context.target.hasMaskRegisters())
        return false;
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        auto *load = dyn_cast<IntrinsicInst>(&instruction);
        // A comparison gives all ones or all zeros.
        if (!load || load->getIntrinsicID() != Intrinsic::masked_load || isa<Constant, CmpInst>(load->getArgOperand(1)))
            continue;
        IRBuilder<> builder(load);
        Value *wide =
            builder.CreateSExt(load->getArgOperand(1), VectorType::getInteger(cast<VectorType>(load->getType())));
        auto *mask = cast<Instruction>(builder.CreateIsNeg(wide));
        fenceOperand(mask->getOperandUse(0));
        load->setArgOperand(1, mask);
        changed = true;
    }
    return changed;
}

} // namespace weft::lower::x86
