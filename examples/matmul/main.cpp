// Checks and times matrix products: weft's kernels beside a plain loop and oneDNN.
#include "chart.h"
#include "kernels.h"
#include "peak.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <regex>
#include <stdexcept>
#include <string_view>

namespace {

constexpr const char *kUsage = R"(usage: matmul [options]
  --type=int8|bf16|float  only this element type; may be repeated
  --shape=N or MxNxK      this shape instead of the usual ones; may be repeated
  --avx2                  hold the kernels and oneDNN to AVX2
  --check                 check the results and time nothing
  --svg=FILE              also write a chart
)";

struct Options {
    std::vector<Element> elements;
    std::vector<Shape> shapes;
    Variant variant = Variant::Host;
    bool isTimed = true;
    std::string chart;
};

Shape parseShape(const std::string &text) {
    constexpr int kLargest = 16384;
    if (std::smatch sizes; std::regex_match(text, sizes, std::regex(R"((\d{1,5})(?:x(\d{1,5})x(\d{1,5}))?)"))) {
        const auto size = [&](int index) { return std::stoi(sizes[sizes[index].matched ? index : 1]); };
        const auto [least, most] = std::minmax({size(1), size(2), size(3)});
        if (least >= 1 && most <= kLargest)
            return {size(1), size(2), size(3)};
    }
    throw std::runtime_error("'" + text + "' is not a shape such as 256 or 8x1024x512, with sizes up to 16384");
}

Options parseOptions(const std::vector<std::string> &arguments) {
    constexpr std::array kElements{Element::Int8, Element::BFloat16, Element::Float};
    Options options;
    for (const std::string &argument : arguments) {
        const std::string value = argument.substr(argument.find('=') + 1);
        const auto *element = std::ranges::find(kElements, value, nameOf);
        if (argument.starts_with("--type=") && element != kElements.end())
            options.elements.push_back(*element);
        else if (argument.starts_with("--shape="))
            options.shapes.push_back(parseShape(value));
        else if (argument.starts_with("--svg="))
            options.chart = value;
        else if (argument == "--avx2")
            options.variant = Variant::Avx2;
        else if (argument == "--check")
            options.isTimed = false;
        else
            throw std::runtime_error("unknown option '" + argument + "'\n" + kUsage);
    }
    if (options.variant == Variant::Avx2 && !__builtin_cpu_supports("avx2"))
        throw std::runtime_error("this CPU has no AVX2");
    if (options.elements.empty())
        options.elements.assign(kElements.begin(), kElements.end());
    if (options.shapes.empty())
        options.shapes = {{32, 32, 32},       {64, 64, 64},    {256, 256, 256}, {1024, 1024, 1024},
                          {2048, 2048, 2048}, {333, 555, 777}, {8, 1024, 1024}, {2048, 64, 256}};
    return options;
}

/// Operations per second in the best of the samples that fit a few milliseconds.
double speedOf(const Solver &solver, double operations) {
    using Clock = std::chrono::steady_clock;
    constexpr double kSampleOperations = 1 << 25;
    const int repeats = static_cast<int>(std::ceil(kSampleOperations / std::max(operations, 1e4)));
    double best = 0;
    for (const auto end = Clock::now() + std::chrono::milliseconds(8); best == 0 || Clock::now() < end;) {
        const auto start = Clock::now();
        for (int i = 0; i < repeats; ++i)
            solver();
        best = std::max(best, operations * repeats / std::chrono::duration<double>(Clock::now() - start).count());
    }
    return best;
}

std::array<Solver, ColumnCount> checkedSolvers(const Problem &problem, Variant variant) {
    std::array<Solver, ColumnCount> solvers;
    solvers[RawTiles] = withRawTiles(problem, variant);
    solvers[MatrixType] = withMatrixType(problem, variant);
    solvers[AllCores] = withMatrixTypeOnAllCores(problem, variant);
#ifdef HAS_ONEDNN
    solvers[OneDnn] = withOneDnn(problem);
#endif
    for (int column = 0; column < ColumnCount; ++column) {
        if (!solvers[column])
            continue;
        problem.spoilResult();
        solvers[column]();
        if (!problem.isSolved())
            throw std::runtime_error(std::string("wrong result: ") + kColumnNames[column] + ", " +
                                     nameOf(problem.element) + ", " + problem.shape.name());
    }
    return solvers;
}

/// The kernels take turns, so that a change in the machine's speed meets them all.
Result measure(const Problem &problem, const std::array<Solver, ColumnCount> &solvers) {
    constexpr int kRounds = 7;
    const Shape shape = problem.shape;
    Result result{shape};
    for (int round = 0; round < kRounds; ++round)
        for (int column = 0; column < ColumnCount; ++column)
            if (solvers[column])
                result.speeds[column] = std::max(result.speeds[column], speedOf(solvers[column], shape.operations()));

    // The plain loop would take seconds over all the rows of a large product.
    const int rows = std::min(shape.m, 16);
    result.speeds[PlainLoop] = speedOf([&] { problem.multiplyPlainly(rows); }, shape.operations() * rows / shape.m);
    return result;
}

double measure(const Peak &peak) {
    constexpr long kTurns = 50000;
    double best = 0;
    for (int round = 0; round < 5; ++round)
        best = std::max(best, speedOf([&] { peak.run(kTurns); }, peak.operationsPerTurn * kTurns));
    return best;
}

void print(const Result &result, double peak) {
    std::printf("%-14s", result.shape.name().c_str());
    for (const double speed : result.speeds) {
        if (speed > 0)
            std::printf("%9.1f %4.2f", speed / 1e9, speed / peak);
        else
            std::printf("%14s", "-");
    }
    if (result.speeds[OneDnn] > 0)
        std::printf("%15.2f", result.speeds[MatrixType] / result.speeds[OneDnn]);
    std::printf("\n");
    std::fflush(stdout);
}

void printComparison(const Table &table) {
    double logarithms = 0;
    double least = INFINITY;
    for (const Result &result : table.results) {
        if (result.speeds[OneDnn] == 0)
            return;
        const double ratio = result.speeds[MatrixType] / result.speeds[OneDnn];
        logarithms += std::log(ratio);
        least = std::min(least, ratio);
    }
    std::printf("matrix type / oneDNN: geometric mean %.2f, least %.2f\n",
                std::exp(logarithms / static_cast<double>(table.results.size())), least);
}

Table benchmark(Element element, const Options &options) {
    const Peak peak = peakOf(element, options.variant);
    Table table;
    // The clock speed drifts, so the peak is the best of measurements all through the run.
    for (const Shape shape : options.shapes) {
        const Problem problem(element, shape);
        table.results.push_back(measure(problem, checkedSolvers(problem, options.variant)));
        table.peak = std::max(table.peak, measure(peak));
    }
    table.title = std::string(nameOf(element)) + " with " + peak.instructions + ": one core's peak is " +
                  std::to_string(std::lround(table.peak / 1e9)) + " Gop/s";
    std::printf("\n%s\n%-14s", table.title.c_str(), "m x n x k");
    for (const char *name : kColumnNames)
        std::printf("%14s", name);
#ifdef HAS_ONEDNN
    std::printf("%15s", "matrix/oneDNN");
#endif
    std::printf("\n");
    for (const Result &result : table.results)
        print(result, table.peak);
    printComparison(table);
    return table;
}

void run(const Options &options) {
#ifdef HAS_ONEDNN
    std::printf("oneDNN %s runs on one thread. ", setUpOneDnn(options.variant).c_str());
#else
    std::printf("CMake did not find oneDNN 3. ");
#endif
    std::printf("Weights are packed beforehand.\n");

    std::vector<Table> tables;
    if (options.isTimed)
        std::printf("Each column has billions of operations a second, then the share of one core's peak.\n");
    for (const Element element : options.elements) {
        if (options.isTimed)
            tables.push_back(benchmark(element, options));
        else
            for (const Shape shape : options.shapes)
                checkedSolvers(Problem(element, shape), options.variant);
    }
    std::printf("\nEvery kernel agrees with the scalar product.\n");

    if (!options.chart.empty()) {
        std::ofstream file(options.chart);
        writeSvg(file, tables);
        if (!file.flush())
            throw std::runtime_error("cannot write " + options.chart);
    }
}

} // namespace

int main(int argc, char **argv) {
    if (argc == 2 && std::string_view(argv[1]) == "--help") {
        std::fputs(kUsage, stdout);
        return 0;
    }
    try {
        run(parseOptions({argv + 1, argv + argc}));
    } catch (const std::exception &error) {
        std::fprintf(stderr, "matmul: %s\n", error.what());
        return 1;
    }
}
