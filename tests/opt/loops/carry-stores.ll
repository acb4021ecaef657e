; RUN: %weft-opt --passes=carry-stores %s | FileCheck %s

; CHECK-LABEL: @backward(
; CHECK: load float
; CHECK: loop:
; CHECK: phi float
; CHECK-NOT: load
; CHECK: ret
define void @backward(ptr %v, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %here = getelementptr float, ptr %v, i64 %i
  %after = getelementptr i8, ptr %here, i64 4
  %x = load float, ptr %after
  %y = fmul float %x, %x
  store float %y, ptr %here
  %next = add nsw i64 %i, -1
  %goes = icmp sgt i64 %i, 0
  br i1 %goes, label %loop, label %exit
exit:
  ret void
}

; One byte of the element is stored again, or another array may be the same.
; CHECK-LABEL: @overwritten(
; CHECK: loop:
; CHECK: load i32, ptr %after
; CHECK: other:
; CHECK: load i32, ptr %later
define void @overwritten(ptr %v, ptr %w, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %v, i64 %i
  %after = getelementptr i8, ptr %here, i64 4
  %x = load i32, ptr %after
  store i32 %x, ptr %here
  %byte = getelementptr i8, ptr %here, i64 3
  store i8 7, ptr %byte
  %next = add nsw i64 %i, -1
  %goes = icmp sgt i64 %i, 0
  br i1 %goes, label %loop, label %between
between:
  br label %other
other:
  %j = phi i64 [ %n, %between ], [ %less, %other ]
  %there = getelementptr i32, ptr %v, i64 %j
  %later = getelementptr i8, ptr %there, i64 4
  %y = load i32, ptr %later
  store i32 %y, ptr %there
  store i32 7, ptr %w
  %less = add nsw i64 %j, -1
  %stays = icmp sgt i64 %j, 0
  br i1 %stays, label %other, label %exit
exit:
  ret void
}
