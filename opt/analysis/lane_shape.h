// How the lanes of an integer or a pointer relate to each other.
//
// A shape is a polynomial over symbols in which each lane has its own coefficients. With `p`, `i` and `w` the same in
// all lanes and `k` different in each:
//
//   p + 4*i                       uniform
//   p + 4*i + <0,4,8,12>          a base and a constant stride
//   p + <0,0,4,4>*w + <0,4,0,4>   two rows of a tile
//   p + 12*k + 8                  unknown, but 8 past p + 12*k
//
// All arithmetic is modulo 2^64. A shape therefore says nothing of where a narrower value wraps: whoever extends one
// must show that no lane does, as ShapeAnalysis does.
#pragma once

#include "opt/context.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace weft::analysis {

struct Symbol {
    unsigned number;
    bool isVarying;

    auto operator<=>(const Symbol &) const = default;
};

/// A constant for each lane.
class LaneConstants {
public:
    LaneConstants(std::int64_t all = 0) : values{all} {}
    explicit LaneConstants(llvm::ArrayRef<std::int64_t> lanes);

    std::int64_t operator[](unsigned lane) const { return values[isUniform() ? 0 : lane]; }
    bool isUniform() const { return values.size() == 1; }
    bool isZero() const { return isUniform() && values[0] == 0; }
    /// One value if all lanes agree, otherwise one for each lane.
    llvm::ArrayRef<std::int64_t> distinct() const { return values; }
    std::int64_t min() const;
    std::int64_t max() const;
    /// The difference between each lane and the one before, if it is always the same.
    std::optional<std::int64_t> stride() const;

    template <typename Function> LaneConstants map(Function function) const {
        llvm::SmallVector<std::int64_t, 16> mapped;
        for (const std::int64_t value : values)
            mapped.push_back(function(value));
        return LaneConstants(mapped);
    }

    LaneConstants operator+(const LaneConstants &other) const;
    LaneConstants operator*(const LaneConstants &other) const;
    bool operator==(const LaneConstants &) const = default;

private:
    llvm::SmallVector<std::int64_t, 1> values;
};

class LaneShape {
public:
    struct Term {
        /// Sorted, and never empty.
        llvm::SmallVector<Symbol, 2> product;
        LaneConstants coefficient;

        bool hasVaryingSymbol() const;
        bool isUniform() const { return coefficient.isUniform() && !hasVaryingSymbol(); }
        bool operator==(const Term &) const = default;
    };

    LaneShape(std::int64_t constant = 0) : constants(constant) {}
    LaneShape(LaneConstants offsets) : constants(std::move(offsets)) {}
    LaneShape(Symbol symbol) : symbolic{{{symbol}, 1}} {}

    /// The part with no symbols, and the rest.
    const LaneConstants &offsets() const { return constants; }
    LaneShape withoutOffsets() const;
    llvm::ArrayRef<Term> terms() const { return symbolic; }

    bool isUniform() const { return hasUniformBase() && constants.isUniform(); }
    /// Whether lanes differ only by constants.
    bool hasUniformBase() const;
    /// Whether each lane can be computed from scalars.
    bool isKnown() const;
    /// The constant difference between each lane and the one before, if there is one.
    std::optional<std::int64_t> stride() const;

    /// The uniform shape of one lane, leaving out the terms that have a varying symbol.
    LaneShape lane(unsigned lane) const;
    /// What is left when lane 0 is taken from every lane.
    LaneShape spread() const { return *this - lane(0); }
    /// The spread of a value that is, in all lanes at once, either this or `other`.
    std::optional<LaneShape> join(const LaneShape &other) const;
    /// The same value modulo 2^bits, with the smallest coefficients.
    LaneShape truncated(unsigned bits) const;

    LaneShape operator+(const LaneShape &other) const;
    LaneShape operator-(const LaneShape &other) const { return *this + other * LaneShape(-1); }
    LaneShape operator*(const LaneShape &other) const;
    bool operator==(const LaneShape &) const = default;

    /// Such as "4*u0 + 12*v1 + <0,4,8,12>", with u for uniform symbols and v for varying ones.
    std::string str() const;

private:
    void add(Term term);

    /// Sorted by product, with no zero coefficient.
    llvm::SmallVector<Term, 1> symbolic;
    LaneConstants constants;
};

/// Whether `firstBytes` bytes at some lane of `first` may include one of the `secondBytes` at some lane of `second`.
bool mayOverlap(const LaneShape &first, std::int64_t firstBytes, const LaneShape &second, std::int64_t secondBytes);

} // namespace weft::analysis
