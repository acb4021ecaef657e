// One view of the four memory builtins, and the means to make new ones.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <llvm/ADT/bit.h>
#include <optional>

namespace weft::ir {

/// Neighbouring fields of a gather or scatter, which one access for each lane can cover.
struct FieldRun {
    /// In elements. The run of a gather may have gaps.
    unsigned first;
    unsigned count;
};

/// What decides how a gather or scatter can be done, and what that costs.
struct IndexedForm {
    unsigned lanes;
    unsigned elementBytes;
    /// A bit for each element that is moved, counted from each lane's address.
    std::uint64_t fields = 1;
    bool isStore = false;
    bool isMasked = false;
    /// Whether the addresses follow from scalars, and so need not be taken out of a vector.
    bool hasScalarAddresses = false;
    /// Whether the instruction would need indices of 64 bits where scalar code needs only 32.
    bool needsWideIndices = false;
    /// The accesses that have the same indices and mask, which scalar code takes apart once for them all.
    unsigned sharers = 1;

    /// Of up to 4 elements and 16 bytes.
    llvm::SmallVector<FieldRun, 2> runs() const;
    /// The bytes from each lane's address to the end of its last field.
    unsigned spanBytes() const { return llvm::bit_width(fields) * elementBytes; }
};

/// A call of `__ispc_masked_load`, `__ispc_masked_store`, `__ispc_gather` or `__ispc_scatter`.
struct Access {
    llvm::CallInst *call;

    static std::optional<Access> of(llvm::Value *value);

    bool isStore() const { return call->getType()->isVoidTy(); }
    /// Whether each lane has an address of its own: a gather or a scatter.
    bool isIndexed() const { return address()->getType()->isVectorTy(); }
    llvm::Value *address() const { return call->getArgOperand(0); }
    llvm::Value *stored() const { return call->getArgOperand(1); }
    llvm::Value *mask() const { return call->getArgOperand(isStore() ? 2 : 1); }
    bool isAllOn() const;
    /// Whether it moves an array of vectors, as builtins/core.def describes.
    bool hasFields() const { return call->arg_size() > (isStore() ? 3U : 2U); }
    IndexedForm form() const;
    /// The pointer and the bytes, if the addresses are written as the sum of one pointer and a constant vector.
    std::optional<std::pair<llvm::Value *, llvm::Constant *>> constantOffsets() const;

    /// That of one field.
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
    /// Whether no branch guards it, although its mask often has no lane on in a whole register.
    bool isOftenEmpty() const;
    void markOftenEmpty() const;
    /// Whether a test has found its lanes far apart.
    bool isScattered() const;
    void markScattered() const;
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
/// The memory that the code for one function's accesses needs.
class ScratchMemory {
public:
    /// The most bytes that the fields of an access span.
    static constexpr unsigned kReach = 288;

    /// A stack slot, which all who ask for the same `bytes` and `number` share.
    llvm::Value *slot(llvm::IRBuilderBase &builder, unsigned bytes, unsigned number = 0);
    /// Such a slot, with `vector` stored in it.
    llvm::Value *spill(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned number = 0);
    /// Where scalar accesses go on behalf of the lanes of `access` that are off. Loads find zeros there, since garbage
    /// would make the arithmetic on those lanes slow if it were denormal.
    llvm::Value *forLanesOff(llvm::IRBuilderBase &builder, const Access &access);

private:
    llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::AllocaInst *> slots;
};

/// Whether `bytes` bytes from `first` lie in one page, so that all can be read if any can. `first` is an address, or
/// the low 32 bits of one or of several.
llvm::Value *isWithinPage(llvm::IRBuilderBase &builder, llvm::Value *first, unsigned bytes);

} // namespace weft::ir
