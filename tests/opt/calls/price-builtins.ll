; RUN: %weft-opt --passes=price-builtins,inline %s | FileCheck %s
; RUN: %weft-opt --passes=inline %s | FileCheck %s --check-prefix=UNPRICED

declare <4 x i32> @__ispc_blend(<4 x i1>, <4 x i32>, <4 x i32>)

define <4 x i32> @blends(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b) {
  %c = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b)
  %d = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %b, <4 x i32> %c)
  %e = call <4 x i32> @__ispc_blend(<4 x i1> %m, <4 x i32> %c, <4 x i32> %d)
  ret <4 x i32> %e
}

; CHECK-NOT: call <4 x i32> @blends
; UNPRICED: call <4 x i32> @blends
define <4 x i32> @caller(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b) {
  %result = call <4 x i32> @blends(<4 x i1> %m, <4 x i32> %a, <4 x i32> %b) "function-inline-threshold"="20"
  ret <4 x i32> %result
}
