// A gang whose lanes share an address combines its operands, and makes one atomic access.
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s --implicit-check-not=atomicrmw \
// RUN:     --implicit-check-not='br i1'

// CHECK: atomicrmw max
// CHECK: atomicrmw umin
// CHECK: atomicrmw fmin
// CHECK: atomicrmw xor
// CHECK: atomicrmw xchg
unmasked void update(uniform int ints[], uniform uint64 longs[], uniform float floats[]) {
    ints[programIndex + 8] = atomic_max_global(ints, ints[programIndex + 8]);
    longs[programIndex + 8] = atomic_min_global(longs, longs[programIndex + 8]);
    floats[programIndex + 8] = atomic_min_global(floats, floats[programIndex + 8]);
    ints[programIndex + 8] = atomic_xor_global(ints, ints[programIndex + 8]);
    ints[programIndex + 8] = atomic_swap_global(ints, ints[programIndex + 8]);
}
