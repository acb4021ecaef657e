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
    /// An i64. The left operand's later rows are zero, and need not be there.
    llvm::Value *rows = nullptr;
    /// The depth in groups: an i64 of at least 1.
    llvm::Value *groups = nullptr;

    static constexpr unsigned kBytes = 48;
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
    /// At least 1. From these on, every left operand's rows and every right operand's columns are zero.
    llvm::Value *usedRows = nullptr;
    llvm::Value *usedColumns = nullptr;
    /// The depth of a full batch in groups.
    llvm::Value *batchGroups = nullptr;
};

using KernelCaller = void(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                          const KernelArguments &arguments);
KernelCaller callKernel;

/// Receives each block of sums in place of a store, with its corner.
using Epilogue =
    llvm::function_ref<void(SumBlock &sums, BlockShape shape, llvm::Value *firstRow, llvm::Value *firstColumn)>;

/// A kernel for integer sums, where the builder is. `epilogue` gets at least the first `neededRows` rows, and writes to
/// the result.
void emitKernel(const MatrixEmitter &out, const Scheme &scheme, BlockShape whole, const KernelArguments &arguments,
                llvm::Value *neededRows, Epilogue epilogue);

/// callKernel() with another scheme than the usual one, for which `name` stands.
void callKernelWith(const MatrixEmitter &caller, llvm::StringRef name, const Scheme &scheme, BlockShape whole,
                    const KernelArguments &arguments);

/// Calls another routine with a kernel's parameters, which `body` defines on first use.
void callAsKernel(const MatrixEmitter &caller, llvm::StringRef name, ProductKind kind, BlockShape whole,
                  const KernelArguments &arguments,
                  llvm::function_ref<void(const MatrixEmitter &, const KernelArguments &)> body);

} // namespace weft::matrix
