// Branches that nearly always go one way, and facts about loops.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::ir {

/// Whether the branch's weights say that it nearly always goes one way.
bool isBiased(const llvm::Instruction &branch);

/// Whether the only way into `block` is the rare side of such a branch.
bool isRareBlock(const llvm::BasicBlock &block);

/// The weights of a branch that nearly always goes to its first successor, or to its second.
llvm::MDNode *likelyWeights(llvm::LLVMContext &context, bool isFirst = true);

/// Whether `loop` works on scalars alone, outside its rare blocks.
bool isScalarCode(const llvm::Loop &loop);
inline bool isUniformLoop(const llvm::Loop &loop) {
    return loop.isInnermost() && isScalarCode(loop);
}
/// Whether no iteration of `loop` ends without going through `block`, provided that its calls return.
bool runsInEachIteration(const llvm::BasicBlock &block, const llvm::Loop &loop, const llvm::DominatorTree &dominators);
/// The instructions in `loop`.
unsigned sizeOf(const llvm::Loop &loop);
/// Asks that the loop which `backEdge` closes be neither unrolled nor interleaved.
void keepLoopSmall(llvm::Instruction &backEdge);

/// Whether some instruction of `loop`, or of a loop inside it, is wanted.
bool holdsAny(const llvm::Loop &loop, llvm::function_ref<bool(const llvm::Instruction &)> isWanted);

/// A select that the back end does not turn into a branch.
llvm::Value *selectWithoutBranch(llvm::IRBuilderBase &builder, llvm::Value *condition, llvm::Value *ifTrue,
                                 llvm::Value *ifFalse);

/// `usual` if `holds`, which it nearly always does, and otherwise what `emitOther` computes. Leaves the builder after
/// both.
llvm::SmallVector<llvm::Value *, 2> emitUnless(llvm::IRBuilderBase &builder, llvm::Value *holds,
                                               llvm::ArrayRef<llvm::Value *> usual,
                                               llvm::function_ref<llvm::SmallVector<llvm::Value *, 2>()> emitOther);

} // namespace weft::ir
