// Runs a quantised linear layer whose sizes fit no block, and compares it with scalar code.
#include "linear_ispc.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

template <typename T> static std::vector<T> randomValues(int count, int least, int most) {
    std::minstd_rand random(count);
    std::uniform_int_distribution distribution(least, most);
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(distribution(random)); });
    return values;
}

int main() {
    const int m = 100, n = 250, k = 783;
    const auto x = randomValues<std::uint8_t>(m * k, 0, 255);
    const auto w = randomValues<std::int8_t>(k * n, -128, 127);
    const auto bias = randomValues<std::int32_t>(n, -100000, 100000);

    std::vector<std::int8_t> packed(ispc::packed_size(n, k));
    ispc::pack_weights(w.data(), packed.data(), n, k);
    std::vector<std::int32_t> out(m * n);
    ispc::linear(x.data(), packed.data(), bias.data(), out.data(), m, n, k);

    for (int row = 0; row < m; ++row)
        for (int col = 0; col < n; ++col) {
            int sum = bias[col];
            for (int depth = 0; depth < k; ++depth)
                sum += x[row * k + depth] * w[depth * n + col];
            if (out[row * n + col] != std::max(sum, 0)) {
                std::printf("output (%d, %d) is %d, not %d\n", row, col, out[row * n + col], std::max(sum, 0));
                return 1;
            }
        }
    std::printf("All %d x %d outputs agree with the scalar layer.\n", m, n);
}
