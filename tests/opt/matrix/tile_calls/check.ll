; RUN: %weft-opt --target=avx512spr-x16 --passes=check-tiles %s | FileCheck %s

declare void @__ispc_amx_tile_zero(i8)
declare void @llvm.x86.tdpbssd(i8 immarg, i8 immarg, i8 immarg)

; CHECK-LABEL: @intrinsic(
; CHECK-NEXT: call void @__ispc_amx_dpbssd{{.*}}(i8 0, i8 1, i8 2) [[NOMERGE:#[0-9]+]]
define void @intrinsic() {
  call void @llvm.x86.tdpbssd(i8 0, i8 1, i8 2)
  ret void
}

; CHECK-LABEL: @variable(
; CHECK-NEXT: call void @__ispc_amx_tile_zero(i8 3) [[NOMERGE]]
define void @variable() {
  %slot = alloca i32
  store i32 259, ptr %slot
  %wide = load i32, ptr %slot
  %tile = trunc i32 %wide to i8
  call void @__ispc_amx_tile_zero(i8 %tile)
  ret void
}

; CHECK-NOT: @clear(
define internal void @clear(i8 %tile) {
  call void @__ispc_amx_tile_zero(i8 %tile)
  ret void
}

define internal i8 @next(i8 %tile) {
  %next = add i8 %tile, 1
  ret i8 %next
}

; CHECK-LABEL: @calls(
; CHECK-NEXT: @__ispc_amx_tile_zero(i8 4)
; CHECK-NEXT: @__ispc_amx_tile_zero(i8 5)
define void @calls() {
  call void @clear(i8 4)
  %five = call i8 @next(i8 4)
  call void @clear(i8 %five)
  ret void
}

; CHECK-LABEL: @counter(
; CHECK: @__ispc_amx_tile_zero(i8 6)
; CHECK-NEXT: @__ispc_amx_tile_zero(i8 7)
; CHECK-NEXT: ret void
define void @counter() {
entry:
  br label %test
test:
  %tile = phi i8 [ 6, %entry ], [ %next, %body ]
  %more = icmp ult i8 %tile, 8
  br i1 %more, label %body, label %done
body:
  call void @__ispc_amx_tile_zero(i8 %tile)
  %next = add i8 %tile, 1
  br label %test
done:
  ret void
}

; CHECK-LABEL: @ruledOut(
; CHECK-NOT: call
; CHECK: ret void
define void @ruledOut() {
  br i1 false, label %never, label %done
never:
  call void @__ispc_amx_tile_zero(i8 9)
  br label %done
done:
  ret void
}

; CHECK: attributes [[NOMERGE]] = { nomerge }
