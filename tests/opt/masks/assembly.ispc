// What is left of masks in the machine code.
//
// RUN: %weft --target=avx2-i32x8 --emit-asm %s -o - | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: %weft --target=avx512skx-x16 --emit-asm %s -o - | FileCheck %s

static noinline void add(varying float &sum, float term) { sum += term; }

// The main body of a foreach over arrays has no mask, blend or gather. Its masked twin is a jump.
// CHECK-LABEL: saxpy:
// CHECK: Inner Loop Header
// CHECK-NOT: {{mask|blend|gather|scatter|%k}}
// CHECK: vfmadd
// CHECK-NOT: {{mask|blend|gather|scatter|%k}}
// CHECK: j{{[a-z]+}} .LBB
// CHECK: {{vmaskmovps|%k}}
// CHECK-LABEL: {{^}}saxpy___
// CHECK-NOT: vfmadd
// CHECK: jmp saxpy
export void saxpy(uniform float out[], const uniform float x[], uniform float a, uniform int count) {
    foreach (i = 0 ... count) {
        out[i] += a * x[i];
    }
}

// Nothing is blended or repacked in a loop whose variables die with it.
// CHECK-LABEL: {{^}}escape___
// CHECK: Inner Loop Header
// CHECK-NOT: {{blend|pack|vpmov[sz]x|vpsll}}
// AVX2: {{vtestps|vmovmskps}}
// CHECK: j{{[a-z]+}} .LBB
int escape(float x, float c) {
    int steps = 0;
    for (; x < 4; x = x * x + c)
        ++steps;
    return steps;
}

// A varying counter that is the same in all lanes indexes as a uniform one does.
// CHECK-LABEL: {{^}}polynomial___
// CHECK-NOT: gather
// CHECK: ret
float polynomial(const uniform float terms[], uniform int count, float x) {
    float sum = 0;
    for (int i = 0; i < count; ++i)
        sum = sum * x + terms[i];
    return sum;
}

// CHECK-LABEL: {{^}}accumulate:
// CHECK: {{call|jmp}}{{.*}} add.body.all
export void accumulate(varying float *uniform sum) { add(*sum, programIndex); }
