// How a random program fared.
#pragma once

#include <cstdint>
#include <string>

namespace weft::random {

struct Verdict {
    enum Kind : std::uint8_t {
        Right,
        Refused,
        CompilerCrashed,
        Crashed,
        /// A buffer is not as the oracle says.
        Wrong,
        /// Equal inputs gave different outputs.
        Uneven,
        BackEndsDiffer,
        /// Integer code changed the floating-point environment.
        ChangedEnvironment,
    };
    Kind kind = Right;
    std::string detail;

    bool failed() const { return kind != Right; }
};

} // namespace weft::random
