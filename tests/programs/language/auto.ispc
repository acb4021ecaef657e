// `auto` takes the type and the variability of its initializer.
#include "Inputs/expect.isph"

struct Pair { int first, second; };

static uniform int kindOf(uniform int) { return 1; }
static uniform int kindOf(varying int) { return 2; }
static uniform int kindOf(uniform float) { return 3; }
static uniform int kindOf(varying float) { return 4; }
static int next(int x) { return x + 1; }
template <typename T> T doubled(T x) {
    auto sum = x + x;
    return sum;
}

static auto scale = 2.5;
const auto size = 3;

export uniform int check() {
    auto count = opaque(5), lane = programIndex;
    auto real = lane * 0.5;
    varying auto spread = count;
    uniform auto single = scale;
    const auto fixed = count + 1;
    auto copy = fixed;
    ++copy;
    EXPECT(kindOf(count) == 1 && kindOf(lane) == 2 && kindOf(real) == 4 && kindOf(spread) == 2 && kindOf(single) == 3);
    EXPECT(copy == 7 && kindOf(doubled(count)) == 1 && doubled(real) == lane);

    uniform int cells[size] = {1, 2, 3};
    auto first = cells;
    auto *second = first + 1;
    const auto *each = &cells[lane % 3];
    auto &whole = cells;
    auto &last = cells[2];
    const auto &temporary = count * 2;
    last = 30;
    *second = 20;
    EXPECT(sizeof(first) == 8 && sizeof(each) == 8 * programCount && sizeof(whole) == 12 && temporary == 10);
    EXPECT(*each == (lane % 3 == 0 ? 1 : lane % 3 * 10 + 10));

    Pair pair = {lane, 0};
    auto &alias = pair;
    if (lane & 1) {
        auto other = alias;
        alias.second = other.first;
    }
    EXPECT(pair.second == (lane & 1 ? lane : 0));

    auto function = next;
    auto vector = float<2>{real, 1};
    for (auto i = 0; i < size; ++i)
        lane += kindOf(i);
    for (auto &cell = cells[0]; cell < 4;)
        ++cell;
    {
        auto count = count + 1;
        EXPECT(count == 6 && function(lane) == programIndex + 4 && vector.x == real && cells[0] == 4);
    }
    return 0;
}
