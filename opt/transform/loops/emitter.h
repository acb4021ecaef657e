// Builds an interleaved loop before the original, which is left to run the remaining iterations.
#pragma once

#include "opt/transform/loops/interleave.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::transform::loops {

/// Emits `Form::Copies`.
class Emitter {
public:
    Emitter(const Interleaving &plan, const SetUp &setUp);
    virtual ~Emitter() = default;
    void run();

protected:
    /// Emits an instruction that differs between the copies, and does not depend on a carried phi.
    virtual void emitForCopies(llvm::Instruction &original);
    /// Emits, at the end of the body, all that does depend on one.
    virtual void emitCarried();

    llvm::Value *valueIn(unsigned copy, llvm::Value *value);
    llvm::BasicBlock *blockIn(unsigned copy, llvm::BasicBlock *block);
    /// Says what the last copy hands on.
    void setResult(llvm::PHINode &carried, llvm::Value *value);

    const Interleaving &plan;
    const SetUp &setUp;
    const llvm::Loop &loop;
    llvm::BasicBlock *const before, *const header, *const latch, *const exit;
    /// For each copy, from the original values and blocks to its own.
    std::vector<llvm::ValueToValueMapTy> maps;
    /// From the phis of the original header to those of the new one.
    llvm::DenseMap<const llvm::PHINode *, llvm::PHINode *> phis;
    llvm::IRBuilder<> builder;

private:
    llvm::BasicBlock *newBlock(const llvm::Twine &name) const;
    llvm::Value *nextOf(const llvm::PHINode &phi) const;
    llvm::Value *lastValue(llvm::Value *value);
    llvm::MDNode *loopMarked(llvm::StringRef mark) const;
    void createBlocks();
    void createPrivates();
    void startIteration();
    void copyInstruction(llvm::Instruction &original);
    llvm::Instruction *cloneInto(llvm::BasicBlock *block, llvm::Instruction &original, unsigned copy);
    void addressByStride(llvm::Instruction &access, llvm::BasicBlock *block, unsigned copy);
    llvm::Value *testAnyCopy(llvm::Value *mask);
    llvm::Value *testRareRegion(const SeparateRegion &region);
    void mergeBranch(const MergedBranch &merged);
    void guardLoads(const MergedBranch &merged);
    void finishReduction(const Reduction &reduction);
    void finishIteration();
    void chain(const SeparateRegion &region);
    void connect();

    llvm::BasicBlock *check = nullptr, *after = nullptr, *remainder = nullptr;
    llvm::PHINode *done = nullptr;
    /// The clones, whose operands are mapped once all of them exist.
    llvm::SmallVector<std::pair<llvm::Instruction *, unsigned>, 0> unmapped;
    /// A promise of no aliasing made in one iteration does not hold between copies.
    bool dropsScopes = false;
};

/// Whether the copies of `instruction` can be one instruction on longer vectors.
bool canWiden(llvm::Instruction &instruction, const Interleaving &plan, llvm::ScalarEvolution &evolution,
              const Target &target);
/// Emits `Form::Wide`, for a loop of one block in which all but scalars and splats can be widened.
void emitWide(const Interleaving &plan, const SetUp &setUp);

} // namespace weft::transform::loops
