// Checks a transformer block and its kernels against scalar code, and then times them.
#include "reference.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <random>
#include <string_view>

namespace {

/// Makes the kernels' arrays, and owns them.
class Arrays {
public:
    explicit Arrays(unsigned seed) : random(seed) {}

    /// It starts a cache line.
    template <typename T> void zero(T *&array, long count) {
        const std::size_t bytes = (count * sizeof(T) + 63) / 64 * 64;
        array =
            static_cast<T *>(std::memset(owned.emplace_back(std::aligned_alloc(64, bytes), std::free).get(), 0, bytes));
    }

    float *floats(long count, float mean = 0, float spread = 1) {
        float *array = nullptr;
        zero(array, count);
        std::uniform_real_distribution<float> distribution(mean - spread, mean + spread);
        std::generate_n(array, count, [&] { return distribution(random); });
        return array;
    }

    /// Such that a product is about as large as its inputs.
    ispc::Weights weights(int inputs, int outputs, int bits) {
        ispc::Weights w{nullptr, nullptr, inputs, outputs, bits};
        const long count = static_cast<long>(inputs) * outputs;
        zero(w.values, count * bits / 8);
        zero(w.scales, count / 32);
        ispc::quantise_weights(floats(count, 0, std::sqrt(3.0F / static_cast<float>(inputs))), w);
        return w;
    }

    ispc::Activations activations(int rows, int length) {
        ispc::Activations x{nullptr, nullptr, nullptr, rows, length};
        zero(x.values, rows * length);
        zero(x.scales, rows * length / 32);
        zero(x.offsets, rows * length / 32);
        return x;
    }

    /// `tokens` is a multiple of 32, here and below.
    ispc::Cache cache(int tokens) {
        ispc::Cache cache{};
        zero(cache.keys, tokens * kHead);
        zero(cache.values, tokens * kHead);
        return cache;
    }

    /// With eight-bit weights for attention, and four-bit ones for the feed-forward network.
    ispc::Block block(int groups, int hidden, int tokens) {
        const int width = groups * kGroup * kHead;
        ispc::Block block{weights(width, width + 2 * groups * kHead, 8),
                          weights(width, width, 8),
                          weights(width, 2 * hidden, 4),
                          weights(hidden, width, 4),
                          floats(width, 1, 0.5),
                          floats(width, 1, 0.5),
                          nullptr};
        zero(block.caches, groups);
        std::generate_n(block.caches, groups, [&] { return cache(tokens); });
        return block;
    }

    ispc::Workspace workspace(const ispc::Block &block, int tokens) {
        const int longest = std::max(block.qkv.outputs, block.gateUp.outputs);
        return {activations(tokens, longest), floats(tokens * longest), floats(tokens * longest)};
    }

private:
    std::vector<std::unique_ptr<void, void (*)(void *)>> owned;
    std::mt19937 random;
};

Vector rowOf(const float *array, int row, int length) {
    return {array + row * length, array + (row + 1) * length};
}

/// Stops the program unless the error is within `tolerance` of the size of what was wanted.
void compare(const char *what, const Vector &got, const Vector &wanted, double tolerance) {
    double error = 0, size = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
        error += std::pow(got[i] - wanted[i], 2);
        size += std::pow(wanted[i], 2);
    }
    if (!(error <= tolerance * tolerance * size)) {
        std::printf("%s is wrong by %.2g of its size\n", what, std::sqrt(error / size));
        std::exit(1);
    }
}

double bestSeconds(const std::function<void()> &run) {
    using Clock = std::chrono::steady_clock;
    double best = INFINITY;
    for (const auto end = Clock::now() + std::chrono::milliseconds(200); Clock::now() < end;) {
        const auto start = Clock::now();
        run();
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
    return best;
}

void report(const char *what, int rows, double products, const std::function<void()> &run) {
    const double seconds = bestSeconds(run);
    std::printf("%-44s%6d%14.1f%10.1f\n", what, rows, seconds * 1e6, 2 * products / seconds / 1e9);
}

/// Eight bits leave an error of about 1/254 of an activation's block, and bfloat16 one of 1/512 of each value.
constexpr double kTolerance = 0.01;

void tryProduct(int bits, int rows, bool isTimed) {
    constexpr int kSize = 1024;
    Arrays arrays(rows + bits);
    const ispc::Weights w = arrays.weights(kSize, kSize, bits);
    const ispc::Activations x = arrays.activations(rows, kSize);
    float *inputs = arrays.floats(rows * kSize), *out = arrays.floats(rows * kSize);
    for (int row = 0; row < rows; ++row)
        ispc::quantise_row(inputs + row * kSize, x, row);
    ispc::multiply(x, w, out, rows);
    for (int row = 0; row < rows; row += 13)
        compare("a product", rowOf(out, row, kSize), times(rowOf(inputs, row, kSize), w), kTolerance);
    if (isTimed)
        report(bits == 8 ? "8-bit weights, 1024 x 1024, one core" : "4-bit weights, 1024 x 1024, one core", rows,
               1.0 * rows * kSize * kSize, [&] { ispc::multiply(x, w, out, rows); });
}

void tryAttention(int rows, bool isTimed) {
    constexpr int kKeys = 1024;
    Arrays arrays(rows);
    const ispc::Cache cache = arrays.cache(kKeys);
    std::vector<Vector> keys, values;
    for (int token = 0; token < kKeys; ++token) {
        const float *key = arrays.floats(kHead, 0, 2), *value = arrays.floats(kHead);
        ispc::remember(cache, token, key, value);
        keys.push_back(rowOf(key, 0, kHead));
        values.push_back(rowOf(value, 0, kHead));
    }
    float *queries = arrays.floats(rows * kHead, 0, 2), *out = arrays.floats(rows * kHead);
    ispc::attend_to_all(queries, cache, out, rows, kKeys);
    for (int row = 0; row < rows; row += 13)
        compare("attention", rowOf(out, row, kHead), attend(rowOf(queries, row, kHead), keys, values), kTolerance);
    if (isTimed)
        report("attention on 1024 keys of 128, one core", rows, 2.0 * rows * kKeys * kHead,
               [&] { ispc::attend_to_all(queries, cache, out, rows, kKeys); });
}

/// A prompt in two parts that end inside a block of keys, and then a few tokens one by one.
void checkBlock() {
    constexpr int kTokens = 64;
    Arrays arrays(1);
    const ispc::Block block = arrays.block(2, 256, kTokens);
    const ispc::Workspace work = arrays.workspace(block, kTokens);
    const int width = block.qkv.inputs;
    ScalarBlock scalar(block);
    int position = 0;
    for (const int count : {3, 35, 1, 1}) {
        float *x = arrays.floats(count * width, 0, 0.25);
        std::vector<Vector> wanted(count);
        for (int token = 0; token < count; ++token)
            wanted[token] = scalar.run(rowOf(x, token, width));
        ispc::run_block(&block, work, x, position, count);
        // The errors of four quantisations and of attention add up.
        for (int token = 0; token < count; ++token)
            compare("the block", rowOf(x, token, width), wanted[token], 4 * kTolerance);
        position += count;
    }
}

void timeBlock() {
    constexpr int kPrompt = 256;
    Arrays arrays(1);
    const ispc::Block block = arrays.block(2, 2816, kPrompt + 32);
    const ispc::Workspace work = arrays.workspace(block, kPrompt);
    double weights = 0;
    for (const ispc::Weights &w : {block.qkv, block.output, block.gateUp, block.down})
        weights += 1.0 * w.inputs * w.outputs;
    const int width = block.qkv.inputs;
    float *x = arrays.floats(kPrompt * width);
    report("block of width 1024, prefill, all cores", kPrompt, kPrompt * (weights + kPrompt * width),
           [&] { ispc::run_block(&block, work, x, 0, kPrompt); });
    report("block of width 1024, decoding, all cores", 1, weights + 2 * kPrompt * width,
           [&] { ispc::run_block(&block, work, x, kPrompt, 1); });
}

} // namespace

int main(int argc, char **argv) {
    const bool isTimed = argc == 1;
    if (!isTimed && (argc != 2 || std::string_view(argv[1]) != "--check")) {
        std::fputs("usage: transformer [--check]\n", stderr);
        return 1;
    }
    if (isTimed)
        std::printf("%-44s%6s%14s%10s\n", "", "rows", "microseconds", "Gop/s");
    for (const int rows : {1, 128}) {
        tryProduct(8, rows, isTimed);
        tryProduct(4, rows, isTimed);
        tryAttention(rows, isTimed);
    }
    checkBlock();
    if (isTimed)
        timeBlock();
    std::printf("The products, attention and the whole block agree with scalar code.\n");
}
