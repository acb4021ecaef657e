// What a varying loop reads from fixed places is read before it, and a short `foreach` over bytes fills one register.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @power_
// CHECK: masked.gather
// CHECK: phi <8 x float>
// CHECK-NOT: masked.gather
// CHECK: {{^}}}
unmasked float power(const uniform float table[], int place, int times) {
    float product = 1;
    for (int k = 0; k < times; ++k)
        product *= table[place];
    return product;
}

// CHECK-LABEL: define {{.*}} @halve_
// CHECK: store <16 x i8>
unmasked void halve(uniform uint8 block[]) {
    foreach (i = 0 ... 16)
        block[i] = block[i] >> 1;
}
