; RUN: %weft-opt --target=avx2-i32x8 --passes=plan-accesses %s | FileCheck %s --check-prefix=TABLE
; RUN: %weft-opt --target=avx2-i32x8 --passes=plan-accesses,lower-indexed %s | FileCheck %s --check-prefix=MERGE

declare <8 x i32> @__ispc_gather(<8 x ptr>, <8 x i1>)
declare void @__ispc_scatter(<8 x ptr>, <8 x i32>, <8 x i1>)

@small = constant [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]
@large = constant [500 x i32] zeroinitializer

; TABLE-LABEL: @variables(
; TABLE: load <5 x i32>, ptr @small
; TABLE: @__ispc_permute
; TABLE: @__ispc_gather(<8 x ptr> %far,
define <8 x i32> @variables(<8 x i32> %k, <8 x i1> %m) {
  %near = getelementptr i32, ptr @small, <8 x i32> %k
  %a = call <8 x i32> @__ispc_gather(<8 x ptr> %near, <8 x i1> %m)
  %far = getelementptr i32, ptr @large, <8 x i32> %a
  %b = call <8 x i32> @__ispc_gather(<8 x ptr> %far, <8 x i1> %m)
  ret <8 x i32> %b
}

; TABLE-LABEL: @range_of_index(
; TABLE: icmp sle i32 %{{.*}}, 4064
; TABLE: load volatile <8 x i32>, ptr %p
; TABLE: @__ispc_permute
; TABLE: @__ispc_gather
define <8 x i32> @range_of_index(ptr %p, <8 x i32> %k, <8 x i1> %m) {
  %index = and <8 x i32> %k, splat (i32 7)
  %at = getelementptr i32, ptr %p, <8 x i32> %index
  %v = call <8 x i32> @__ispc_gather(<8 x ptr> %at, <8 x i1> %m)
  ret <8 x i32> %v
}

; MERGE-LABEL: @fields(
; MERGE: select <8 x i1> %m, <8 x i32>
; MERGE-COUNT-8: load <{{[34]}} x i32>
; MERGE-NOT: @__ispc_gather
; MERGE: ret
define <8 x i32> @fields(ptr %p, <8 x i32> %k, <8 x i1> %m) {
  %xs = getelementptr [20 x i8], ptr %p, <8 x i32> %k
  %zs = getelementptr i8, <8 x ptr> %xs, i64 8
  %x = call <8 x i32> @__ispc_gather(<8 x ptr> %xs, <8 x i1> %m)
  %z = call <8 x i32> @__ispc_gather(<8 x ptr> %zs, <8 x i1> %m)
  %sum = add <8 x i32> %x, %z
  ret <8 x i32> %sum
}

; One lane's second element may be another's first, so the order of the two stores matters.
; MERGE-LABEL: @overlapping_stores(
; MERGE-COUNT-16: store i32
define void @overlapping_stores(ptr %p, <8 x i32> %k) {
  %first = getelementptr i32, ptr %p, <8 x i32> %k
  %second = getelementptr i8, <8 x ptr> %first, i64 4
  call void @__ispc_scatter(<8 x ptr> %first, <8 x i32> %k, <8 x i1> splat (i1 true))
  call void @__ispc_scatter(<8 x ptr> %second, <8 x i32> zeroinitializer, <8 x i1> splat (i1 true))
  ret void
}
