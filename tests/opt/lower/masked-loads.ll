; A permutation would read every lane of a memory operand, so a masked load stays apart from it
; (llvm/llvm-project#178888).
; RUN: %weft-opt %s --target=avx512skx-x16 --passes=verify --emit-asm | FileCheck %s

; CHECK-LABEL: permuted:
; CHECK:       vmovdqu32 (%rdi), [[LOADED:%zmm[0-9]+]] {%k1} {z}
; CHECK-NEXT:  vpermd [[LOADED]], %zmm0, %zmm0 {%k1} {z}
define <16 x i32> @permuted(ptr %p, <16 x i32> %picks, <16 x i1> %mask) {
  %loaded = call <16 x i32> @llvm.masked.load(ptr %p, <16 x i1> %mask, <16 x i32> zeroinitializer)
  %permuted = call <16 x i32> @llvm.x86.avx512.permvar.si.512(<16 x i32> %loaded, <16 x i32> %picks)
  %result = select <16 x i1> %mask, <16 x i32> %permuted, <16 x i32> zeroinitializer
  ret <16 x i32> %result
}

; The back end makes a masked load of a select too.
; CHECK-LABEL: selected:
; CHECK:       vmovdqa32 (%rdi), [[LOADED:%zmm[0-9]+]] {%k1} {z}
; CHECK-NEXT:  vpermd [[LOADED]], %zmm0, %zmm0 {%k1} {z}
define <16 x i32> @selected(ptr %p, <16 x i32> %picks, <16 x i1> %mask) {
  %loaded = load <16 x i32>, ptr %p
  %cleared = select <16 x i1> %mask, <16 x i32> %loaded, <16 x i32> zeroinitializer
  %permuted = call <16 x i32> @llvm.x86.avx512.permvar.si.512(<16 x i32> %cleared, <16 x i32> %picks)
  %result = select <16 x i1> %mask, <16 x i32> %permuted, <16 x i32> zeroinitializer
  ret <16 x i32> %result
}
