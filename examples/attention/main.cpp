// Runs one attention head on bfloat16 tokens, and compares it with scalar code in double.
#include "attention_ispc.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

namespace {

constexpr int kHead = 128;

/// The bits of bfloat16 values.
using Tokens = std::vector<std::uint16_t>;

Tokens randomTokens(int count, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> distribution(-2, 2);
    Tokens tokens(count * kHead);
    std::ranges::generate(tokens, [&] { return std::bit_cast<std::uint32_t>(distribution(random)) >> 16; });
    return tokens;
}

double at(const Tokens &tokens, int token, int index) {
    return std::bit_cast<float>(std::uint32_t{tokens[token * kHead + index]} << 16);
}

std::vector<double> attendScalar(const Tokens &q, int query, const Tokens &k, const Tokens &v, int keys) {
    std::vector<double> sums(kHead);
    double total = 0;
    for (int key = 0; key < keys; ++key) {
        double score = 0;
        for (int index = 0; index < kHead; ++index)
            score += at(q, query, index) * at(k, key, index);
        const double weight = std::exp(score / std::sqrt(kHead));
        total += weight;
        for (int index = 0; index < kHead; ++index)
            sums[index] += weight * at(v, key, index);
    }
    for (double &sum : sums)
        sum /= total;
    return sums;
}

bool agrees(int queries, int keys) {
    const Tokens q = randomTokens(queries, 1), k = randomTokens(keys, 2), v = randomTokens(keys, 3);
    std::vector<float> out(queries * kHead);
    ispc::attention(q.data(), k.data(), v.data(), out.data(), queries, keys);

    // The kernel rounds each weight to bfloat16, by at most 2^-8 of itself, and the values are at most 2 in size.
    const double tolerance = 2 * 0x1p-8;
    double worst = 0;
    for (int query = 0; query < queries; ++query) {
        const std::vector<double> expected = attendScalar(q, query, k, v, keys);
        for (int index = 0; index < kHead; ++index) {
            const double error = std::abs(out[query * kHead + index] - expected[index]);
            if (!(error <= tolerance)) {
                std::printf("output (%d, %d) is %g, not %g\n", query, index, out[query * kHead + index],
                            expected[index]);
                return false;
            }
            worst = std::max(worst, error);
        }
    }
    std::printf("%d queries on %d keys agree with the scalar head to within %.1e.\n", queries, keys, worst);
    return true;
}

} // namespace

int main() {
    return agrees(150, 333) && agrees(1, 333) ? 0 : 1;
}
