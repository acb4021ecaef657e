// Keeps a masked load from being folded into a masked instruction.
//
//     vmovdqu32 (p), %v {%k}{z}
//     vpermd    %v, %i, %r {%k}{z}      must not become   vpermd (p), %i, %r {%k}{z}
//
// LLVM 22 folds the two whenever their masks are the same (llvm/llvm-project#178888). If the instruction moves data
// between lanes, it then reads the lanes that are off: it gets what is in memory in place of zeros, or faults. LLVM has
// no way to ask whether an instruction stays within its lanes, so the load is made volatile for every masked user.
#include "opt/lower/x86/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

/// LLVM's classes of the registers that can mask an instruction are VK1WM to VK64WM.
bool isMasked(const MachineInstr &instruction) {
    const TargetRegisterInfo &registers = *instruction.getMF()->getSubtarget().getRegisterInfo();
    return any_of(instruction.getDesc().operands(), [&](const MCOperandInfo &operand) {
        return operand.RegClass >= 0 && !operand.isLookupRegClassByHwMode() &&
               StringRef(registers.getRegClassName(registers.getRegClass(operand.RegClass))).ends_with("WM");
    });
}

bool mayBeFolded(const MachineInstr &load) {
    if (!load.canFoldAsLoad() || !isMasked(load))
        return false;
    // The register allocator folds loads too, once copies have gone.
    return any_of(load.getMF()->getRegInfo().use_nodbg_instructions(load.getOperand(0).getReg()),
                  [](const MachineInstr &user) { return user.isTransient() || isMasked(user); });
}

void makeVolatile(MachineInstr &load) {
    MachineFunction &function = *load.getMF();
    const auto accesses = map_to_vector(load.memoperands(), [&](const MachineMemOperand *access) {
        return function.getMachineMemOperand(access, access->getFlags() | MachineMemOperand::MOVolatile);
    });
    load.setMemRefs(function, accesses);
}

} // namespace

bool keepMaskedLoads(MachineFunction &function) {
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &instruction : make_filter_range(block, mayBeFolded)) {
            makeVolatile(instruction);
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
