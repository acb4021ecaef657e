; RUN: %weft-opt --passes=drop-dead-lanes %s | FileCheck %s
; RUN: %weft-opt --passes=drop-dead-lanes --remarks %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: this needs no blend, since the lanes that are off are not read again

declare <4 x i32> @__ispc_blend(<4 x i1>, <4 x i32>, <4 x i32>)
declare i64 @__ispc_movmsk(<4 x i1>)
declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; x is read only by lanes that are still in the loop, and the count by all of them.
; CHECK-LABEL: @escape(
; CHECK: %x = phi <4 x i32> [ %start, %entry ], [ %square, %body ]
; CHECK: %count = phi <4 x i32> [ zeroinitializer, %entry ], [ %count1, %body ]
define <4 x i32> @escape(<4 x i32> %start, <4 x i1> %m0) {
entry:
  br label %loop
loop:
  %m = phi <4 x i1> [ %m0, %entry ], [ %m1, %body ]
  %x = phi <4 x i32> [ %start, %entry ], [ %x1, %body ]
  %count = phi <4 x i32> [ zeroinitializer, %entry ], [ %count1, %body ]
  %small = icmp slt <4 x i32> %x, splat (i32 100)
  %m1 = select <4 x i1> %m, <4 x i1> %small, <4 x i1> zeroinitializer
  %bits = call i64 @__ispc_movmsk(<4 x i1> %m1)
  %any = icmp ne i64 %bits, 0
  br i1 %any, label %body, label %done
body:
  %square = mul nsw <4 x i32> %x, %x
  %x1 = call <4 x i32> @__ispc_blend(<4 x i1> %m1, <4 x i32> %square, <4 x i32> %x)
  %more = add <4 x i32> %count, splat (i32 1)
  %count1 = call <4 x i32> @__ispc_blend(<4 x i1> %m1, <4 x i32> %more, <4 x i32> %count)
  br label %loop
done:
  ret <4 x i32> %count
}

; A lane that is off in one iteration may be on in the next, and then needs its old value.
; CHECK-LABEL: @lanes_return(
; CHECK: %x1 = call <4 x i32> @__ispc_blend
define void @lanes_return(ptr %p, ptr %masks) {
entry:
  br label %loop
loop:
  %x = phi <4 x i32> [ zeroinitializer, %entry ], [ %x1, %loop ]
  %m = load volatile <4 x i1>, ptr %masks
  %more = add <4 x i32> %x, splat (i32 1)
  %x1 = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %more, <4 x i32> %x)
  call void @__ispc_masked_store(ptr %p, <4 x i32> %x1, <4 x i1> %m)
  br label %loop
}

; CHECK-LABEL: @divisor(
; CHECK: sdiv <4 x i32> %a, %safe
define void @divisor(ptr %p, <4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %dividend = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
  %safe = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %b, <4 x i32> splat (i32 1))
  %quotient = sdiv <4 x i32> %dividend, %safe
  call void @__ispc_masked_store(ptr %p, <4 x i32> %quotient, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @across_lanes(
; CHECK: shufflevector <4 x i32> %x,
define void @across_lanes(ptr %p, <4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %x = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
  %turned = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  call void @__ispc_masked_store(ptr %p, <4 x i32> %turned, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @skipped(
; CHECK: phi <4 x i32> [ %loaded, %then ], [ poison, %entry ]
define <4 x i32> @skipped(ptr %p, <4 x i32> %other, <4 x i1> %m) {
entry:
  %bits = call i64 @__ispc_movmsk(<4 x i1> %m)
  %any = icmp ne i64 %bits, 0
  br i1 %any, label %then, label %join
then:
  %loaded = load <4 x i32>, ptr %p
  br label %join
join:
  %value = phi <4 x i32> [ %loaded, %then ], [ zeroinitializer, %entry ]
  %chosen = select <4 x i1> %m, <4 x i32> %value, <4 x i32> %other
  ret <4 x i32> %chosen
}

; CHECK-LABEL: @tested_select(
; CHECK-NOT: %unread =
; CHECK: %read = select i1 %any
; CHECK: @__ispc_masked_store(ptr %p, <4 x i32> %x, <4 x i1> %m)
define <4 x i32> @tested_select(ptr %p, <4 x i32> %x, <4 x i32> %y, <4 x i1> %m) {
  %bits = call i64 @__ispc_movmsk(<4 x i1> %m)
  %any = icmp ne i64 %bits, 0
  %unread = select i1 %any, <4 x i32> %x, <4 x i32> %y
  %read = select i1 %any, <4 x i32> %x, <4 x i32> %y
  call void @__ispc_masked_store(ptr %p, <4 x i32> %unread, <4 x i1> %m)
  ret <4 x i32> %read
}
