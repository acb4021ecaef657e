// The scalar types of random programs, and how their values are held.
#pragma once

#include <bit>
#include <cstdint>

namespace weft::random {

enum class Type : std::uint8_t { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float, Double, Bool };

/// An integer, extended to 64 bits as its type says, or the bits of a floating-point number.
using Value = std::int64_t;

/// Stands for the magnitude of a floating-point value that may be anything: a fraction, an infinity or a NaN.
constexpr unsigned kAnyReal = 128;

inline bool isFloating(Type type) {
    return type == Type::Float || type == Type::Double;
}
inline bool isUnsigned(Type type) {
    return type <= Type::UInt64 && static_cast<int>(type) % 2 == 1;
}
inline unsigned bytesOf(Type type) {
    return type <= Type::UInt64 ? 1U << (static_cast<int>(type) / 2) : type == Type::Float ? 4 : 8;
}
/// The magnitude of a value of the type is at most two to this power.
inline unsigned bitsOf(Type type) {
    return isFloating(type) ? kAnyReal : bytesOf(type) * 8 - !isUnsigned(type);
}

/// The low bits of `value`, as the type holds them.
inline Value wrap(Value value, Type type) {
    const unsigned unused = 64 - bytesOf(type) * 8;
    const std::uint64_t shifted = static_cast<std::uint64_t>(value) << unused;
    return isUnsigned(type) || isFloating(type) ? static_cast<Value>(shifted >> unused)
                                                : static_cast<Value>(shifted) >> unused;
}

/// The number that the bits of a floating-point value stand for.
inline double toReal(Value value, Type type) {
    return type == Type::Float ? std::bit_cast<float>(static_cast<std::uint32_t>(value)) : std::bit_cast<double>(value);
}
/// Rounds a number to a floating-point type.
inline Value fromReal(double real, Type type) {
    return type == Type::Float ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : std::bit_cast<Value>(real);
}
/// A small whole number as a value of any type.
inline Value fromWhole(Value whole, Type type) {
    return isFloating(type) ? fromReal(static_cast<double>(whole), type) : whole;
}
inline bool isNan(Value value, Type type) {
    return isFloating(type) && __builtin_isnan(toReal(value, type));
}

/// Scrambles the bits of a number (SplitMix64).
inline std::uint64_t mix(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

} // namespace weft::random
