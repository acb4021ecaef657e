; RUN: %weft-opt --passes=find-local-parameters,blend-locals %s | FileCheck %s

declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)
declare <4 x i32> @__ispc_gather(<4 x ptr>, <4 x i1>)
declare void @share(ptr)
declare ptr @hand_back(ptr captures(ret: address, provenance))

; A gather does not let the address escape.
; CHECK-LABEL: @member(
; CHECK: [[OLD:%.*]] = load <4 x i32>, ptr %second
; CHECK-NEXT: [[NEW:%.*]] = call <4 x i32> @__ispc_blend{{.*}}(<4 x i1> %m, <4 x i32> %v, <4 x i32> [[OLD]])
; CHECK-NEXT: store <4 x i32> [[NEW]], ptr %second
define <4 x i32> @member(<4 x i32> %v, <4 x i1> %m, <4 x i64> %i) {
  %local = alloca [32 x i8]
  %second = getelementptr i8, ptr %local, i64 16
  call void @__ispc_masked_store(ptr %second, <4 x i32> %v, <4 x i1> %m)
  %each = getelementptr i32, ptr %local, <4 x i64> %i
  %read = call <4 x i32> @__ispc_gather(<4 x ptr> %each, <4 x i1> %m)
  ret <4 x i32> %read
}

; The index is known to be inside only if a lane is on.
; CHECK-LABEL: @element(
; CHECK: store <4 x i32> {{.*}}, ptr %element
; CHECK-NEXT: call void @__ispc_masked_store(ptr %element, <4 x i32> %v, <4 x i1> %other)
define void @element(<4 x i32> %v, i64 %i, <4 x i1> %other, <4 x i1> "weft.mask" %m) {
  %local = alloca [64 x i8]
  %element = getelementptr [16 x i8], ptr %local, i64 %i
  call void @__ispc_masked_store(ptr %element, <4 x i32> %v, <4 x i1> %m)
  call void @__ispc_masked_store(ptr %element, <4 x i32> %v, <4 x i1> %other)
  ret void
}

; CHECK-LABEL: @past_the_end(
; CHECK-NOT: load
; CHECK: call void @__ispc_masked_store
define void @past_the_end(<4 x i32> %v, <4 x i1> "weft.mask" %m) {
  %local = alloca [24 x i8]
  %last = getelementptr i8, ptr %local, i64 16
  call void @__ispc_masked_store(ptr %last, <4 x i32> %v, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @shared(
; CHECK-NOT: load
; CHECK: call void @__ispc_masked_store
define void @shared(<4 x i32> %v, <4 x i1> %m) {
  %local = alloca [16 x i8]
  call void @share(ptr %local)
  call void @__ispc_masked_store(ptr %local, <4 x i32> %v, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @shared_through_a_result(
; CHECK-NOT: load
; CHECK: call void @__ispc_masked_store
define void @shared_through_a_result(<4 x i32> %v, <4 x i1> %m) {
  %local = alloca [16 x i8]
  %same = call ptr @hand_back(ptr %local)
  call void @share(ptr %same)
  call void @__ispc_masked_store(ptr %local, <4 x i32> %v, <4 x i1> %m)
  ret void
}

; Every caller passes a local, of which the shortest has room for the first store alone.
; CHECK-LABEL: @only_locals(ptr captures(none) dereferenceable(16)
; CHECK: store <4 x i32> {{.*}}, ptr %p
; CHECK: call void @__ispc_masked_store(ptr %next
define internal void @only_locals(ptr writeonly captures(none) %p, <4 x i32> %v, <4 x i1> %m) {
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  %next = getelementptr i8, ptr %p, i64 16
  call void @__ispc_masked_store(ptr %next, <4 x i32> %v, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @not_only_locals(
; CHECK-NEXT: call void @__ispc_masked_store
define internal void @not_only_locals(ptr captures(none) %p, <4 x i32> %v, <4 x i1> %m) {
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  ret void
}

define void @caller(ptr %other, <4 x i32> %v, <4 x i1> %m) {
  %local = alloca [32 x i8]
  %half = getelementptr i8, ptr %local, i64 16
  call void @only_locals(ptr %local, <4 x i32> %v, <4 x i1> %m)
  call void @only_locals(ptr %half, <4 x i32> %v, <4 x i1> %m)
  call void @not_only_locals(ptr %local, <4 x i32> %v, <4 x i1> %m)
  call void @not_only_locals(ptr %other, <4 x i32> %v, <4 x i1> %m)
  ret void
}
