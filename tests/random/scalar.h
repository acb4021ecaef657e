// A value as the oracle holds it.
//
// The compiler may fuse a product with the sum that uses it, so the oracle cannot know the bits of such a sum, or of
// anything made from it. It does know when two of them must be equal: when the same code made them from equal inputs.
#pragma once

#include "tests/random/types.h"

namespace weft::random {

struct Scalar {
    enum Certainty : std::uint8_t {
        Fixed,
        /// Its bits are known, but not those of a sum that has it as a term.
        RoundedProduct,
        /// It depends on what is fused.
        Open,
    };

    /// What it is if nothing is fused.
    Value bits = 0;
    Certainty certainty = Fixed;
    /// Unless it is fixed, a hash of the code and of the inputs that made it.
    std::uint64_t history = 0;

    /// The same value, once the code at `site` has copied it.
    Scalar through(const void *site) const {
        return {bits, certainty, certainty == Fixed ? 0 : mix(history + reinterpret_cast<std::uintptr_t>(site))};
    }
};

} // namespace weft::random
