// The loop over depth is four tile loads and four products, with no configuration, store or spill.
// RUN: %weft %s --target=avx512spr-x16 --emit-asm -o - | FileCheck %s
// RUN: %weft %s --target=avx512spr-x16 --emit-asm -o - | FileCheck %s --check-prefix=LOADS
#include <matrix.isph>

// CHECK: callq weft.tiles.switch
// CHECK-COUNT-4: tilezero
// CHECK: [[LOOP:.LBB[0-9_]+]]:{{.*}}
// CHECK-NOT: {{call|tilecfg|tilestored|tilezero|%[xyz]mm}}
// CHECK: tdpbusd
// CHECK-NOT: {{call|tilecfg|tilestored|tilezero|%[xyz]mm|LBB}}
// CHECK: tdpbusd
// CHECK-NOT: {{call|tilecfg|tilestored|tilezero|%[xyz]mm|LBB}}
// CHECK: tdpbusd
// CHECK-NOT: {{call|tilecfg|tilestored|tilezero|%[xyz]mm|LBB}}
// CHECK: tdpbusd
// CHECK-NOT: {{call|tile|tdp|%[xyz]mm|LBB}}
// CHECK: j{{[a-z]+}} .LBB
// CHECK-NOT: {{tdp|tileloadd}}
// CHECK: .Lfunc_end1:

// LOADS-COUNT-4: tileloadd
// LOADS-NOT: tileloadd
// LOADS: .Lfunc_end1:
__attribute__((external_only))
export void multiply(const uniform uint8 a[], const uniform int8 b[], uniform int c[]) {
    const uniform int size = 512;
    for (uniform int row = 0; row < size; row += 32)
        for (uniform int col = 0; col < size; col += 32) {
            matrix<int32, 32, 32, matrix_acc> sum;
            matrix_fill(sum, 0);
            for (uniform int depth = 0; depth < size; depth += 64) {
                matrix<uint8, 32, 64, matrix_a> left;
                matrix<int8, 64, 32, matrix_b> right;
                matrix_load(left, a + row * size + depth, size);
                matrix_load(right, b + depth * size + col * 4, size * 4, matrix_packed);
                matrix_mad(sum, left, right);
            }
            matrix_store(sum, c + row * size + col, size);
        }
}
