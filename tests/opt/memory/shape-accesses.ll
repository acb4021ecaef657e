; RUN: %weft-opt --target=sse4-i32x4 --passes=plan-accesses %s | FileCheck %s

declare <4 x i32> @__ispc_gather(<4 x ptr>, <4 x i1>)
declare void @__ispc_scatter(<4 x ptr>, <4 x i32>, <4 x i1>)

; CHECK-LABEL: @fields(
; CHECK-COUNT-2: load <4 x i32>
; CHECK-NEXT: <i32 0, i32 2, i32 4, i32 6>
; CHECK-NEXT: <i32 1, i32 3, i32 5, i32 7>
; CHECK-NOT: load
; CHECK-COUNT-2: store <4 x i32>
; CHECK-NEXT: ret void
define void @fields(ptr %p) {
  %xs = getelementptr [8 x i8], ptr %p, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %ys = getelementptr i8, <4 x ptr> %xs, i64 4
  %x = call <4 x i32> @__ispc_gather(<4 x ptr> %xs, <4 x i1> splat (i1 true))
  call void @__ispc_scatter(<4 x ptr> %xs, <4 x i32> splat (i32 1), <4 x i1> splat (i1 true))
  %y = call <4 x i32> @__ispc_gather(<4 x ptr> %ys, <4 x i1> splat (i1 true))
  %sum = add <4 x i32> %x, %y
  call void @__ispc_scatter(<4 x ptr> %ys, <4 x i32> %sum, <4 x i1> splat (i1 true))
  ret void
}

; The second load steps back, so as to end at the last element that is wanted.
; CHECK-LABEL: @no_byte_beyond(
; CHECK: getelementptr i8, ptr %p, i64 12
; CHECK: <i32 0, i32 2, i32 5, i32 7>
define <4 x i32> @no_byte_beyond(ptr %p) {
  %at = getelementptr [8 x i8], ptr %p, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}

; CHECK-LABEL: @gaps_are_not_written(
; CHECK-NOT: store <
; CHECK: @__ispc_scatter
define void @gaps_are_not_written(ptr %p, <4 x i32> %v) {
  %at = getelementptr [8 x i8], ptr %p, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  call void @__ispc_scatter(<4 x ptr> %at, <4 x i32> %v, <4 x i1> splat (i1 true))
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK: load <4 x i32>
; CHECK: store i32 0, ptr %q
; CHECK: load <4 x i32>
define <4 x i32> @store_between(ptr %p, ptr %q) {
  %xs = getelementptr [8 x i8], ptr %p, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %ys = getelementptr i8, <4 x ptr> %xs, i64 4
  %x = call <4 x i32> @__ispc_gather(<4 x ptr> %xs, <4 x i1> splat (i1 true))
  store i32 0, ptr %q
  %y = call <4 x i32> @__ispc_gather(<4 x ptr> %ys, <4 x i1> splat (i1 true))
  %sum = add <4 x i32> %x, %y
  ret <4 x i32> %sum
}

; CHECK-LABEL: @reversed_under_mask(
; CHECK: [[FIRST:%.*]] = getelementptr [1 x i8], ptr %p, i64 -12
; CHECK: [[MASK:%.*]] = shufflevector <4 x i1> %m, {{.*}} <i32 3, i32 2, i32 1, i32 0>
; CHECK: @__ispc_masked_load{{.*}}(ptr [[FIRST]],
define <4 x i32> @reversed_under_mask(ptr %p, <4 x i1> %m) {
  %at = getelementptr i32, ptr %p, <4 x i32> <i32 0, i32 -1, i32 -2, i32 -3>
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  ret <4 x i32> %v
}

; CHECK-LABEL: @tile(
; CHECK-COUNT-2: load <2 x i32>
; CHECK-NOT: @__ispc_gather
; CHECK: ret
define <4 x i32> @tile(ptr %p, i32 %width) {
  %widths.0 = insertelement <4 x i32> poison, i32 %width, i64 0
  %widths = shufflevector <4 x i32> %widths.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %rows = mul nsw <4 x i32> %widths, <i32 0, i32 0, i32 1, i32 1>
  %index = add nsw <4 x i32> %rows, <i32 0, i32 1, i32 0, i32 1>
  %at = getelementptr i32, ptr %p, <4 x i32> %index
  %v = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> splat (i1 true))
  ret <4 x i32> %v
}
