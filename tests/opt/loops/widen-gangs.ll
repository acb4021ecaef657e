; RUN: %weft-opt --target=avx2-i32x8 --passes=widen-gangs %s | FileCheck %s

; CHECK-LABEL: @apart(
; CHECK-NOT: ptrtoint
; CHECK: load <32 x i8>
; CHECK: add <32 x i8>
; CHECK: store <32 x i8>
; CHECK: store <8 x i8>
define void @apart(ptr noalias %p, ptr noalias %q, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load <8 x i8>, ptr %from
  %w = add <8 x i8> %v, splat (i8 1)
  %to = getelementptr i8, ptr %q, i32 %i
  store <8 x i8> %w, ptr %to
  %next = add nsw i32 %i, 8
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK: ptrtoint
; CHECK: store <32 x i8>
; CHECK: check:
; CHECK: icmp sgt i64 %{{.*}}, -1
define void @may_overlap(ptr %p, ptr %q, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load <8 x i8>, ptr %from
  %w = add <8 x i8> %v, splat (i8 1)
  %to = getelementptr i8, ptr %q, i32 %i
  store <8 x i8> %w, ptr %to
  %next = add nsw i32 %i, 8
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @feeds_a_later_gang(
; CHECK-NOT: <32 x i8>
; CHECK: ret void
define void @feeds_a_later_gang(ptr %p, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load <8 x i8>, ptr %from
  %w = add <8 x i8> %v, splat (i8 1)
  %to = getelementptr i8, ptr %from, i32 24
  store <8 x i8> %w, ptr %to
  %next = add nsw i32 %i, 8
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"weft.foreach"}
