// Where the same tokens could be read in two ways, the values show which way they were.
// RUN: %weft %s --target=sse2-i32x4 --woff -o %t.o && %cxx %t.o %host -o %t && %t

#define EXPECT(condition)                                                                                              \
    if (!(condition))                                                                                                  \
    return __LINE__

#define SIZE 5
#define UP_TO(n) 0...n

typedef int Name;
struct Pair {
    int Name;
    Name Pair;
};
enum { FIRST = 1 << 2, SECOND, };

template <typename T> uniform int bytes() { return sizeof(T); }
template <int N> uniform int twice(uniform int x) { return N * x; }
template <> uniform int twice<0>(uniform int x) { return -1; }

extern "C" {
uniform int opaque(uniform int);
}

static uniform Pair operator<(uniform Pair a, uniform Pair b) { return b; }

static uniform int literals() {
    EXPECT(0b1100 == 12 && 0XfF == 255 && 010 == 8 && 0 == 00);
    EXPECT(2k == 2048 && 0x2M == 2097152 && 6GuLL == 6442450944 && sizeof(1ll) == 8 && sizeof(1lu) == 4);
    EXPECT(0xe+1 == 15 && 0x1E-1 == 29);
    EXPECT(sizeof(1.) == 4 && sizeof(.5d) == 8 && sizeof(1f16) == 2 && sizeof(1d0) == 8 && sizeof(0x1.dp0) == 4);
    EXPECT(1d-3 == 0.001d && 1.5D+2 == 150 && 1e2d == 100 && 0x1.8p+1f16 == 3 && 0.1 != 0.1d);
    EXPECT(1.00000005960464477539062500001 > 1);
    EXPECT(FLT_MAX == 3.4028235e38 && FLT_MIN == 1.17549435e-38 && F16_MAX == 65504 && F16_MIN == 6.103515625e-5);
    EXPECT(DBL_MAX == 1.7976931348623157d308 && DBL_MIN == 2.2250738585072014d-308);
    return 0;
}

static uniform int operators() {
    uniform int a = opaque(2), b = 3, c;
    EXPECT(a + b * 4 == 14 && 20 - a - b == 15 && a << 1 + 1 == 8 && (a | b ^ 1 & 3) == 2 && -a % b == -2);
    EXPECT((a > 1 ? 1 : a > 0 ? 2 : 3) == 1 && (a < b == true) && (true || false && false));
    c = a = b;
    EXPECT(c == 3 && a+++b == 6 && a == 4 && (c += 1, c) == 4);
    if (a == 0)
        if (b == 0)
            c = 1;
        else
            c = 2;
    EXPECT(c == 4);
    return 0;
}

static uniform int names(uniform int Pair) {
    EXPECT((Pair) - 1 == 6 && (Pair) * 2 == 14);
    EXPECT((uniform Name) - 1.5 == -1);
    {
        uniform Name Name = 3;
        Name * 2;
        EXPECT(Name < 4);
    }
    uniform Name after = 1;
    uniform struct Pair p = {1, 2}, q = {3, 4};
    EXPECT(p.Name < 2 && (p < q).Pair == 4 && SECOND == 5);
    uniform int twice = 1, operator = 2;
    EXPECT(twice < 2 && operator + (1) == 3);
    const uniform implicit = 7.5;
    unsigned uniform wraps = -1;
    EXPECT(implicit == 7 && wraps > 0);
    return 0;
}

static uniform int declarators() {
    uniform int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    uniform int(*uniform row)[3] = grid + 1, *uniform cells[2] = {grid[0], grid[1]};
    uniform int (*uniform functions[2])(uniform int) = {names, names};
    EXPECT((*row)[2] == 6 && sizeof cells == 16 && sizeof(uniform int *uniform[3]) == 24 && functions[1](7) == 0);
    EXPECT(bytes<uniform float<4>>() == 16 && twice<SIZE - 2>(2) == 6 && twice<(3 > 4)>(2) == -1);
    return 0;
}

static uniform int ranges(uniform int n) {
    uniform int seen[16] = {0};
    foreach (i = 0...SIZE)
        ++seen[i];
    foreach (i = UP_TO(n + 1))
        ++seen[i];
    foreach (i = 1...0x3)
        ++seen[i];
    EXPECT(seen[0] == 2 && seen[2] == 3 && seen[3] == 1 && seen[4] == 1 && seen[5] == 0);
    return 0;
}

export uniform int check() {
    const uniform int results[] = {literals(), operators(), names(7), declarators(), ranges(2)};
    for (uniform int i = 0; i < 5; ++i)
        if (results[i] != 0)
            return results[i];
    return 0;
}
