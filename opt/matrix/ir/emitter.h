// What the parts of matrix resolution share: where code goes, and the means to put it in a function of its own.
#pragma once

#include "builtins/matrix.h"
#include "opt/context.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::matrix {

struct MatrixEmitter {
    llvm::IRBuilderBase &builder;
    const PassContext &context;
    const Target &target = context.target;
    /// Whether some products of this module are left for the tiles.
    bool servesTiles = false;

    using Body = llvm::function_ref<void(const MatrixEmitter &, llvm::ArrayRef<llvm::Value *> parameters)>;

    /// Calls the module's routine of this name, for which `body` is run if there is none yet. So the name must say all
    /// that the code depends on. A routine keeps none of its pointers.
    void call(const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments, Body body,
              llvm::MemoryEffects effects = llvm::MemoryEffects::argMemOnly()) const;

    /// Makes room in the function's frame: for one value, or for bytes that start a cache line.
    llvm::AllocaInst *allocate(llvm::Type *type, const llvm::Twine &name) const;
    llvm::AllocaInst *allocateBytes(std::uint64_t bytes, const llvm::Twine &name) const;

    llvm::Value *number(std::uint64_t value) const { return builder.getInt64(value); }
    llvm::Value *times(llvm::Value *value, std::uint64_t factor) const {
        return builder.CreateMul(value, number(factor));
    }
    /// How many parts of `size` it takes to cover `total`.
    llvm::Value *partsOf(llvm::Value *total, std::uint64_t size) const {
        return builder.CreateUDiv(builder.CreateAdd(total, number(size - 1)), number(size));
    }
    llvm::Value *smaller(llvm::Value *first, llvm::Value *second) const {
        return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, first, second);
    }
    llvm::Value *larger(llvm::Value *first, llvm::Value *second) const {
        return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, first, second);
    }
};

/// A shape as part of a routine's name, such as "b.64x32xi8".
std::string nameOf(const MatrixShape &shape);

} // namespace weft::matrix
