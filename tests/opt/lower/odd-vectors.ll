; Lanes 6 to 9 of twelve straddle two registers, and must not be taken from the register of lanes 4 to 7.
; RUN: %weft-opt %s --target=avx2-i32x8 --passes=fence-odd-vectors --emit-asm | FileCheck %s
; RUN: %weft-opt %s --target=avx2-i32x8 --passes=fence-odd-vectors | FileCheck %s --check-prefix=IR

; CHECK-LABEL: middle:
; CHECK-DAG:   32(%rdi)
; CHECK-DAG:   64(%rdi)
; CHECK:       vperm2f128 $33,
define <4 x i64> @middle(ptr %p) {
  %all = load volatile <12 x i64>, ptr %p
  %low = shufflevector <12 x i64> %all, <12 x i64> poison, <2 x i32> <i32 6, i32 7>
  %high = shufflevector <12 x i64> %all, <12 x i64> poison, <2 x i32> <i32 8, i32 9>
  %both = shufflevector <2 x i64> %low, <2 x i64> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i64> %both
}

; The second source's lanes are renumbered.
; IR-LABEL: @two_sources(
; IR:       shufflevector <32 x float> %{{.*}}, <32 x float> %{{.*}}, <3 x i32> <i32 23, i32 32, i32 poison>
define <3 x float> @two_sources(<24 x float> %a, <24 x float> %b) {
  %picked = shufflevector <24 x float> %a, <24 x float> %b, <3 x i32> <i32 23, i32 24, i32 poison>
  ret <3 x float> %picked
}

; IR-LABEL: @pointers(
; IR:       extractelement <16 x ptr>
define ptr @pointers(<12 x ptr> %all) {
  %one = extractelement <12 x ptr> %all, i32 6
  ret ptr %one
}

; IR-LABEL: @short(
; IR-NEXT:  extractelement <12 x i32> %all
define i32 @short(<12 x i32> %all) {
  %one = extractelement <12 x i32> %all, i32 6
  ret i32 %one
}
