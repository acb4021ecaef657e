// What a header that is shared with C uses: the standard headers, underlying types, `alignas` and `#pragma pack`.
#include "Inputs/expect.isph"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum Small : uint8_t { Zero, Most = 255 };
enum Signed : int16_t { Least = -32768, Next };
enum Large : uint64_t { Top = UINT64_C(1) << 63 };
typedef enum : unsigned { High = 0x80000000 } Plain;

struct Aligned { int8_t tag; alignas(16) float values[2]; alignas(double) _Bool flag; int16_t last __attribute__((aligned(4))); };
struct alignas(32) Block { size_t count; };
#pragma pack(push, 2)
struct Two { int8_t tag; double value; };
#pragma pack(push, inner, 1)
struct One { int8_t tag; struct Two twos[2]; int32_t value; };
#pragma pack(pop, inner)
struct StillTwo { int8_t tag; int32_t value; };
#pragma pack(pop)
struct Natural { int8_t tag; int32_t value; };

static_assert(sizeof(uniform Small) == 1 && sizeof(uniform Signed) == 2 && sizeof(Large) == 8 * programCount);
static_assert(offsetof(Aligned, values[1]) == 20 && offsetof(Aligned, flag) == 24 && offsetof(Aligned, last) == 28);
static_assert(alignof(Aligned) == 16 && sizeof(uniform Block) == 32 && sizeof(uniform size_t) == 8);
static_assert(sizeof(uniform Two) == 10 && offsetof(struct One, twos[1].value) == 13 && sizeof(uniform One) == 25);
static_assert(offsetof(StillTwo, value) == 2 && offsetof(Natural, value) == 4);
static_assert(offsetof(varying Natural, value) == 4 * programCount);
_Static_assert(SIZE_MAX == UINT64_MAX && sizeof(uniform intmax_t) == 8 && sizeof(INT64_C(1)) == 8, "as in C");

static int nameOf(Small small) {
    switch (small) {
    case Zero:
        return 0;
    case Most:
        return 1;
    }
}

export uniform int check() {
    const int lane = programIndex;
    uniform Small smalls[programCount];
    smalls[lane] = lane & 1 ? Most : Zero;
    const Signed sign = (Signed)(Next + lane);
    EXPECT(smalls[lane] + 1 == (lane & 1 ? 256 : 1) && nameOf(smalls[lane]) == (lane & 1));
    EXPECT(sign < 0 && (int64)sign == lane - 32767 && sign > Least && Top > 0 && High > 0 && Top >> 63 == 1);

    alignas(128) uniform int8_t buffer[3];
    uniform One ones[programCount];
    ones[lane] = {1, {{2, lane}, {3, 0.5}}, lane};
    One own = ones[lane];
    if (lane & 1)
        own.twos[1].value += own.twos[0].value;
    EXPECT((uintptr_t)buffer % 128 == 0 && own.value == lane && own.twos[1].value == (lane & 1 ? lane + 0.5 : 0.5));
    return 0;
}
