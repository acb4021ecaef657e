; RUN: %weft-opt --target=avx512icl-x16 --passes=lower-tiles %s > %t
; RUN: FileCheck %s < %t
; RUN: FileCheck %s --check-prefix=KERNEL < %t

declare void @__ispc_amx_tile_loadconfig(ptr)
declare void @__ispc_amx_tile_release()
declare void @__ispc_amx_tile_load(i8, ptr, i64)
declare void @__ispc_amx_dpbusd(i8, i8, i8)

; A loop of loads and products only notes addresses, and the work is done when it ends.
; CHECK-LABEL: define void @known(
; CHECK: step:
; CHECK-NOT: @weft.tiles.load
; CHECK: store ptr %row
; CHECK: icmp eq i64 %{{.*}}, 32
; CHECK: done:
; CHECK-NEXT: call void @[[KNOWN:weft.tiles.drain[.0-9]*]](
define void @known(ptr %a, ptr %b, i64 %count) {
entry:
  %config = alloca [64 x i8]
  call void @llvm.memset.p0.i64(ptr %config, i8 0, i64 64, i1 false)
  store i8 1, ptr %config
  %bytes = getelementptr i8, ptr %config, i64 16
  store <4 x i16> splat (i16 64), ptr %bytes
  %rows = getelementptr i8, ptr %config, i64 48
  store <4 x i8> <i8 5, i8 5, i8 5, i8 16>, ptr %rows
  call void @__ispc_amx_tile_loadconfig(ptr %config)
  br label %step
step:
  %index = phi i64 [ 0, %entry ], [ %next, %step ]
  %row = getelementptr [64 x i8], ptr %a, i64 %index
  call void @__ispc_amx_tile_load(i8 2, ptr %row, i64 1024)
  call void @__ispc_amx_tile_load(i8 3, ptr %b, i64 64)
  call void @__ispc_amx_dpbusd(i8 0, i8 2, i8 3)
  call void @__ispc_amx_tile_load(i8 3, ptr %a, i64 64)
  call void @__ispc_amx_dpbusd(i8 1, i8 2, i8 3)
  %next = add i64 %index, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %step, label %done
done:
  call void @__ispc_amx_tile_release()
  ret void
}

; A write in the loop may change the operands, so each iteration's work is done before it.
; CHECK-LABEL: define void @writes(
; CHECK: join:
; CHECK-NEXT: call void @[[UNKNOWN:weft.tiles.drain[.0-9]*]](
; CHECK-NEXT: store i8 0, ptr %a
define void @writes(ptr %a, ptr %b, i1 %more) {
entry:
  br label %step
step:
  call void @__ispc_amx_tile_load(i8 1, ptr %a, i64 64)
  call void @__ispc_amx_tile_load(i8 2, ptr %b, i64 64)
  call void @__ispc_amx_dpbusd(i8 0, i8 1, i8 2)
  store i8 0, ptr %a
  br i1 %more, label %step, label %done
done:
  ret void
}

; With known shapes there is one kernel call for both products. The operands are dead, so they are never copied.
; CHECK: define internal void @[[KNOWN]](
; CHECK-NOT: call
; CHECK: call void @weft.tiles.kernel2.5x32(
; CHECK-NOT: call
; CHECK: {{^}}}

; Otherwise full tiles take the kernel, the caller may read the operands, and other shapes go call by call.
; CHECK: define internal void @[[UNKNOWN]](
; CHECK: call void @weft.tiles.kernel2.16x16(
; CHECK-COUNT-2: call void @weft.tiles.load(
; CHECK: call void @weft.tiles.check_product(

; KERNEL-LABEL: define internal void @weft.tiles.kernel2.5x32(
; KERNEL-COUNT-10: call <16 x i32> @llvm.x86.avx512.vpdpbusd.512
; KERNEL-COUNT-10: store <16 x i32>
