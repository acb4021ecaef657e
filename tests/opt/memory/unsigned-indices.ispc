// Neighbours at an unsigned index are one gather, and still wrap where the program does.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s
// RUN: %weft --target=avx2-i32x8 --woff --emit-asm %s -o - | FileCheck %s --check-prefix=ASM
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);
extern "C" void *uniform mmap(void *uniform at, uniform uint64 bytes, uniform int protection, uniform int flags,
                              uniform int file, uniform int64 offset);

static noinline int colour(const uniform uint8 texels[], uint at) {
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} remark: gather shares its unsigned index with its neighbours, unless that may wrap
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 3 gathers of neighbouring elements share their addresses
    return texels[at] + 256 * texels[at - 1] + 65536 * texels[at + 1];
}

// The mask of a public function has a lane on, so there is an address for the lanes that are off to repeat.
// ASM-LABEL: {{^}}word_
// ASM-NOT: cmov
// ASM: ret
int word(const uniform int16 words[], int at) { return words[at]; }

export uniform int check() {
    // Readable and writable; private, anonymous and without reserve.
    uniform uint8 *uniform ring = (uniform uint8 * uniform) mmap(NULL, 1ull << 32, 3, 0x4022, -1, 0);
    for (uniform int i = -20; i < 20; ++i)
        ring[(uniform uint)i] = 50 + i;
    for (uniform int first = -16; first < 10; ++first) {
        const int at = opaque(first) + ((programIndex * opaque(3)) & 7);
        if (any(colour(ring, at) != 50 + at + 256 * (49 + at) + 65536 * (51 + at)))
            return 1;
    }
    return 0;
}
