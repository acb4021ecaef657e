// Loops and branches for passes that generate code. The builder may stand before an instruction or at the end of an
// unfinished block, and afterwards stands at the same point of the program. No analysis is kept up to date.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::matrix {

/// `do; while (body())`. The body reads and replaces the values in `carried`, which go round the loop, and returns an
/// i1. LLVM neither unrolls nor vectorises it.
void emitDoWhile(llvm::IRBuilderBase &builder, llvm::MutableArrayRef<llvm::Value *> carried,
                 llvm::function_ref<llvm::Value *()> body);

/// `index = 0; do body(index); while (++index < count)`, where `count` is an integer of at least 1.
void emitLoop(llvm::IRBuilderBase &builder, llvm::Value *count, llvm::MutableArrayRef<llvm::Value *> carried,
              llvm::function_ref<void(llvm::Value *index)> body);

/// emitLoop() for a count that may be 0.
void emitLoopOrSkip(llvm::IRBuilderBase &builder, llvm::Value *count, llvm::MutableArrayRef<llvm::Value *> carried,
                    llvm::function_ref<void(llvm::Value *index)> body);

/// Loop metadata that keeps every pass from unrolling, interleaving or vectorising.
llvm::MDNode *leaveLoopAlone(llvm::LLVMContext &context);

/// emitLoop() with an i64 index and nothing carried. A count of 1 makes no loop, and 0 no code.
void emitLoop(llvm::IRBuilderBase &builder, std::uint64_t count, llvm::function_ref<void(llvm::Value *index)> body);

/// `if (condition) whenTrue(); else whenFalse();`. Either may be null, and may replace the values in `carried`.
void emitIf(llvm::IRBuilderBase &builder, llvm::Value *condition, llvm::function_ref<void()> whenTrue,
            llvm::function_ref<void()> whenFalse = nullptr, llvm::MutableArrayRef<llvm::Value *> carried = {});

} // namespace weft::matrix
