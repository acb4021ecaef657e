// Codegen is plain: each kind of access becomes one builtin, and a local is blended only where it must be.
// RUN: %weft %s --target=avx2-i32x8 --emit-unoptimised-ir -o - | FileCheck %s

// CHECK-LABEL: define internal {{.*}} @locals.body
// CHECK-NOT:   __ispc_blend
// CHECK:       call {{.*}}<8 x float> @__ispc_blend
// CHECK-NOT:   __ispc_blend
// CHECK-NOT:   __ispc_movmsk
// CHECK:       ret
float locals(float x) {
    x = x * 2;
    if (x < 0) {
        float half = x;
        half = half * 0.5f;
        x = half;
    }
    return x;
}

// CHECK-LABEL: define internal {{.*}} @memory.body
// CHECK:       call i64 @__ispc_movmsk
// CHECK:       call <8 x i32> @__ispc_gather
// CHECK:       call void @__ispc_masked_store
// CHECK:       call void @__ispc_scatter
void memory(uniform int table[], int index, int &out) {
    if (index > 0) {
        out = table[index];
        table[index] = 0;
    }
}

// A lane that is off divides by 1, and its condition, which may be poison, never reaches the mask.
// CHECK-LABEL: define internal {{.*}} @divides.body
// CHECK:       select <8 x i1> %mask, <8 x i1> %{{.*}}, <8 x i1> zeroinitializer
// CHECK:       [[SAFE:%.*]] = call <8 x i32> @__ispc_blend{{.*}}, <8 x i32> splat (i32 1))
// CHECK:       sdiv <8 x i32> %{{.*}}, [[SAFE]]
int divides(int a, int b) { return b != 0 ? a / b : 0; }
