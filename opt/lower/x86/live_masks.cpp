// Keeps the back end from erasing the definition of a mask register that is still needed.
//
//     vpmovd2m %v, %k
//     kmovb    %k, %eax          must not become   vmovmskps %v, %eax
//     kshiftrb $2, %k, %k                          kshiftrb  $2, %k, %k
//
// LLVM 22's CompressEVEX pass makes that change if it finds no second reader of the mask. It overlooks one that also
// writes the mask (llvm/llvm-project#198197), and one earlier in a block that loops to itself. Unless the mask truly
// has one reader, a KILL, which emits no code but counts as a write, is put after the definition.
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/LiveRegUnits.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

/// Whether this is `vpmovb2m` or one of its kin, on 128 or 256 bits.
bool makesMaskOfSigns(StringRef opcode) {
    return opcode.starts_with("VPMOV") && (opcode.ends_with("2MZ128kr") || opcode.ends_with("2MZ256kr"));
}

/// Whether the mask that `definition` makes is read more than once, or outlives its block.
bool hasFurtherReaders(const MachineInstr &definition) {
    const MachineBasicBlock &block = *definition.getParent();
    const TargetRegisterInfo *registers = block.getParent()->getSubtarget().getRegisterInfo();
    const Register mask = definition.getOperand(0).getReg();
    unsigned readers = 0;
    for (const MachineInstr &later : instructionsWithoutDebug(std::next(definition.getIterator()), block.instr_end())) {
        if (later.readsRegister(mask, registers) && ++readers > 1)
            return true;
        if (later.modifiesRegister(mask, registers))
            return false;
    }
    LiveRegUnits live(*registers);
    live.addLiveOuts(block);
    return !live.available(mask);
}

} // namespace

bool keepLiveMasks(MachineFunction &function) {
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &instruction : block) {
            if (!makesMaskOfSigns(opcodes.getName(instruction.getOpcode())) || !hasFurtherReaders(instruction))
                continue;
            const Register mask = instruction.getOperand(0).getReg();
            BuildMI(block, std::next(instruction.getIterator()), instruction.getDebugLoc(),
                    opcodes.get(TargetOpcode::KILL), mask)
                .addReg(mask);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
