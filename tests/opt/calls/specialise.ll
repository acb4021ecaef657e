; RUN: %weft-opt --passes=specialise-masks --remarks %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; REMARK: remark: this call has every lane on, and goes to a copy of the function without masking

declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; CHECK: define internal void @leaf({{.*}}) [[COLD:#[0-9]+]]
define internal void @leaf(ptr %p, <4 x i1> "weft.mask" %m) {
  call void @__ispc_masked_store(ptr %p, <4 x i32> zeroinitializer, <4 x i1> %m)
  ret void
}

; CHECK: define internal void @body({{.*}}) [[COLD]]
define internal void @body(ptr %p, <4 x i1> "weft.mask" %m) {
  call void @leaf(ptr %p, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: define void @entry(
; CHECK-NEXT: call void @body.all(ptr %p)
define void @entry(ptr %p) {
  call void @body(ptr %p, <4 x i1> splat (i1 true))
  ret void
}

; CHECK-LABEL: define void @twin(
; CHECK: br i1
; CHECK: call void @body(ptr %p, <4 x i1> %m)
; CHECK: call void @entry(ptr %p)
define void @twin(ptr %p, <4 x i1> %m) "weft.twin" {
  call void @body(ptr %p, <4 x i1> %m)
  ret void
}

@launched = global ptr @task

; CHECK-LABEL: define internal void @task(
; CHECK: br i1
; CHECK: call void @leaf(ptr %block, <4 x i1> %m)
; CHECK: call void @leaf.all(ptr %block)
define internal void @task(ptr %block) {
  %bytes = load <4 x i8>, ptr %block
  %m = trunc <4 x i8> %bytes to <4 x i1>
  call void @leaf(ptr %block, <4 x i1> %m)
  ret void
}

define internal void @launcher(ptr %block, <4 x i1> "weft.mask" %m) {
  %bytes = zext <4 x i1> %m to <4 x i8>
  store <4 x i8> %bytes, ptr %block
  ret void
}

; A function that only hands its mask to a task gains nothing from a copy.
; CHECK-LABEL: define void @launches(
; CHECK-NEXT: call void @launcher(ptr %block, <4 x i1> splat (i1 true))
define void @launches(ptr %block) {
  call void @launcher(ptr %block, <4 x i1> splat (i1 true))
  ret void
}

; CHECK-LABEL: define internal void @leaf.all(ptr %p)
; CHECK-NEXT: store <4 x i32> zeroinitializer, ptr %p
; CHECK: attributes [[COLD]] = { cold
