; Which products wait for the end of their loop, and which operands are read in place.
; RUN: %weft-opt --target=avx512icl-x16 --passes=resolve-matrices %s | FileCheck %s

declare void @__ispc_matrix_fill(ptr, i32, i32, i32, i32, i32)
declare void @__ispc_matrix_load(ptr, i32, i32, i32, i32, ptr, i64, i32)
declare void @__ispc_matrix_store(ptr, i32, i32, i32, i32, ptr, i64, i32)
declare void @__ispc_matrix_mad(ptr, i32, i32, i32, i32, ptr, i32, i32, i32, i32, ptr, i32, i32, i32, i32)

; The fill, the loads and the store disappear. The kernel runs when the batch is full and after the loop.
; CHECK-LABEL: define void @in_place
; CHECK-NOT:     call void @llvm.memset
; CHECK:       loop:
; CHECK-NOT:     @weft.matrix.load
; CHECK:         icmp eq i64 %{{.*}}, 32
; CHECK:         call void @weft.matrix.product.u8s8.32x32(ptr %c,
; CHECK-NOT:     @weft.matrix.load
; CHECK:         store ptr %left,
; CHECK:         store ptr %right,
; CHECK:       exit:
; CHECK:         [[RESULT:%[0-9]+]] = select i1 true, ptr %out, ptr %c
; CHECK:         call void @weft.matrix.product.u8s8.32x32(ptr [[RESULT]],
; CHECK-NOT:     @weft.matrix.store
define void @in_place(ptr %x, ptr %w, ptr noalias %out, i64 %k) {
entry:
  %a = alloca [2048 x i8], align 64
  %b = alloca [2048 x i8], align 64
  %c = alloca [4096 x i8], align 64
  call void @__ispc_matrix_fill(ptr %c, i32 5, i32 2, i32 32, i32 32, i32 0)
  br label %loop
loop:
  %depth = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = getelementptr i8, ptr %x, i64 %depth
  %right = getelementptr [32 x i8], ptr %w, i64 %depth
  call void @__ispc_matrix_load(ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %left, i64 %k, i32 0)
  call void @__ispc_matrix_load(ptr %b, i32 0, i32 1, i32 64, i32 32, ptr %right, i64 128, i32 2)
  call void @__ispc_matrix_mad(ptr %c, i32 5, i32 2, i32 32, i32 32, ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %b, i32 0, i32 1, i32 64, i32 32)
  %next = add i64 %depth, 64
  %more = icmp slt i64 %next, %k
  br i1 %more, label %loop, label %exit
exit:
  call void @__ispc_matrix_store(ptr %c, i32 5, i32 2, i32 32, i32 32, ptr %out, i64 32, i32 0)
  ret void
}

; The loop overwrites the left operand's memory after the product, so the batch keeps a copy of that operand alone.
; CHECK-LABEL: define void @overwritten_later
; CHECK:       loop:
; CHECK:         call void @weft.matrix.load.rows.a.32x64xi8(ptr %{{[0-9]+}}, ptr %x,
; CHECK-NOT:     @weft.matrix.load
; CHECK:         store ptr %w,
; CHECK:         store i64 %depth, ptr %x
; CHECK:       exit:
; CHECK:         call void @weft.matrix.product
define void @overwritten_later(ptr noalias %x, ptr noalias %w, ptr noalias %c, i64 %k) {
entry:
  %a = alloca [2048 x i8], align 64
  %b = alloca [2048 x i8], align 64
  br label %loop
loop:
  %depth = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @__ispc_matrix_load(ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %x, i64 64, i32 0)
  call void @__ispc_matrix_load(ptr %b, i32 0, i32 1, i32 64, i32 32, ptr %w, i64 128, i32 2)
  call void @__ispc_matrix_mad(ptr %c, i32 5, i32 2, i32 32, i32 32, ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %b, i32 0, i32 1, i32 64, i32 32)
  store i64 %depth, ptr %x
  %next = add i64 %depth, 64
  %more = icmp slt i64 %next, %k
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A store between a load and the product keeps that load where it is.
; CHECK-LABEL: define void @overwritten_between
; CHECK:         store <64 x i8>
; CHECK:         store i8 0, ptr %x
; CHECK:         getelementptr i8, ptr %a,
; CHECK:         @llvm.x86.avx512.vpdpbusd
define void @overwritten_between(ptr %x, ptr %b, ptr %c) {
  %a = alloca [2048 x i8], align 64
  call void @__ispc_matrix_load(ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %x, i64 64, i32 0)
  store i8 0, ptr %x
  call void @__ispc_matrix_mad(ptr %c, i32 5, i32 2, i32 32, i32 32, ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %b, i32 0, i32 1, i32 64, i32 32)
  ret void
}

; The loop reads the sum, so each product runs at once.
; CHECK-LABEL: define void @sum_is_watched
; CHECK:       loop:
; CHECK:         @llvm.x86.avx512.vpdpbusd
; CHECK:         %first = load i32, ptr %c
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @sum_is_watched(ptr %a, ptr %b, ptr %c) {
entry:
  br label %loop
loop:
  call void @__ispc_matrix_mad(ptr %c, i32 5, i32 2, i32 32, i32 32, ptr %a, i32 1, i32 0, i32 32, i32 64, ptr %b, i32 0, i32 1, i32 64, i32 32)
  %first = load i32, ptr %c
  %more = icmp slt i32 %first, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
