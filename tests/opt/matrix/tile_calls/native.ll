; RUN: %weft-opt --target=avx512gnr-x16 --passes=lower-tiles %s | FileCheck %s --check-prefixes=CHECK,GNR
; RUN: %weft-opt --target=avx512spr-x16 --passes=lower-tiles %s | FileCheck %s --check-prefixes=CHECK,SPR
; RUN: %weft-opt --target=avx512gnr-x16 --amx=vector --passes=lower-tiles %s \
; RUN:   | FileCheck %s --check-prefix=VECTOR --implicit-check-not='llvm.x86.{{t|..tilecfg}}' --implicit-check-not=syscall

declare void @__ispc_amx_tile_loadconfig(ptr)
declare void @__ispc_amx_tile_storeconfig(ptr)
declare void @__ispc_amx_tile_release()
declare void @__ispc_amx_tile_zero(i8)
declare void @__ispc_amx_tile_load(i8, ptr, i64)
declare void @__ispc_amx_tile_load_t1(i8, ptr, i64)
declare void @__ispc_amx_tile_store(i8, ptr, i64)
declare void @__ispc_amx_dpbssd(i8, i8, i8)
declare void @__ispc_amx_dpbsud(i8, i8, i8)
declare void @__ispc_amx_dpbusd(i8, i8, i8)
declare void @__ispc_amx_dpbuud(i8, i8, i8)
declare void @__ispc_amx_dpbf16ps(i8, i8, i8)
declare void @__ispc_amx_dpfp16ps(i8, i8, i8)

; VECTOR: @__weft_tiles = linkonce_odr thread_local global [8256 x i8] zeroinitializer, comdat, align 64

; CHECK-LABEL: @all(
; CHECK-NEXT: call void @weft.tiles.permit()
; CHECK-NEXT: @llvm.x86.ldtilecfg(ptr %p)
; CHECK-NEXT: @llvm.x86.sttilecfg(ptr %p)
; CHECK-NEXT: @llvm.x86.tilezero(i8 7), !dbg [[PLACE:![0-9]+]]
; CHECK-NEXT: @llvm.x86.tileloadd64(i8 1, ptr %p, i64 %stride)
; CHECK-NEXT: @llvm.x86.tileloaddt164(i8 2, ptr %p, i64 -64)
; CHECK-NEXT: @llvm.x86.tdpbssd(i8 7, i8 1, i8 2)
; CHECK-NEXT: @llvm.x86.tdpbsud(i8 7, i8 1, i8 2)
; CHECK-NEXT: @llvm.x86.tdpbusd(i8 7, i8 1, i8 2)
; CHECK-NEXT: @llvm.x86.tdpbuud(i8 7, i8 1, i8 2)
; CHECK-NEXT: @llvm.x86.tdpbf16ps(i8 7, i8 1, i8 2)
; GNR-NEXT: @llvm.x86.tdpfp16ps(i8 7, i8 1, i8 2)
; SPR-NEXT: call void @weft.tiles.amx_dpfp16ps()
; CHECK-NEXT: @llvm.x86.tilestored64(i8 7, ptr %p, i64 %stride)
; CHECK-NEXT: @llvm.x86.tilerelease()
define void @all(ptr %p, i64 %stride) !dbg !3 {
  call void @__ispc_amx_tile_loadconfig(ptr %p)
  call void @__ispc_amx_tile_storeconfig(ptr %p)
  call void @__ispc_amx_tile_zero(i8 7), !dbg !4
  call void @__ispc_amx_tile_load(i8 1, ptr %p, i64 %stride)
  call void @__ispc_amx_tile_load_t1(i8 2, ptr %p, i64 -64)
  call void @__ispc_amx_dpbssd(i8 7, i8 1, i8 2)
  call void @__ispc_amx_dpbsud(i8 7, i8 1, i8 2)
  call void @__ispc_amx_dpbusd(i8 7, i8 1, i8 2)
  call void @__ispc_amx_dpbuud(i8 7, i8 1, i8 2)
  call void @__ispc_amx_dpbf16ps(i8 7, i8 1, i8 2)
  call void @__ispc_amx_dpfp16ps(i8 7, i8 1, i8 2)
  call void @__ispc_amx_tile_store(i8 7, ptr %p, i64 %stride)
  call void @__ispc_amx_tile_release()
  ret void
}

; CHECK-LABEL: define internal void @weft.tiles.permit(
; CHECK: load atomic i8, ptr @__weft_tiles_permitted
; CHECK: @syscall(i64 158, i64 4131, i64 18)

; SPR-LABEL: define internal void @weft.tiles.amx_dpfp16ps(
; SPR-COUNT-3: @llvm.x86.tilestored64
; SPR: @llvm.x86.tileloadd64(i8 7,

; CHECK: [[PLACE]] = !DILocation(line: 12, column: 5

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernel.ispc", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "all", file: !1, line: 10, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 12, column: 5, scope: !3)
