// The order of the passes.
#include "opt/pass_table.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(PassTable, KeepsEachStatedOrder) {
    const llvm::ArrayRef<PassRow> rows = passTable();
    const auto lastRow = [&](llvm::StringRef name) {
        return llvm::find_if(llvm::reverse(rows), [&](const PassRow &row) { return row.name == name; });
    };
    for (const PassOrder &order : passOrder()) {
        const auto later = lastRow(order.later);
        EXPECT_TRUE(std::any_of(later, rows.rend(), [&](const PassRow &row) { return row.name == order.earlier; }))
            << order.earlier.str() << " must come before " << order.later.str() << ": " << order.reason.str();
    }
}

TEST(PassTable, RunsNoInstCombineOnLoweredAccesses) {
    const auto names = passesFor(Settings());
    const auto *lowering = llvm::find(names, "lower-memory");
    ASSERT_NE(lowering, names.end());
    EXPECT_TRUE(std::none_of(lowering, names.end(), [](llvm::StringRef name) { return name.contains("combine"); }));
}

TEST(PassTable, FollowsTheSettings) {
    const auto runs = [](const Settings &settings, llvm::StringRef name) {
        return llvm::is_contained(passesFor(settings), name);
    };
    EXPECT_TRUE(runs({.optLevel = 0}, "lower-masks"));
    EXPECT_FALSE(runs({.optLevel = 0}, "fold-masks"));
    EXPECT_TRUE(runs({.optLevel = 2}, "jam-loops"));
    EXPECT_FALSE(runs({.optLevel = 1}, "jam-loops"));
    EXPECT_FALSE(runs({.loopUnrolling = false}, "jam-loops"));
    EXPECT_FALSE(runs({}, "asan"));
    EXPECT_TRUE(runs({.sanitizeAddress = true}, "asan"));
}

} // namespace
} // namespace weft
