; A mask of eight lanes is extended by an instruction that the spiller cannot take for a copy.
; RUN: %weft-opt %s --target=avx512skx-x8 --passes=verify --emit-asm | FileCheck %s

; CHECK-LABEL: spilled:
; CHECK:       vptestnmb {{.*}}, [[ALL:%k[0-7]]]
; CHECK:       kandb [[ALL]], [[ALL]], [[LOW:%k[0-7]]]
; CHECK:       vmovdqu8 %xmm{{[0-9]+}}, (%rdi) {%k
define void @spilled(ptr %p, <8 x i8> %x) {
  %mask = icmp eq <8 x i8> %x, zeroinitializer
  call void @llvm.masked.store(<8 x i8> %x, ptr %p, <8 x i1> %mask)
  ret void
}
