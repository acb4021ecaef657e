; The table of a masked `vpternlog` with a memory operand fits the order of its operands (llvm/llvm-project#157929).
; RUN: %weft-opt %s --target=avx512skx-x16 --passes=fence-ternary-logic --emit-asm | FileCheck %s

; Memory has 15, and 0xe4 is `memory ? first : second`.
; CHECK-LABEL: keeps_x:
; CHECK:       vpternlogd $228, {{.*}}{1to16}, %zmm1, %zmm0 {%k1}
define <16 x i32> @keeps_x(<16 x i32> %x, <16 x i32> %y, <16 x i1> %mask) {
  %low = and <16 x i32> %x, splat (i32 15)
  %high = and <16 x i32> %y, splat (i32 -16)
  %merged = or <16 x i32> %low, %high
  %result = select <16 x i1> %mask, <16 x i32> %merged, <16 x i32> %x
  ret <16 x i32> %result
}

; 0xd8 is `memory ? second : first`.
; CHECK-LABEL: keeps_y:
; CHECK:       vpternlogd $216, {{.*}}{1to16}, %zmm0, %zmm1 {%k1}
define <16 x i32> @keeps_y(<16 x i32> %x, <16 x i32> %y, <16 x i1> %mask) {
  %low = and <16 x i32> %x, splat (i32 15)
  %high = and <16 x i32> %y, splat (i32 -16)
  %merged = or <16 x i32> %low, %high
  %result = select <16 x i1> %mask, <16 x i32> %merged, <16 x i32> %y
  ret <16 x i32> %result
}

; An intrinsic is selected without the mask.
; CHECK-LABEL: intrinsic:
; CHECK:       vpternlogd ${{[0-9]+}}, (%rdi), %zmm{{[0-9]+}}, %zmm{{[0-9]+}} #
; CHECK:       {%k1}
define <16 x i32> @intrinsic(ptr %p, <16 x i32> %x, <16 x i32> %y, <16 x i1> %mask) {
  %loaded = load <16 x i32>, ptr %p
  %logic = call <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32> %loaded, <16 x i32> %x, <16 x i32> %y, i32 234)
  %result = select <16 x i1> %mask, <16 x i32> %logic, <16 x i32> %x
  ret <16 x i32> %result
}
