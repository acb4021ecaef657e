; RUN: %weft-opt --target=sse4-i32x4 --passes=expand-maths %s | FileCheck %s

declare float @__ispc_exp(float, ptr)
declare float @__ispc_log(float, ptr)
declare float @__ispc_log10(float, ptr)
declare float @__ispc_pow(float, float, ptr)
declare void @use(<4 x i32>)

define internal float @negate(float %x, <4 x i32> %mask) {
  call void @use(<4 x i32> %mask)
  %result = fneg float %x
  ret float %result
}

define internal float @square(float %x) {
  %result = fmul float %x, %x
  ret float %result
}

define internal float @divide(float %x, float %y) {
  %result = fdiv float %x, %y
  ret float %result
}

; Each call becomes the body that it names, on frozen operands and with every lane on.
; CHECK-LABEL: @chain(
; CHECK-NEXT: %[[X:.*]] = freeze float %x
; CHECK-NEXT: call void @use(<4 x i32> splat (i32 -1))
; CHECK-NEXT: fneg float %[[X]]
; CHECK-NEXT: %[[EXP:.*]] = freeze
; CHECK-NEXT: fmul float %[[EXP]], %[[EXP]]
; CHECK-NEXT: %[[LOG:.*]] = freeze
; CHECK-NEXT: fmul float %[[LOG]], %[[LOG]]
; CHECK-NEXT: %[[LOG10:.*]] = freeze
; CHECK-NEXT: %[[POW:.*]] = fdiv float %[[LOG10]], 7.0
; CHECK-NEXT: ret float %[[POW]]
define float @chain(float %x) {
  %exp = call float @__ispc_exp(float %x, ptr @negate)
  %log = call float @__ispc_log(float %exp, ptr @square)
  %log10 = call float @__ispc_log10(float %log, ptr @square)
  %pow = call float @__ispc_pow(float %log10, float 7.0, ptr @divide)
  ret float %pow
}
