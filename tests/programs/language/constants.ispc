// Constant expressions give what the same operations give at run time, and can size arrays.
#include "Inputs/expect.isph"

enum Level { Low = 2, Middle, High = Middle * 4 };
static const uniform int kRows = 3, kCells = kRows * (High - 8);
static const uniform int kPrimes[] = {2, 3, 5, 7};
static const int kSquares = programIndex * programIndex;

// Computes an operation once on constants and once on values that the compiler cannot see.
#define SAME(Type, a, op, b)                                                                                           \
    EXPECT(((uniform Type)(a) op (uniform Type)(b)) == ((uniform Type)opaque(a) op (uniform Type)opaque(b)))

export uniform int check() {
    uniform int8 cells[kCells + kPrimes[2] + programCount + (kRows > 2 && !false ? sizeof(uniform int16) : 0)];
    EXPECT(sizeof(cells) == 12 + 5 + programCount + 2);
    EXPECT(kSquares == (programIndex + opaque(0)) * programIndex);

    SAME(int, -7, /, 2);
    SAME(int, -7, %, 2);
    SAME(uint, -7, /, 2);
    SAME(int, -8, >>, 1);
    SAME(uint, -8, >>, 1);
    SAME(uint8, 200, +, 100);
    SAME(uint16, 300, *, 300);
    SAME(int8, -1, <, 1);
    SAME(uint64, -1, <, 1);
    SAME(int64, 1, <<, 40);
    SAME(float16, 2047, +, 2);
    SAME(float, 16777216, +, 1);
    SAME(double, 16777216, +, 1);

    EXPECT((uniform int)-2.9 == -2 && (uniform uint8)200.5 == 200 && (uniform bool)0.25);
    EXPECT((uniform double)0xffffffff == 4294967295.0d && (uniform int64)(uniform int8)0x80 == -128);
    EXPECT(0.0 / 0.0 != 0.0 / 0.0 && !(0.0 / 0.0 < 1.0));
    EXPECT(sizeof(1) == 4 && sizeof(3000000000) == 4 && sizeof(5000000000) == 8 && sizeof(1ll) == 8);
    EXPECT(2k == 2048 && 6Gull == 6ull << 30 && 0b101 == 5);
    EXPECT(sizeof(float) == 4 * programCount && sizeof(uniform float<3>) == 16);
    return 0;
}
