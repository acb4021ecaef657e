// The `__ispc_*` operations: what codegen and the library emit, and what the passes in opt/ lower.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace weft {

constexpr llvm::StringLiteral kBuiltinPrefix = "__ispc_";

enum class Builtin : std::uint16_t {
#define WEFT_BUILTIN(Name, spelling, effects, family) Name,
#include "builtins/builtins.def"
};

/// What a builtin may do besides computing its result.
enum class Effects : std::uint8_t {
    /// Nothing, for any operands, so it may also be speculated.
    Pure,
    /// It reads, writes or does both to memory at its pointer operands, and keeps no copy of them.
    ReadsArguments,
    WritesArguments,
    UpdatesArguments,
    /// It reads or writes through a vector of pointers, which LLVM's alias analysis cannot follow.
    ReadsAnything,
    WritesAnything,
    /// It uses state that the program cannot point to, such as the tiles, and may stop the program.
    HiddenState,
    HiddenStateAndReadsArguments,
    HiddenStateAndUpdatesArguments,
    Unknown,
};

/// The builtins of a family are lowered in the same phase of the optimiser.
enum class Family : std::uint8_t { Foreach, Portable, Maths, Matrix, Tile, Instruction, Memory, Mask };

/// The bits of the last operand of `__ispc_dot`. Without `kDotWords` its factors are bytes.
enum DotForm : std::uint8_t { kDotWords = 1, kDotLeftSigned = 2, kDotRightSigned = 4, kDotSaturates = 8 };

struct BuiltinInfo {
    /// The name without `__ispc_`.
    llvm::StringLiteral spelling;
    Effects effects;
    Family family;
};

const BuiltinInfo &infoOf(Builtin builtin);

/// The builtin with this name, such as "__ispc_gather". Anything from a '.' on is ignored.
std::optional<Builtin> findBuiltin(llvm::StringRef name);

} // namespace weft
