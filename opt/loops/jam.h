// The steps of jamming one loop. A "copy" is one of the turns that run side by side.
#pragma once

#include "opt/context.h"
#include "opt/masks/known_mask.h"
#include "opt/masks/mask_ir.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace weft {

/// Marks, in their metadata, the loop that jamming has made and the original that runs the turns left over.
constexpr llvm::StringLiteral kJammedLoop = "weft.jammed";
constexpr llvm::StringLiteral kRemainderLoop = "weft.remainder";

struct LoopAnalyses {
    llvm::LoopInfo &loops;
    llvm::DominatorTree &dominators;
    llvm::PostDominatorTree &postDominators;
    llvm::ScalarEvolution &evolution;
    llvm::AAResults &aliases;
    const KnownMasks &known;
};

/// A branch that goes to `ifAny` when the mask has a lane on and `condition`, if there is one, equals `wanted`.
/// The copies take it together, since the code does nothing for those whose mask is empty.
struct MergedBranch : AnyBranch {
    llvm::Value *condition = nullptr;
    bool wanted = true;
};

/// The blocks between a branch and the place where its ways meet. Each copy goes through them in turn.
struct SeparateRegion {
    llvm::BasicBlock *head;
    llvm::BasicBlock *join;
    llvm::SmallVector<llvm::BasicBlock *> blocks;
};

/// What becomes of each part of the loop's body.
struct JamPlan {
    llvm::Loop *loop;
    /// In reverse post-order.
    llvm::SmallVector<llvm::BasicBlock *, 0> blocks;
    /// The phis of the header that step by a fixed amount, and the others, such as sums.
    llvm::SmallVector<llvm::PHINode *, 2> counters;
    llvm::SmallVector<llvm::PHINode *, 2> carried;
    /// The instructions that are repeated for each copy. The others are shared.
    llvm::DenseSet<const llvm::Value *> perCopy;
    /// Those that depend on a carried phi. They run last, one copy after another, so sums keep their order.
    llvm::DenseSet<const llvm::Value *> serial;
    llvm::DenseMap<const llvm::BasicBlock *, MergedBranch> merged;
    std::vector<SeparateRegion> regions;
    llvm::DenseSet<const llvm::BasicBlock *> inRegion;
};

/// Fails if the loop's control flow or calls rule jamming out. Memory is not considered.
std::optional<JamPlan> planJam(llvm::Loop &loop, const LoopAnalyses &analyses);

/// How many copies pay best, which is 1 if jamming does not pay.
unsigned chooseCopies(const JamPlan &plan, const LoopAnalyses &analyses, const PassContext &context);

/// Two accesses stay in order if any one of these signed numbers is at least zero.
using OverlapCheck = llvm::SmallVector<const llvm::SCEV *, 3>;

/// What must be checked before the loop for the copies not to disturb each other's memory. Fails if that cannot be
/// said.
std::optional<std::vector<OverlapCheck>> findOverlapChecks(const JamPlan &plan, unsigned copies,
                                                           const LoopAnalyses &analyses);

/// The bytes from `address` in one copy to `address` in the next, or null if that varies.
const llvm::SCEV *strideOf(llvm::Value *address, const JamPlan &plan, llvm::ScalarEvolution &evolution);

/// Values that have been computed before the loop.
struct JamSetUp {
    unsigned copies;
    llvm::Value *turns;
    /// A multiple of `copies`, and zero if a check has failed.
    llvm::Value *jammedTurns;
    /// For the addresses that have a stride.
    llvm::DenseMap<const llvm::Value *, llvm::Value *> strides;
};

/// Puts the jammed loop before the original, which is left to run the remaining turns.
void emitJammedLoop(const JamPlan &plan, const JamSetUp &setUp);

} // namespace weft
