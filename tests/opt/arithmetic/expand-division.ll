; RUN: %weft-opt --target=avx2-i32x8 --passes=expand-division,expand-for-target %s | FileCheck %s

; CHECK-LABEL: @by_uniform(
; CHECK: udiv i64
; CHECK: loop:
; CHECK-NOT: {{udiv|urem}}
; CHECK-COUNT-2: mul <4 x i64>
; CHECK-NOT: {{udiv|urem}}
; CHECK: ret
define <8 x i32> @by_uniform(<8 x i32> %start, i32 %d, i1 %again) {
entry:
  br label %loop
loop:
  %x = phi <8 x i32> [ %start, %entry ], [ %r, %loop ]
  %ds.0 = insertelement <8 x i32> poison, i32 %d, i64 0
  %ds = shufflevector <8 x i32> %ds.0, <8 x i32> poison, <8 x i32> zeroinitializer
  %r = urem <8 x i32> %x, %ds
  br i1 %again, label %loop, label %done
done:
  ret <8 x i32> %r
}

; CHECK-LABEL: @by_invariant(
; CHECK: @llvm.x86.avx.rcp.ps.256
; CHECK: loop:
; CHECK-COUNT-4: mul <4 x i64>
; CHECK-NOT: sdiv
define <8 x i32> @by_invariant(<8 x i32> %start, <8 x i32> %d, i1 %again) {
entry:
  br label %loop
loop:
  %x = phi <8 x i32> [ %start, %entry ], [ %q, %loop ]
  %q = sdiv <8 x i32> %x, %d
  br i1 %again, label %loop, label %done
done:
  ret <8 x i32> %q
}

; CHECK-LABEL: @precision(
; CHECK-COUNT-2: @llvm.x86.avx.rcp.ps.256
; CHECK: udiv <8 x i32> %{{.*}}, splat (i32 7)
define <8 x i32> @precision(<8 x i32> %x, <8 x i32> %d) {
  %x24 = lshr <8 x i32> %x, splat (i32 8)
  %x25 = lshr <8 x i32> %x, splat (i32 7)
  %d24 = lshr <8 x i32> %d, splat (i32 8)
  %a = udiv <8 x i32> %x24, %d24
  %b = udiv <8 x i32> %x25, %a
  %c = udiv <8 x i32> %b, splat (i32 7)
  ret <8 x i32> %c
}

; CHECK-LABEL: @blended_divisor(
; CHECK: @llvm.abs.v8i32(<8 x i32> %d
; CHECK: select <8 x i1> %m, <8 x i32> %{{.*}}, <8 x i32> %x
define <8 x i32> @blended_divisor(<8 x i32> %x, <8 x i32> %d, <8 x i1> %m) {
  %safe = select <8 x i1> %m, <8 x i32> %d, <8 x i32> splat (i32 1)
  %q = sdiv <8 x i32> %x, %safe
  ret <8 x i32> %q
}

; The lanes that pad an odd vector could raise floating-point exceptions.
; CHECK-LABEL: @odd_length(
; CHECK: srem <5 x i64>
define <5 x i64> @odd_length(<5 x i64> %x, <5 x i64> %y) {
  %r = srem <5 x i64> %x, %y
  ret <5 x i64> %r
}
