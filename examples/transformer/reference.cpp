#include "reference.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace {

constexpr int kBlock = 32;
constexpr int kPanel = 32;

double weightAt(const ispc::Weights &w, int depth, int col) {
    const long start = static_cast<long>(col / kPanel) * kPanel * w.inputs + depth / kBlock * kBlock * kPanel;
    const auto offset = [&](int row) { return row / 4 * 4 * kPanel + col % kPanel * 4 + row % 4; };
    const int whole = w.bits == 8 ? w.values[start + offset(depth % kBlock)]
                                  : (w.values[start / 2 + offset(depth % 16)] >> (depth % kBlock / 16 * 4) & 15) - 8;
    return whole * double{std::bit_cast<float>(std::uint32_t{w.scales[start / kBlock + col % kPanel]} << 16)};
}

double dot(const Vector &first, const Vector &second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

Vector normalised(Vector x, const float *gains) {
    const double scale = 1 / std::sqrt(dot(x, x) / static_cast<double>(x.size()) + 1e-5);
    for (std::size_t i = 0; i < x.size(); ++i)
        x[i] *= scale * gains[i];
    return x;
}

Vector headOf(const Vector &all, int head) {
    return {all.begin() + head * kHead, all.begin() + (head + 1) * kHead};
}

Vector rotated(Vector head, int position) {
    for (int i = 0; i < kHead / 2; ++i) {
        const double angle = position * std::pow(10000, -2.0 * i / kHead);
        const double first = head[i], second = head[kHead / 2 + i];
        head[i] = first * std::cos(angle) - second * std::sin(angle);
        head[kHead / 2 + i] = first * std::sin(angle) + second * std::cos(angle);
    }
    return head;
}

void add(Vector &x, const Vector &term, double factor = 1) {
    for (std::size_t i = 0; i < x.size(); ++i)
        x[i] += factor * term[i];
}

} // namespace

Vector times(const Vector &x, const ispc::Weights &w) {
    Vector result(w.outputs);
    for (int col = 0; col < w.outputs; ++col)
        for (int depth = 0; depth < w.inputs; ++depth)
            result[col] += x[depth] * weightAt(w, depth, col);
    return result;
}

Vector attend(const Vector &query, const std::vector<Vector> &keys, const std::vector<Vector> &values) {
    Vector sums(kHead), result(kHead);
    double total = 0;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const double weight = std::exp(dot(query, keys[key]) / std::sqrt(kHead));
        total += weight;
        add(sums, values[key], weight);
    }
    add(result, sums, 1 / total);
    return result;
}

ScalarBlock::ScalarBlock(const ispc::Block &block)
    : block(block), keys(block.output.inputs / kHead / kGroup), values(keys.size()) {}

Vector ScalarBlock::run(Vector x) {
    const int groups = static_cast<int>(keys.size()), position = static_cast<int>(keys.front().size());
    const Vector qkv = times(normalised(x, block.attentionGains), block.qkv);
    Vector mixed;
    for (int group = 0; group < groups; ++group) {
        keys[group].push_back(rotated(headOf(qkv, groups * kGroup + group), position));
        values[group].push_back(headOf(qkv, groups * (kGroup + 1) + group));
        for (int head = group * kGroup; head < (group + 1) * kGroup; ++head) {
            const Vector result = attend(rotated(headOf(qkv, head), position), keys[group], values[group]);
            mixed.insert(mixed.end(), result.begin(), result.end());
        }
    }
    add(x, times(mixed, block.output));

    const Vector gateUp = times(normalised(x, block.feedForwardGains), block.gateUp);
    Vector hidden(block.down.inputs);
    for (std::size_t i = 0; i < hidden.size(); ++i)
        hidden[i] = gateUp[i] / (1 + std::exp(-gateUp[i])) * gateUp[hidden.size() + i];
    add(x, times(hidden, block.down));
    return x;
}
