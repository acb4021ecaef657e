; Operations on local matrices become kernels that go from memory to memory.
; RUN: %weft-opt --target=avx2-i32x8 --passes=resolve-matrices %s | FileCheck %s

declare void @__ispc_matrix_load(ptr, i32, i32, i32, i32, ptr, i64, i32)
declare void @__ispc_matrix_store(ptr, i32, i32, i32, i32, ptr, i64, i32)
declare void @__ispc_matrix_map(ptr, i32, i32, i32, i32, ptr, ptr, i32, i32, i32, i32)
declare void @__ispc_matrix_transpose(ptr, i32, i32, i32, i32, ptr, i32, i32, i32, i32)
declare void @__ispc_matrix_reduce_rows(ptr, i32, i32, i32, i32, ptr, i32, i32, i32, i32, i32)
declare void @__ispc_matrix_reduce_cols(ptr, i32, i32, i32, i32, ptr, i32, i32, i32, i32, i32)

define internal <8 x float> @root(<8 x float> %x) {
  %y = call <8 x float> @llvm.sqrt(<8 x float> %x)
  ret <8 x float> %y
}

; A map in place needs no memory of its own.
; CHECK-LABEL: define void @in_place
; CHECK-NOT:     alloca
; CHECK:         [[X:%.*]] = load <8 x float>
; CHECK-NEXT:    [[Y:%.*]] = call <8 x float> @llvm.sqrt.v8f32(<8 x float> [[X]])
; CHECK:         store <8 x float> [[Y]]
define void @in_place(ptr %p) {
  %a = alloca [1024 x i8]
  %b = alloca [1024 x i8]
  call void @__ispc_matrix_load(ptr %a, i32 4, i32 2, i32 16, i32 16, ptr %p, i64 16, i32 0)
  call void @__ispc_matrix_map(ptr %b, i32 4, i32 2, i32 16, i32 16, ptr @root, ptr %a, i32 4, i32 2, i32 16, i32 16)
  call void @__ispc_matrix_store(ptr %b, i32 4, i32 2, i32 16, i32 16, ptr %p, i64 16, i32 0)
  ret void
}

; The sums of eight rows are one vector, which has one root, however it is turned and spread.
; CHECK-LABEL: define void @one_value_for_each_row
; CHECK:         call <8 x float> @llvm.sqrt
; CHECK-NOT:     @llvm.sqrt
; CHECK:         ret void
define void @one_value_for_each_row(ptr %p) {
  %a = alloca [1024 x i8]
  %b = alloca [1024 x i8]
  %c = alloca [1024 x i8]
  call void @__ispc_matrix_load(ptr %a, i32 4, i32 2, i32 8, i32 32, ptr %p, i64 32, i32 0)
  call void @__ispc_matrix_reduce_rows(ptr %a, i32 4, i32 2, i32 8, i32 32, ptr %a, i32 4, i32 2, i32 8, i32 32, i32 0)
  call void @__ispc_matrix_map(ptr %b, i32 4, i32 2, i32 8, i32 32, ptr @root, ptr %a, i32 4, i32 2, i32 8, i32 32)
  call void @__ispc_matrix_transpose(ptr %c, i32 4, i32 0, i32 32, i32 8, ptr %b, i32 4, i32 2, i32 8, i32 32)
  call void @__ispc_matrix_reduce_cols(ptr %c, i32 4, i32 0, i32 32, i32 8, ptr %c, i32 4, i32 0, i32 32, i32 8, i32 2)
  call void @__ispc_matrix_store(ptr %c, i32 4, i32 0, i32 32, i32 8, ptr %p, i64 8, i32 0)
  ret void
}
