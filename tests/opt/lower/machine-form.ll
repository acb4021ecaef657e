; RUN: %weft-opt --passes=pass-masks,widen-masks --target=avx2-i32x8 %s | FileCheck %s
; RUN: %weft-opt --passes=pass-masks,widen-masks --target=avx512skx-x8 %s | FileCheck %s --check-prefix=AVX512

; CHECK-LABEL: define internal <8 x i32> @count(<8 x float> %start, <8 x i32> %m0)
; CHECK: [[MASK:%.*]] = phi <8 x i32> [ {{.*}}, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK-NOT: phi <8 x i1>
; CHECK: sext <8 x i1> %small to <8 x i32>
; CHECK: [[NEXT]] = and <8 x i32> [[MASK]],
; CHECK: sub <8 x i32> zeroinitializer, [[NEXT]]
; CHECK: icmp slt <8 x i32> [[NEXT]], zeroinitializer
; AVX512-LABEL: define internal <8 x i32> @count(<8 x float> %start, i8 %m0)
; AVX512: %m = phi <8 x i1>
; AVX512: [[MORE:%.*]] = add <8 x i32> %count, splat (i32 1)
; AVX512: select <8 x i1> %m1, <8 x i32> [[MORE]], <8 x i32> %count
define internal <8 x i32> @count(<8 x float> %start, <8 x i1> %m0) {
entry:
  br label %loop
loop:
  %m = phi <8 x i1> [ %m0, %entry ], [ %m1, %loop ]
  %x = phi <8 x float> [ %start, %entry ], [ %square, %loop ]
  %count = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %loop ]
  %square = fmul <8 x float> %x, %x
  %small = fcmp olt <8 x float> %square, splat (float 4.0)
  %m1 = select <8 x i1> %m, <8 x i1> %small, <8 x i1> zeroinitializer
  %one = zext <8 x i1> %m1 to <8 x i32>
  %more = add <8 x i32> %count, %one
  %bits = bitcast <8 x i1> %m1 to i8
  %any = icmp ne i8 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret <8 x i32> %more
}

; What other files call keeps its signature, and a mask that stays in its block keeps its form.
; CHECK-LABEL: define <8 x i32> @outside(<8 x float> %x, <8 x i1> %m)
; CHECK: call <8 x i32> @count(<8 x float> %x, <8 x i32>
; CHECK-NEXT: select <8 x i1> %m,
; AVX512: call <8 x i32> @count(<8 x float> %x, i8
define <8 x i32> @outside(<8 x float> %x, <8 x i1> %m) {
  %count = call <8 x i32> @count(<8 x float> %x, <8 x i1> %m)
  %kept = select <8 x i1> %m, <8 x i32> %count, <8 x i32> splat (i32 7)
  ret <8 x i32> %kept
}

; AVX512-LABEL: @even_lanes(
; AVX512: [[WHOLE:%.*]] = shufflevector <8 x i1> %mask, <8 x i1> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 poison
; AVX512: shufflevector <8 x i1> [[WHOLE]], <8 x i1> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define <4 x float> @even_lanes(<8 x float> %x, <4 x float> %a, <4 x float> %b) {
  %mask = fcmp olt <8 x float> %x, zeroinitializer
  %even = shufflevector <8 x i1> %mask, <8 x i1> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %chosen = select <4 x i1> %even, <4 x float> %a, <4 x float> %b
  ret <4 x float> %chosen
}

; CHECK-LABEL: @negated_spread(
; CHECK-NOT: xor <8 x
; CHECK: ret
; AVX512-LABEL: @negated_spread(
; AVX512: [[NOT:%.*]] = xor i1 %condition, true
; AVX512: insertelement <8 x i1> poison, i1 [[NOT]]
define <8 x float> @negated_spread(i1 %condition, <8 x float> %a, <8 x float> %b) {
  %first = insertelement <8 x i1> poison, i1 %condition, i64 0
  %negated = xor <8 x i1> %first, splat (i1 true)
  %spread = shufflevector <8 x i1> %negated, <8 x i1> poison, <8 x i32> zeroinitializer
  %chosen = select <8 x i1> %spread, <8 x float> %a, <8 x float> %b
  ret <8 x float> %chosen
}
