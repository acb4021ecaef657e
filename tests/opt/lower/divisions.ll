; A quotient that is shuffled with undefined lanes is still computed.
; RUN: %weft-opt %s --target=avx2-i32x8 --passes=fence-divisions --emit-asm | FileCheck %s

; CHECK-LABEL: shuffled:
; CHECK:       vpmuludq
define <8 x i32> @shuffled(<8 x i32> %x) {
  %quotient = udiv <8 x i32> %x, splat (i32 255)
  %sum = add <8 x i32> %quotient, splat (i32 3)
  %twos = shufflevector <8 x i32> %sum, <8 x i32> poison,
      <8 x i32> <i32 0, i32 poison, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %fours = shufflevector <8 x i32> %twos, <8 x i32> poison,
      <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 2, i32 poison, i32 poison, i32 poison>
  ret <8 x i32> %fours
}

; Without a shuffle, the back end keeps what it knows of the quotient's high bits.
; CHECK-LABEL: narrowed:
; CHECK-NOT:   ARITH_FENCE
; CHECK:       retq
define <16 x i8> @narrowed(<16 x i16> %x) {
  %quotient = udiv <16 x i16> %x, splat (i16 257)
  %bytes = trunc <16 x i16> %quotient to <16 x i8>
  ret <16 x i8> %bytes
}
