// The variables that no other thread can reach.
#pragma once

#include "opt/context.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Value.h>

#include <optional>

namespace weft::analysis {

/// Marks a parameter that points into such a variable.
constexpr llvm::StringLiteral kLocalParameter = "weft.local";

/// The variable, or marked parameter, that `address` is inside; otherwise null.
llvm::Value *localBehind(llvm::Value *address);

/// Whether `value` is the marker at which the lifetime of a variable starts.
bool isLifetimeStart(const llvm::Value *value);

using LocalAddresses = llvm::SmallSetVector<llvm::Value *, 16>;

/// The addresses that are made from `local`, unless another thread may get one. LLVM's own capture tracking gives up at
/// a vector of addresses.
std::optional<LocalAddresses> addressesIn(llvm::Value &local);
/// The same for any object. Unless it `mayEscape`, that fails as soon as an address is handed out.
std::optional<LocalAddresses> addressesIn(llvm::Value &object, bool mayEscape);

/// The functions of `module`, each before those that it calls, bar recursion.
llvm::SmallVector<llvm::Function *> callersFirst(llvm::Module &module);

} // namespace weft::analysis
