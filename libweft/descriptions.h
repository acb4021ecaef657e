// A compilation's functions, types and messages in the form of weft.h.
#pragma once

#include "compiler/compilation.h"
#include "libweft/arena.h"
#include "libweft/include/weft.h"
#include "libweft/loader.h"

namespace weft::library {

/// Sets the program's target, functions, types and symbols. `symbols` are empty unless it is loaded.
void describeInterface(const Variant &variant, const Symbols &symbols, weft_program &program, Arena &arena);

/// Sets the program's log and diagnostics.
void describeMessages(llvm::ArrayRef<Message> messages, weft_program &program, Arena &arena);

} // namespace weft::library
