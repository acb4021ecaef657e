// The ways to solve a problem. Each does its packing at once, and returns the part that is timed; or null if it cannot
// take this problem.
#pragma once

#include "problem.h"

#include <functional>

/// What the kernels, and oneDNN, may use.
enum class Variant { Host, Avx2 };

using Solver = std::function<void()>;

Solver withMatrixType(const Problem &problem, Variant variant);
Solver withMatrixTypeOnAllCores(const Problem &problem, Variant variant);
Solver withRawTiles(const Problem &problem, Variant variant);

/// On one thread. Call setUpOneDnn() first, which returns the version.
Solver withOneDnn(const Problem &problem);
std::string setUpOneDnn(Variant variant);
