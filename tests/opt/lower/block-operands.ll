; RUN: %weft-opt %s --passes=keep-comparisons,sink-offsets --target=avx512skx-x16 --emit-asm | FileCheck %s

; The offset is part of the address, though another block computes it.
; CHECK-LABEL: offset:
; CHECK-NOT:   {{lea|add}}
; CHECK:       vmovups %zmm0, 640(%rdi) {%k
define void @offset(ptr %base, <16 x float> %value, i16 %bits, i1 %needed) {
  %place = getelementptr i8, ptr %base, i64 640
  br i1 %needed, label %store, label %done
store:
  %mask = bitcast i16 %bits to <16 x i1>
  call void @llvm.masked.store(<16 x float> %value, ptr align 4 %place, <16 x i1> %mask)
  br label %done
done:
  ret void
}

; CHECK-LABEL: compared_once:
; CHECK:       vcmpltps
; CHECK-NOT:   vcmp
; CHECK:       vmovups %zmm0, (%rdi) {%k
define void @compared_once(ptr %place, <16 x float> %a, <16 x float> %b, i16 %otherBits) {
  %mask = fcmp olt <16 x float> %a, %b
  %bits = bitcast <16 x i1> %mask to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %store, label %done
store:
  %other = bitcast i16 %otherBits to <16 x i1>
  %both = and <16 x i1> %mask, %other
  call void @llvm.masked.store(<16 x float> %a, ptr align 4 %place, <16 x i1> %both)
  br label %done
done:
  ret void
}
