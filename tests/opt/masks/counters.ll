; RUN: %weft-opt --passes=split-counters %s | FileCheck %s
; RUN: %weft-opt --passes=split-counters --remarks %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: inside the loop this varying counter is treated as uniform

declare <4 x i1> @__ispc_gather(<4 x ptr>, <4 x i1>)

; The first counter starts the same in all lanes, and the second does not.
; CHECK: [[TWIN:%.*]] = phi <4 x i64> [ zeroinitializer, %entry ], [ [[STEP:%.*]], %loop ]
; CHECK: getelementptr i8, ptr %p, <4 x i64> [[TWIN]]
; CHECK: getelementptr i8, <4 x ptr> %row, <4 x i64> %j
; CHECK: [[STEP]] = add <4 x i64> [[TWIN]], splat (i64 1)
; CHECK: add <4 x i64> %i, %j
define <4 x i64> @search(ptr %p, <4 x i64> %first) {
entry:
  br label %loop
loop:
  %m = phi <4 x i1> [ splat (i1 true), %entry ], [ %m1, %loop ]
  %i = phi <4 x i64> [ zeroinitializer, %entry ], [ %i1, %loop ]
  %j = phi <4 x i64> [ %first, %entry ], [ %j1, %loop ]
  %row = getelementptr i8, ptr %p, <4 x i64> %i
  %cell = getelementptr i8, <4 x ptr> %row, <4 x i64> %j
  %goesOn = call <4 x i1> @__ispc_gather(<4 x ptr> %cell, <4 x i1> %m)
  %m1 = and <4 x i1> %m, %goesOn
  %nextI = add <4 x i64> %i, splat (i64 1)
  %i1 = select <4 x i1> %m1, <4 x i64> %nextI, <4 x i64> %i
  %nextJ = add <4 x i64> %j, splat (i64 1)
  %j1 = select <4 x i1> %m1, <4 x i64> %nextJ, <4 x i64> %j
  %bits = bitcast <4 x i1> %m1 to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %loop, label %done
done:
  %both = add <4 x i64> %i, %j
  ret <4 x i64> %both
}
