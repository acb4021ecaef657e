; No target calls LLVM's run-time library for half.
; RUN: %weft-opt --target=sse2-i32x4 --passes=expand-half --emit-asm %s | FileCheck %s --implicit-check-not=hf2
; RUN: %weft-opt --target=avx2-i32x8 --passes=expand-half --emit-asm %s \
; RUN:     | FileCheck %s --check-prefixes=CHECK,F16C --implicit-check-not=hf2
; RUN: %weft-opt --target=avx512spr-x16 --passes=expand-half --emit-asm %s | FileCheck %s --check-prefixes=CHECK,FP16

; CHECK-LABEL: arithmetic:
; F16C: vcvtph2ps
; FP16: vdivph
define <4 x half> @arithmetic(<4 x half> %a, <4 x half> %b) {
  %quotient = fdiv <4 x half> %a, %b
  %size = call <4 x half> @llvm.fabs(<4 x half> %quotient)
  %negated = fneg <4 x half> %b
  %less = fcmp olt <4 x half> %size, %a
  %result = select <4 x i1> %less, <4 x half> %size, <4 x half> %negated
  ret <4 x half> %result
}

; CHECK-LABEL: conversions:
; F16C: vcvtps2ph
; FP16: vcvtsd2sh
define i32 @conversions(double %wide, i64 %whole) {
  %a = fptrunc double %wide to half
  %b = uitofp i64 %whole to half
  %sum = fadd half %a, %b
  %result = fptosi half %sum to i32
  ret i32 %result
}
