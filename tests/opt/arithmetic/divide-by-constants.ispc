// A small integer over a constant becomes a product only where every quotient keeps its bits.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'by a constant' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %weft --pic --target=sse4.2-i32x4 %s -o %t.o && %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);

static noinline float ofByte(uint8 x) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: division of a small integer by a constant became a product with the same bits
    return (float)x / 255;
}

static noinline float ofWord(int16 x) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: division of a small integer by a constant became a product with the same bits
    return (float)x / 32767;
}

// There are too many values to try.
static noinline float ofInteger(int x) { return (float)x / 255; }

export uniform int check() {
    const uniform float byteScale = opaque(255), wordScale = opaque(32767);
    int wrong = 0;
    foreach (i = opaque(-32768) ... 32768) {
        wrong |= intbits(ofByte(i)) != intbits((float)(uint8)i / byteScale) ? 1 : 0;
        wrong |= intbits(ofWord(i)) != intbits(i / wordScale) ? 2 : 0;
        wrong |= intbits(ofInteger(i * 511)) != intbits(i * 511 / byteScale) ? 4 : 0;
    }
    return reduce_max(wrong);
}
