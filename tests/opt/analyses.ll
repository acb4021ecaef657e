; Each analysis can be printed beside the IR.
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<known-masks>' %s 2>&1 | FileCheck %s --check-prefix=MASKS
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<demanded-lanes>' %s 2>&1 | FileCheck %s --check-prefix=LANES
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<ranges>' %s 2>&1 | FileCheck %s --check-prefix=RANGES
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<shapes>' %s 2>&1 | FileCheck %s --check-prefix=SHAPES
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<likely-shapes>' %s 2>&1 | FileCheck %s --check-prefix=LIKELY
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<dependences>' %s 2>&1 | FileCheck %s --check-prefix=DEPENDS
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<costs>' --tune=zen3 %s 2>&1 | FileCheck %s --check-prefix=AMD
; RUN: %weft-opt --target=avx2-i32x4 --passes='print<costs>' --tune=skylake %s 2>&1 | FileCheck %s --check-prefix=INTEL

declare <4 x i1> @__ispc_first_lanes(i32)
declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; MASKS: %tail = {{.*}} ; 1???, some on
; SHAPES: %lanes = {{.*}} ; u{{[0-9]+}} + <0,1,2,3>
; SHAPES: %clamped = {{.*}} ; v
; LIKELY: %clamped = {{.*}} ; [[I:u[0-9]+]] + <0,1,2,3>, if 0 <= [[I]] <=
; RANGES: %low = {{.*}} ; [0,8)
; LANES: %kept = {{.*}} ; its mask's
; AMD: call void @__ispc_masked_store{{.*}} ; 48.0 slots
; INTEL: call void @__ispc_masked_store{{.*}} ; 3.0 slots
; DEPENDS: %beyond = load i32, ptr %after, align 4{{$}}
; DEPENDS: %within = {{.*}} ; may overlap access -2{{$}}
define void @f(ptr %p, i32 %i, <4 x i32> %old) {
  %tail = call <4 x i1> @__ispc_first_lanes(i32 %i)
  %one = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %lanes = add nsw <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %clamped = call <4 x i32> @llvm.smax(<4 x i32> %lanes, <4 x i32> zeroinitializer)
  %low = and <4 x i32> %clamped, splat (i32 7)
  %kept = select <4 x i1> %tail, <4 x i32> %low, <4 x i32> %old
  call void @__ispc_masked_store(ptr %p, <4 x i32> %kept, <4 x i1> %tail)
  %after = getelementptr i8, ptr %p, i64 16
  %beyond = load i32, ptr %after
  %within = load i32, ptr %p
  ret void
}
