; RUN: %weft-opt --target=avx2-i32x16 --passes=expand-for-target %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: %weft-opt --target=avx512icl-x16 --passes=expand-for-target %s | FileCheck %s --check-prefixes=CHECK,ICL
; RUN: %weft-opt --target=sse2-i32x8 --passes=expand-for-target %s | FileCheck %s --check-prefixes=CHECK,SSE2
; RUN: %weft-opt --target=avx10.2dmr-x16 --passes=expand-for-target %s | FileCheck %s --check-prefixes=CHECK,DMR

; CHECK-LABEL: @rcp(
; SSE2-COUNT-4: @llvm.x86.sse.rcp.ps
; AVX2-COUNT-2: @llvm.x86.avx.rcp.ps.256
; ICL: @llvm.x86.avx512.rcp14.ps.512
define <16 x float> @rcp(<16 x float> %x) {
  %result = call <16 x float> @__ispc_rcp_estimate(<16 x float> %x)
  ret <16 x float> %result
}
declare <16 x float> @__ispc_rcp_estimate(<16 x float>)

; CHECK-LABEL: @rsqrt(
; AVX2: fdiv double 1.0
; ICL: @llvm.x86.avx512.rsqrt14.pd.128
define double @rsqrt(double %x) {
  %result = call double @__ispc_rsqrt_estimate(double %x)
  ret double %result
}
declare double @__ispc_rsqrt_estimate(double)

; CHECK-LABEL: @permute(
; SSE2: store <16 x i32> %x
; SSE2-COUNT-16: load i32
; AVX2-COUNT-4: @llvm.x86.avx2.permd
; AVX2: select
; ICL: @llvm.x86.avx512.permvar.si.512(<16 x i32> %x, <16 x i32> %index)
define <16 x i32> @permute(<16 x i32> %x, <16 x i32> %index) {
  %result = call <16 x i32> @__ispc_permute(<16 x i32> %x, <16 x i32> %index)
  ret <16 x i32> %result
}
declare <16 x i32> @__ispc_permute(<16 x i32>, <16 x i32>)

; CHECK-LABEL: @permute_two(
; AVX2-COUNT-2: @llvm.x86.ssse3.pshuf.b.128
; ICL: @llvm.x86.avx512.permvar.qi.256
define <16 x i8> @permute_two(<16 x i8> %x, <16 x i8> %y, <16 x i32> %index) {
  %result = call <16 x i8> @__ispc_permute.two(<16 x i8> %x, <16 x i8> %y, <16 x i32> %index)
  ret <16 x i8> %result
}
declare <16 x i8> @__ispc_permute.two(<16 x i8>, <16 x i8>, <16 x i32>)

; CHECK-LABEL: @packed_store(
; SSE2-NOT: br
; SSE2-COUNT-16: store i32 %
; AVX2: @__weft_marked_compress_8
; AVX2: @llvm.x86.avx2.permd
; AVX2: @__ispc_masked_store
; ICL: @llvm.x86.avx512.mask.compress
; ICL: @__ispc_masked_store
define void @packed_store(ptr %p, <16 x i32> %x, <16 x i1> %mask) {
  call void @__ispc_packed_store(ptr %p, <16 x i32> %x, <16 x i1> %mask)
  ret void
}
declare void @__ispc_packed_store(ptr, <16 x i32>, <16 x i1>)

; CHECK-LABEL: @packed_load(
; SSE2-COUNT-16: load i32
; AVX2: @__weft_marked_expand_8
; AVX2: @__ispc_masked_load
; AVX2: @llvm.x86.avx2.permd
; ICL: @__ispc_masked_load
; ICL: @llvm.x86.avx512.mask.expand
define <16 x i32> @packed_load(ptr %p, <16 x i1> %mask) {
  %result = call <16 x i32> @__ispc_packed_load(ptr %p, <16 x i1> %mask)
  ret <16 x i32> %result
}
declare <16 x i32> @__ispc_packed_load(ptr, <16 x i1>)

declare <16 x i32> @__ispc_dot(<16 x i32>, <16 x i32>, <16 x i32>, i32)

; CHECK-LABEL: @dot_u8i8(
; DMR: .vpdpbusd.512
; ICL: .vpdpbusd.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_u8i8(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 4)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u8i8_sat(
; DMR: .vpdpbusds.512
; ICL: .vpdpbusds.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_u8i8_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 12)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u8u8(
; DMR: .vpdpbuud.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_u8u8(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 0)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u8u8_sat(
; DMR: .vpdpbuuds.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_u8u8_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 8)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_i8i8(
; DMR: .vpdpbssd.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_i8i8(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 6)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_i8i8_sat(
; DMR: .vpdpbssds.512
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_i8i8_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 14)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u16i16(
; DMR: .vpdpwusd.512
; AVX2-COUNT-2: mul <16 x i32>
define <16 x i32> @dot_u16i16(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 5)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u16i16_sat(
; DMR: .vpdpwusds.512
; AVX2-COUNT-2: mul <16 x i32>
define <16 x i32> @dot_u16i16_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 13)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u16u16(
; DMR: .vpdpwuud.512
; AVX2-COUNT-2: mul <16 x i32>
define <16 x i32> @dot_u16u16(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 1)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_u16u16_sat(
; DMR: .vpdpwuuds.512
; AVX2-COUNT-2: mul <16 x i32>
define <16 x i32> @dot_u16u16_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 9)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_i16i16(
; DMR: .vpdpwssd.512
; ICL: .vpdpwssd.512
; AVX2-COUNT-2: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_i16i16(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 7)
  ret <16 x i32> %result
}

; CHECK-LABEL: @dot_i16i16_sat(
; DMR: .vpdpwssds.512
; ICL: .vpdpwssds.512
; AVX2-COUNT-2: @llvm.x86.avx2.pmadd.wd
define <16 x i32> @dot_i16i16_sat(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_dot(<16 x i32> %sum, <16 x i32> %a, <16 x i32> %b, i32 15)
  ret <16 x i32> %result
}

; CHECK-LABEL: @known_uniform(
; CHECK: and i1 true, false
define i1 @known_uniform(<16 x float> %x) {
  %splat = shufflevector <16 x float> %x, <16 x float> poison, <16 x i32> zeroinitializer
  %frozen = freeze <16 x float> %splat
  %yes = call i1 @__ispc_is_known_uniform(<16 x float> %frozen)
  %no = call i1 @__ispc_is_known_uniform(<16 x float> %x)
  %both = and i1 %yes, %no
  ret i1 %both
}
declare i1 @__ispc_is_known_uniform(<16 x float>)

; CHECK-LABEL: @random_bits(
; SSE2-NEXT: ret i1 false
; AVX2-NEXT: @llvm.x86.rdrand.64
define i1 @random_bits(ptr %p) {
  %result = call i1 @__ispc_random_bits(ptr %p)
  ret i1 %result
}
declare i1 @__ispc_random_bits(ptr)

; CHECK-LABEL: @differences(
; CHECK: .psad.bw
define <16 x i32> @differences(<16 x i32> %a, <16 x i32> %b) {
  %result = call <16 x i32> @__ispc_sum_of_differences(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %result
}
declare <16 x i32> @__ispc_sum_of_differences(<16 x i32>, <16 x i32>)

; CHECK-LABEL: @fraction(
; CHECK: asm "divq $4", {{.*}}(i64 0, i64 %a, i64 %b)
define i64 @fraction(i64 %a, i64 %b) {
  %result = call i64 @__ispc_fraction(i64 %a, i64 %b)
  ret i64 %result
}
declare i64 @__ispc_fraction(i64, i64)
