// A small array of varying values stays in registers, even where permutations are cheap.
//
// RUN: %weft --target=avx512skx-x16 --tune=zen4 --remarks %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=permutations

unmasked float advance(float x, float y, float z, int axis) {
    float place[3] = {x, y, z};
    // CHECK: gather in an array of 3 varying values became blends
    return place[axis];
}
