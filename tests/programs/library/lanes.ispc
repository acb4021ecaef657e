// Moving values between lanes, by indices that are constant and that are not.
#include "expect.isph"

// Values whose bytes all differ from lane to lane.
template <typename T> static inline T value_at(int index) { return (T)(0x0101010101010101ull * index >> 1); }

template <typename T> static noinline void move() {
    const T x = value_at<T>(LANE * 2), y = value_at<T>((LANE + programCount) % 64 * 2 + 1);
    for (uniform int offset = -programCount - 1; offset <= programCount + 1; ++offset) {
        const int to = programIndex + offset, wrapped = to & (programCount - 1);
        EXPECT(rotate(x, offset) == value_at<T>(wrapped * 2));
        EXPECT(shift(x, offset) == select(to == wrapped, value_at<T>(wrapped * 2), (T)0));

        const int pick = (programIndex * 5 + offset) & (2 * programCount - 1), within = pick % programCount;
        EXPECT(shuffle(x, within) == value_at<T>(within * 2));
        EXPECT(shuffle(x, y, pick) == value_at<T>(pick < programCount ? pick * 2 : pick % 64 * 2 + 1));

        const uniform int lane = offset & (programCount - 1);
        EXPECT(broadcast(x, lane) == value_at<T>(lane * 2) && extract(x, lane) == value_at<T>(lane * 2));
        EXPECT(insert(x, lane, (uniform T)3) == (programIndex == lane ? (T)3 : x));
    }
    EXPECT(rotate(x, -1) == value_at<T>((programIndex + programCount - 1) % programCount * 2));
    EXPECT(shift(x, 2) == select(programIndex + 2 < programCount, value_at<T>(programIndex * 2 + 4), (T)0));
}

export uniform int check() {
    move<uint8>();
    move<int16>();
    move<int32>();
    move<uint64>();
    move<float>();
    EXPECT(rotate((float16)LANE, opaque(1)) == (float)((programIndex + 1) % programCount));
    EXPECT(extract(LANE == 1, 1) && !extract(LANE == 1, opaque(2)) && insert(LANE < 0, 3, true) == (programIndex == 3));
    if (LANE % 4 == 1) {
        EXPECT(lanemask() == 0x2222222222222222ull >> (64 - programCount) && __movmsk(__mask) == lanemask());
        EXPECT(packmask(programIndex < 4) == 2 && popcnt(programIndex >= 0) == programCount / 4);
    }
    return failure;
}
