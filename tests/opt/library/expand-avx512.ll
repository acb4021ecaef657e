; RUN: %weft-opt --target=avx512skx-x16 --passes=expand-for-target %s | FileCheck %s

; CHECK-LABEL: @scale(
; CHECK-COUNT-2: @llvm.x86.avx512.mask.scalef.pd.512({{.*}}, i8 -1, i32 4)
define <16 x double> @scale(<16 x double> %x, <16 x double> %n) {
  %result = call <16 x double> @__ispc_scale(<16 x double> %x, <16 x double> %n)
  ret <16 x double> %result
}
declare <16 x double> @__ispc_scale(<16 x double>, <16 x double>)

; CHECK-LABEL: @exponent(
; CHECK-NEXT: @llvm.x86.avx512.mask.getexp.ps.128(<4 x float> %x,
define <4 x float> @exponent(<4 x float> %x) {
  %result = call <4 x float> @__ispc_exponent(<4 x float> %x)
  ret <4 x float> %result
}
declare <4 x float> @__ispc_exponent(<4 x float>)

; CHECK-LABEL: @significand(
; CHECK-NEXT: @llvm.x86.avx512.mask.getmant.ps.512(<16 x float> %x, i32 15,
define <16 x float> @significand(<16 x float> %x) {
  %result = call <16 x float> @__ispc_significand(<16 x float> %x)
  ret <16 x float> %result
}
declare <16 x float> @__ispc_significand(<16 x float>)
