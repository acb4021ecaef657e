// RUN: %weft --target=avx2-i32x8 --emit-asm %s -o - | FileCheck %s --implicit-check-not=vtestps --implicit-check-not=vmovmskps

// An operand of `?:`, `&&` or `||` that reads memory or calls a function is skipped if no lane needs it. Where it turns
// out to be cheap, nothing remains of that test.
static const uniform int weights[] = {3, 5, 9};

static bool isOdd(int x) { return (x & 1) != 0; }

// CHECK-LABEL: weigh:
// CHECK: vpcmpgtd
__attribute__((external_only)) export void weigh(uniform int out[], const uniform int values[], uniform int level) {
    int sum = 0;
    for (uniform int k = 0; k < 3; ++k)
        sum += values[k * programCount + programIndex] > level ? weights[k] : 0;
    out[programIndex] = sum;
}

// CHECK-LABEL: classify:
// CHECK: vpcmpgtd
__attribute__((external_only)) export void classify(uniform int values[], uniform int level) {
    const int x = values[programIndex];
    values[programIndex] = x > level && isOdd(x) ? 7 : 2;
}
