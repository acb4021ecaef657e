// The algebra of lane shapes, without any IR.
#include "opt/analysis/lane_shape.h"

#include <gtest/gtest.h>

namespace weft::analysis {
namespace {

constexpr Symbol kPointer{0, false};
constexpr Symbol kWidth{1, false};
constexpr Symbol kCounter{2, false};
constexpr Symbol kUnknown{3, true};

LaneShape offsets(std::initializer_list<std::int64_t> lanes) {
    return LaneConstants(llvm::ArrayRef(lanes.begin(), lanes.end()));
}

LaneShape index() {
    return LaneShape(kCounter) + offsets({0, 1, 2, 3});
}

TEST(LaneShape, Prints) {
    EXPECT_EQ(LaneShape().str(), "0");
    EXPECT_EQ((LaneShape(kPointer) + index() * 4).str(), "u0 + 4*u2 + <0,4,8,12>");
    EXPECT_EQ((LaneShape(kUnknown) * 12 + 8).str(), "12*v3 + 8");
}

TEST(LaneShape, HasOneFormForEachValue) {
    EXPECT_EQ(offsets({7, 7, 7, 7}), LaneShape(7));
    EXPECT_EQ(index() + kWidth, LaneShape(kWidth) + index());
    EXPECT_EQ((index() + kUnknown) - kUnknown, index());
    EXPECT_EQ((index() + 1) * kWidth, LaneShape(kWidth) * index() + kWidth);
    EXPECT_EQ(index() * 0, LaneShape());
}

TEST(LaneShape, FindsStrides) {
    EXPECT_EQ(index().stride(), 1);
    EXPECT_EQ((LaneShape(kWidth) - index() * 3).stride(), -3);
    EXPECT_EQ((index() - index()).stride(), 0);
    EXPECT_EQ(offsets({0, 0, 1, 1}).stride(), std::nullopt);
    EXPECT_EQ((index() * kWidth).stride(), std::nullopt);
    EXPECT_EQ((index() + kUnknown).stride(), std::nullopt);
}

TEST(LaneShape, SaysHowMuchIsKnown) {
    EXPECT_TRUE(LaneShape(kWidth).isUniform());
    EXPECT_FALSE(index().isUniform());
    EXPECT_TRUE(index().hasUniformBase());
    EXPECT_FALSE((index() * kWidth).hasUniformBase());
    EXPECT_TRUE((index() * kWidth).isKnown());
    EXPECT_FALSE((LaneShape(kUnknown) * kWidth).isKnown());
}

TEST(LaneShape, TakesOutOneLane) {
    const LaneShape tile = offsets({0, 0, 1, 1}) * kWidth + kCounter + offsets({5, 6, 5, 6});
    EXPECT_EQ(tile.lane(3).str(), "u1 + u2 + 6");
    EXPECT_EQ(tile.spread().str(), "<0,0,1,1>*u1 + <0,1,0,1>");
    EXPECT_EQ((tile + kUnknown).lane(0), tile.lane(0));
}

TEST(LaneShape, JoinsEqualSpreads) {
    EXPECT_EQ(index().join(offsets({4, 5, 6, 7}) + kWidth), offsets({0, 1, 2, 3}));
    EXPECT_EQ(index().join(index() * 2), std::nullopt);
    EXPECT_EQ(index().join(index() + kUnknown), std::nullopt);
}

TEST(LaneShape, Wraps) {
    EXPECT_EQ(LaneShape(INT64_MAX) + 1, LaneShape(INT64_MIN));
    EXPECT_EQ((index() + 126).truncated(8).str(), "u2 + <126,127,-128,-127>");
    EXPECT_EQ((index() * 256).truncated(8), LaneShape());
}

TEST(LaneShape, TellsFieldsApart) {
    const LaneShape known = LaneShape(kPointer) + index() * 12;
    EXPECT_FALSE(mayOverlap(known, 4, known + 4, 4));
    EXPECT_TRUE(mayOverlap(known, 5, known + 4, 4));
    EXPECT_TRUE(mayOverlap(known, 4, known + 36, 4));
    EXPECT_FALSE(mayOverlap(known, 4, known + 48, 4));

    const LaneShape unknown = LaneShape(kPointer) + LaneShape(kUnknown) * 12;
    EXPECT_FALSE(mayOverlap(unknown, 4, unknown + 8, 4));
    EXPECT_TRUE(mayOverlap(unknown, 4, unknown + 8, 5));
    EXPECT_TRUE(mayOverlap(unknown, 4, unknown + 48, 4));
    EXPECT_FALSE(mayOverlap(unknown, 4, known + 4, 4));
    EXPECT_TRUE(mayOverlap(known, 4, known + 4 + kWidth, 4));
}

TEST(LaneShape, FindsTheSameFieldInEitherDirection) {
    for (std::int64_t size = 1; size <= 24; ++size) {
        const LaneShape record = LaneShape(kPointer) + LaneShape(kUnknown) * size;
        for (std::int64_t gap = -50; gap <= 50; ++gap)
            EXPECT_EQ(mayOverlap(record, 1, record + gap, 1), gap % size == 0) << size << " " << gap;
    }
}

} // namespace
} // namespace weft::analysis
