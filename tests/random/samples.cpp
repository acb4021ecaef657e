#include "tests/random/samples.h"

#include <cmath>
#include <iterator>
#include <limits>

namespace weft::random {
namespace {

template <typename Real> double specialReal(std::uint64_t hash) {
    using Limits = std::numeric_limits<Real>;
    const Real magnitudes[] = {0,
                               1,
                               Limits::infinity(),
                               Limits::quiet_NaN(),
                               Limits::denorm_min(),
                               Limits::min() / 3,
                               Limits::min(),
                               Limits::max(),
                               1 / Limits::epsilon()};
    return std::copysign(magnitudes[hash / 2 % std::size(magnitudes)], hash % 2 ? -1 : 1);
}

Value anyReal(std::uint64_t hash, Type type) {
    const std::uint64_t rest = mix(hash);
    switch (hash % 16) {
    case 0:
    case 1:
    case 2:
        return fromReal(type == Type::Float ? specialReal<float>(rest) : specialReal<double>(rest), type);
    case 3:
        return wrap(static_cast<Value>(rest), type);
    case 4:
    case 5:
        // Halves, which are ties for rounding.
        return fromReal(static_cast<double>(rest % 33) / 2 - 8, type);
    default:
        return ordinaryReal(rest, type);
    }
}

} // namespace

Value ordinaryReal(std::uint64_t hash, Type type) {
    const double significand = 1 + std::ldexp(static_cast<double>(hash >> 12), -52);
    return fromReal(std::ldexp(hash & 8 ? -significand : significand, static_cast<int>(hash % 8) - 3), type);
}

Value sample(std::uint64_t hash, Type type, unsigned bits) {
    if (bits == kAnyReal)
        return anyReal(hash, type);
    const std::uint64_t edges[] = {0, ~0ULL, 1ULL << 63, ~0ULL >> 1};
    const std::uint64_t pattern = hash % 16 < 4 ? edges[hash % 16] : mix(hash);
    return fromWhole(isUnsigned(type) ? static_cast<Value>(pattern >> (64 - bits))
                                      : static_cast<Value>(pattern) >> (63 - bits),
                     type);
}

} // namespace weft::random
