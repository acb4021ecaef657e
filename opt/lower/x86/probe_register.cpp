// Keeps the prologue at the function's entry if moving it would let the probes of the stack destroy a value.
//
//     movslq 120(%rdi), %r11
//     jge    return
//     movq   %rsp, %r11          the prologue, which touches each page of a large frame in a loop
//
// Shrink-wrapping moves the prologue past the paths that need no frame. LLVM 22's probing loop keeps its bound in %r11,
// which is free at the entry but may be in use where the prologue has moved to.
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

bool needsProbeRegister(const MachineBasicBlock &block) {
    const TargetRegisterInfo &registers = *block.getParent()->getSubtarget().getRegisterInfo();
    // The parts of the register are R11D, R11W and so on.
    return any_of(block.liveins(), [&](const MachineBasicBlock::RegisterMaskPair &live) {
        return StringRef(registers.getName(live.PhysReg)).starts_with("R11");
    });
}

} // namespace

bool keepProbesAtEntry(MachineFunction &function) {
    MachineFrameInfo &frame = function.getFrameInfo();
    if (none_of(frame.getSavePoints(), [](const auto &point) { return needsProbeRegister(*point.first); }))
        return false;
    frame.clearSavePoints();
    frame.clearRestorePoints();
    return true;
}

} // namespace weft::lower::x86
