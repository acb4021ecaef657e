// The routine that runs a batch of products. It takes one block of the sum at a time, as large as the registers hold,
// and adds every product of the batch to it before it goes back to memory.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/vector/sum_block.h"

namespace weft::matrix {

/// The operands of a batch take no more than this, so that they stay in the second-level cache while the kernel goes
/// over them once for each block of registers.
constexpr unsigned kBatchBytes = 128 * 1024;

/// One product of a batch, or several that continue each other's depth, as the kernel finds it in memory.
struct StepRecord {
    Rows left;
    Rows right;
    /// The depth in groups: an i64 of at least 1.
    llvm::Value *groups = nullptr;

    static constexpr unsigned kBytes = 40;
    /// Fields that are null keep what they had.
    void store(llvm::IRBuilderBase &builder, llvm::Value *records, llvm::Value *index) const;
    static StepRecord load(llvm::IRBuilderBase &builder, llvm::Value *records, llvm::Value *index);
};

/// `result = initial + the products`. The numbers are i64 values.
struct KernelArguments {
    Rows result;
    Rows initial;
    llvm::Value *records = nullptr;
    /// May be 0.
    llvm::Value *count = nullptr;
    /// The rows that each left operand has in memory; its later ones are zero. It is 0 if `count` is.
    llvm::Value *usedRows = nullptr;
    /// At least 1. From these on, every right operand's columns are zero.
    llvm::Value *usedColumns = nullptr;
    /// The kernel writes the rows from `firstRow` to before `endRow`. The result need not have any later ones, and has
    /// the earlier ones already.
    llvm::Value *firstRow = nullptr;
    llvm::Value *endRow = nullptr;
};

using KernelCaller = void(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                          const KernelArguments &arguments);
KernelCaller callKernel;
/// The same, if no left operand has any of the rows.
KernelCaller callKernelForAbsentRows;

/// Receives each block of sums in place of a store, with its corner.
using Epilogue =
    llvm::function_ref<void(SumBlock &sums, BlockShape shape, llvm::Value *firstRow, llvm::Value *firstColumn)>;

struct KernelOptions {
    /// False for operands that are in the first-level cache.
    bool prefetches = true;
    /// Only for integer sums. It writes to the result.
    Epilogue epilogue;
    /// Sees each vector of the right operands that is multiplied.
    llvm::function_ref<void(llvm::Value *groups)> inspectRight;
};

/// A kernel where the builder is. `whole` may have fewer rows than the sum, if `endRow` is never beyond them.
void emitKernel(const MatrixEmitter &out, const Scheme &scheme, BlockShape whole, const KernelArguments &arguments,
                const KernelOptions &options = {});

/// Calls a routine with a kernel's parameters, which `body` defines on first use. An `extra` argument is its last.
void callAsKernel(const MatrixEmitter &caller, llvm::StringRef name, ProductKind kind, BlockShape whole,
                  const KernelArguments &arguments,
                  llvm::function_ref<void(const MatrixEmitter &, const KernelArguments &)> body,
                  llvm::Value *extra = nullptr);

} // namespace weft::matrix
