; RUN: %weft-opt --target=sse4-i32x4 --passes=find-min-max %s | FileCheck %s

declare <4 x i32> @__ispc_blend(<4 x i1>, <4 x i32>, <4 x i32>)
declare void @use(...)

; CHECK-LABEL: @extremes(
; CHECK: @llvm.umin.v4i32(<4 x i32> %x, <4 x i32> %y)
; CHECK: @llvm.smax.v4i32(<4 x i32> %x, <4 x i32> zeroinitializer)
; CHECK: @llvm.smin.v4i32(<4 x i32> %x, <4 x i32> %lasts)
; CHECK: %other = select
define void @extremes(<4 x i32> %x, <4 x i32> %y, i32 %n) {
  %below = icmp ult <4 x i32> %x, %y
  %least = select <4 x i1> %below, <4 x i32> %x, <4 x i32> %y
  %negative = icmp slt <4 x i32> %x, zeroinitializer
  %positive = call <4 x i32> @__ispc_blend(<4 x i1> %negative, <4 x i32> zeroinitializer, <4 x i32> %x)
  %last = sub nsw i32 %n, 1
  %ns.0 = insertelement <4 x i32> poison, i32 %n, i64 0
  %ns = shufflevector <4 x i32> %ns.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lasts.0 = insertelement <4 x i32> poison, i32 %last, i64 0
  %lasts = shufflevector <4 x i32> %lasts.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %beyond = icmp sge <4 x i32> %x, %ns
  %inside = select <4 x i1> %beyond, <4 x i32> %lasts, <4 x i32> %x
  %above = icmp sgt <4 x i32> %x, %ns
  %other = select <4 x i1> %above, <4 x i32> %lasts, <4 x i32> %x
  call void (...) @use(<4 x i32> %least, <4 x i32> %positive, <4 x i32> %inside, <4 x i32> %other)
  ret void
}
