// The steps of interleaving one loop, which is unroll-and-jam if it has loops inside. A "copy" is one of the iterations
// that run side by side.
#pragma once

#include "opt/analysis/dependence.h"
#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace weft::transform::loops {

/// Marks, in their metadata, the loop that interleaving has made and the original that runs the iterations left over.
constexpr llvm::StringLiteral kInterleavedLoop = "weft.interleaved";
constexpr llvm::StringLiteral kRemainderLoop = "weft.remainder";

struct LoopAnalyses {
    llvm::LoopInfo &loops;
    llvm::DominatorTree &dominators;
    llvm::PostDominatorTree &postDominators;
    llvm::ScalarEvolution &evolution;
    Dependences &dependences;
    const KnownMasks &known;
    Ranges &ranges;
};

/// A branch that goes to `ifAny` when the mask has a lane on and `condition`, if there is one, equals `wanted`.
/// The copies take it together, since the code does nothing for those whose mask is empty.
struct MergedBranch : AnyBranch {
    llvm::Value *condition = nullptr;
    bool wanted = true;
    /// The loads after the branch that read zeros instead, in a copy whose mask is empty.
    llvm::SmallSetVector<const llvm::LoadInst *, 2> guardedLoads;
};

/// The blocks between a branch and the place where its ways meet. Each copy goes through them in turn.
struct SeparateRegion {
    llvm::BasicBlock *head;
    llvm::BasicBlock *join;
    llvm::SmallVector<llvm::BasicBlock *> blocks;
};

/// A carried phi whose steps can be grouped in any way with no change to the result. The copies then start from
/// `identity`, and one more step brings in what they found, so that only this step waits for the iteration before.
struct Reduction {
    llvm::PHINode *phi;
    llvm::Constant *identity;
    /// An integer operation: the last step, as the pattern for that one. Null for a choice by comparison.
    llvm::Instruction *operation = nullptr;
    /// For a choice: `term` is taken if `term predicate phi`, and then so are the terms of the `companions`, such as
    /// the index of a minimum.
    llvm::Value *term = nullptr;
    llvm::CmpInst::Predicate predicate{};
    llvm::SmallVector<llvm::PHINode *, 1> companions;
};

/// A sum of narrow terms of which only the total over all lanes is used. It does not matter which lane a term is added
/// to, so one instruction can add neighbouring lanes as it widens them.
struct PackedSum {
    llvm::PHINode *phi;
    /// Two vectors whose lanes are multiplied, or for bytes subtracted, to give the terms.
    llvm::Value *left;
    llvm::Value *right;
    bool isDifferenceOfBytes;
    /// The lanes that have a term; null for all.
    llvm::Value *mask = nullptr;
};

/// What becomes of each part of the loop's body.
struct Interleaving {
    llvm::Loop *loop;
    /// In reverse post-order.
    llvm::SmallVector<llvm::BasicBlock *, 0> blocks;
    /// The phis of the header that step by a fixed amount, and the others, such as sums.
    llvm::SmallVector<llvm::PHINode *, 2> counters;
    llvm::SmallVector<llvm::PHINode *, 2> carried;
    /// Phis of the header that are neither: they only keep the last value of a variable for after the loop.
    llvm::SmallVector<llvm::PHINode *, 2> overwritten;
    /// The local arrays that each iteration starts afresh, so that each copy can have its own; and the addresses in
    /// them that are computed before the loop. Each comes after what it is made from.
    llvm::SmallSetVector<llvm::Instruction *, 4> privates;
    /// The instructions that are repeated for each copy. The others are shared.
    llvm::DenseSet<const llvm::Value *> perCopy;
    /// Those that depend on a carried phi. They run last, one copy after another, so sums keep their order.
    llvm::DenseSet<const llvm::Value *> serial;
    llvm::DenseMap<const llvm::BasicBlock *, MergedBranch> merged;
    std::vector<SeparateRegion> regions;
    llvm::DenseSet<const llvm::BasicBlock *> inRegion;
    /// Each of these is empty unless it covers every carried phi.
    llvm::SmallVector<Reduction, 1> reductions;
    llvm::SmallVector<PackedSum, 1> packedSums;
};

/// Takes the updates of carried values out of the varying branches of `loop`, where that leaves their results alone.
bool sinkUpdates(llvm::Loop &loop, const llvm::LoopInfo &loops, const llvm::DominatorTree &dominators);

/// Fails if the loop's control flow or calls rule interleaving out. Memory is not considered.
std::optional<Interleaving> planInterleaving(llvm::Loop &loop, const LoopAnalyses &analyses);
llvm::SmallVector<Reduction, 1> findReductions(const Interleaving &plan);
llvm::SmallVector<PackedSum, 1> findPackedSums(const Interleaving &plan, Ranges &ranges);

/// Prepares for the terms of a packed sum to change lanes: one may then overflow where none did, and the total is right
/// all the same.
void allowLanesToWrap(llvm::PHINode &sum);

/// The pointer from which the addresses of an access are constants apart, or null.
llvm::Value *pointerOf(llvm::Instruction &access);
/// The bytes from `pointer` in one copy to `pointer` in the next, or null if that varies.
const llvm::SCEV *strideOf(llvm::Value *pointer, const Interleaving &plan, llvm::ScalarEvolution &evolution);

/// Writes the addresses of the gathers and scatters in `block` as a scalar and constants where it can, so that scalar
/// evolution finds their strides. It deletes nothing.
void spellOutAddresses(llvm::BasicBlock &block, ShapeAnalysis &shapes);
/// Whether each of `checks`, which are the numbers of an `OverlapCheck`, passes.
llvm::Value *createPassesTest(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::SmallVector<llvm::Value *>> checks);

/// How the copies are emitted.
enum class Form : std::uint8_t {
    /// Each has instructions of its own, so that their chains overlap.
    Copies,
    /// They share instructions on longer vectors, so that narrow elements fill the registers.
    Wide,
};

struct Factor {
    /// 1 if interleaving does not pay.
    unsigned copies = 1;
    /// How many times as fast the loop is expected to be.
    double gain = 1;
};

Factor chooseFactor(const Interleaving &plan, Form form, const LoopAnalyses &analyses, const PassContext &context);
/// The fewest bits in an element of the vectors that `loop` loads and stores.
unsigned narrowestBits(const llvm::Loop &loop);
/// Whether `loop` is a `foreach` of one block that moves 8- or 16-bit data.
bool isNarrowForeach(const llvm::Loop *loop);

/// Values that have been computed before the loop.
struct SetUp {
    unsigned copies;
    llvm::Value *iterations;
    /// A multiple of `copies`.
    llvm::Value *interleavedIterations;
    /// The numbers of each `OverlapCheck`.
    llvm::SmallVector<llvm::SmallVector<llvm::Value *>, 0> checks;
    /// For the pointers that have a stride.
    llvm::DenseMap<const llvm::Value *, llvm::Value *> strides;
};

} // namespace weft::transform::loops
