#include "problem.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <new>
#include <numeric>
#include <random>

namespace {

struct BFloat16 {
    std::uint16_t bits;
    operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

/// Calls `action` with pointers to a, b and c that have their real types.
template <typename Action> auto withTypes(const Problem &problem, Action action) {
    const auto &[element, shape, a, b, c] = problem;
    if (element == Element::Int8)
        return action(a.data<std::uint8_t>(), b.data<std::int8_t>(), c.data<std::int32_t>());
    if (element == Element::BFloat16)
        return action(a.data<BFloat16>(), b.data<BFloat16>(), c.data<float>());
    return action(a.data<float>(), b.data<float>(), c.data<float>());
}

template <typename T> T randomElement(std::minstd_rand &random) {
    const auto bits = static_cast<int>(random() >> 8);
    const float number = static_cast<float>(bits) * 0x1p-22F - 1;
    if constexpr (std::is_same_v<T, std::uint8_t>)
        return bits % 256;
    else if constexpr (std::is_same_v<T, std::int8_t>)
        return bits % 128 - 64; // Without VNNI, oneDNN's sums saturate on larger weights.
    else if constexpr (std::is_same_v<T, BFloat16>)
        return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(number) >> 16)};
    else
        return number;
}

std::size_t area(int rows, int columns) {
    return static_cast<std::size_t>(rows) * columns;
}

} // namespace

const char *nameOf(Element element) {
    return element == Element::Int8 ? "int8" : element == Element::BFloat16 ? "bf16" : "float";
}

int bytesOf(Element element) {
    return element == Element::Int8 ? 1 : element == Element::BFloat16 ? 2 : 4;
}

std::string Shape::name() const {
    using std::to_string;
    return m == n && n == k ? to_string(m) : to_string(m) + "x" + to_string(n) + "x" + to_string(k);
}

Buffer::Buffer(std::size_t bytes) : memory(std::aligned_alloc(64, (bytes + 63) / 64 * 64), std::free) {
    if (!memory)
        throw std::bad_alloc();
}

Problem::Problem(Element element, Shape shape)
    : element(element), shape(shape), a(area(shape.m, shape.k) * bytesOf(element)),
      b(area(shape.k, shape.n) * bytesOf(element)), c(area(shape.m, shape.n) * 4) {
    withTypes(*this, [&]<typename A, typename B>(A *left, B *right, auto *) {
        std::minstd_rand random(shape.k);
        std::generate_n(left, area(shape.m, shape.k), [&] { return randomElement<A>(random); });
        std::generate_n(right, area(shape.k, shape.n), [&] { return randomElement<B>(random); });
    });
}

void Problem::spoilResult() const {
    std::memset(c.data(), 0x7f, area(shape.m, shape.n) * 4);
}

bool Problem::isSolved() const {
    const std::size_t n = shape.n;
    const std::size_t k = shape.k;
    constexpr double kAffordableOperations = 1 << 23;
    auto step = static_cast<std::size_t>(std::ceil(shape.operations() / kAffordableOperations));
    while (std::gcd(step, n) != 1)
        ++step;
    const double epsilon = element == Element::Int8 ? 0 : 0x1p-23;
    return withTypes(*this, [&](const auto *left, const auto *right, const auto *result) {
        for (std::size_t at = 0; at < shape.m * n; at += step) {
            const auto *row = left + at / n * k;
            double sum = 0;
            double magnitude = 0;
            for (std::size_t depth = 0; depth < k; ++depth) {
                const double product = double(row[depth]) * double(right[depth * n + at % n]);
                sum += product;
                magnitude += std::abs(product);
            }
            if (!(std::abs(result[at] - sum) <= static_cast<double>(k) * epsilon * magnitude))
                return false;
        }
        return true;
    });
}

void Problem::multiplyPlainly(int rows) const {
    const std::size_t n = shape.n;
    const std::size_t k = shape.k;
    withTypes(*this, [&](const auto *__restrict left, const auto *__restrict right, auto *__restrict result) {
        std::fill_n(result, rows * n, 0);
        for (int row = 0; row < rows; ++row)
            for (std::size_t depth = 0; depth < k; ++depth)
                for (std::size_t column = 0; column < n; ++column)
                    result[row * n + column] += left[row * k + depth] * right[depth * n + column];
    });
}
