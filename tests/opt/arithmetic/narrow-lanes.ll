; RUN: %weft-opt --target=sse4-i16x8 --passes=narrow-arithmetic %s | FileCheck %s --check-prefix=NARROW
; RUN: %weft-opt --target=sse4-i16x8 --passes=pair-products %s | FileCheck %s --check-prefix=PAIRED
; RUN: %weft-opt --target=sse4-i16x8 --passes=find-saturation %s | FileCheck %s --check-prefix=SATURATED

; SATURATED-LABEL: @saturating(
; SATURATED: @llvm.uadd.sat.v8i8
; SATURATED: @llvm.usub.sat.v8i8
; SATURATED: @llvm.smin.v8i32({{.*}}splat (i32 254))
define <8 x i32> @saturating(<8 x i8> %a, <8 x i8> %b) {
  %wa = zext <8 x i8> %a to <8 x i32>
  %wb = zext <8 x i8> %b to <8 x i32>
  %sum = add <8 x i32> %wa, %wb
  %full = call <8 x i32> @llvm.smin(<8 x i32> %sum, <8 x i32> splat (i32 255))
  %difference = sub <8 x i32> %full, splat (i32 9)
  %positive = call <8 x i32> @llvm.smax(<8 x i32> %difference, <8 x i32> zeroinitializer)
  %again = add <8 x i32> %positive, %wb
  %almost = call <8 x i32> @llvm.smin(<8 x i32> %again, <8 x i32> splat (i32 254))
  ret <8 x i32> %almost
}

; 100 * 255 + 157 * 255 is 65535.
; NARROW-LABEL: @just_fits(
; NARROW-NOT: i32
; NARROW: lshr <8 x i16>
define <8 x i8> @just_fits(<8 x i8> %a, <8 x i8> %b) {
  %wa = zext <8 x i8> %a to <8 x i32>
  %wb = zext <8 x i8> %b to <8 x i32>
  %pa = mul <8 x i32> %wa, splat (i32 100)
  %pb = mul <8 x i32> %wb, splat (i32 157)
  %sum = add <8 x i32> %pa, %pb
  %high = ashr <8 x i32> %sum, splat (i32 8)
  %r = trunc <8 x i32> %high to <8 x i8>
  ret <8 x i8> %r
}

; NARROW-LABEL: @just_too_large(
; NARROW: ashr <8 x i32>
define <8 x i8> @just_too_large(<8 x i8> %a, <8 x i8> %b) {
  %wa = zext <8 x i8> %a to <8 x i32>
  %wb = zext <8 x i8> %b to <8 x i32>
  %pa = mul <8 x i32> %wa, splat (i32 100)
  %pb = mul <8 x i32> %wb, splat (i32 158)
  %sum = add <8 x i32> %pa, %pb
  %high = ashr <8 x i32> %sum, splat (i32 8)
  %r = trunc <8 x i32> %high to <8 x i8>
  ret <8 x i8> %r
}

; PAIRED-LABEL: @saturated(
; PAIRED-COUNT-2: @llvm.x86.sse2.pmadd.wd
; PAIRED-NOT: @llvm.sm
; PAIRED: @llvm.x86.sse2.packssdw.128
define <8 x i16> @saturated(<8 x i16> %a, <8 x i16> %b) {
  %wa = sext <8 x i16> %a to <8 x i32>
  %wb = sext <8 x i16> %b to <8 x i32>
  %pa = mul <8 x i32> %wa, splat (i32 -300)
  %pb = mul <8 x i32> %wb, %wa
  %sum = add <8 x i32> %pa, %pb
  %low = call <8 x i32> @llvm.smax(<8 x i32> %sum, <8 x i32> splat (i32 -32768))
  %high = call <8 x i32> @llvm.smin(<8 x i32> %low, <8 x i32> splat (i32 32767))
  %r = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %r
}

; PAIRED-LABEL: @unsigned_factor(
; PAIRED-NOT: pmadd
; PAIRED: ret
define <8 x i32> @unsigned_factor(<8 x i16> %a, <8 x i16> %b) {
  %wa = zext <8 x i16> %a to <8 x i32>
  %wb = sext <8 x i16> %b to <8 x i32>
  %pa = mul <8 x i32> %wa, splat (i32 3)
  %pb = mul <8 x i32> %wb, splat (i32 5)
  %sum = add <8 x i32> %pa, %pb
  ret <8 x i32> %sum
}
