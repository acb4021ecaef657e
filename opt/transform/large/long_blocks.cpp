// cut-long-blocks: cuts a very long block, such as if-conversion makes of many short branches, into pieces.
//
// The back end schedules a block and gives its instructions two operands in time that grows with the square of its
// length. It would first join the pieces again, but leaves alone a block whose address has been taken.
#include "opt/analysis/registry.h"
#include "opt/transform/large/passes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace weft::transform::large {

using namespace llvm;

namespace {

/// Far more than a processor looks ahead. A block is cut only if it has at least two pieces' worth.
constexpr size_t kPieceLength = 1000;

} // namespace

bool cutLongBlocks(Function &function, FunctionAnalysisManager &, const PassContext &) {
    SmallVector<Instruction *> cuts;
    for (BasicBlock &block : function) {
        const size_t size = block.size();
        if (size < 2 * kPieceLength)
            continue;
        const size_t earlier = cuts.size();
        for (auto [position, instruction] : enumerate(block)) {
            // These have a meaning only at the head of their block.
            if (isa<PHINode, AllocaInst>(instruction))
                cuts.truncate(earlier);
            else if (position != 0 && position % kPieceLength == 0 && position + kPieceLength <= size)
                cuts.push_back(&instruction);
        }
    }
    // Last first, so that each instruction moves once.
    for (Instruction *cut : reverse(cuts))
        BlockAddress::get(cut->getParent()->splitBasicBlock(cut, "piece"));
    return !cuts.empty();
}

} // namespace weft::transform::large
