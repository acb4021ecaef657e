// A uniform union is C's. In a varying one each lane has its own bytes, whatever the sizes of the members.
#include "Inputs/expect.isph"

union Word { float number; uint32 bits; };
union Wide { double number; uint32 halves[2]; uint8 bytes[8]; bool flag; };
union Triple { float<3> vector; float array[3]; struct { float x, y, z; }; };
union Colour { uint16 all; struct { uint16 red : 5, green : 6, blue : 5; }; };
union Twelve { int words[3]; int16 shorts[4]; };
union Shared { uniform int whole; uniform int16 parts[2]; };
struct Tagged { int8 kind; union { int16 small; int64 large; }; Word word; };
union Address { Tagged *pointer; float real; bool flags[8]; };

static const uniform Wide one = {1.0d};
static const Wide perLane = {.halves = {programIndex, 7}};
static uniform Tagged tagged = {2, {.large = -1}, {.bits = 0x40000000}};

static noinline Wide negated(Wide wide) {
    wide.bytes[7] ^= 0x80;
    return wide;
}
static noinline void increment(uint32 &bits) { ++bits; }
extern "C" noinline uniform Word passed(uniform Word word, uniform Wide wide) {
    word.bits += wide.bytes[0];
    return word;
}
constexpr uniform Wide fromHalves(uniform uint32 low, uniform uint32 high) {
    uniform Wide wide;
    wide.halves[0] = low;
    wide.halves[1] = high;
    return wide;
}
constexpr uint8 topByte(double x) {
    Wide wide = {x};
    return wide.bytes[7];
}

static_assert(sizeof(uniform Wide) == 8 && sizeof(Wide) == 8 * programCount && sizeof(uniform Tagged) == 24);
static_assert(sizeof(Shared) == 4 && one.halves[1] == 0x3ff00000 && topByte(-2.0d) == 0xc0);
static_assert(fromHalves(0, 0x40000000).number == 2);

export uniform int check() {
    const int lane = programIndex;
    const bool isOdd = lane & 1;
    Word word;
    word.number = lane;
    increment(word.bits);
    EXPECT(word.bits == intbits((float)lane) + 1);

    Wide wide = {.number = lane};
    EXPECT(wide.halves[1] == intbits((double)lane) >> 32 && negated(wide).number == -lane);
    // As with any varying variable, the lanes that are off can be read.
    uint32 neighbour = 0;
    if (!isOdd)
        neighbour = rotate(wide.halves[1], 1);
    EXPECT(isOdd || neighbour == intbits((double)lane + 1) >> 32);
    if (isOdd)
        wide.bytes[lane % 4] = 0xff;
    EXPECT(wide.halves[0] == (isOdd ? 0xffu << 8 * (lane % 4) : 0u));
    if (isOdd)
        wide = perLane;
    EXPECT(wide.halves[0] == (isOdd ? lane : 0) && (!isOdd || wide.halves[1] == 7));
    wide = isOdd ? wide : one;
    uint32 *low = &wide.halves[0];
    *low += 2;
    EXPECT(wide.bytes[0] == (isOdd ? lane + 2 : 2) && wide.bytes[7] == (isOdd ? 0 : 0x3f));

    // Scatters and gathers of whole unions keep every byte.
    uniform Wide wides[programCount];
    uniform Triple triples[programCount];
    Triple triple = {{lane, 2, 3}};
    triple.y += triple.array[0];
    wides[programCount - 1 - lane] = wide;
    triples[lane] = triple;
    const Wide back = wides[programCount - 1 - lane];
    const Triple first = triples[0], own = triples[lane];
    EXPECT(intbits(back.number) == intbits(wide.number) && wides[programCount - 2].halves[0] == 3);
    EXPECT(own.vector.y == lane + 2 && own.z == 3 && first.array[1] == 2 && triples[lane].x == lane);

    Wide several[2] = {{}, perLane};
    several[lane & 1].halves[1] += 1;
    EXPECT(several[0].halves[1] == !isOdd && several[1].halves[1] == 7 + isOdd);

    Twelve twelve = {{lane, 1, 2}};
    if (isOdd)
        twelve.shorts[lane % 4] = -1;
    EXPECT(twelve.words[0] == (lane % 4 == 1 ? lane - 0x10000 : lane) && twelve.shorts[3] == -(lane % 4 == 3));
    if (!isOdd)
        neighbour = rotate(twelve.shorts[0], 1);
    EXPECT(isOdd || neighbour == lane + 1);
    Address address = {&tagged};
    address.flags[7] = false;
    EXPECT(address.pointer->kind == 2 && address.real != 0);

    Colour colour = {0};
    colour.green = 63;
    colour.red = lane;
    EXPECT(colour.all == (0x7e0 | lane % 32) && colour.blue == 0);

    Tagged varied = tagged;
    if (isOdd)
        varied.small = lane;
    Shared shared = {0x20001};
    EXPECT(varied.large == (isOdd ? -0x10000 + lane : -1) && varied.word.number == 2 && shared.parts[1] == 2);
    EXPECT(passed({.bits = opaque(5)}, fromHalves(opaque(2), 0)).bits == 7);
    constexpr uniform Wide kept = fromHalves(1, 2);
    EXPECT(kept.halves[opaque(1)] == 2);
    return 0;
}
