// Versioning: a run-time test chooses between a region of code and a copy of it, so that each can be optimised for
// what the test says.
#pragma once

#include "opt/context.h"
#include "opt/ir/access.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::transform {

/// Whether `loop` is small enough to be worth a second version.
bool canVersion(const llvm::Loop &loop);

/// Gives `loop` a preheader, exits of its own and a phi for each value that leaves it, as `versionLoop` needs.
void prepareForVersioning(llvm::Loop &loop, llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

/// Runs `loop` if `test`, which is computed in its preheader, holds, and otherwise `copies` of its blocks. Returns the
/// branch. Each version gets a preheader of its own, and the analyses stay valid.
llvm::BranchInst *versionLoop(llvm::Loop &loop, llvm::Value *test, llvm::ValueToValueMapTy &copies,
                              llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

/// Gives the phis of `to` their values for the edge from the copy of `from`.
void addIncomingCopies(llvm::BasicBlock &to, llvm::BasicBlock &from, llvm::ValueToValueMapTy &copies);

/// Makes the copy of a versioned `loop` take over when that leaves by `exit` and `goesOn` holds. The copy starts with
/// the next iteration if `exit` is from the latch, and otherwise with the current one.
void resumeInCopy(llvm::Loop &loop, llvm::Loop::Edge exit, llvm::Value *goesOn, llvm::ValueToValueMapTy &copies,
                  llvm::LoopInfo &loops, llvm::DominatorTree &dominators);

/// Whether a run of instructions that is to be versioned may grow from `from` to `to`, which is later in its block.
bool canExtendRun(llvm::Instruction *from, llvm::Instruction *to);

/// Runs the instructions from `first` to `last` if `test` holds, and otherwise `copies` of them. Returns the branch.
llvm::BranchInst *versionRun(llvm::Instruction &first, llvm::Instruction &last, llvm::Value *test,
                             llvm::ValueToValueMapTy &copies);

/// The same for the run that `accesses` span, and a test that nearly always holds. Their copies are marked rare.
void versionAccesses(llvm::ArrayRef<Access> accesses, llvm::Value *test);

} // namespace weft::transform
