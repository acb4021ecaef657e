// Each of these shuffles the bytes of one register in a way on which LLVM's back end alone never finishes.
// RUN: %weft %s --target=avx512icl-x64 --woff --emit-asm -o - | FileCheck %s
// RUN: %weft %s --target=avx512skx-x64 --woff -o %t.o
// RUN: %weft %s --target=avx512skx-x16 --woff -o %t.o

// CHECK-LABEL: every_second:
// CHECK:       vpermb
export void every_second(uniform uint8 out[], const uniform uint8 values[], uniform int count) {
    foreach (i = 0 ... count)
        out[2 * i] = values[i] ^ 1;
}

// CHECK-LABEL: every_third:
// CHECK:       vmovdqu8 {{.*}}(%rdi) {%k
export void every_third(uniform int8 out[], const uniform int16 values[]) {
    foreach (i = 0 ... 2)
        out[3 * i] = values[2 * i] + 1;
}

// CHECK-LABEL: repeated:
// CHECK:       vpermb
export void repeated(uniform int8 out[], const uniform int8 a[], const uniform int8 b[]) {
    const int8 sum = a[programIndex] + b[programIndex];
    out[programIndex] = shuffle(sum, programIndex / 3);
}

// CHECK-LABEL: resampled:
// CHECK:       vmovdqu8 {{.*}}(%rdi) {%k
export void resampled(uniform int8 out[], const uniform int8 values[]) {
    foreach (i = 0 ... 23)
        out[i] = values[i * 3 / 4] + 1;
}
