// Bit-fields keep only the bits that fit, at uniform and varying addresses, and touch no byte but their own.
#include "Inputs/expect.isph"

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

enum Sign { Minus = -1, Plus = 1 };
enum Mode : uint8 { Off, On, Both };
struct Flags {
    uint32 layer : 3, weight : 12;
    int : 2;
    int delta : 5;
    bool isShown : 1;
    Mode mode : 2;
    Sign sign : 2;
    int : 0;
    uint8 after;
};
struct __attribute__((packed)) Long { uint8 first : 3; int64 value : 63; };
struct __attribute__((packed)) Three { uint32 value : 20; };

static const uniform Flags table[2] = {{5, 1000, -3, true, Both, Minus, 9}, {.weight = 0x1fff}};

constexpr uniform Flags wrapped() {
    uniform Flags flags = {};
    flags.delta = 15;
    ++flags.delta;
    flags.weight -= 1;
    return flags;
}
static noinline Flags raised(Flags flags) {
    flags.layer += 4;
    return flags;
}

static_assert(sizeof(uniform Flags) == 8 && sizeof(uniform Long) == 9 && sizeof(uniform Three) == 3);
static_assert(wrapped().delta == -16 && wrapped().weight == 4095 && table[1].weight == 4095);

export uniform int check() {
    const int lane = programIndex;
    uniform Flags flags = table[opaque(0)];
    EXPECT(*(uniform uint32 *uniform)&flags == (5 | 1000 << 3 | 29 << 17 | 1 << 22 | 2 << 24 | 3 << 26));
    EXPECT(flags.delta == -3 && flags.isShown && flags.mode == Both && flags.sign == Minus && flags.after == 9);
    EXPECT((flags.layer = opaque(9)) == 1 && flags.weight-- == 1000 && (flags.delta *= 6) == 14 && flags.weight == 999);

    Flags varied = {lane, lane * 1000, -lane};
    if (lane & 1)
        varied = raised(flags);
    EXPECT(varied.layer == (lane & 1 ? 5 : lane % 8) && varied.weight == (lane & 1 ? 999 : lane * 1000 % 4096));

    uniform Flags cells[programCount] = {};
    cells[lane] = varied;
    if (lane > 0)
        cells[lane].delta = lane + 14;
    const Flags back = cells[lane];
    EXPECT(back.weight == varied.weight && cells[lane].layer == varied.layer && cells[lane].isShown == (lane & 1));
    EXPECT(back.delta == (lane == 0 ? 0 : (lane + 30) % 32 - 16) && cells[1].sign == Minus);

    uniform Long *uniform longs = (uniform Long *uniform)guarded_end(9 * programCount);
    uniform Three *uniform threes = (uniform Three *uniform)guarded_end(3 * programCount);
    longs[lane] = {7, -lane * 0x10000000001ll};
    longs[0].value = 1ll << 62;
    threes[lane].value = 0xfffff - lane;
    threes[programCount - 1].value += 0x100000;
    EXPECT(longs[lane].first == 7 && longs[lane].value == (lane == 0 ? -(1ll << 62) : -lane * 0x10000000001ll));
    EXPECT(threes[lane].value == 0xfffff - lane && longs[1].value == -0x10000000001ll);

    soa<4> Flags blocks[2];
    blocks[6] = flags;
    blocks[6].layer += 8;
    const uniform int &copy = flags.delta;
    EXPECT(blocks[6].layer == 1 && blocks[6].weight == 999 && copy == 14);
    return 0;
}
