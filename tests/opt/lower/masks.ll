; RUN: %weft-opt --passes=lower-masks %s | FileCheck %s

declare <8 x float> @__ispc_blend(<8 x i1>, <8 x float>, <8 x float>)
declare i64 @__ispc_movmsk(<8 x i1>)

; CHECK-LABEL: @blend(
; CHECK-NEXT: select <8 x i1> %m, <8 x float> %a, <8 x float> %b
define <8 x float> @blend(<8 x i1> %m, <8 x float> %a, <8 x float> %b) {
  %result = call <8 x float> @__ispc_blend(<8 x i1> %m, <8 x float> %a, <8 x float> %b)
  ret <8 x float> %result
}

; CHECK-LABEL: @movmsk(
; CHECK-NEXT: [[BITS:%.*]] = bitcast <8 x i1> %m to i8
; CHECK-NEXT: zext i8 [[BITS]] to i64
define i64 @movmsk(<8 x i1> %m) {
  %bits = call i64 @__ispc_movmsk(<8 x i1> %m)
  ret i64 %bits
}
