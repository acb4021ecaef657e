// Matrix products in vector registers: `sums += left * right` for one block of sums that stays in registers.
//
// The left operand is row-major and the right one packed, so both are read a 4-byte group of depth at a time. The code
// is plain IR and x86 intrinsics. Integer results are exact and wrap, and nothing relies on float denormals.
#pragma once

#include "target/target.h"

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// The element types of a product, the left one first. `Int16` is only for widened 8-bit operands.
enum class ProductKind : std::uint8_t { S8S8, S8U8, U8S8, U8U8, BFloat16, Float16, Float, Int16 };

inline bool hasIntegerSums(ProductKind kind) {
    return kind <= ProductKind::U8U8 || kind == ProductKind::Int16;
}

struct BlockShape {
    unsigned rows = 0;
    unsigned columns = 0;
};

/// The sums in one vector register: 4, 8 or 16.
unsigned sumLanes(const Target &target, ProductKind kind);

/// The fastest block with which to cover `whole`, whose columns are a multiple of 16. Its columns divide those of
/// `whole`. Its rows may not, and then the last block is a shorter one.
BlockShape chooseBlock(const Target &target, ProductKind kind, BlockShape whole);

/// If the target must widen the operands of `kind` before it multiplies them, the kind that they become.
std::optional<ProductKind> widenedKind(const Target &target, ProductKind kind);

/// The even and the odd elements of sumLanes() groups, given as i32 values, as groups of that kind.
std::array<llvm::Value *, 2> widenGroups(llvm::IRBuilderBase &builder, const Target &target, ProductKind kind,
                                         llvm::Value *groups, bool isLeft);

/// Rows in memory: the address of the first, and the i64 distance between them in bytes.
struct Rows {
    llvm::Value *first = nullptr;
    llvm::Value *stride = nullptr;

    /// The rows from row `index` (an i64) on, or from `bytes` into each.
    Rows below(llvm::IRBuilderBase &builder, llvm::Value *index) const {
        return {builder.CreatePtrAdd(first, builder.CreateMul(index, stride)), stride};
    }
    Rows after(llvm::IRBuilderBase &builder, llvm::Value *bytes) const {
        return {builder.CreatePtrAdd(first, bytes), stride};
    }
};

constexpr unsigned kCacheLineBytes = 64;

enum class Prefetch : std::uint8_t { ForReading, ForReadingLater, ForWriting };
void emitPrefetch(llvm::IRBuilderBase &builder, llvm::Value *address, Prefetch purpose);

/// One block of sums as SSA values, which start as zero. Rows and columns count from the block's corner; the columns
/// that callbacks receive are multiples of sumLanes(). No address needs any alignment.
class SumBlock {
public:
    using SumAddress = llvm::function_ref<llvm::Value *(unsigned row, unsigned column)>;
    using Address = llvm::function_ref<llvm::Value *(unsigned)>;

    SumBlock(llvm::IRBuilderBase &builder, const Target &target, ProductKind kind, BlockShape shape);

    void load(SumAddress address);
    void store(SumAddress address);

    /// Adds one group of depth, given the address of the group for each row and for each vector of columns.
    void addGroup(Address leftOfRow, Address rightOfColumn);

    /// Adds `groups` groups (an i64, at least 1) in a loop, given where each row of the left operand starts and the
    /// packed rows of the right operand from each vector of columns on. The callbacks run before the loop.
    /// Each iteration prefetches the line `lookAhead` bytes (an i64) past its first right vector, unless that is null.
    void addGroups(llvm::Value *groups, Address leftOfRow, llvm::function_ref<Rows(unsigned)> rightOfColumn,
                   llvm::Value *lookAhead = nullptr);

    /// All that the block holds, for carrying it round a loop or through a branch.
    llvm::MutableArrayRef<llvm::Value *> values() { return registers; }

private:
    llvm::Value *&sum(unsigned row, unsigned vector) { return registers[row * vectors + vector]; }
    llvm::Value *&excess(unsigned vector) { return sum(rows, vector); }

    llvm::IRBuilderBase &builder;
    const Target &target;
    ProductKind kind;
    unsigned lanes;
    unsigned rows;
    unsigned vectors;
    /// Whether a further row of registers collects what flipping the left operand's sign adds to each column.
    bool hasExcess;
    llvm::SmallVector<llvm::Value *, 32> registers;
};

} // namespace weft
