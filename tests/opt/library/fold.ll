; RUN: %weft-opt --target=sse4-i32x4 --passes=fold-library %s | FileCheck %s

declare float @__ispc_abs.f(float)
declare i32 @__ispc_abs.i(i32)
declare i1 @__ispc_any(<4 x i1>)
declare i32 @__ispc_sclamp(i32, i32, i32)
declare i8 @__ispc_uclamp(i8, i8, i8)
declare float @__ispc_fclamp(float, float, float)
declare float @__ispc_lerp(float, float, float)
declare i32 @__ispc_sdot(<2 x i32>, <2 x i32>)
declare i8 @__ispc_udot(<2 x i8>, <2 x i8>)
declare float @__ispc_fdot(<2 x float>, <2 x float>)
declare float @__ispc_length(<2 x float>)
declare <2 x float> @__ispc_exp(<2 x float>, ptr)
declare float @__ispc_log(float, ptr)
declare double @__ispc_log10(double, ptr)
declare float @__ispc_pow(float, float, ptr)
declare void @use(...)

; CHECK-LABEL: @constants(
; CHECK-NEXT: @use(float 2.000000e+00, i32 3, i1 true, i32 -1, i8 9, float 0.000000e+00, float 2.000000e+00)
; CHECK-NEXT: @use(i32 -5, i8 9, float 1.100000e+01, float 5.000000e+00)
; CHECK-NEXT: @use(<2 x float> <float 1.000000e+00, float 0x7FF0000000000000>, float 0xFFF0000000000000, double 3.000000e+00, float -2.700000e+01)
define void @constants() {
  %abs = call float @__ispc_abs.f(float -2.0)
  %iabs = call i32 @__ispc_abs.i(i32 -3)
  %any = call i1 @__ispc_any(<4 x i1> <i1 0, i1 0, i1 1, i1 0>)
  %sclamp = call i32 @__ispc_sclamp(i32 -5, i32 -1, i32 9)
  %uclamp = call i8 @__ispc_uclamp(i8 -5, i8 1, i8 9)
  %fclamp = call float @__ispc_fclamp(float 0x7FF8000000000000, float 0.0, float 1.0)
  %lerp = call float @__ispc_lerp(float 1.0, float 5.0, float 0.25)
  call void (...) @use(float %abs, i32 %iabs, i1 %any, i32 %sclamp, i8 %uclamp, float %fclamp, float %lerp)
  %sdot = call i32 @__ispc_sdot(<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 -4>)
  %udot = call i8 @__ispc_udot(<2 x i8> <i8 16, i8 3>, <2 x i8> <i8 16, i8 3>)
  %fdot = call float @__ispc_fdot(<2 x float> <float 1.0, float 2.0>, <2 x float> <float 3.0, float 4.0>)
  %length = call float @__ispc_length(<2 x float> <float 3.0, float 4.0>)
  call void (...) @use(i32 %sdot, i8 %udot, float %fdot, float %length)
  %exp = call <2 x float> @__ispc_exp(<2 x float> <float 0.0, float 100.0>, ptr null)
  %log = call float @__ispc_log(float 0.0, ptr null)
  %log10 = call double @__ispc_log10(double 1000.0, ptr null)
  %pow = call float @__ispc_pow(float -3.0, float 3.0, ptr null)
  call void (...) @use(<2 x float> %exp, float %log, double %log10, float %pow)
  ret void
}

; CHECK-LABEL: @abs_of_abs_of_negation(
; CHECK: %[[ABS:.*]] = call float @__ispc_abs{{.*}}(float %x)
; CHECK-NEXT: ret float %[[ABS]]
define float @abs_of_abs_of_negation(float %x) {
  %negated = fneg float %x
  %inner = call float @__ispc_abs.f(float %negated)
  %outer = call float @__ispc_abs.f(float %inner)
  ret float %outer
}

; CHECK-LABEL: @any_of_uniform(
; CHECK: ret i1 %c
define i1 @any_of_uniform(i1 %c) {
  %first = insertelement <4 x i1> poison, i1 %c, i64 0
  %splat = shufflevector <4 x i1> %first, <4 x i1> poison, <4 x i32> zeroinitializer
  %any = call i1 @__ispc_any(<4 x i1> %splat)
  ret i1 %any
}

; CHECK-LABEL: @clamps(
; CHECK-NEXT: %first = call
; CHECK-NEXT: %other = call i32 @__ispc_sclamp(i32 %first, i32 0, i32 %b)
define i32 @clamps(i32 %x, i32 %a, i32 %b) {
  %first = call i32 @__ispc_sclamp(i32 %x, i32 %a, i32 %b)
  %again = call i32 @__ispc_sclamp(i32 %first, i32 %a, i32 %b)
  %other = call i32 @__ispc_sclamp(i32 %again, i32 0, i32 %b)
  ret i32 %other
}

; CHECK-LABEL: @powers(
; CHECK-NEXT: %[[SQUARE:.*]] = fmul float %x, %x
; CHECK-NEXT: %[[CUBE:.*]] = fmul float %[[SQUARE]], %x
; CHECK-NEXT: %[[INVERSE:.*]] = fdiv float 1.000000e+00, %x
; CHECK: @llvm.sqrt
; CHECK: %[[ROOT:.*]] = call float @llvm.fabs
; CHECK-NEXT: %sixth = call float @__ispc_pow
; CHECK-NEXT: @use(float 1.000000e+00, float %[[CUBE]], float %[[INVERSE]], float %[[ROOT]], float %sixth, float 1.000000e+00)
define void @powers(float %x) {
  %zeroth = call float @__ispc_pow(float %x, float 0.0, ptr null)
  %cube = call float @__ispc_pow(float %x, float 3.0, ptr null)
  %inverse = call float @__ispc_pow(float %x, float -1.0, ptr null)
  %root = call float @__ispc_pow(float %x, float 0.5, ptr null)
  %sixth = call float @__ispc_pow(float %x, float 6.0, ptr null)
  %one = call float @__ispc_pow(float 1.0, float %x, ptr null)
  call void (...) @use(float %zeroth, float %cube, float %inverse, float %root, float %sixth, float %one)
  ret void
}
