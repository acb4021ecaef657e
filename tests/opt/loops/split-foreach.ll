; RUN: %weft-opt --target=sse4-i32x4 --passes=split-foreach,simplifycfg %s | FileCheck %s
; RUN: %weft-opt --target=sse4-i32x4 -O0 --passes=split-foreach %s | FileCheck %s --check-prefix=PLAIN

declare <4 x i1> @__ispc_foreach_gang(<4 x i1>, i32, i32, i32, i1)
declare void @body(i32, <4 x i1>)

; CHECK: call void @body(i32 %i, <4 x i1> splat (i1 true))
; CHECK: icmp slt i32 %next, %whole
; CHECK: call void @body(i32 %whole, <4 x i1> %lanes)
; PLAIN: call void @body(i32 %i, <4 x i1> %lanes)
; PLAIN-NOT: call void @body
define void @loop(i32 %whole, i32 %end, <4 x i1> %lanes) {
entry:
  br label %gang
gang:
  %i = phi i32 [ 0, %entry ], [ %next, %gang ]
  %mask = call <4 x i1> @__ispc_foreach_gang(<4 x i1> %lanes, i32 %i, i32 %whole, i32 %end, i1 true)
  call void @body(i32 %i, <4 x i1> %mask)
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %next, %end
  br i1 %more, label %gang, label %done
done:
  ret void
}
