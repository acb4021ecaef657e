// The order of the passes.
#include "opt/phases.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringSet.h>

namespace weft {
namespace {

std::vector<std::string> allRuns() {
    std::vector<std::string> runs;
    for (const Phase &phase : phases())
        for (const PassRow &row : phase.rows)
            runs.push_back((phase.name + "/" + row.text).str());
    return runs;
}

TEST(Phases, NameEachRunApart) {
    llvm::StringSet<> seen;
    for (const std::string &run : allRuns())
        EXPECT_TRUE(seen.insert(run).second) << run;
}

TEST(Phases, KeepEachStatedOrder) {
    const std::vector<std::string> runs = allRuns();
    for (const PassOrder &order : passOrder()) {
        const auto later = llvm::find(runs, order.later);
        EXPECT_TRUE(later != runs.end() && llvm::find(runs, order.earlier) < later)
            << order.earlier.str() << " must come before " << order.later.str() << ": " << order.reason.str();
    }
}

TEST(Phases, RunEveryNamedPass) {
    const std::vector<std::string> runs = allRuns();
    for (const NamedPass &pass : namedPasses())
        EXPECT_TRUE(llvm::any_of(runs, [&](llvm::StringRef run) { return run.contains(pass.name); }))
            << pass.name.str();
}

TEST(Phases, RunNoInstCombineOnLoweredAccesses) {
    const std::vector<std::string> runs = allRuns();
    const auto lowering = llvm::find(runs, "lower/lower-consecutive");
    ASSERT_NE(lowering, runs.end());
    EXPECT_TRUE(std::none_of(lowering, runs.end(), [](llvm::StringRef run) { return run.contains("combine"); }));
}

TEST(Phases, FollowTheSettings) {
    const auto runs = [](const Settings &settings, llvm::StringRef name) {
        return llvm::any_of(phases(),
                            [&](const Phase &phase) { return llvm::is_contained(rowsFor(phase, settings), name); });
    };
    EXPECT_TRUE(runs({.optLevel = 0}, "lower-masks"));
    EXPECT_FALSE(runs({.optLevel = 0}, "fold-masks"));
    EXPECT_TRUE(runs({.optLevel = 2}, "interleave-loops"));
    EXPECT_FALSE(runs({.optLevel = 1}, "interleave-loops"));
    EXPECT_FALSE(runs({.loopUnrolling = false}, "interleave-loops"));
    EXPECT_FALSE(runs({}, "asan"));
    EXPECT_TRUE(runs({.sanitizeAddress = true}, "asan"));
}

} // namespace
} // namespace weft
