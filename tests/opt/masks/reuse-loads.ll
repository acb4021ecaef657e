; RUN: %weft-opt --passes=reuse-loads %s | FileCheck %s

declare <4 x i32> @__ispc_masked_load(ptr, <4 x i1>)
declare <4 x i32> @__ispc_gather(<4 x ptr>, <4 x i1>)

; CHECK-LABEL: @narrower(
; CHECK: %wide = call
; CHECK-NOT: call
; CHECK: add <4 x i32> %wide, %wide
define <4 x i32> @narrower(<4 x ptr> %at, <4 x i1> %m, <4 x i1> %c) {
  %wide = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %m)
  %fewer = and <4 x i1> %m, %c
  %narrow = call <4 x i32> @__ispc_gather(<4 x ptr> %at, <4 x i1> %fewer)
  %sum = add <4 x i32> %wide, %narrow
  ret <4 x i32> %sum
}

; CHECK-LABEL: @wider(
; CHECK-COUNT-2: @__ispc_masked_load
define <4 x i32> @wider(ptr %p, <4 x i1> %m, <4 x i1> %c) {
  %fewer = and <4 x i1> %m, %c
  %narrow = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %fewer)
  %wide = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %m)
  %sum = add <4 x i32> %wide, %narrow
  ret <4 x i32> %sum
}

; CHECK-LABEL: @stored(
; CHECK: [[KEPT:%.*]] = freeze <4 x i32> %v
; CHECK: store i32
; CHECK: %after = call
; CHECK: add <4 x i32> [[KEPT]], %after
define <4 x i32> @stored(ptr %p, ptr %q, <4 x i32> %v, <4 x i1> %m) {
  store <4 x i32> %v, ptr %p
  %before = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %m)
  store i32 1, ptr %q
  %after = call <4 x i32> @__ispc_masked_load(ptr %p, <4 x i1> %m)
  %sum = add <4 x i32> %before, %after
  ret <4 x i32> %sum
}
