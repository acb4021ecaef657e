// Moves a run of neighbouring fields with one access for each lane, and transposes between that order and a vector for
// each field.
#pragma once

#include "opt/context.h"

namespace weft::lower {

/// Reads or writes a value of `type`'s element in each lane. It is given the vector to store, or null for a load.
using MoveElements = llvm::function_ref<llvm::Value *(llvm::FixedVectorType *type, llvm::Value *stored)>;

/// For a run of up to 8 `bytes`, which travels as one element. A load fills `fields`, whose size is that of the run.
void movePacked(llvm::IRBuilderBase &builder, llvm::FixedVectorType *fieldType, unsigned bytes, bool isStore,
                llvm::MutableArrayRef<llvm::Value *> fields, MoveElements move);

/// The same for a run of up to 16 `bytes` of fields that have at least 4, by a vector access at each of `addresses`.
void moveTransposed(llvm::IRBuilderBase &builder, llvm::FixedVectorType *fieldType, unsigned bytes, bool isStore,
                    llvm::MutableArrayRef<llvm::Value *> fields, llvm::ArrayRef<llvm::Value *> addresses);

} // namespace weft::lower
