// One view of the four memory builtins, and the means to make new ones.
#pragma once

#include "builtins/calls.h"

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace weft {

/// A call of `__ispc_masked_load`, `__ispc_masked_store`, `__ispc_gather` or `__ispc_scatter`.
struct Access {
    llvm::CallInst *call;

    static std::optional<Access> of(llvm::Value *value);

    bool isStore() const { return call->getType()->isVoidTy(); }
    /// Whether each lane has an address of its own: a gather or a scatter.
    bool isIndexed() const { return address()->getType()->isVectorTy(); }
    llvm::Value *address() const { return call->getArgOperand(0); }
    llvm::Value *stored() const { return call->getArgOperand(1); }
    llvm::Value *mask() const { return call->getArgOperand(call->arg_size() - 1); }
    bool isAllOn() const;

    llvm::FixedVectorType *type() const;
    unsigned lanes() const { return type()->getNumElements(); }
    unsigned elementBytes() const;
    /// `type()`, but with integers for pointers and 16-bit floats.
    llvm::FixedVectorType *machineType() const;
    llvm::StringRef noun() const { return isStore() ? "scatter" : "gather"; }

    /// A rare access is the fallback of a faster one, or is in a cold function. It should be small, and is worth no
    /// warning.
    bool isRare() const;
    void markRare() const;
};

/// Removes accesses when it goes out of scope, so that analyses never see a deleted value.
class Replacements {
public:
    Replacements() = default;
    Replacements(const Replacements &) = delete;
    ~Replacements();

    /// `result` stands in for a load, and is ignored for a store.
    void replace(const Access &access, llvm::Value *result);
    bool any() const { return !calls.empty(); }

private:
    llvm::SmallVector<std::pair<llvm::CallInst *, llvm::WeakTrackingVH>> calls;
};

/// The accesses in `function`, with definitions before uses.
llvm::SmallVector<Access> accessesOf(llvm::Function &function);
/// Its gathers and scatters alone.
llvm::SmallVector<Access> indexedAccessesOf(llvm::Function &function);

bool isAllOn(const llvm::Value *mask);
unsigned lanesOf(const llvm::Value *vector);

/// The mask as an integer in which bit i is lane i.
llvm::Value *maskBits(llvm::IRBuilderBase &builder, llvm::Value *mask);
llvm::Value *offsetBy(llvm::IRBuilderBase &builder, llvm::Value *pointer, std::int64_t bytes);

/// Reads or writes consecutive elements, with a plain instruction if `mask` is all on.
llvm::Value *loadLanes(llvm::IRBuilderBase &builder, llvm::FixedVectorType *type, llvm::Value *first, llvm::Value *mask,
                       llvm::Align alignment = llvm::Align(1));
void storeLanes(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Value *first, llvm::Value *mask,
                llvm::Align alignment = llvm::Align(1));

/// Does what the gather or scatter `access` does, if its lanes are consecutive from `first`. Returns what it loads.
llvm::Value *emitConsecutive(llvm::IRBuilderBase &builder, const Access &access, llvm::Value *first,
                             llvm::Align alignment);

/// The size of the variable that starts at `pointer`, if it is one that can be read whole.
std::optional<std::uint64_t> variableBytes(const llvm::Value *pointer);
/// A new stack slot in the function that `builder` is in.
llvm::AllocaInst *createSlot(llvm::IRBuilderBase &builder, unsigned bytes);

/// Where scalar accesses go on behalf of the lanes that are off, in one function. Loads find zeros there, since garbage
/// would make the arithmetic on those lanes slow if it were denormal.
class SpareMemory {
public:
    /// The bytes that may be touched on either side of an address.
    static constexpr unsigned kReach = 144;

    /// Null if `access` has every lane on.
    llvm::Value *addressFor(llvm::IRBuilderBase &builder, const Access &access);

private:
    llvm::AllocaInst *sink = nullptr;
};

/// Whether `bytes` bytes from `first` lie in one page, so that all can be read if any can.
llvm::Value *isWithinPage(llvm::IRBuilderBase &builder, llvm::Value *first, unsigned bytes);

} // namespace weft
