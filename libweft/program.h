// What a weft_program is to the library.
#pragma once

#include "diagnostics/message.h"
#include "libweft/arena.h"
#include "libweft/include/weft.h"
#include "libweft/loader.h"

namespace weft::library {

struct OwnedProgram : weft_program {
    OwnedProgram() : weft_program{.log = "", .target = ""} {}

    Arena arena;
    std::unique_ptr<LoadedObject> code;
};

enum class Goal : std::uint8_t { Compile, Load };

/// Call it on a thread of `runOnThreads`.
std::unique_ptr<OwnedProgram> build(const weft_input &input, Goal goal);

std::unique_ptr<OwnedProgram> failedProgram(llvm::ArrayRef<Message> messages);

} // namespace weft::library
