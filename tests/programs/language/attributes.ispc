// Alignment of types and variables, and the attributes that change nothing a program can see.
#include "Inputs/expect.isph"

struct Line { int8 byte; } __attribute__((aligned(64)));
struct Outer { int8 first; Line line; };
typedef __attribute__((aligned(256))) int8 Spaced;

__attribute__((aligned(128))) static uniform int8 global;
__attribute__((unmangled)) uniform int plainName(__attribute__((noescape)) uniform int *uniform p) { return *p; }
__attribute__((memory("none"))) static int next(int x) { return x + 1; }

static uniform bool isAligned(void *uniform address, uniform int bytes) {
    return opaque((uniform int)(uniform uintptr_t)address) % bytes == 0;
}

export uniform int check() {
    uniform int8 before = 0;
    uniform Outer outer;
    uniform Spaced spaced;
    __attribute__((aligned(512))) uniform int local = 4;
    EXPECT(sizeof(uniform Line) == 64 && sizeof(outer) == 128);
    EXPECT(isAligned(&before, 1) && isAligned(&global, 128) && isAligned(&outer.line, 64));
    EXPECT(isAligned(&spaced, 256) && isAligned(&local, 512));
    EXPECT(plainName(&local) == 4 && next(1) == 2);
    return 0;
}
