// The block in scalar code and in double, with the kernels' weights but with nothing else rounded.
#pragma once

#include "block_ispc.h"

#include <vector>

constexpr int kHead = 128;
constexpr int kGroup = 4;

using Vector = std::vector<double>;

Vector times(const Vector &x, const ispc::Weights &w);

/// One query's attention on all the keys and values.
Vector attend(const Vector &query, const std::vector<Vector> &keys, const std::vector<Vector> &values);

/// Takes one token after another.
class ScalarBlock {
public:
    explicit ScalarBlock(const ispc::Block &block);

    Vector run(Vector x);

private:
    const ispc::Block &block;
    /// For each head of keys and values, those of each token so far.
    std::vector<std::vector<Vector>> keys, values;
};
