// Chooses the instructions of a product in vector registers, and the block of sums that stays in them.
#pragma once

#include "opt/matrix/ir/operands.h"
#include "target/target.h"

#include <llvm/IR/ConstantRange.h>

namespace weft::matrix {

/// How a group is multiplied.
enum class Method : std::uint8_t {
    /// vpdpbusd, which takes one unsigned and one signed operand.
    ByteDot,
    /// vpdpbusd on operands of one sign: `a * b = (a ^ 0x80) * b - 0x80 * b`, with both factors of the other sign.
    FlippedByteDot,
    /// pmaddubsw, on an unsigned and a signed operand whose ranges prove that it cannot saturate.
    BytePairs,
    /// pmaddubsw on a signed left operand and any right one. With m = -1 where a < 0 and otherwise 0,
    /// `a * b = |a| * (b ^ m) - |a| * m`. Neither factor is beyond 128 in size, so that cannot saturate either.
    MagnitudePairs,
    /// pmaddwd on the even bytes and on the odd bytes, widened.
    WidenedBytes,
    /// pmaddwd.
    WordDot,
    /// vdpbf16ps.
    BFloatDot,
    /// A multiply-add on the even elements and one on the odd elements, widened.
    WidenedFloats,
    Floats,
};

struct Scheme {
    /// How the operands are read, which may differ from their types where their ranges allow.
    ProductKind kind = ProductKind::Float;
    Method method = Method::Floats;
    /// The sums in one vector register: 4, 8 or 16.
    unsigned lanes = 4;
    /// How many groups `BytePairs` can add up in 16 bits.
    unsigned wordGroups = 1;
    /// What is added to the right operand to make it unsigned.
    unsigned rightOffset = 0;
    unsigned registers = 16;
    unsigned floatLatency = 4;
    bool fuses = false;
    bool convertsHalves = false;
    /// Whether LLVM must keep additions in their order. It would move those of an unrolled loop after all the
    /// products, which then have no registers to wait in.
    bool keepsOrder = false;

    /// For a sum of `rows` rows. The ranges are those of 8-bit operands.
    static Scheme choose(const Target &target, ProductKind kind, unsigned rows,
                         const llvm::ConstantRange &left = llvm::ConstantRange::getFull(8),
                         const llvm::ConstantRange &right = llvm::ConstantRange::getFull(8));

    bool isLeftSigned() const { return kind == ProductKind::S8S8 || kind == ProductKind::S8U8; }
    bool isRightSigned() const { return kind == ProductKind::S8S8 || kind == ProductKind::U8S8; }
    /// Whether the method adds the same excess to all the sums of a column, or of a row. That is what it makes of a
    /// further row, or column, of zeros.
    bool hasColumnExcess() const { return method == Method::FlippedByteDot; }
    bool hasRowExcess() const { return method == Method::MagnitudePairs || rightOffset != 0; }

    /// The independent sums that keep the multipliers busy.
    unsigned sumsInFlight() const;

    /// If operands are widened before they are multiplied, the kind that they become.
    std::optional<ProductKind> widenedKind() const;

    /// The fastest block with which to cover `whole`, whose columns are a multiple of 16. Its columns divide those of
    /// `whole`. Its rows are the most that divideRows() gives a block.
    BlockShape chooseBlock(BlockShape whole) const;
};

} // namespace weft::matrix
