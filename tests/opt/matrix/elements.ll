; Elements are whole vectors of the home, and a prefetch covers every cache line of its block.
; RUN: %weft-opt --target=avx2-i32x8 --passes=resolve-matrices,instsimplify %s | FileCheck %s

declare <8 x float> @__ispc_matrix_get(ptr, i32, i32, i32, i32, i32)
declare void @__ispc_matrix_set(ptr, i32, i32, i32, i32, i32, <8 x float>, <8 x i1>)
declare <8 x i32> @__ispc_matrix_row(ptr, i32, i32, i32, i32, i32)
declare <8 x i32> @__ispc_matrix_col(ptr, i32, i32, i32, i32, i32)
declare void @__ispc_matrix_prefetch(ptr, i32, i32, i32, i32, ptr, i64, i32)

; CHECK-LABEL: define void @copy_element
; CHECK:         [[FROM:%.*]] = getelementptr inbounds [32 x i8], ptr %m, i64 3
; CHECK:         [[VALUE:%.*]] = load <8 x float>, ptr [[FROM]]
; CHECK:         call void @__ispc_masked_store{{.*}}(ptr %m, <8 x float> [[VALUE]], <8 x i1> %mask)
define void @copy_element(ptr %m, <8 x i1> %mask) {
  %value = call <8 x float> @__ispc_matrix_get(ptr %m, i32 4, i32 2, i32 4, i32 48, i32 3)
  call void @__ispc_matrix_set(ptr %m, i32 4, i32 2, i32 4, i32 48, i32 0, <8 x float> %value, <8 x i1> %mask)
  ret void
}

; CHECK-LABEL: define <8 x i32> @columns_of_a_sum
; CHECK-NEXT:    ret <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
define <8 x i32> @columns_of_a_sum(ptr %m) {
  %columns = call <8 x i32> @__ispc_matrix_col(ptr %m, i32 4, i32 2, i32 4, i32 48, i32 7)
  ret <8 x i32> %columns
}

; CHECK-LABEL: define <8 x i32> @rows_of_a_packed_operand
; CHECK-NEXT:    ret <8 x i32> splat (i32 4)
define <8 x i32> @rows_of_a_packed_operand(ptr %m) {
  %rows = call <8 x i32> @__ispc_matrix_row(ptr %m, i32 0, i32 1, i32 8, i32 16, i32 9)
  ret <8 x i32> %rows
}

; CHECK-LABEL: define void @prefetch_one_row
; CHECK:         call void @llvm.prefetch.p0(ptr %p,
; CHECK:         getelementptr i8, ptr %p, i64 64
; CHECK-NEXT:    call void @llvm.prefetch
; CHECK:         getelementptr i8, ptr %p, i64 127
; CHECK-NEXT:    call void @llvm.prefetch
define void @prefetch_one_row(ptr %m, ptr %p) {
  call void @__ispc_matrix_prefetch(ptr %m, i32 4, i32 2, i32 1, i32 32, ptr %p, i64 32, i32 0)
  ret void
}
