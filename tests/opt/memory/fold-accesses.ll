; RUN: %weft-opt --target=sse4-i32x4 --passes=plan-accesses,early-cse %s | FileCheck %s
; RUN: %weft-opt --target=sse4-i32x4 --passes=fold-accesses --force-aligned-memory %s | FileCheck %s --check-prefix=ALIGNED

declare <4 x i32> @__ispc_gather(<4 x ptr>, <4 x i1>)
declare void @__ispc_scatter(<4 x ptr>, <4 x i32>, <4 x i1>)

; The extension goes to the operands, so that the base is right even if lane 0 is off and overflows.
; CHECK-LABEL: @consecutive(
; CHECK-DAG: sext i32 %i to i64
; CHECK-DAG: sext i32 %j to i64
; CHECK: @__ispc_masked_load{{.*}}(ptr %{{.*}}, <4 x i1> %m)
; CHECK: store <4 x i32> {{.*}}, align 4
; ALIGNED-LABEL: @consecutive(
; ALIGNED: store <4 x i32> {{.*}}, align 16
define void @consecutive(ptr %p, i32 %i, i32 %j, <4 x i1> %m) {
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %js.0 = insertelement <4 x i32> poison, i32 %j, i64 0
  %js = shufflevector <4 x i32> %js.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lanes = or disjoint <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %index = sub nsw <4 x i32> %lanes, %js
  %wide = sext <4 x i32> %index to <4 x i64>
  %bytes = shl <4 x i64> %wide, splat (i64 2)
  %at = getelementptr i8, ptr %p, <4 x i64> %bytes
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  call void @__ispc_scatter(<4 x ptr> %at, <4 x i32> %v, <4 x i1> splat (i1 true))
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: @__ispc_gather
define <4 x i32> @may_wrap(ptr %p, i32 %i) {
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %index = add nsw <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %wide = zext <4 x i32> %index to <4 x i64>
  %at = getelementptr i32, ptr %p, <4 x i64> %wide
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}

; CHECK-LABEL: @aligned_cannot_wrap(
; CHECK-NOT: @__ispc_gather
; CHECK: load <4 x i32>
define <4 x i32> @aligned_cannot_wrap(ptr %p, i32 %i) {
  %aligned = shl i32 %i, 2
  %is.0 = insertelement <4 x i32> poison, i32 %aligned, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %index = add <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %byte = trunc <4 x i32> %index to <4 x i8>
  %wide = zext <4 x i8> %byte to <4 x i64>
  %at = getelementptr i32, ptr %p, <4 x i64> %wide
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}

; CHECK-LABEL: @through_phi(
; CHECK: [[BASE:%.*]] = phi i64 [ 0, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: @__ispc_masked_store
; CHECK: [[NEXT]] = add i64 [[BASE]], 4
define void @through_phi(ptr %p, <4 x i1> %m, i1 %again) {
entry:
  br label %loop
loop:
  %index = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  call void @__ispc_scatter(<4 x ptr> %at, <4 x i32> %index, <4 x i1> %m)
  %next = add nsw <4 x i32> %index, splat (i32 4)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @phi_spreads_out(
; CHECK: @__ispc_scatter
define void @phi_spreads_out(ptr %p, <4 x i1> %m, i1 %again) {
entry:
  br label %loop
loop:
  %index = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  call void @__ispc_scatter(<4 x ptr> %at, <4 x i32> %index, <4 x i1> %m)
  %next = shl nsw <4 x i32> %index, splat (i32 1)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @one_address(
; CHECK: [[SAFE:%.*]] = select i1 %{{.*}}, ptr %p, ptr {{.*}}@weft.zeros
; CHECK: load i32, ptr [[SAFE]]
; CHECK: [[LAST:%.*]] = extractelement <4 x i32> %w, i32 3
; CHECK: store i32 [[LAST]], ptr %p
define <4 x i32> @one_address(ptr %p, <4 x i32> %w, <4 x i1> %m) {
  %at.0 = insertelement <4 x ptr> poison, ptr %p, i64 0
  %at = shufflevector <4 x ptr> %at.0, <4 x ptr> poison, <4 x i32> zeroinitializer
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  call void @__ispc_scatter(<4 x ptr> %at, <4 x i32> %w, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}

; CHECK-LABEL: @small_array(
; CHECK-COUNT-2: select <4 x i1>
; CHECK-NOT: @__ispc_gather
; CHECK: ret
define <4 x i32> @small_array(<4 x i32> %k, <4 x i1> %m) {
  %array = alloca [48 x i8]
  call void @fill(ptr %array)
  %row = getelementptr [16 x i8], ptr %array, <4 x i32> %k
  %at = getelementptr i32, <4 x ptr> %row, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  ret <4 x i32> %v
}

declare void @fill(ptr)
