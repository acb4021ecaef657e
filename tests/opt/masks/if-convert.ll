; RUN: %weft-opt --tune=skylake --passes=if-convert --remarks %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; REMARK: remark: a short varying branch runs without a test of its mask
; REMARK-NOT: remark

declare void @__ispc_packed_store(ptr, <4 x i32>, <4 x i1>)

; CHECK-LABEL: @harmless(
; CHECK-NOT: br i1
; CHECK: ret i4 %more
define i4 @harmless(ptr %p, <4 x i32> %v, i4 %count, <4 x i1> %m) {
entry:
  %bits = bitcast <4 x i1> %m to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %then, label %join
then:
  call void @__ispc_packed_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  %stored = call i4 @llvm.ctpop(i4 %bits)
  %more = add i4 %count, %stored
  br label %join
join:
  %result = phi i4 [ %more, %then ], [ %count, %entry ]
  ret i4 %result
}

; CHECK-LABEL: @uniform_result(
; CHECK: br i1
define i32 @uniform_result(i32 %count, <4 x i1> %m) {
entry:
  %bits = bitcast <4 x i1> %m to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %then, label %join
then:
  %more = add i32 %count, 1
  br label %join
join:
  %result = phi i32 [ %more, %then ], [ %count, %entry ]
  ret i32 %result
}

; CHECK-LABEL: @could_fault(
; CHECK: br i1
define <4 x i32> @could_fault(ptr %p, <4 x i32> %old, <4 x i1> %m) {
entry:
  %bits = bitcast <4 x i1> %m to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %then, label %join
then:
  %new = load <4 x i32>, ptr %p
  %blend = select <4 x i1> %m, <4 x i32> %new, <4 x i32> %old
  br label %join
join:
  %result = phi <4 x i32> [ %blend, %then ], [ %old, %entry ]
  ret <4 x i32> %result
}

; CHECK-LABEL: @rare(
; CHECK: br i1
define void @rare(ptr %p, <4 x i32> %v, <4 x i1> %m) {
entry:
  %bits = bitcast <4 x i1> %m to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %then, label %join, !prof !{!"branch_weights", i32 1, i32 2000}
then:
  call void @__ispc_packed_store(ptr %p, <4 x i32> %v, <4 x i1> %m)
  br label %join
join:
  ret void
}
