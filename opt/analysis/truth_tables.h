// Masks as truth tables over the few masks that logic makes them from, so that two forms of one function compare equal.
#pragma once

#include <cstdint>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instruction.h>
#include <optional>

namespace weft::analysis {

/// Whether `instruction` is an `and`, an `or`, an `xor` or a `select` of masks.
bool isMaskLogic(llvm::Instruction &instruction);

class TruthTables {
public:
    /// The `inputs` are not looked into.
    explicit TruthTables(llvm::ArrayRef<llvm::Value *> inputs = {}) : inputs(inputs) {}

    /// Bit i is the value of a lane when the inputs are the bits of i. There is none for a seventh input.
    using Table = std::optional<std::uint64_t>;

    Table of(llvm::Value *mask, unsigned depth = 0);
    /// There is none unless `instruction` is logic on masks.
    static Table ofLogic(llvm::Instruction &instruction, llvm::function_ref<Table(llvm::Value *)> tableOf);

private:
    llvm::SmallVector<llvm::Value *, 6> inputs;
};

} // namespace weft::analysis
