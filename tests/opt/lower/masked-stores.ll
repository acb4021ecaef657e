; With one lane on, a store of truncated values writes one narrow element (llvm/llvm-project#179489).
; RUN: %weft-opt %s --target=avx512skx-x16 --passes=fence-masked-stores --emit-asm | FileCheck %s

; CHECK-LABEL: one_lane:
; CHECK:       vpextrb $1, %xmm0, 1(%rdi)
define void @one_lane(ptr %p, <4 x i32> %wide) {
  %narrow = trunc <4 x i32> %wide to <4 x i8>
  call void @llvm.masked.store(<4 x i8> %narrow, ptr %p, <4 x i1> <i1 false, i1 true, i1 false, i1 false>)
  ret void
}

; CHECK-LABEL: blend_with_memory:
; CHECK:       vpextrw $1, %xmm0, 2(%rdi)
define void @blend_with_memory(ptr %p, <8 x i32> %wide) {
  %narrow = trunc <8 x i32> %wide to <8 x i16>
  %old = load <8 x i16>, ptr %p
  %new = select <8 x i1> <i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0>, <8 x i16> %narrow, <8 x i16> %old
  store <8 x i16> %new, ptr %p
  ret void
}

; The fence costs no instruction.
; CHECK-LABEL: any_lanes:
; CHECK:       vpmovdb %zmm0, %xmm0
; CHECK-NOT:   {{^[[:space:]]+v}}
; CHECK:       vmovdqu8 %xmm0, (%rdi) {%k1}
define void @any_lanes(ptr %p, <16 x i32> %wide, i16 %bits) {
  %narrow = trunc <16 x i32> %wide to <16 x i8>
  %mask = bitcast i16 %bits to <16 x i1>
  call void @llvm.masked.store(<16 x i8> %narrow, ptr %p, <16 x i1> %mask)
  ret void
}
