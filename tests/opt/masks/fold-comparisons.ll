; RUN: %weft-opt --passes=fold-comparisons --remarks %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; REMARK: remark: this comparison has one result for all lanes, and is made once

; CHECK-LABEL: @apart(
; CHECK: [[DISTANCE:%.*]] = sext i32 %n to i64
; CHECK: icmp sgt i64 [[DISTANCE]], 0
; CHECK-NOT: icmp
define <4 x i1> @apart(<4 x i32> %x, i32 %n) {
  %one = insertelement <4 x i32> poison, i32 %n, i64 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %end = add nsw <4 x i32> %x, %all
  %result = icmp sgt <4 x i32> %end, %x
  ret <4 x i1> %result
}

; CHECK-LABEL: @may_wrap(
; CHECK: icmp sgt <4 x i32>
define <4 x i1> @may_wrap(<4 x i32> %x) {
  %end = add <4 x i32> %x, splat (i32 5)
  %result = icmp sgt <4 x i32> %end, %x
  ret <4 x i1> %result
}

; CHECK-LABEL: @unsigned(
; CHECK: icmp ugt <4 x i32>
define <4 x i1> @unsigned(<4 x i32> %x) {
  %end = add nsw <4 x i32> %x, splat (i32 5)
  %result = icmp ugt <4 x i32> %end, %x
  ret <4 x i1> %result
}

; CHECK-LABEL: @uneven(
; CHECK: icmp sgt <4 x i32>
define <4 x i1> @uneven(<4 x i32> %x) {
  %end = add nsw <4 x i32> %x, <i32 0, i32 1, i32 1, i32 1>
  %result = icmp sgt <4 x i32> %end, %x
  ret <4 x i1> %result
}
