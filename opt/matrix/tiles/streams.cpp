#include "opt/matrix/tiles/streams.h"

#include <llvm/ADT/SetVector.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// Whether a load's block may differ between two iterations of `outer`.
bool movesWith(const CallInst &load, const Loop &outer) {
    SetVector<const Value *> values(load.arg_begin() + kMatrixOperands, load.arg_end());
    for (size_t next = 0; next < values.size(); ++next) {
        const auto *instruction = dyn_cast<Instruction>(values[next]);
        if (!instruction || !outer.contains(instruction))
            continue;
        if (isa<PHINode>(instruction) && instruction->getParent() == outer.getHeader())
            return true;
        values.insert_range(instruction->operand_values());
    }
    return false;
}

} // namespace

std::optional<Operand> findStreamedOperand(const Step &step, const LoopInfo &loops) {
    const Loop *overDepth = loops.getLoopFor(step.mad->getParent());
    const Loop *outer = overDepth ? overDepth->getParentLoop() : nullptr;
    if (!outer || !step.left.load || !step.right.load)
        return std::nullopt;
    const bool leftMoves = movesWith(*step.left.load, *outer);
    if (leftMoves == movesWith(*step.right.load, *outer))
        return std::nullopt;
    const Operand which = leftMoves ? Operand::Left : Operand::Right;
    return blockOf(*step.sourceOf(which).load).isLikeHome() ? std::optional(which) : std::nullopt;
}

} // namespace weft::matrix
