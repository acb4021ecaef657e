#include "opt/analysis/lane_shape.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <numeric>

namespace weft::analysis {

using namespace llvm;

namespace {

template <typename Operation>
LaneConstants combine(const LaneConstants &left, const LaneConstants &right, Operation operation) {
    SmallVector<std::int64_t, 16> lanes(std::max(left.distinct().size(), right.distinct().size()));
    for (auto [lane, value] : enumerate(lanes))
        value = operation(static_cast<std::uint64_t>(left[lane]), static_cast<std::uint64_t>(right[lane]));
    return LaneConstants(lanes);
}

void print(raw_ostream &out, const LaneConstants &constants) {
    if (constants.isUniform()) {
        out << constants[0];
        return;
    }
    out << '<';
    interleave(constants.distinct(), out, ",");
    out << '>';
}

} // namespace

LaneConstants::LaneConstants(ArrayRef<std::int64_t> lanes) : values(all_equal(lanes) ? lanes.take_front() : lanes) {}

std::int64_t LaneConstants::min() const {
    return *min_element(values);
}

std::int64_t LaneConstants::max() const {
    return *max_element(values);
}

std::optional<std::int64_t> LaneConstants::stride() const {
    const std::uint64_t step = static_cast<std::uint64_t>((*this)[1]) - values[0];
    for (auto [lane, value] : enumerate(values))
        if (static_cast<std::uint64_t>(value) != values[0] + lane * step)
            return std::nullopt;
    return step;
}

LaneConstants LaneConstants::operator+(const LaneConstants &other) const {
    return combine(*this, other, std::plus<>());
}

LaneConstants LaneConstants::operator*(const LaneConstants &other) const {
    return combine(*this, other, std::multiplies<>());
}

bool LaneShape::Term::hasVaryingSymbol() const {
    return any_of(product, [](Symbol symbol) { return symbol.isVarying; });
}

void LaneShape::add(Term term) {
    if (term.coefficient.isZero())
        return;
    Term *place = partition_point(symbolic, [&](const Term &held) { return held.product < term.product; });
    if (place == symbolic.end() || place->product != term.product) {
        symbolic.insert(place, std::move(term));
        return;
    }
    place->coefficient = place->coefficient + term.coefficient;
    if (place->coefficient.isZero())
        symbolic.erase(place);
}

LaneShape LaneShape::withoutOffsets() const {
    LaneShape result;
    result.symbolic = symbolic;
    return result;
}

bool LaneShape::hasUniformBase() const {
    return all_of(symbolic, [](const Term &term) { return term.isUniform(); });
}

bool LaneShape::isKnown() const {
    return none_of(symbolic, [](const Term &term) { return term.hasVaryingSymbol(); });
}

std::optional<std::int64_t> LaneShape::stride() const {
    return hasUniformBase() ? constants.stride() : std::nullopt;
}

LaneShape LaneShape::lane(unsigned lane) const {
    LaneShape result(constants[lane]);
    for (const Term &term : symbolic)
        if (!term.hasVaryingSymbol())
            result.add({term.product, term.coefficient[lane]});
    return result;
}

std::optional<LaneShape> LaneShape::join(const LaneShape &other) const {
    if (!(*this - other).isUniform())
        return std::nullopt;
    return spread();
}

LaneShape LaneShape::truncated(unsigned bits) const {
    const auto truncate = [bits](std::int64_t value) { return SignExtend64(value, bits); };
    LaneShape result(constants.map(truncate));
    for (const Term &term : symbolic)
        result.add({term.product, term.coefficient.map(truncate)});
    return result;
}

LaneShape LaneShape::operator+(const LaneShape &other) const {
    LaneShape sum = *this;
    sum.constants = constants + other.constants;
    for (const Term &term : other.symbolic)
        sum.add(term);
    return sum;
}

LaneShape LaneShape::operator*(const LaneShape &other) const {
    LaneShape result(constants * other.constants);
    for (const Term &right : other.symbolic)
        result.add({right.product, constants * right.coefficient});
    for (const Term &left : symbolic) {
        result.add({left.product, left.coefficient * other.constants});
        for (const Term &right : other.symbolic) {
            Term term{left.product, left.coefficient * right.coefficient};
            append_range(term.product, right.product);
            sort(term.product);
            result.add(std::move(term));
        }
    }
    return result;
}

std::string LaneShape::str() const {
    std::string text;
    raw_string_ostream out(text);
    ListSeparator plus(" + ");
    for (const Term &term : symbolic) {
        out << plus;
        ListSeparator times("*");
        if (term.coefficient != 1)
            print(out << times, term.coefficient);
        for (const Symbol symbol : term.product)
            out << times << (symbol.isVarying ? 'v' : 'u') << symbol.number;
    }
    if (symbolic.empty() || !constants.isZero())
        print(out << plus, constants);
    return text;
}

bool mayOverlap(const LaneShape &first, std::int64_t firstBytes, const LaneShape &second, std::int64_t secondBytes) {
    // Whatever the symbols are, they move one address from the other by a multiple of the period.
    std::uint64_t period = 0;
    const LaneShape difference = first - second;
    for (const LaneShape *shape : {&first, &second, &difference})
        for (const LaneShape::Term &term : shape->terms())
            if (shape == &difference || !term.isUniform())
                for (const std::int64_t coefficient : term.coefficient.distinct())
                    period = std::gcd(period, AbsoluteValue(coefficient));
    if (!isUInt<32>(period))
        return true;

    for (const std::int64_t from : first.offsets().distinct()) {
        for (const std::int64_t to : second.offsets().distinct()) {
            const std::int64_t gap = static_cast<std::uint64_t>(to) - from;
            // With an unsigned period, `mod` would take a negative gap as unsigned too.
            const std::int64_t ahead = period == 0 ? gap : mod(gap, static_cast<std::int64_t>(period));
            const std::int64_t behind = ahead - period;
            if ((ahead < firstBytes && ahead > -secondBytes) || (behind < firstBytes && behind > -secondBytes))
                return true;
        }
    }
    return false;
}

} // namespace weft::analysis
