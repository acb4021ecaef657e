// Arithmetic at compile time, on the bits of one lane as `Constant` holds them.
#pragma once

#include "frontend/tree/expressions.h"

#include <optional>

namespace weft::checking {

/// The value of an integer, sign-extended if its type is signed.
std::int64_t integerOf(std::uint64_t bits, Scalar scalar);

/// The nearest `scalar` to `value`.
std::uint64_t bitsOf(double value, Scalar scalar);

std::uint64_t convertBits(std::uint64_t bits, Scalar from, Scalar to);

/// The value of a constant that is the same in each lane.
std::optional<std::uint64_t> commonValue(const Expr *expr);

/// Whether every lane keeps its value as a `scalar`.
bool fitsIn(const Constant &constant, Scalar scalar);

std::uint64_t computeUnary(UnaryOp op, Scalar scalar, std::uint64_t operand);

/// Nothing for an integer division by zero.
std::optional<std::uint64_t> computeBinary(BinaryOp op, Scalar scalar, std::uint64_t left, std::uint64_t right);

/// Whether the exact result of an operation on signed integers is outside their range.
bool overflows(BinaryOp op, Scalar scalar, std::uint64_t left, std::uint64_t right);

/// False for a floating-point number that is outside the range of the integer that it is converted through.
bool isConversionDefined(std::uint64_t bits, Scalar from, Scalar to);

/// Such as "-3", "1.5" or "true".
std::string spellNumber(std::uint64_t bits, Scalar scalar);

inline bool isShift(BinaryOp op) {
    return op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
}

inline bool isBitwise(BinaryOp op) {
    return op == BinaryOp::And || op == BinaryOp::Or || op == BinaryOp::Xor;
}

inline bool isComparison(BinaryOp op) {
    return op >= BinaryOp::Equal;
}

} // namespace weft::checking
