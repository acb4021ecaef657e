// Votes, reductions and scans agree with a loop over the lanes that are on.
#include "expect.isph"

static inline uniform int term(uniform int lane) { return (lane * 7 + 3) % 11 - 4; }

template <typename T> static noinline void reduce(uniform int pattern) {
    uniform T terms[programCount], before[programCount];
    uniform T sum = 0, least = 0, greatest = 0;
    uniform bool isFirst = true;
    for (uniform int lane = 0; lane < programCount; ++lane) {
        const uniform T value = (uniform T)term(lane);
        terms[lane] = value;
        before[lane] = sum;
        if (is_on(pattern, lane)) {
            sum += value;
            least = isFirst || value < least ? value : least;
            greatest = isFirst || value > greatest ? value : greatest;
            isFirst = false;
        }
    }
    const T x = terms[programIndex];
    const bool on = lanes_of(pattern);
    const T same = on ? (T)5 : x;
    if (on) {
        EXPECT(reduce_add(x) == sum && reduce_min(x) == least && reduce_max(x) == greatest);
        EXPECT(exclusive_scan_add(x) == before[programIndex]);
        uniform T common = 0;
        EXPECT(reduce_equal(x) == (least == greatest) && reduce_equal(same, &common) && common == (T)5);
    }
}

template <typename T> static noinline void scan_bits(uniform int pattern) {
    uniform T before[programCount];
    uniform T bits = 0;
    for (uniform int lane = 0; lane < programCount; ++lane) {
        before[lane] = bits;
        if (is_on(pattern, lane))
            bits |= (uniform T)(1 << lane / 2 % 8);
    }
    const T bit = (T)(1 << LANE / 2 % 8);
    if (lanes_of(pattern))
        EXPECT(exclusive_scan_or(bit) == before[programIndex] && exclusive_scan_and(~bit) == ~before[programIndex]);
}

export uniform int check() {
    for (uniform int pattern = 0; pattern < kPatterns; ++pattern) {
        reduce<int8>(pattern);
        reduce<uint16>(pattern);
        reduce<int32>(pattern);
        reduce<uint64>(pattern);
        reduce<float16>(pattern);
        reduce<float>(pattern);
        reduce<double>(pattern);
        scan_bits<uint8>(pattern);
        scan_bits<int64>(pattern);
        const bool on = lanes_of(pattern);
        if (on)
            EXPECT(all(on) && any(on) && none(!on) && !any(!on) && !all(!on) && !none(on));
    }
    // The sum overflows in the lanes that are off.
    const int risky = LANE == 0 ? 1 : 0x7fffffff;
    if (LANE == 0)
        EXPECT(reduce_add(risky + 1) == 2 && all(risky + 1 == 2));
    return failure;
}
