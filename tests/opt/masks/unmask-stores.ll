; RUN: %weft-opt --target=avx2-i32x8 --passes=unmask-stores --remarks %s 2>&1 | FileCheck %s
; RUN: %weft-opt --target=avx512skx-x8 --passes=unmask-stores %s | FileCheck %s --check-prefix=AVX512

; AVX512-NOT: br i1
; CHECK: remark: these stores have a copy without a mask, for when every lane is on

declare void @__ispc_masked_store(ptr, <8 x i32>, <8 x i1>)
declare void @outside()

; CHECK-LABEL: @three(
; CHECK: br i1 %{{.*}}, label %[[WHOLE:.*]], label %[[PART:.*]]
; CHECK: [[WHOLE]]:
; CHECK-COUNT-3: masked_store({{.*}} splat (i1 true))
; CHECK: phi <8 x i32>
; CHECK: [[PART]]:
; CHECK-COUNT-3: masked_store({{.*}} %m)
define <8 x i32> @three(ptr %p, ptr %q, ptr %r, <8 x i32> %v, <8 x i1> %m) {
  call void @__ispc_masked_store(ptr %p, <8 x i32> %v, <8 x i1> %m)
  %between = add <8 x i32> %v, %v
  call void @__ispc_masked_store(ptr %q, <8 x i32> %between, <8 x i1> %m)
  call void @__ispc_masked_store(ptr %r, <8 x i32> %v, <8 x i1> %m)
  ret <8 x i32> %between
}

; Another mask, or a call, ends a run.
; CHECK-LABEL: @broken(
; CHECK-NOT: br
define void @broken(ptr %p, ptr %q, ptr %r, <8 x i32> %v, <8 x i1> %m, <8 x i1> %n) {
  call void @__ispc_masked_store(ptr %p, <8 x i32> %v, <8 x i1> %m)
  call void @__ispc_masked_store(ptr %q, <8 x i32> %v, <8 x i1> %m)
  call void @__ispc_masked_store(ptr %r, <8 x i32> %v, <8 x i1> %n)
  call void @__ispc_masked_store(ptr %p, <8 x i32> %v, <8 x i1> %n)
  call void @outside()
  call void @__ispc_masked_store(ptr %q, <8 x i32> %v, <8 x i1> %n)
  ret void
}
