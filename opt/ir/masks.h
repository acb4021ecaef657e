// The forms that masks take in IR, both as builtins and as the instructions that those become.
#pragma once

#include "target/target.h"

#include <llvm/IR/Instructions.h>

namespace weft::ir {

/// Whether `type` is `<N x i1>` with no more lanes than the widest gang.
bool isMaskType(const llvm::Type *type);

/// Whether `argument` is its function's execution mask.
bool isExecutionMask(const llvm::Argument &argument);

/// The parameter that `mask` is, or whose signs it is; otherwise null.
llvm::Argument *parameterBehind(llvm::Value *mask);

struct Blend {
    llvm::Value *mask;
    llvm::Value *on;
    llvm::Value *off;
};

/// `value` as `__ispc_blend` or as a `select` on a mask. In both, the operands come in this order.
std::optional<Blend> matchBlend(llvm::Value *value);

/// The mask whose lanes are the bits of the integer `value`, or null.
llvm::Value *matchMaskBits(llvm::Value *value);

/// A condition that holds when all the lanes of `mask` equal `lanes`; if `negated`, when they do not.
struct MaskTest {
    llvm::Value *mask;
    bool lanes;
    bool negated;
};

std::optional<MaskTest> matchMaskTest(llvm::Value *condition);

/// A branch on whether a mask has a lane on.
struct AnyBranch {
    llvm::BranchInst *branch;
    llvm::Value *mask;
    llvm::BasicBlock *ifAny;
    llvm::BasicBlock *ifNone;
};

std::optional<AnyBranch> matchAnyBranch(llvm::Instruction *terminator);

bool isAllOn(const llvm::Value *mask);
/// The unsigned scalar `n` if `mask` is the lanes below `n`, as in the tail of a `foreach`; otherwise null.
llvm::Value *prefixLength(llvm::Value *mask);

/// The mask as an integer in which bit i is lane i.
llvm::Value *maskBits(llvm::IRBuilderBase &builder, llvm::Value *mask);
llvm::Value *createAnyTest(llvm::IRBuilderBase &builder, llvm::Value *mask);
llvm::Value *createAllTest(llvm::IRBuilderBase &builder, llvm::Value *mask);

/// For a mask, an integer with a bit for each lane where there are mask registers, and otherwise a vector of all-ones
/// and zero lanes. Any other type is its own machine type.
llvm::Type *machineType(llvm::Type *type, const Target &target);

/// The mask of a masked load or store, a gather or a scatter; null for anything else.
llvm::Value *accessMask(const llvm::Value *value);

/// As `accessMask`, and for packed loads and stores too: the mask outside which `value` reads no lane and does nothing.
llvm::Value *enablingMask(const llvm::Value *value);

/// The address of a load, a store or one of their masked builtins, and the value that such a store writes.
inline llvm::Use &addressUse(llvm::Instruction &access) {
    return access.getOperandUse(llvm::isa<llvm::StoreInst>(access) ? 1 : 0);
}
inline llvm::Value *storedValue(const llvm::Instruction &store) {
    return store.getOperand(llvm::isa<llvm::StoreInst>(store) ? 0 : 1);
}

/// The type of the value that a load, a store or one of their masked builtins moves.
llvm::Type *accessType(const llvm::Instruction &access);

/// Whether each lane of `instruction` is computed from that lane alone of its vector operands, with no access to
/// memory.
bool isLaneWise(const llvm::Instruction &instruction);

/// Whether one lane of `instruction` can be computed by a scalar instruction. That is so of every phi of vectors.
bool hasScalarForm(const llvm::Instruction &instruction);
/// That instruction, but not for a phi. `scalarOf` gives its operands. With several `lanes` it is a vector of so many.
llvm::Value *createScalarForm(llvm::IRBuilderBase &builder, llvm::Instruction &vector,
                              llvm::function_ref<llvm::Value *(llvm::Value *)> scalarOf, unsigned lanes = 1);

} // namespace weft::ir
