// widen-constants: below AVX-512, stores a constant whose lanes are equal as a whole register's worth.
//
//     vbroadcastss c(%rip), %ymm1
//     vaddps %ymm1, %ymm0, %ymm0         =>   vaddps cccccccc(%rip), %ymm0, %ymm0
//
// A broadcast is an instruction of its own, which a constant that has no register pays at each use. A whole load can be
// the operand of its user. The back end turns those that stay loads back into broadcasts.
#include "opt/lower/x86/opcodes.h"
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::lower::x86 {

using namespace llvm;

bool widenConstants(MachineFunction &function) {
    // A budget for compile time: each new constant is compared with all the others.
    constexpr size_t kMostConstants = 400;
    if (function.getConstantPool()->getConstants().size() > kMostConstants)
        return false;
    if (function.getTarget().getOptLevel() == CodeGenOptLevel::None || function.getFunction().hasOptSize())
        return false;
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    MachineConstantPool &pool = *function.getConstantPool();
    SmallDenseMap<unsigned, unsigned> loads;
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &broadcast : block) {
            // The operands are the result, and the base, scale, index and displacement of the address.
            if (broadcast.getNumOperands() < 5 || !broadcast.getOperand(4).isCPI() || !broadcast.hasOneMemOperand())
                continue;
            StringRef name = opcodes.getName(broadcast.getOpcode());
            const bool isInteger = name.consume_front("VPBROADCAST");
            if (!(isInteger || name.consume_front("VBROADCASTS")) ||
                (name.substr(1) != "rm" && name.substr(1) != "Yrm"))
                continue;
            MachineOperand &place = broadcast.getOperand(4);
            auto *element = const_cast<Constant *>(pool.getConstants()[place.getIndex()].Val.ConstVal);
            const std::uint64_t elementBytes = (*broadcast.memoperands_begin())->getSize().getValue();
            if (place.getOffset() != 0 || element->getType()->isVectorTy() ||
                function.getDataLayout().getTypeStoreSize(element->getType()) != elementBytes)
                continue;
            const unsigned bytes = name.ends_with("Yrm") ? 32 : 16;
            Constant *whole = ConstantVector::getSplat(ElementCount::getFixed(bytes / elementBytes), element);
            place.setIndex(static_cast<int>(pool.getConstantPoolIndex(whole, Align(bytes))));
            unsigned &load = loads[broadcast.getOpcode()];
            if (load == 0)
                load = opcodeNamed(opcodes, ((isInteger ? "VMOVDQA" : "VMOVAPS") + name.substr(1)).str());
            broadcast.setDesc(opcodes.get(load));
            broadcast.setMemRefs(function, function.getMachineMemOperand(MachinePointerInfo::getConstantPool(function),
                                                                         (*broadcast.memoperands_begin())->getFlags(),
                                                                         bytes, Align(bytes)));
            changed = true;
        }
    }
    return changed;
}

} // namespace weft::lower::x86
