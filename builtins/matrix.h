// The constant operands of the matrix builtins, and how a matrix lies in memory.
#pragma once

#include <cstdint>

namespace weft {

enum class MatrixElement : std::uint8_t { Int8, UInt8, BFloat16, Float16, Float, Int32 };

/// These three have the values of the enumerators in <matrix.isph>.
enum class MatrixRole : std::uint8_t { Left, Right, Sum };
enum class MatrixLayout : std::uint8_t { RowMajor, ColumnMajor, Packed };
enum class MatrixReduction : std::uint8_t { Sum, Min, Max };

/// The operands that one matrix takes in a call: its address, and the four numbers of its shape.
constexpr unsigned kMatrixOperands = 5;

/// Products take the depth a group at a time: four 8-bit elements, two 16-bit ones or one float.
constexpr unsigned kGroupBytes = 4;

/// A matrix lies in its home with no gaps: packed if it is a right operand, and otherwise row-major.
struct MatrixShape {
    MatrixElement element = MatrixElement::Float;
    MatrixRole role = MatrixRole::Sum;
    unsigned rows = 0;
    unsigned columns = 0;

    bool operator==(const MatrixShape &) const = default;

    unsigned elementBytes() const {
        if (element == MatrixElement::Int8 || element == MatrixElement::UInt8)
            return 1;
        return element == MatrixElement::BFloat16 || element == MatrixElement::Float16 ? 2 : 4;
    }
    unsigned bytes() const { return rows * columns * elementBytes(); }
    /// The size of the matrix's type.
    unsigned paddedBytes() const { return (bytes() + 63) / 64 * 64; }
    unsigned elementsPerGroup() const { return kGroupBytes / elementBytes(); }
    /// The rows that one line of the home interleaves. Only the intermediate of a converting load or store can be a
    /// right operand whose rows make no whole groups.
    unsigned rowsPerLine() const {
        return role == MatrixRole::Right && rows % elementsPerGroup() == 0 ? elementsPerGroup() : 1;
    }
    unsigned lines() const { return rows / rowsPerLine(); }
    unsigned lineBytes() const { return bytes() / lines(); }
};

} // namespace weft
