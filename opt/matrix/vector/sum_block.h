// Matrix products in vector registers: `sums += left * right` for one block of sums that stays in registers.
//
// The left operand is row-major and the right one packed, so both are read a 4-byte group of depth at a time. The code
// is plain IR and x86 intrinsics. Integer results are exact and wrap, and nothing relies on float denormals.
#pragma once

#include "opt/matrix/vector/scheme.h"

namespace weft::matrix {

/// The even and the odd elements of a vector of groups, given as i32 values, as groups of the widened kind.
std::array<llvm::Value *, 2> widenGroups(llvm::IRBuilderBase &builder, const Scheme &scheme, llvm::Value *groups,
                                         bool isLeft);

/// One block of sums as SSA values, which start as zero. Rows and columns count from the block's corner; the columns
/// that callbacks receive are multiples of the scheme's lanes. No address needs any alignment.
class SumBlock {
public:
    using AtSum = llvm::function_ref<llvm::Value *(unsigned row, unsigned column)>;
    using AtOperand = llvm::function_ref<llvm::Value *(unsigned product, unsigned line)>;
    using AtLine = llvm::function_ref<llvm::Value *(unsigned)>;

    SumBlock(llvm::IRBuilderBase &builder, const Scheme &scheme, BlockShape shape);

    void set(AtSum value);
    /// The vector of sums that starts there. The block must be settled.
    llvm::Value *get(unsigned row, unsigned column);
    void load(AtSum address);
    void store(AtSum address);

    /// Adds one group of depth of each of one or two products, given its address for each row, and its elements for
    /// each vector of columns.
    void addGroup(unsigned products, AtOperand leftOfRow, AtOperand rightOfColumn);
    /// Adds to the sums what has been collected beside them.
    void settle();

    /// Runs at the start of each iteration over depth, with the group's number and its right vectors.
    using Watcher = llvm::function_ref<void(llvm::Value *group, llvm::ArrayRef<llvm::Value *> rights)>;

    /// Adds `groups` groups (an i64, at least 1) in a loop, given where each row of the left operand starts and the
    /// packed rows of the right operand from each vector of columns on. Those two callbacks run before the loop.
    void addGroups(llvm::Value *groups, AtLine leftOfRow, llvm::function_ref<Rows(unsigned)> rightOfColumn,
                   Watcher watch = nullptr);

    /// All that a settled block holds, for carrying it round a loop or through a branch.
    llvm::MutableArrayRef<llvm::Value *> values() { return registers; }

private:
    unsigned indexOf(unsigned row, unsigned vector) const { return row * (vectors + scheme.hasRowExcess()) + vector; }

    llvm::IRBuilderBase &builder;
    Scheme scheme;
    unsigned rows;
    unsigned vectors;
    /// With one more row or vector where the scheme has an excess.
    llvm::SmallVector<llvm::Value *, 32> registers;
    /// For each of those, what the last `unsettled` groups have added in 16 bits, or null.
    llvm::SmallVector<llvm::Value *, 32> words;
    /// Where there are too few sums to keep the multipliers busy, every second one of those groups is added here.
    llvm::SmallVector<llvm::Value *, 32> seconds;
    unsigned unsettled = 0;
};

} // namespace weft::matrix
