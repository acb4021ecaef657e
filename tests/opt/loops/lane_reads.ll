; RUN: %weft-opt --passes=spill-for-lanes %s | FileCheck %s

declare void @use(...)

; CHECK: store <8 x float> %fixed, ptr [[SLOT:%[a-z]+]]
; CHECK: loop:
; CHECK-NOT: store
; CHECK: [[LANE:%.*]] = and i64 %lane, 7
; CHECK: getelementptr float, ptr [[SLOT]], i64 [[LANE]]
; CHECK: extractelement <8 x float> %changing, i64 %lane
; CHECK: extractelement <8 x i1> %mask, i64 %lane
define void @f(<8 x float> %fixed, <8 x i1> %mask) {
entry:
  br label %loop
loop:
  %lane = phi i64 [ 0, %entry ], [ %next, %loop ]
  %changing = phi <8 x float> [ %fixed, %entry ], [ %twice, %loop ]
  %twice = fadd <8 x float> %changing, %changing
  %first = extractelement <8 x float> %fixed, i64 %lane
  %second = extractelement <8 x float> %changing, i64 %lane
  %third = extractelement <8 x i1> %mask, i64 %lane
  call void (...) @use(float %first, float %second, i1 %third)
  %next = add i64 %lane, 1
  br label %loop
}
