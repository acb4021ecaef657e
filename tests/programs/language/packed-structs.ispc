// Packed members lie at any address, and every kind of access still reaches them.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

struct __attribute__((packed)) Five { uint8 tag; float value; };
struct Eleven { int16 a; int64 b; int8 c; } __attribute__((packed));
typedef struct { int8 tag; int words[3]; } __attribute__((__packed__, aligned(2))) Fourteen;
struct OneMember { int8 tag; __attribute__((packed)) int loose; int16 placed; };
struct Quad { float<4> v; };
struct __attribute__((packed)) Nested { int8 tag; Quad quad; double<2> pair; };

static const uniform Five table[3] = {{1, 1.5}, {2, 2.5}, {3, 3.5}};

#define OFFSET(T, member) ((uniform int64)&((uniform T *uniform)NULL)->member)

static noinline uniform Quad uniformQuad(uniform float x) {
    uniform Quad quad = {{x, x + 1, x + 2, x + 3}};
    return quad;
}

static noinline Quad varyingQuad(float x) {
    Quad quad = {{x, x + 1, x + 2, x + 3}};
    return quad;
}

static noinline float total(Quad quad) { return quad.v.x + quad.v.y + quad.v.z + quad.v.w; }
static noinline void twice(Quad &quad) { quad.v *= 2; }
static noinline void twice(uniform Quad &quad) { quad.v *= 2; }
static noinline void keep(void *uniform) {}

static noinline uniform bool arraysWork(uniform int count) {
    uniform Five *uniform fives = (uniform Five *uniform)guarded_end(count * 5);
    uniform Eleven *uniform elevens = (uniform Eleven *uniform)guarded_end(count * 11);
    foreach (i = 0 ... count) {
        Five five = {i, i * 0.5};
        fives[i] = five;
    }
    foreach (i = 0 ... count) {
        elevens[i].a = fives[i].tag;
        elevens[i].b = (int64)(fives[count - 1 - i].value * 2) << 33;
        elevens[i].c = -i;
        if (i % 3 == 0)
            elevens[i].a += 1000;
    }
    foreach (i = 0 ... count)
        fives[i].value += 1;
    for (uniform int i = 0; i < count; ++i) {
        const uniform Eleven each = elevens[i];
        if (each.a != i + (i % 3 == 0 ? 1000 : 0) || each.b != (uniform int64)(count - 1 - i) << 33 || each.c != -i ||
            ((uniform uint8 *uniform)fives)[5 * i] != i || fives[i].value != i * 0.5 + 1)
            return false;
    }
    return true;
}

export uniform int check() {
    if (sizeof(uniform Five) != 5 || sizeof(uniform Eleven) != 11 || sizeof(uniform Fourteen) != 14 ||
        sizeof(uniform OneMember) != 8 || sizeof(uniform Nested) != 49 || sizeof(varying Five) != 5 * programCount)
        return 1;
    if (OFFSET(Eleven, c) != 10 || OFFSET(Fourteen, words) != 1 || OFFSET(OneMember, loose) != 1 ||
        OFFSET(OneMember, placed) != 6 || OFFSET(Nested, pair) != 17)
        return 2;
    for (uniform int count = 1; count < 100; count += 7)
        if (!arraysWork(count))
            return 3;
    if (any(table[programIndex % 3].value != programIndex % 3 + 1.5))
        return 4;

    const uniform float one = opaque(1);
    uniform Nested nested[3] = {{1, uniformQuad(one), {5, 6}}, {2, {{1, 1, 1, 1}}, {7, 8}}};
    keep(nested);
    nested[2].quad = nested[0].quad;
    twice(nested[opaque(2)].quad);
    nested[1].pair += nested[0].pair;
    if (any(total(nested[2].quad) != 20) || nested[1].pair.y != 14 || nested[1].tag != 2)
        return 5;

    // A uniform first member leaves the varying ones unaligned.
    struct __attribute__((packed)) Mixed { uniform int8 tag; Quad quad; int number; };
    Mixed mixed = {1, varyingQuad(programIndex * one), programIndex};
    keep(&mixed);
    Mixed other = mixed;
    if (programIndex % 2 == 0) {
        twice(other.quad);
        other.number = 0;
        mixed.quad = other.quad;
    }
    if (any(total(mixed.quad) != (4 * programIndex + 6) * (2 - programIndex % 2)) ||
        any(other.number != programIndex % 2 * programIndex))
        return 6;

    soa<2> Eleven blocks[40];
    foreach (i = 0 ... 80)
        blocks[i].b = i;
    return sizeof(blocks) == 40 * 22 && blocks[opaque(79)].b == 79 ? 0 : 7;
}
