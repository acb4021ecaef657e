; RUN: %weft-opt --target=avx512spr-x16 --passes=place-matrix-tiles %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'

declare void @__ispc_matrix_product(i32, i32, i32, i32, ptr, i64, ptr, i64, ptr, i64, i1, i64, i1, i1)
declare void @__ispc_matrix_copy_rows(ptr, i64, ptr, i64, i32, i32, i1)
declare void @foreign()

; The sums go from zero to their destination without touching their home.
; CHECK-LABEL: define void @block(
; CHECK: call void @weft.tiles.switch(ptr %tiles, ptr @weft.tiles.config
; CHECK-COUNT-4: call void @__ispc_amx_tile_zero
; CHECK: step:
; CHECK: call void @__ispc_amx_tile_load{{.*}}(i8 4, ptr %a,
; CHECK: call void @__ispc_amx_tile_load{{.*}}(i8 5, ptr %b,
; CHECK: call void @__ispc_amx_dpbusd{{.*}}(i8 0, i8 4, i8 5)
; CHECK: call void @__ispc_amx_tile_load{{.*}}(i8 6,
; CHECK: call void @__ispc_amx_dpbusd{{.*}}(i8 1, i8 4, i8 6)
; CHECK: call void @__ispc_amx_tile_load{{.*}}(i8 7,
; CHECK: call void @__ispc_amx_dpbusd{{.*}}(i8 2, i8 7, i8 5)
; CHECK: call void @__ispc_amx_dpbusd{{.*}}(i8 3, i8 7, i8 6)
; CHECK: done:
; CHECK-COUNT-4: call void @__ispc_amx_tile_store{{.*}}, i64 %stride)
; CHECK: call void @weft.tiles.switch(ptr %tiles, ptr null)
define void @block(ptr %a, ptr %b, ptr %out, i64 %stride, i1 %any, i1 %more) {
entry:
  %c = alloca [4096 x i8]
  call void @llvm.memset.p0.i64(ptr %c, i8 0, i64 4096, i1 false)
  br i1 %any, label %step, label %done
step:
  call void @__ispc_matrix_product(i32 2, i32 32, i32 32, i32 64, ptr %c, i64 128, ptr %a, i64 %stride, ptr %b, i64 128, i1 false, i64 32, i1 false, i1 false)
  br i1 %more, label %step, label %done
done:
  call void @__ispc_matrix_copy_rows(ptr %out, i64 %stride, ptr %c, i64 128, i32 32, i32 128, i1 false)
  ret void
}

; A call may use the tiles, so the sum goes home and the thread's configuration comes back before it.
; CHECK-LABEL: define void @calls(
; CHECK: step:
; CHECK: call void @weft.tiles.switch(ptr %tiles, ptr @weft.tiles.config
; CHECK: call void @__ispc_amx_tile_load{{.*}}(i8 [[SUM:.]], ptr %c,
; CHECK-COUNT-2: call void @__ispc_amx_tile_load
; CHECK: call void @__ispc_amx_dpbf16ps{{.*}}(i8 [[SUM]],
; CHECK: call void @__ispc_amx_tile_store{{.*}}(i8 [[SUM]], ptr %c,
; CHECK: call void @weft.tiles.switch(ptr %tiles, ptr null)
; CHECK: call void @foreign()
; CHECK: call void @weft.tiles.switch(ptr %tiles, ptr null)
define void @calls(ptr %a, ptr %b, ptr %c, i1 %more) {
entry:
  br label %step
step:
  call void @__ispc_matrix_product(i32 4, i32 3, i32 16, i32 8, ptr %c, i64 64, ptr %a, i64 8, ptr %b, i64 64, i1 false, i64 3, i1 false, i1 false)
  call void @foreign()
  br i1 %more, label %step, label %done
done:
  ret void
}

; A copy with no product near it is plain.
; CHECK-LABEL: define void @copy(
; CHECK: call void @llvm.memcpy.inline{{.*}} i64 64,
define void @copy(ptr %to, ptr %from) {
  call void @__ispc_matrix_copy_rows(ptr %to, i64 100, ptr %from, i64 64, i32 5, i32 64, i1 false)
  ret void
}

; CHECK-LABEL: define internal void @weft.tiles.switch(
; CHECK: call void @__ispc_amx_tile_storeconfig
; CHECK: call void @weft.tiles.permit
; CHECK-COUNT-8: call void @__ispc_amx_tile_store
; CHECK: call void @__ispc_amx_tile_loadconfig
; CHECK-COUNT-8: call void @__ispc_amx_tile_load
; CHECK: call void @__ispc_amx_tile_release
; CHECK: call void @__ispc_amx_tile_loadconfig
; CHECK: call void @abort
