// An accessor that is inlined several times tests its flag once, and its gathers take their indices apart once.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --woff --remarks %s -o %t.o 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %weft --pic --target=avx2-i32x8 --woff --emit-asm %s -o - | FileCheck %s

extern "C" uniform int opaque(uniform int value);

struct Bytes {
    const uint8 *first;
    int stride;
    bool isPacked;
};

static inline int get(const uniform Bytes bytes, uniform int offset, int k) {
    // REMARK: :[[@LINE+1]]:{{.*}} remark: this branch is joined to the one before it, which has the same condition
    return bytes.isPacked ? bytes.first[k + offset] : bytes.first[(k + offset) * bytes.stride];
}

noinline int corners(const uniform Bytes *uniform bytes, int k, uniform int row) {
    const int top = get(*bytes, 0, k) + 3 * get(*bytes, row, k);
    return top * 5 + get(*bytes, 2 * row, k);
}

// CHECK-LABEL:   {{^}}column
// CHECK-COUNT-2: vpextrq
// CHECK-NOT:     vpextrq
// CHECK:         retq
unmasked int column(const uniform uint8 bytes[], int twice, uniform int row) {
    const int k = twice >> 1;
    return bytes[k + 1] + bytes[k + row] + bytes[row + k + row];
}

export uniform int check() {
    uniform uint8 data[256];
    for (uniform int i = 0; i < 256; ++i)
        data[i] = i;
    for (uniform int stride = 1; stride < opaque(3); ++stride) {
        const uniform Bytes bytes = {data, stride, stride == 1};
        const int k = programIndex % 3 == 0 ? 1 << 28 : programIndex * 5 % 16;
        if (k < 16 && corners(&bytes, k, opaque(20)) != stride * (21 * k + 340))
            return stride;
    }
    return all(column(data, programIndex * opaque(6), opaque(9)) == 9 * programIndex + 28) ? 0 : 3;
}
