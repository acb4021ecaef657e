// Keeps the back end from losing the move that clears the upper bits of a mask register.
//
//     kmovb %k1, %k2   =>   kandb %k1, %k1, %k2
//
// LLVM 22 takes such a move for a copy. If its result is spilled, the source is stored in its place, and a masked
// access then touches lanes that the vector does not have. Before register allocation, every `kmov` between mask
// registers is an extension.
#include "opt/lower/x86/opcodes.h"
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft::lower::x86 {

using namespace llvm;

bool keepMaskExtensions(MachineFunction &function) {
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &move : make_early_inc_range(block)) {
            StringRef size = move.isMoveReg() ? opcodes.getName(move.getOpcode()) : "";
            if (!size.consume_front("KMOV") || !size.drop_front().starts_with("kk"))
                continue;
            const unsigned opcode = opcodeNamed(opcodes, ("KAND" + size.take_front() + "kk").str());
            const MachineOperand &source = move.getOperand(1);
            BuildMI(block, move, move.getDebugLoc(), opcodes.get(opcode), move.getOperand(0).getReg())
                .addReg(source.getReg(), getUndefRegState(source.isUndef()))
                .add(source);
            move.eraseFromParent();
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
