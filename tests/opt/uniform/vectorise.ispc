// RUN: %weft %s --target=avx2-i32x8 --remarks --emit-asm -o %t.s 2>&1 | FileCheck %s --check-prefix=SAID
// RUN: FileCheck %s < %t.s

// CHECK-LABEL: {{^}}clear:
// CHECK: memset
export void clear(uniform int to[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        to[i] = 0;
}

// CHECK-LABEL: {{^}}waves:
// CHECK: vfmadd{{.*}}%ymm
export void waves(uniform float to[], const uniform float from[], uniform int count) {
    // SAID: :[[@LINE+1]]:{{.*}} remark: this uniform loop was vectorised
    for (uniform int i = 0; i < count; ++i)
        to[i] = exp(from[i]) + sin(from[i]);
}

// A floating-point sum keeps its order.
// CHECK-LABEL: {{^}}total:
// CHECK-NOT: vaddps
// CHECK: .Lfunc_end
export uniform float total(const uniform float from[], uniform int count) {
    uniform float sum = 0;
    for (uniform int i = 0; i < count; ++i)
        sum += from[i];
    return sum;
}

// CHECK-LABEL: {{^}}largest.apart:
// CHECK: vpmaxsd {{.*}}%ymm
export void largest(uniform int result[], const uniform int from[], uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        result[0] = max(result[0], from[i]);
}
