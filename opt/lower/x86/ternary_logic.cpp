// Corrects the truth table of a `vpternlog` that has a mask and a memory operand.
//
//     vpternlogd $0xb8, (table), %y, %x {%k}   <=>   vpternlogd $0xe4, (table), %y, %x {%k}
//
// The instruction wants the value of the lanes that are off first and the memory operand last, so LLVM 22 has a pattern
// for each of the six orders of the operands, which permutes the table to match. The two patterns that rotate the
// operands have each other's permutation (llvm/llvm-project#157929).
//
// The back end gives those patterns one function only, the bit select `a ? b : c`, which it makes of bit operations,
// `copysign` and more. That has a different table in each of the six orders, so straight after instruction selection
// the table shows which pattern was used. A program's own `pternlog` intrinsics have any table, so fence-ternary-logic
// keeps them from the patterns.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

static_assert(LLVM_VERSION_MAJOR == 22 && LLVM_VERSION_MINOR == 1 && LLVM_VERSION_PATCH <= 8,
              "If this LLVM has fixed llvm/llvm-project#157929, the correction would bring the fault back");

/// The truth table of each operand by itself.
constexpr std::uint8_t kFirst = 0xf0, kSecond = 0xcc, kMemory = 0xaa;

constexpr std::uint8_t bitSelect(std::uint8_t condition, std::uint8_t ifSet, std::uint8_t ifClear) {
    return (condition & ifSet) | (~condition & ifClear);
}

constexpr std::uint8_t kRotatedLeft = bitSelect(kSecond, kMemory, kFirst);
constexpr std::uint8_t kRotatedRight = bitSelect(kMemory, kFirst, kSecond);

/// In LLVM's names `m` is a memory operand, `b` a broadcast, `i` the table and `k` a mask that merges.
bool isMaskedWithMemory(StringRef opcode) {
    return opcode.starts_with("VPTERNLOG") && (opcode.ends_with("rmik") || opcode.ends_with("rmbik"));
}

bool isTernaryLogic(const Instruction &instruction) {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call && call->getCalledFunction()->getName().starts_with("llvm.x86.avx512.pternlog.");
}

} // namespace

bool fenceTernaryLogic(Function &function, FunctionAnalysisManager &, const PassContext &) {
    const SmallVector<Instruction *> calls(
        make_pointer_range(make_filter_range(instructions(function), isTernaryLogic)));
    for (Instruction *call : calls)
        fenceResult(*call);
    return !calls.empty();
}

bool correctTernaryLogic(MachineFunction &function) {
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &instruction : block) {
            if (!isMaskedWithMemory(opcodes.getName(instruction.getOpcode())))
                continue;
            MachineOperand &table = instruction.getOperand(instruction.getNumExplicitOperands() - 1);
            const auto selected = static_cast<std::uint8_t>(table.getImm());
            if (selected == kRotatedLeft || selected == kRotatedRight) {
                table.setImm(selected == kRotatedLeft ? kRotatedRight : kRotatedLeft);
                changed = true;
            }
        }
    }
    return changed;
}

} // namespace weft::lower::x86
