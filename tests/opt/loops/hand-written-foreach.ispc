// RUN: %weft %s --target=avx2-i32x8 --remarks --emit-asm -o %t.s 2>&1 | FileCheck %s --check-prefix=SAID
// RUN: FileCheck %s < %t.s

// CHECK-LABEL: {{^}}twice:
// CHECK: vmovups %ymm{{[0-9]+}}, {{.*}}(%rdi
export void twice(uniform float to[], const uniform float from[], uniform int count) {
    // SAID: :[[@LINE+1]]:{{.*}} remark: this loop runs without a mask for as long as all its lanes go on
    for (int i = programIndex; i < count; i += programCount)
        to[i] = 2 * from[i];
}

// A short constant range needs no mask either.
// CHECK-LABEL: {{^}}drop_alpha:
// CHECK-NOT: vmaskmov
// CHECK: .Lfunc_end
export void drop_alpha(uniform float to[], const uniform float from[], uniform int count) {
    for (uniform int p = 0; p < count; ++p)
        foreach (c = 0 ... 3)
            to[3 * p + c] = from[4 * p + c];
}

// Nor does a `cif` whose lanes all agree.
// CHECK-LABEL: {{^}}raise:
// CHECK: vmovups %ymm{{[0-9]+}}, {{.*}}(%rdi
export void raise(uniform float to[], const uniform float from[], uniform int count) {
    foreach (i = 0 ... count)
        cif (from[i] > 0)
            to[i] = from[i] + 1;
}

// A short loop is kept within a line of code, and a half is not loaded into a register that is in use.
// CHECK-LABEL: {{^}}weigh:
// CHECK: .p2align 6,
// CHECK-NOT: vpinsrw
// CHECK: .Lfunc_end
export uniform float weigh(const uniform float16 scales[], const uniform float values[], uniform int count) {
    float sum = 0;
    for (uniform int block = 0; block < count; ++block)
        sum += values[8 * block + programIndex] * (uniform float)scales[17 * block];
    return reduce_add(sum);
}
