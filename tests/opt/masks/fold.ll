; RUN: %weft-opt --passes=fold-masks %s | FileCheck %s
; RUN: %weft-opt --passes=fold-masks --remarks %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: this load needs no mask, since every lane is on

declare <4 x i32> @__ispc_blend(<4 x i1>, <4 x i32>, <4 x i32>)
declare i64 @__ispc_movmsk(<4 x i1>)
declare <4 x i32> @__ispc_masked_load(ptr, <4 x i1>)
declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)
declare void @__ispc_scatter(<4 x ptr>, <4 x i32>, <4 x i1>)
declare void @use(...)

; CHECK-LABEL: @blends(
; CHECK-NEXT: %kept = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
; CHECK-NEXT: @use(<4 x i32> %a, <4 x i32> %a, <4 x i32> %b, <4 x i32> %a, <4 x i32> %b, <4 x i32> %kept)
define void @blends(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b) {
  %equal = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %a)
  %noOff = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> undef)
  %noOn = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> poison, <4 x i32> %b)
  %on = call <4 x i32> @__ispc_blend(<4 x i1> splat (i1 true), <4 x i32> %a, <4 x i32> %b)
  %off = call <4 x i32> @__ispc_blend(<4 x i1> zeroinitializer, <4 x i32> %a, <4 x i32> %b)
  %kept = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
  call void (...) @use(<4 x i32> %equal, <4 x i32> %noOff, <4 x i32> %noOn, <4 x i32> %on, <4 x i32> %off, <4 x i32> %kept)
  ret void
}

; CHECK-LABEL: @bits(
; CHECK-NEXT: ret i64 9
define i64 @bits() {
  %bits = call i64 @__ispc_movmsk(<4 x i1> <i1 true, i1 false, i1 false, i1 true>)
  ret i64 %bits
}

; CHECK-LABEL: @accesses(
; CHECK-NEXT: [[V:%.*]] = load <4 x i32>, ptr %p, align 4
; CHECK-NEXT: store <4 x i32> [[V]], ptr %q, align 16
; CHECK-NEXT: ret <4 x i32> zeroinitializer
define <4 x i32> @accesses(ptr %p, ptr %q, <4 x ptr> %many) {
  %v = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> splat (i1 true))
  call void @__ispc_masked_store(ptr align 16 %q, <4 x i32> %v, <4 x i1> splat (i1 true))
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> zeroinitializer)
  call void @__ispc_scatter(<4 x ptr> %many, <4 x i32> %v, <4 x i1> zeroinitializer)
  %none = call <4 x i32> @__ispc_masked_load(ptr %q, <4 x i1> zeroinitializer)
  ret <4 x i32> %none
}

; The mask is all on under the test, and nowhere else.
; CHECK-LABEL: @under_all(
; CHECK: yes:
; CHECK-NEXT: store <4 x i32> %v, ptr %p
; CHECK: done:
; CHECK-NEXT: call void @__ispc_masked_store(ptr %q, <4 x i32> %v, <4 x i1> %m)
define void @under_all(ptr %p, ptr %q, <4 x i32> %v, <4 x i1> %m) {
  %bits = call i64 @__ispc_movmsk(<4 x i1> %m)
  %all = icmp eq i64 %bits, 15
  br i1 %all, label %yes, label %done
yes:
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  br label %done
done:
  call void @__ispc_masked_store(ptr %q, <4 x i32> %v, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @execution_mask_is_not_empty(
; CHECK: @use(i1 true, i1 %anyOther)
define void @execution_mask_is_not_empty(<4 x i1> %other, <4 x i1> "weft.mask" %m) {
  %bits = call i64 @__ispc_movmsk(<4 x i1> %m)
  %any = icmp ne i64 %bits, 0
  %otherBits = call i64 @__ispc_movmsk(<4 x i1> %other)
  %anyOther = icmp ne i64 %otherBits, 0
  call void (...) @use(i1 %any, i1 %anyOther)
  ret void
}

; CHECK-LABEL: @sides_rejoin(
; CHECK-NEXT: ret <4 x i1> %m
define <4 x i1> @sides_rejoin(<4 x i1> %m, <4 x i1> %c) {
  %then = select <4 x i1> %m, <4 x i1> %c, <4 x i1> zeroinitializer
  %not = xor <4 x i1> %c, splat (i1 true)
  %else = select <4 x i1> %m, <4 x i1> %not, <4 x i1> zeroinitializer
  %both = or <4 x i1> %then, %else
  ret <4 x i1> %both
}

; The lanes go on together or not at all, so the test is of a scalar, and the mask is unchanged behind it.
; CHECK-LABEL: @uniform_condition(
; CHECK: br i1 %c,
; CHECK: call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
define void @uniform_condition(ptr %p, <4 x i32> %v, i1 %c, <4 x i1> "weft.mask" %m) {
  %one = insertelement <4 x i1> poison, i1 %c, i64 0
  %cs = shufflevector <4 x i1> %one, <4 x i1> poison, <4 x i32> zeroinitializer
  %then = select <4 x i1> %m, <4 x i1> %cs, <4 x i1> zeroinitializer
  %bits = call i64 @__ispc_movmsk(<4 x i1> %then)
  %any = icmp ne i64 %bits, 0
  br i1 %any, label %yes, label %done
yes:
  call void @__ispc_masked_store(ptr %p, <4 x i32> %v, <4 x i1> %then)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @nested(
; CHECK: %narrow = call <4 x i32> @__ispc_blend(<4 x i1> %inner, <4 x i32> %a, <4 x i32> %z)
; CHECK: %wide = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %narrow, <4 x i32> %b)
define <4 x i32> @nested(<4 x i1> %m, <4 x i1> %c, <4 x i32> %a, <4 x i32> %b, <4 x i32> %z) {
  %inner = select <4 x i1> %m, <4 x i1> %c, <4 x i1> zeroinitializer
  %first = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
  %narrow = call <4 x i32> @__ispc_blend(<4 x i1> %inner, <4 x i32> %first, <4 x i32> %z)
  %wide = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %narrow, <4 x i32> %b)
  ret <4 x i32> %wide
}

; CHECK-LABEL: @gate_that_its_lanes_open(
; CHECK: ret <8 x i1> %m
define <8 x i1> @gate_that_its_lanes_open(<8 x i1> %m) {
  %bits = bitcast <8 x i1> %m to i8
  %any = icmp ne i8 %bits, 0
  %first = insertelement <8 x i1> poison, i1 %any, i64 0
  %gate = shufflevector <8 x i1> %first, <8 x i1> poison, <8 x i32> zeroinitializer
  %both = select <8 x i1> %m, <8 x i1> %gate, <8 x i1> zeroinitializer
  ret <8 x i1> %both
}

; CHECK-LABEL: @gate_that_other_lanes_open(
; CHECK: ret <8 x i1> %both
define <8 x i1> @gate_that_other_lanes_open(<8 x i1> %m, <8 x i1> %n) {
  %bits = bitcast <8 x i1> %n to i8
  %any = icmp ne i8 %bits, 0
  %first = insertelement <8 x i1> poison, i1 %any, i64 0
  %gate = shufflevector <8 x i1> %first, <8 x i1> poison, <8 x i32> zeroinitializer
  %both = select <8 x i1> %m, <8 x i1> %gate, <8 x i1> zeroinitializer
  ret <8 x i1> %both
}
