// The results, and a bar chart of them.
#pragma once

#include "problem.h"

#include <array>
#include <iosfwd>
#include <vector>

enum Column { PlainLoop, RawTiles, MatrixType, OneDnn, AllCores, ColumnCount };
constexpr std::array kColumnNames{"C++ loop", "raw tiles", "matrix type", "oneDNN", "all cores"};

struct Result {
    Shape shape;
    /// Operations per second, or 0 for what did not run.
    std::array<double, ColumnCount> speeds{};
};

/// The results for one element type.
struct Table {
    std::string title;
    double peak = 0;
    std::vector<Result> results;
};

/// Draws each single-threaded speed as a share of the peak.
void writeSvg(std::ostream &out, const std::vector<Table> &tables);
