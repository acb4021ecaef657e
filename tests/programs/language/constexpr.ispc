// Functions that run at compile time and at run time, and the constants that they give.
#include "Inputs/expect.isph"
#include <short_vec.isph>

struct Table { uint32 entries[256]; };
struct Range { int low, high; };
enum Shape { Dot, Line, Square };

constexpr uniform Table crcTable(uniform uint32 polynomial) {
    uniform Table table;
    for (uniform int byte = 0; byte < 256; ++byte) {
        uniform uint32 value = byte;
        for (uniform int bit = 0; bit < 8; ++bit)
            value = value & 1 ? polynomial ^ value >> 1 : value >> 1;
        table.entries[byte] = value;
    }
    return table;
}

constexpr uniform int primesBelow(uniform int limit) {
    uniform bool isComposite[1000] = {};
    uniform int count = 0;
    for (uniform int n = 2; n < limit; ++n) {
        if (isComposite[n])
            continue;
        ++count;
        for (uniform int multiple = n * n; multiple < limit; multiple += n)
            isComposite[multiple] = true;
    }
    return count;
}

constexpr uniform int64 factorial(uniform int n) { return n == 0 ? 1 : n * factorial(n - 1); }
// Its parameter is varying, and still takes a constant.
constexpr int square(int x) { return x * x; }
constexpr void exchange(uniform int &a, uniform int *uniform b) {
    const uniform int held = a;
    a = *b;
    *b = held;
}
constexpr uniform Range ordered(uniform Range range) {
    if (range.low > range.high)
        exchange(range.low, &range.high);
    return range;
}
constexpr uniform int corners(uniform Shape shape) {
    uniform int count = 0;
    switch (shape) {
    case Square:
        count += 2;
    case Line:
        count += 2;
        break;
    default:
        return 1;
    }
    return count;
}
constexpr uniform float root(uniform float x) {
    uniform float guess = x;
    uniform int steps = 0;
    do
        guess = (guess + x / guess) / 2;
    while (++steps < 20);
    return guess;
}
constexpr uniform float<3> turned(uniform float<3> v) {
    v.xy = v.yx;
    return v * 2;
}
constexpr uniform int total(const uniform int values[], uniform int count) {
    uniform int sum = 0;
    for (const uniform int *uniform each = values; each != &values[count]; ++each)
        sum += *each;
    return sum;
}
constexpr uniform int twice(uniform int64 (*uniform f)(uniform int), uniform int x) { return f(f(x)); }
template <typename T> constexpr T power(T base, uniform int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}
template <int N> constexpr uniform int fibonacci() {
    if constexpr (N < 2)
        return N;
    else
        return fibonacci<N - 1>() + fibonacci<N - 2>();
}
template <typename T> T halve(T x) {
    static_assert(sizeof(uniform T) <= 8, "one register");
    if constexpr (sizeof(uniform T) == 4)
        return x / 2;
    else if constexpr (sizeof(uniform T) == 1)
        return x >> 1;
    else
        static_assert(false, "no other size is used");
}

constexpr uniform Table crc = crcTable(0xedb88320);
constexpr uniform int digits[] = {3, 1, 4, 1, 5};
constexpr uniform Range range = ordered({9, 2});
constexpr auto vector = turned({1, 2, 3});
static uniform int cells[4];
constexpr uniform int *uniform cellAt(uniform int index) { return cells + index; }
static uniform int *uniform third = cellAt(2);
static const int perLane[2] = {programIndex, square(5)};
enum Limits { Primes = primesBelow(100) };
// With no variability, each is uniform unless its lanes differ.
constexpr int nine = square(3), doubled = 2 * programIndex;
constexpr Range ranges[] = {{1, nine}, {2, 3}};
constexpr int *start = cells;
static_assert(sizeof(nine) == 4 && sizeof(doubled) == 4 * programCount && sizeof(ranges) == 16 && sizeof(start) == 8);

static_assert(crc.entries[1] == 0x77073096 && crc.entries[255] == 0x2d02ef8d);
static_assert(Primes == 25 && factorial(20) == 2432902008176640000 && square(7) == 49);
static_assert(range.low == 2 && range.high == 9 && total(digits, 5) == 14 && twice(factorial, 3) == 720);
static_assert(corners(Dot) == 1 && corners(Line) == 2 && corners(Square) == 4);
static_assert(root(16) == 4 && vector.x == 4 && vector.z == 6 && power(2.0d, 10) == 1024);
static_assert(fibonacci<40>() == 102334155 && programIndex < programCount);
static_assert(min(3, -4) == -4 && max(1.5, 2.5) == 2.5 && abs(-7) == 7 && abs(-0.5d) == 0.5);
constexpr uniform int<3> clamped = clamp(int<3>{-1, 5, 20}, int<3>{0, 0, 0}, int<3>{9, 9, 9});
static_assert(clamped.x == 0 && clamped.y == 5 && clamped.z == 9);
static_assert(clamp(9, 0, 5) == 5 && clamp(9u, 10u, 20u) == 10 && clamp(0.25, 0.0, 1.0) == 0.25);
static_assert(popcnt(0xf0f) == 8 && count_leading_zeros(1) == 31 && count_trailing_zeros(1ull << 40) == 40);
static_assert(count_leading_zeros((varying int64)255) == 56 && intbits(1.0) == 0x3f800000);

struct Checked {
    int values[square(2)];
    static_assert(sizeof(uniform int) == 4);
};

export uniform int check() {
    const uniform int count = factorial(3), least = min(count, 4);
    uniform float row[count + least];
    constexpr uniform int local[] = {power(2, 2), power(3, 2)};
    constexpr int offset = power(2, 4);
    static const uniform int64 kept = factorial(5);
    EXPECT(sizeof(row) == 40 && sizeof(uniform Checked) == 16 && kept == 120 && offset == 16);
    EXPECT(local[programIndex & 1] == (programIndex & 1 ? 9 : 4) && third == &cells[2]);
    EXPECT(perLane[0] == programIndex && perLane[1] == 25 && doubled == 2 * programIndex && start == cells);
    foreach (i = nine ... ranges[opaque(0)].high + 1)
        cells[i - nine] = i;
    EXPECT(cells[0] == 9);

    const uniform Table later = crcTable(opaque(0xedb88320));
    EXPECT(later.entries[programIndex * 3] == crc.entries[programIndex * 3]);
    EXPECT(primesBelow(opaque(100)) == Primes && factorial(opaque(10)) == 3628800);
    EXPECT(square(programIndex) == programIndex * programIndex && power(programIndex, 2) == square(programIndex));
    EXPECT(halve(programIndex * 2) == programIndex && halve((int8)6) == 3 && halve(3.0) == 1.5);

    switch (opaque(24)) {
    case factorial(4):
        break;
    default:
        return __LINE__;
    }
    for (uniform int i = 0;; ++i)
        if constexpr (programCount > 0)
            break;
        else
            return __LINE__;
    return 0;
}
