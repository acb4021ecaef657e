// The addresses of a gather or scatter in the form that instructions take: one base, and an index with a scale.
#pragma once

#include "opt/analysis/ranges.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::analysis {

/// Lane i is at `base + scale * index[i]`. The index is signed, and has 32 bits wherever that is known to be enough.
struct Indexing {
    llvm::Value *base;
    llvm::Value *index;
    std::int64_t scale;
    /// Whether each lane has a pointer of its own, so that the base is only a number.
    bool isAbsolute = false;
};

/// Emits the indexing of a vector of pointers. With `machineScale`, only a scale of 1, 2, 4 or 8 will do.
Indexing emitIndexing(llvm::IRBuilderBase &builder, llvm::Value *addresses, Ranges &ranges, bool machineScale);

/// The address of the lane whose index is `index`.
llvm::Value *emitLaneAddress(llvm::IRBuilderBase &builder, const Indexing &indexing, llvm::Value *index);

/// Each lane of `index` as a scalar of 64 bits.
llvm::SmallVector<llvm::Value *> emitScalarIndices(llvm::IRBuilderBase &builder, llvm::Value *index);

} // namespace weft::analysis
