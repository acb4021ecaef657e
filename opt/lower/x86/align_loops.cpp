// align-loops: keeps a short innermost loop within one 64-byte line of code.
//
// A core fetches from one such line in a cycle, so a loop of one cycle that straddles two takes twice as long. LLVM
// aligns loops to 16 bytes only. The padding is limited to about the loop's own size, which is the most that a loop can
// need if it does straddle.
#include "opt/lower/x86/passes.h"

#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::lower::x86 {

using namespace llvm;

namespace {

constexpr unsigned kLineBytes = 64;
/// Sizes are not known before encoding. Few loops average more than this.
constexpr unsigned kInstructionBytes = 6;
/// A longer loop takes enough cycles to hide one more fetch.
constexpr unsigned kMostInstructions = 40;

/// The instructions from the top of `loop` to its first branch back there. What follows is often skipped.
unsigned sizeOfShortestRound(MachineLoop &loop) {
    const MachineBasicBlock *top = loop.getTopBlock();
    unsigned count = 0;
    for (const MachineBasicBlock *block = top; block && loop.contains(block); block = block->getNextNode()) {
        count += count_if(*block, [](const MachineInstr &instruction) { return !instruction.isMetaInstruction(); });
        if (block->isSuccessor(top))
            break;
    }
    return count;
}

} // namespace

bool alignLoops(MachineFunction &function) {
    if (function.getTarget().getOptLevel() == CodeGenOptLevel::None || function.getFunction().hasOptSize())
        return false;
    MachineDominatorTree dominators(function);
    const MachineLoopInfo loops(dominators);
    for (MachineLoop *loop : loops.getLoopsInPreorder()) {
        const unsigned count = sizeOfShortestRound(*loop);
        // LLVM has left unaligned the loops that it takes to be cold.
        MachineBasicBlock *top = loop->getTopBlock();
        if (loop->isInnermost() && count <= kMostInstructions && top->getAlignment() > 1)
            top->setAlignment(Align(kLineBytes), std::min(count * kInstructionBytes, kLineBytes - 1));
    }
    return true;
}

} // namespace weft::lower::x86
