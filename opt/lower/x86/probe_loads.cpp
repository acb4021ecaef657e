// Makes the loop that probes a large frame read each page, where LLVM has it write.
//
//     movq $0, (%rsp)   =>   cmpq $0, (%rsp)
//     cmpq %r11, %rsp        cmpq %r11, %rsp
//
// A read faults at the guard page too. Reads overlap, where each write waits for its line of the cache, and they commit
// no memory for the part of a frame that is never used.
#include "opt/lower/x86/opcodes.h"
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft::lower::x86 {

using namespace llvm;

bool probeByLoads(MachineFunction &function) {
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &probe : block) {
            if (!probe.getFlag(MachineInstr::FrameSetup))
                break;
            // The comparison that follows sets the flags anew.
            if (opcodes.getName(probe.getOpcode()) != "MOV64mi32" || !block.isSuccessor(&block) ||
                !probe.getNextNode()->isCompare())
                continue;
            probe.setDesc(opcodes.get(opcodeNamed(opcodes, "CMP64mi32")));
            probe.addImplicitDefUseOperands(function);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
