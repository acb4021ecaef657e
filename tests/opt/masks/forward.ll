; RUN: %weft-opt --passes=forward-masked-stores,merge-stores %s | FileCheck %s

declare <4 x i32> @__ispc_masked_load(ptr, <4 x i1>)
declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; The store to the next vector is known not to overlap.
; CHECK-LABEL: @to_loads(
; CHECK: [[OLD:%.*]] = load <4 x i32>, ptr %p
; CHECK-NEXT: call void @__ispc_masked_store(ptr %p
; CHECK: freeze <4 x i32> %v
; CHECK-NEXT: select <4 x i1> %m, <4 x i32> %v, <4 x i32> [[OLD]]
; CHECK-NEXT: %wider = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %c)
define void @to_loads(ptr %p, <4 x i32> %v, <4 x i1> %m, <4 x i1> %c) {
  %inner = and <4 x i1> %m, %c
  %next = getelementptr i8, ptr %p, i64 16
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  call void @__ispc_masked_store(ptr %next, <4 x i32> %v, <4 x i1> %m)
  %within = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %inner)
  %whole = load <4 x i32>, ptr %p
  %wider = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %c)
  ret void
}

; CHECK-LABEL: @two_stores(
; CHECK-NEXT: [[VALUE:%.*]] = select <4 x i1> %n, <4 x i32> %w, <4 x i32> %v
; CHECK-NEXT: [[MASK:%.*]] = or <4 x i1> %m, %n
; CHECK-NEXT: call void @__ispc_masked_store{{.*}}(ptr %p, <4 x i32> [[VALUE]], <4 x i1> [[MASK]])
define void @two_stores(ptr %p, <4 x i32> %v, <4 x i32> %w, <4 x i1> %m, <4 x i1> %n) {
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  call void @__ispc_masked_store(ptr %p, <4 x i32> %w, <4 x i1> %n)
  ret void
}

; CHECK-LABEL: @may_alias(
; CHECK-COUNT-2: call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
; CHECK: ret <4 x i32> %after
define <4 x i32> @may_alias(ptr %p, ptr %q, <4 x i32> %v, <4 x i1> %m) {
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  %seen = load i32, ptr %q
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  store i32 0, ptr %q
  %after = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %m)
  ret <4 x i32> %after
}
