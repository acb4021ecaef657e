; The bits above a 32-bit product are zeros after a logical shift, but those of a 64-bit one are copies of its sign
; (llvm/llvm-project#218844).
; RUN: %weft-opt %s --target=avx2-i32x8 --passes=fence-word-products --emit-asm | FileCheck %s

; CHECK-LABEL: wide:
; CHECK-NOT:   vpmulhw
; CHECK:       vpsrlq $20
define <4 x i16> @wide(<4 x i16> %a, <4 x i16> %b) {
  %x = sext <4 x i16> %a to <4 x i64>
  %y = sext <4 x i16> %b to <4 x i64>
  %product = mul <4 x i64> %x, %y
  %high = lshr <4 x i64> %product, splat (i64 20)
  %result = trunc <4 x i64> %high to <4 x i16>
  ret <4 x i16> %result
}

; CHECK-LABEL: narrow:
; CHECK:       vpmulhw
; CHECK-NEXT:  vpsrlw $4
define <8 x i16> @narrow(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %x, %y
  %high = lshr <8 x i32> %product, splat (i32 20)
  %result = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %result
}
