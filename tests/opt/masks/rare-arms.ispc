// A test of the mask stays where it saves much: round a long chain of conditions, a packed store or a slow conversion.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @chain_
// CHECK: icmp {{.*}} <8 x i32>
// CHECK-NOT: masked.load
// CHECK: br i1
// CHECK: masked.load
unmasked bool chain(int key, const uniform float a[], const uniform float b[], const uniform float c[],
                    const uniform float d[]) {
    return key < 3 && a[programIndex] > 0 && b[programIndex] > 0 && c[programIndex] > 0 && d[programIndex] > 0;
}

// CHECK-LABEL: define {{.*}} @pack_
// CHECK-NOT: masked.store
// CHECK: br i1
// CHECK: masked.store
unmasked void pack(uniform int out[], int key) {
    if (key < 3)
        packed_store_active(out, key);
}

// CHECK-LABEL: define {{.*}} @truncate_
// CHECK-NOT: fptosi
// CHECK: br i1
// CHECK: fptosi
unmasked int64 truncate(int key, const uniform double x[]) { return key < 3 ? (int64)x[programIndex] : 0; }

// A short arm is the only reader of a long computation, which moves into it.
// CHECK-LABEL: define {{.*}} @record_
// CHECK-NOT: llvm.fma
// CHECK: br i1
// CHECK: llvm.fma
unmasked void record(uniform float out[], int key, float x) {
    const float wave = exp(-x) * log(x);
    if (key < 3)
        out[programIndex] = wave;
}
