; RUN: %weft-opt --target=avx2-i32x8 --passes=contract %s | FileCheck %s --implicit-check-not='contract float'
; RUN: %weft-opt --target=sse4-i32x4 --passes=contract %s | FileCheck %s --check-prefix=APART --implicit-check-not='contract float'

; APART-NOT: llvm.fma
; CHECK-LABEL: @difference(
; CHECK-NEXT: %[[MINUS:.*]] = fneg float %a
; CHECK-NEXT: call float @llvm.fma.f32(float %[[MINUS]], float %b, float %c)
define float @difference(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %result = fsub contract float %c, %product
  ret float %result
}

; A product that is read twice is rounded for both readers, so this stays 0.
; CHECK-LABEL: @shared(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fsub float
define float @shared(float %a, float %b) {
  %product = fmul contract float %a, %b
  %result = fsub contract float %product, %product
  ret float %result
}
