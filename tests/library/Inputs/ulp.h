// The distance of a result from the exact value, in units of the last place.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

/// A wrong sign, infinity or NaN counts as an infinite error.
template <typename T> double errorInUlp(T got, long double exact) {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(exact) || std::isnan(got))
        return std::isnan(exact) == std::isnan(got) ? 0 : INFINITY;
    if (std::signbit(got) != std::signbit(exact) || (exact == 0 && got != 0) || (std::isinf(exact) && got != exact))
        return INFINITY;
    // Infinity counts as the number after the greatest.
    const long double beyond = std::ldexp(1.0L, Limits::max_exponent);
    const long double size = std::fmin(std::fabs(exact), beyond);
    const int exponent = std::clamp(std::ilogb(size), Limits::min_exponent - 1, Limits::max_exponent - 1);
    const long double distance = std::fabs(std::fmin(std::fabs(static_cast<long double>(got)), beyond) - size);
    return static_cast<double>(std::ldexp(distance, Limits::digits - 1 - exponent));
}
