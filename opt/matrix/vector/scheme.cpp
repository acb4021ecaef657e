#include "opt/matrix/vector/scheme.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// With fewer rows than this, widening the right operand takes a large share of the time.
constexpr unsigned kFewRows = 4;

/// The values of an operand.
struct Interval {
    std::int64_t least;
    std::int64_t most;

    Interval(const ConstantRange &bits, bool isSigned)
        : least(isSigned ? bits.getSignedMin().getSExtValue() : bits.getUnsignedMin().getZExtValue()),
          most(isSigned ? bits.getSignedMax().getSExtValue() : bits.getUnsignedMax().getZExtValue()) {}

    bool isUnsigned() const { return least >= 0; }
    bool isSigned() const { return most <= INT8_MAX; }
    std::int64_t size() const { return std::max<std::int64_t>({-least, most, 1}); }
};

/// The kind that reads one operand as unsigned and the other as signed, if there is one.
std::optional<ProductKind> mixedKind(const Interval &left, const Interval &right) {
    if (left.isSigned() && right.isUnsigned())
        return ProductKind::S8U8;
    return left.isUnsigned() && right.isSigned() ? std::optional(ProductKind::U8S8) : std::nullopt;
}

/// Sets the scheme to `BytePairs`, if that is exact.
bool usePairs(Scheme &scheme, const Interval &left, Interval right) {
    const std::int64_t offset = mixedKind(left, right) ? 0 : -right.least;
    right.least += offset;
    right.most += offset;
    const unsigned wordGroups = INT16_MAX / (2 * left.size() * right.size());
    if (!mixedKind(left, right) || wordGroups == 0 || offset < 0)
        return false;
    scheme.kind = *mixedKind(left, right);
    scheme.method = Method::BytePairs;
    scheme.wordGroups = wordGroups;
    scheme.rightOffset = offset;
    return true;
}

/// The registers that a block needs beside its sums.
unsigned workingRegisters(const Scheme &scheme, unsigned rows, unsigned vectors) {
    // One row uses each right vector once, and need not keep it.
    const unsigned right = rows == 1 ? 1 : vectors;
    const unsigned excess = scheme.hasColumnExcess() ? vectors : scheme.hasRowExcess() ? rows : 0;
    switch (scheme.method) {
    case Method::ByteDot:
    case Method::BFloatDot:
        return right + excess + 1;
    case Method::Floats:
        return right + (scheme.fuses ? 1 : 2);
    case Method::FlippedByteDot:
    case Method::WordDot:
        return right + excess + 2;
    case Method::BytePairs:
        return right + excess + (scheme.wordGroups > 1 ? 2 : 3);
    case Method::MagnitudePairs:
        return right + excess + 4;
    case Method::WidenedBytes:
    case Method::WidenedFloats:
        return 2 * right + 4;
    }
    llvm_unreachable("unknown method");
}

/// The time that a block takes for one group, in eighths of a multiplication.
unsigned costOf(const Scheme &scheme, unsigned rows, unsigned vectors) {
    return 8 * std::max(rows * (vectors + scheme.hasRowExcess()), scheme.sumsInFlight()) + 2 * rows + 3 * vectors;
}

} // namespace

Scheme Scheme::choose(const Target &target, ProductKind kind, unsigned rows, const ConstantRange &leftBits,
                      const ConstantRange &rightBits) {
    Scheme scheme{.kind = kind,
                  .lanes = (kind == ProductKind::Float ? target.vectorBits() : target.integerVectorBits()) / 32,
                  .registers = target.capabilities().vectorRegisters,
                  .floatLatency = static_cast<unsigned>(target.model->floatLatency),
                  .fuses = target.capabilities().fusesFloats,
                  .convertsHalves = target.has("f16c")};
    if (kind == ProductKind::Float)
        return scheme;
    if (kind == ProductKind::Int16 || !hasIntegerSums(kind)) {
        scheme.method = kind == ProductKind::Int16                                  ? Method::WordDot
                        : kind == ProductKind::BFloat16 && target.has("avx512bf16") ? Method::BFloatDot
                                                                                    : Method::WidenedFloats;
        return scheme;
    }

    const Interval left(leftBits, scheme.isLeftSigned()), right(rightBits, scheme.isRightSigned());
    if (target.has("avx512vnni") || (target.has("avxvnni") && target.vectorBits() <= 256)) {
        scheme.method = mixedKind(left, right) ? Method::ByteDot : Method::FlippedByteDot;
        scheme.kind = mixedKind(left, right).value_or(kind);
        // A further row of sums would be a large part of the work, so the right operand is made unsigned instead.
        if (scheme.method == Method::FlippedByteDot && kind == ProductKind::S8S8 && rows < kFewRows) {
            scheme.kind = ProductKind::S8U8;
            scheme.method = Method::ByteDot;
            scheme.rightOffset = -right.least;
        }
    } else if (!target.has("ssse3")) {
        scheme.method = Method::WidenedBytes;
    } else if (!usePairs(scheme, left, right)) {
        scheme.method = scheme.isLeftSigned() && rows < kFewRows ? Method::MagnitudePairs : Method::WidenedBytes;
    }
    return scheme;
}

unsigned Scheme::sumsInFlight() const {
    constexpr unsigned kMultipliers = 2;
    // pmaddwd and pmaddubsw wait for no sum. The instructions that add up a whole group take up to six cycles.
    if (is_contained({Method::WordDot, Method::BytePairs, Method::MagnitudePairs}, method))
        return 8;
    return kMultipliers * (method == Method::Floats ? floatLatency + 1 : 6);
}

std::optional<ProductKind> Scheme::widenedKind() const {
    if (method != Method::WidenedBytes && method != Method::WidenedFloats)
        return std::nullopt;
    return hasIntegerSums(kind) ? ProductKind::Int16 : ProductKind::Float;
}

BlockShape Scheme::chooseBlock(BlockShape whole) const {
    // Each row takes a general register for its address.
    constexpr unsigned kMostRows = 8;
    const unsigned allVectors = whole.columns / lanes;

    BlockShape best;
    unsigned bestCost = ~0U;
    for (unsigned vectors = 1; vectors <= allVectors; ++vectors) {
        if (allVectors % vectors != 0)
            continue;
        for (unsigned rows = 1; rows <= std::min(whole.rows, kMostRows); ++rows) {
            if (rows * vectors + workingRegisters(*this, rows, vectors) > registers)
                break;
            unsigned cost = 0;
            for (const RowBlocks &blocks : divideRows(whole.rows, rows))
                cost += blocks.count * costOf(*this, blocks.rows, vectors) * (allVectors / vectors);
            if (cost < bestCost) {
                bestCost = cost;
                best = {rows, vectors * lanes};
            }
        }
    }
    return best;
}

} // namespace weft::matrix
