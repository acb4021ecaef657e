// Small operations on vectors and addresses.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::ir {

/// 1 for a scalar.
unsigned lanesOf(const llvm::Type *type);
inline unsigned lanesOf(const llvm::Value *value) {
    return lanesOf(value->getType());
}

/// `count` lanes of `vector` from `first` on, going round if it has too few.
llvm::Value *sliceLanes(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned first, unsigned count);
/// The lanes of all `parts`, in order.
llvm::Value *joinLanes(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> parts);
/// Cuts `operands`, which have equally many lanes, into registers of `lanes` and joins what `apply` makes of each.
llvm::Value *mapRegisters(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands, unsigned lanes,
                          llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> apply);

llvm::Value *offsetBy(llvm::IRBuilderBase &builder, llvm::Value *pointer, std::int64_t bytes);
/// `pointer` plus `index` steps of `stepBytes`. Either may be a vector.
llvm::Value *stepBy(llvm::IRBuilderBase &builder, std::uint64_t stepBytes, llvm::Value *pointer, llvm::Value *index);

/// The pointer from which a chain of `getelementptr`s leads to `address`, if it moves by a multiple of `bytes` whatever
/// its indices. Otherwise null.
llvm::Value *stripWholeSteps(llvm::Value *address, std::int64_t bytes, const llvm::DataLayout &layout);

} // namespace weft::ir
