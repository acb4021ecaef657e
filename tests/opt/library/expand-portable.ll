; RUN: %weft-opt --target=sse4-i32x4 --passes=expand-portable %s | FileCheck %s

; CHECK-LABEL: @float_abs(
; CHECK-NEXT: @llvm.fabs.v4f32(<4 x float> %x)
define <4 x float> @float_abs(<4 x float> %x) {
  %result = call <4 x float> @__ispc_abs.f(<4 x float> %x)
  ret <4 x float> %result
}
declare <4 x float> @__ispc_abs.f(<4 x float>)

; CHECK-LABEL: @integer_abs(
; CHECK-NEXT: @llvm.abs.v4i32(<4 x i32> %x, i1 false)
define <4 x i32> @integer_abs(<4 x i32> %x) {
  %result = call <4 x i32> @__ispc_abs.i(<4 x i32> %x)
  ret <4 x i32> %result
}
declare <4 x i32> @__ispc_abs.i(<4 x i32>)

; CHECK-LABEL: @any(
; CHECK-NEXT: %[[BITS:.*]] = call i64 @__ispc_movmsk
; CHECK-NEXT: icmp ne i64 %[[BITS]], 0
define i1 @any(<4 x i1> %mask) {
  %result = call i1 @__ispc_any(<4 x i1> %mask)
  ret i1 %result
}
declare i1 @__ispc_any(<4 x i1>)

; CHECK-LABEL: @sclamp(
; CHECK-NEXT: %[[RAISED:.*]] = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %x, <4 x i32> %low)
; CHECK-NEXT: @llvm.smin.v4i32(<4 x i32> %[[RAISED]], <4 x i32> %high)
define <4 x i32> @sclamp(<4 x i32> %x, <4 x i32> %low, <4 x i32> %high) {
  %result = call <4 x i32> @__ispc_sclamp(<4 x i32> %x, <4 x i32> %low, <4 x i32> %high)
  ret <4 x i32> %result
}
declare <4 x i32> @__ispc_sclamp(<4 x i32>, <4 x i32>, <4 x i32>)

; CHECK-LABEL: @uclamp(
; CHECK-NEXT: %[[RAISED:.*]] = call <4 x i32> @llvm.umax.v4i32(<4 x i32> %x, <4 x i32> %low)
; CHECK-NEXT: @llvm.umin.v4i32(<4 x i32> %[[RAISED]], <4 x i32> %high)
define <4 x i32> @uclamp(<4 x i32> %x, <4 x i32> %low, <4 x i32> %high) {
  %result = call <4 x i32> @__ispc_uclamp(<4 x i32> %x, <4 x i32> %low, <4 x i32> %high)
  ret <4 x i32> %result
}
declare <4 x i32> @__ispc_uclamp(<4 x i32>, <4 x i32>, <4 x i32>)

; CHECK-LABEL: @fclamp(
; CHECK-NEXT: fcmp ogt float %x, %low
; CHECK-NEXT: %[[RAISED:.*]] = select {{.*}}, float %x, float %low
; CHECK-NEXT: fcmp olt float %[[RAISED]], %high
; CHECK-NEXT: select {{.*}}, float %[[RAISED]], float %high
define float @fclamp(float %x, float %low, float %high) {
  %result = call float @__ispc_fclamp(float %x, float %low, float %high)
  ret float %result
}
declare float @__ispc_fclamp(float, float, float)

; CHECK-LABEL: @lerp(
; CHECK-NEXT: %[[MINUS:.*]] = fneg float %t
; CHECK-NEXT: %[[LOST:.*]] = fmul float %[[MINUS]], %from
; CHECK-NEXT: %[[LEFT:.*]] = fadd float %[[LOST]], %from
; CHECK-NEXT: %[[GAINED:.*]] = fmul float %t, %to
; CHECK-NEXT: fadd float %[[GAINED]], %[[LEFT]]
define float @lerp(float %from, float %to, float %t) {
  %result = call float @__ispc_lerp(float %from, float %to, float %t)
  ret float %result
}
declare float @__ispc_lerp(float, float, float)

; CHECK-LABEL: @sdot(
; CHECK-COUNT-4: extractelement
; CHECK-NEXT: mul i32
; CHECK-NEXT: mul i32
; CHECK-NEXT: add i32
define i32 @sdot(<2 x i32> %a, <2 x i32> %b) {
  %result = call i32 @__ispc_sdot(<2 x i32> %a, <2 x i32> %b)
  ret i32 %result
}
declare i32 @__ispc_sdot(<2 x i32>, <2 x i32>)

; CHECK-LABEL: @udot(
; CHECK-COUNT-4: extractvalue
; CHECK-NEXT: mul <4 x i32>
; CHECK-NEXT: mul <4 x i32>
; CHECK-NEXT: add <4 x i32>
define <4 x i32> @udot([2 x <4 x i32>] %a, [2 x <4 x i32>] %b) {
  %result = call <4 x i32> @__ispc_udot([2 x <4 x i32>] %a, [2 x <4 x i32>] %b)
  ret <4 x i32> %result
}
declare <4 x i32> @__ispc_udot([2 x <4 x i32>], [2 x <4 x i32>])

; CHECK-LABEL: @fdot(
; CHECK-COUNT-4: extractvalue
; CHECK-NEXT: fmul
; CHECK-NEXT: fmul
; CHECK-NEXT: fadd
define <4 x float> @fdot([2 x <4 x float>] %a, [2 x <4 x float>] %b) {
  %result = call <4 x float> @__ispc_fdot([2 x <4 x float>] %a, [2 x <4 x float>] %b)
  ret <4 x float> %result
}
declare <4 x float> @__ispc_fdot([2 x <4 x float>], [2 x <4 x float>])

; CHECK-LABEL: @length(
; CHECK-COUNT-2: extractelement
; CHECK-NEXT: fmul
; CHECK-NEXT: fmul
; CHECK-NEXT: %[[SUM:.*]] = fadd
; CHECK-NEXT: @llvm.sqrt.f32(float %[[SUM]])
define float @length(<2 x float> %a) {
  %result = call float @__ispc_length(<2 x float> %a)
  ret float %result
}
declare float @__ispc_length(<2 x float>)

; CHECK-LABEL: @extract(
; CHECK-NEXT: %[[LANE:.*]] = and i32 %lane, 3
; CHECK-NEXT: extractelement <4 x float> %x, i32 %[[LANE]]
define float @extract(<4 x float> %x, i32 %lane) {
  %result = call float @__ispc_extract(<4 x float> %x, i32 %lane)
  ret float %result
}
declare float @__ispc_extract(<4 x float>, i32)

; CHECK-LABEL: @insert(
; CHECK-NEXT: %[[LANE:.*]] = and i32 %lane, 3
; CHECK-NEXT: insertelement <4 x float> %x, float %value, i32 %[[LANE]]
define <4 x float> @insert(<4 x float> %x, i32 %lane, float %value) {
  %result = call <4 x float> @__ispc_insert(<4 x float> %x, i32 %lane, float %value)
  ret <4 x float> %result
}
declare <4 x float> @__ispc_insert(<4 x float>, i32, float)

; CHECK-LABEL: @reduce_add(
; CHECK: fadd <2 x float>
; CHECK: fadd <1 x float>
define float @reduce_add(<4 x float> %x) {
  %result = call float @__ispc_reduce_add(<4 x float> %x)
  ret float %result
}
declare float @__ispc_reduce_add(<4 x float>)

; CHECK-LABEL: @reduce_min(
; CHECK-COUNT-2: fcmp olt
define float @reduce_min(<4 x float> %x) {
  %result = call float @__ispc_reduce_min(<4 x float> %x)
  ret float %result
}
declare float @__ispc_reduce_min(<4 x float>)

; CHECK-LABEL: @reduce_max(
; CHECK-COUNT-2: fcmp ogt
define float @reduce_max(<4 x float> %x) {
  %result = call float @__ispc_reduce_max(<4 x float> %x)
  ret float %result
}
declare float @__ispc_reduce_max(<4 x float>)

; CHECK-LABEL: @multiply_high(
; CHECK: mul i128
; CHECK-NEXT: lshr i128 {{.*}}, 64
define i64 @multiply_high(i64 %a, i64 %b) {
  %result = call i64 @__ispc_multiply_high(i64 %a, i64 %b)
  ret i64 %result
}
declare i64 @__ispc_multiply_high(i64, i64)

; CHECK-LABEL: @streaming_store(
; CHECK-NEXT: store <4 x float> %x, ptr %p, align 16, !nontemporal
define void @streaming_store(ptr %p, <4 x float> %x) {
  call void @__ispc_streaming_store(ptr %p, <4 x float> %x)
  ret void
}
declare void @__ispc_streaming_store(ptr, <4 x float>)

; CHECK-LABEL: @atomic_add(
; CHECK-NEXT: atomicrmw fadd ptr %p, float %x seq_cst
define float @atomic_add(ptr %p, float %x) {
  %result = call float @__ispc_atomic_add(ptr %p, float %x)
  ret float %result
}
declare float @__ispc_atomic_add(ptr, float)

; CHECK-LABEL: @atomic_subtract(
; CHECK-NEXT: atomicrmw sub ptr %p, i32 %x seq_cst
define i32 @atomic_subtract(ptr %p, i32 %x) {
  %result = call i32 @__ispc_atomic_subtract(ptr %p, i32 %x)
  ret i32 %result
}
declare i32 @__ispc_atomic_subtract(ptr, i32)

; CHECK-LABEL: @atomic_and(
; CHECK-NEXT: atomicrmw and ptr %p, i32 %x seq_cst
define i32 @atomic_and(ptr %p, i32 %x) {
  %result = call i32 @__ispc_atomic_and(ptr %p, i32 %x)
  ret i32 %result
}
declare i32 @__ispc_atomic_and(ptr, i32)

; CHECK-LABEL: @atomic_or(
; CHECK-NEXT: atomicrmw or ptr %p, i32 %x seq_cst
define i32 @atomic_or(ptr %p, i32 %x) {
  %result = call i32 @__ispc_atomic_or(ptr %p, i32 %x)
  ret i32 %result
}
declare i32 @__ispc_atomic_or(ptr, i32)

; CHECK-LABEL: @atomic_xor(
; CHECK-NEXT: atomicrmw xor ptr %p, i64 %x seq_cst
define i64 @atomic_xor(ptr %p, i64 %x) {
  %result = call i64 @__ispc_atomic_xor(ptr %p, i64 %x)
  ret i64 %result
}
declare i64 @__ispc_atomic_xor(ptr, i64)

; CHECK-LABEL: @atomic_min(
; CHECK-NEXT: atomicrmw min ptr %p, i32 %x seq_cst
define i32 @atomic_min(ptr %p, i32 %x) {
  %result = call i32 @__ispc_atomic_min(ptr %p, i32 %x)
  ret i32 %result
}
declare i32 @__ispc_atomic_min(ptr, i32)

; CHECK-LABEL: @atomic_max(
; CHECK-NEXT: atomicrmw fmax ptr %p, double %x seq_cst
define double @atomic_max(ptr %p, double %x) {
  %result = call double @__ispc_atomic_max(ptr %p, double %x)
  ret double %result
}
declare double @__ispc_atomic_max(ptr, double)

; CHECK-LABEL: @atomic_umin(
; CHECK-NEXT: atomicrmw umin ptr %p, i32 %x seq_cst
define i32 @atomic_umin(ptr %p, i32 %x) {
  %result = call i32 @__ispc_atomic_umin(ptr %p, i32 %x)
  ret i32 %result
}
declare i32 @__ispc_atomic_umin(ptr, i32)

; CHECK-LABEL: @atomic_umax(
; CHECK-NEXT: atomicrmw umax ptr %p, i64 %x seq_cst
define i64 @atomic_umax(ptr %p, i64 %x) {
  %result = call i64 @__ispc_atomic_umax(ptr %p, i64 %x)
  ret i64 %result
}
declare i64 @__ispc_atomic_umax(ptr, i64)

; CHECK-LABEL: @atomic_swap(
; CHECK-NEXT: atomicrmw xchg ptr %p, float %x seq_cst
define float @atomic_swap(ptr %p, float %x) {
  %result = call float @__ispc_atomic_swap(ptr %p, float %x)
  ret float %result
}
declare float @__ispc_atomic_swap(ptr, float)

; CHECK-LABEL: @compare_exchange(
; CHECK-NEXT: cmpxchg ptr %p, i32 %old, i32 %new seq_cst seq_cst
define i32 @compare_exchange(ptr %p, i32 %old, i32 %new) {
  %result = call i32 @__ispc_atomic_compare_exchange(ptr %p, i32 %old, i32 %new)
  ret i32 %result
}
declare i32 @__ispc_atomic_compare_exchange(ptr, i32, i32)

; CHECK-LABEL: @fence(
; CHECK-NEXT: fence seq_cst
define void @fence() {
  call void @__ispc_fence()
  ret void
}
declare void @__ispc_fence()
