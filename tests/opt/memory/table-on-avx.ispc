// On AVX each half of a table is broadcast before it is permuted. A table that may end at any entry is read by a
// volatile load, and LLVM's back end loops for ever if it can see that load behind the broadcast.
// RUN: %weft %s --target=avx1-i32x8 --emit-llvm-text -o - | FileCheck %s

// CHECK:      [[WHOLE:%.*]] = load volatile <8 x i32>
// CHECK-NEXT: freeze <8 x i32> [[WHOLE]]
// CHECK:      @llvm.x86.avx.vpermilvar.ps.256
export void pick(uniform int out[], const uniform int table[], const uniform int keys[], uniform int count) {
    foreach (i = 0 ... count)
        out[i] = table[keys[i] & 7];
}
