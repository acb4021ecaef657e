; RUN: %weft-opt --target=avx2-i32x4 --passes=guard-accesses %s | FileCheck %s --check-prefix=GUARD
; RUN: %weft-opt --target=avx2-i32x4 --passes=version-loops %s | FileCheck %s --check-prefix=VERSION
; RUN: %weft-opt --target=avx2-i32x4 --passes=plan-accesses %s | FileCheck %s --check-prefix=SLIDE
; RUN: %weft-opt --target=avx2-i32x4 --passes=guard-neighbours,plan-accesses %s | FileCheck %s --check-prefix=PAIR
; RUN: %weft-opt --target=avx2-i32x4 --passes=split-edges %s | FileCheck %s --check-prefix=SPLIT

declare <4 x i32> @__ispc_gather(<4 x ptr>, <4 x i1>)

; GUARD-LABEL: @clamped(
; GUARD: icmp sge i64 %{{.*}}, 3
; GUARD: getelementptr i8, ptr %{{.*}}, <4 x i64> <i64 0, i64 4, i64 8, i64 12>
; GUARD: br i1 %{{.*}}, label %usual, label %usual.copy, !prof
; GUARD: usual.copy:
; GUARD-NEXT: @__ispc_gather(<4 x ptr> %at, {{.*}}) #[[RARE:[0-9]+]]
; SLIDE-LABEL: @clamped(
; SLIDE-COUNT-2: @llvm.smin.i32
; SLIDE: @__ispc_masked_load
; SLIDE: @__ispc_permute
define <4 x i32> @clamped(ptr %p, i32 %i, i32 %last) {
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lasts.0 = insertelement <4 x i32> poison, i32 %last, i64 0
  %lasts = shufflevector <4 x i32> %lasts.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lanes = add nsw <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %index = call <4 x i32> @llvm.smin(<4 x i32> %lanes, <4 x i32> %lasts)
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}

; Under any mask but a prefix, the lanes that are on may not read all the elements between.
; SLIDE-LABEL: @clamped_under_mask(
; SLIDE: @__ispc_gather
define <4 x i32> @clamped_under_mask(ptr %p, i32 %i, <4 x i1> %m) {
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lanes = add nsw <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %index = call <4 x i32> @llvm.smax(<4 x i32> %lanes, <4 x i32> zeroinitializer)
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  ret <4 x i32> %v
}

; VERSION-LABEL: @unsigned_index(
; VERSION: icmp sle i64 %{{.*}}, 4294967292
; VERSION: br i1 %{{.*}}, label %{{.*}}, label %{{.*}}.copy, !prof
; VERSION: loop:
; VERSION-NOT: icmp s
; VERSION: <i64 0, i64 4, i64 8, i64 12>
; VERSION: phi <4 x i32> [ %v, %loop ], [ %v.copy, %loop.copy ]
define <4 x i32> @unsigned_index(ptr %p, i32 %start, i32 %iterations) {
entry:
  br label %loop
loop:
  %iteration = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = add i32 %start, %iteration
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %index = add <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %wide = zext <4 x i32> %index to <4 x i64>
  %at = getelementptr i32, ptr %p, <4 x i64> %wide
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  %next = add nuw i32 %iteration, 1
  %again = icmp ult i32 %next, %iterations
  br i1 %again, label %loop, label %done
done:
  ret <4 x i32> %v
}

; Some gang of every range is at the edge, so a test before this loop would always fail.
; VERSION-LABEL: @edge_in_range(
; VERSION-NOT: .copy
; VERSION: ret
; SPLIT-LABEL: @edge_in_range(
; SPLIT: edge:
; SPLIT: icmp sge i64 %{{.*}}, 0
; SPLIT: loop:
; SPLIT: <i64 0, i64 4, i64 8, i64 12>
; SPLIT: br i1 %{{.*}}, label %loop,
; SPLIT: loop.copy:
; SPLIT: @__ispc_gather(<4 x ptr> %at.copy, {{.*}}) #
; SPLIT: br i1 %again.copy, label %edge,
define <4 x i32> @edge_in_range(ptr %p, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ %next, %loop ]
  %is.0 = insertelement <4 x i32> poison, i32 %i, i64 0
  %is = shufflevector <4 x i32> %is.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lanes = add nsw <4 x i32> %is, <i32 0, i32 1, i32 2, i32 3>
  %index = call <4 x i32> @llvm.smax(<4 x i32> %lanes, <4 x i32> zeroinitializer)
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  %next = add nsw i32 %i, 4
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret <4 x i32> %v
}

; PAIR-LABEL: @interpolated(
; PAIR: call [2 x <4 x i32>] @__ispc_gather{{.*}}(<4 x ptr> %left, <4 x i1> %m, i64 3)
; PAIR-COUNT-2: call <4 x i32> @__ispc_gather
define <4 x i32> @interpolated(ptr %p, <4 x i32> %x, <4 x i1> %m) {
  %left = getelementptr i32, ptr %p, <4 x i32> %x
  %a = call <4 x i32> @__ispc_gather(<4 x ptr> %left, <4 x i1> %m)
  %next = add nsw <4 x i32> %x, splat (i32 1)
  %x1 = call <4 x i32> @llvm.smin(<4 x i32> %next, <4 x i32> splat (i32 99))
  %right = getelementptr i32, ptr %p, <4 x i32> %x1
  %b = call <4 x i32> @__ispc_gather(<4 x ptr> %right, <4 x i1> %m)
  %sum = add <4 x i32> %a, %b
  ret <4 x i32> %sum
}

!0 = distinct !{!0, !1}
!1 = !{!"weft.foreach"}

; GUARD: attributes #[[RARE]] = { "weft-rare" }
