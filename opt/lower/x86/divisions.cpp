// fence-divisions: keeps the back end from moving a shuffle from after a vector division to before it.
//
//     shufflevector (udiv x, 255), <0, poison, 1, poison>   =>   shufflevector (fence (udiv x, 255)), <0, poison, ...>
//
// LLVM 22 moves a shuffle to the operands of any binary operation that has a constant one
// (`canonicalizeShuffleWithOp`). The shuffle's undefined lanes are then in the divisor, which makes every lane of the
// quotient undefined. The shuffle may have come through a chain of other operations first, and the back end makes
// shuffles of extracted lanes.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

namespace weft::lower::x86 {

using namespace llvm;

bool fenceDivisions(Function &function, FunctionAnalysisManager &, const PassContext &) {
    SmallVector<Instruction *> divisions;
    // The back end sees one block at a time.
    for (BasicBlock &block : function) {
        SmallPtrSet<const Value *, 32> shuffled;
        for (Instruction &instruction : reverse(block)) {
            if (isa<ShuffleVectorInst, ExtractElementInst, InsertElementInst>(instruction) ||
                (shuffled.contains(&instruction) && instruction.getType()->isVectorTy()))
                shuffled.insert_range(instruction.operand_values());
            if (instruction.isIntDivRem() && instruction.getType()->isVectorTy() && shuffled.contains(&instruction))
                divisions.push_back(&instruction);
        }
    }
    for (Instruction *division : divisions)
        fenceResult(*division);
    return !divisions.empty();
}

} // namespace weft::lower::x86
