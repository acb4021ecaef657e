// Versioning: a run-time test chooses between a region of code and a copy of it, so that each can be optimised for
// what the test says.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft {

/// The instructions in `loop`.
unsigned sizeOf(const llvm::Loop &loop);

/// Whether `loop` is small enough to be worth a second version.
bool canVersion(const llvm::Loop &loop);

/// Asks that the loop which `backEdge` closes be neither unrolled nor interleaved.
void keepLoopSmall(llvm::Instruction &backEdge);

/// Gives `loop` a preheader, exits of its own and a phi for each value that leaves it, as `versionLoop` needs.
void prepareForVersioning(llvm::Loop &loop, llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

/// Runs `loop` if `test`, which is computed in its preheader, holds, and otherwise `copies` of its blocks. Returns the
/// branch. Each version gets a preheader of its own, and the analyses stay valid.
llvm::BranchInst *versionLoop(llvm::Loop &loop, llvm::Value *test, llvm::ValueToValueMapTy &copies,
                              llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

/// Makes the copy of a versioned `loop` take over when that leaves by `exit` and `goesOn` holds. The copy starts with
/// the next iteration if `exit` is from the latch, and otherwise with the current one.
void resumeInCopy(llvm::Loop &loop, llvm::Loop::Edge exit, llvm::Value *goesOn, llvm::ValueToValueMapTy &copies,
                  llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

} // namespace weft
