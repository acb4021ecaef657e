; RUN: %weft-opt --passes=scalarise-uniforms %s | FileCheck %s

declare void @use(...)

; CHECK-LABEL: @counter(
; CHECK: [[I:%.*]] = phi i32 [ 0, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: %sum = phi <4 x i32>
; CHECK: [[NEXT]] = add nsw i32 [[I]], %step
; CHECK: call i32 @llvm.smin.i32(i32 [[NEXT]], i32 9)
; CHECK: %sum1 = add <4 x i32> %sum, %v
define void @counter(i32 %step, <4 x i32> %v) {
entry:
  %one = insertelement <4 x i32> poison, i32 %step, i64 0
  %steps = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi <4 x i32> [ zeroinitializer, %entry ], [ %next, %loop ]
  %sum = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum1, %loop ]
  %next = add nsw <4 x i32> %i, %steps
  %least = call <4 x i32> @llvm.smin(<4 x i32> %next, <4 x i32> splat (i32 9))
  %sum1 = add <4 x i32> %sum, %v
  call void (...) @use(<4 x i32> %least, <4 x i32> %sum1)
  br label %loop
}

; Each element is read where the vector was, before the store.
; CHECK-LABEL: @elements(
; CHECK-NOT: load <
; CHECK: [[WORD:%.*]] = getelementptr i8, ptr %p, i64 12
; CHECK-NEXT: load i32, ptr [[WORD]], align 4
; CHECK-NEXT: [[LONG:%.*]] = getelementptr i8, ptr %q, i64 8
; CHECK-NEXT: load double, ptr [[LONG]], align 8
; CHECK-NEXT: [[BYTE:%.*]] = getelementptr i8, ptr %r, i64 5
; CHECK-NEXT: load i8, ptr [[BYTE]], align 1
; CHECK: store
define void @elements(ptr %p, ptr %q, ptr %r) {
  %words = load <4 x i32>, ptr %p, align 16
  %doubles = load <2 x double>, ptr %q, align 16
  %bytes = load <8 x i8>, ptr %r, align 8
  store <4 x i32> zeroinitializer, ptr %p
  %word = extractelement <4 x i32> %words, i32 3
  %double = extractelement <2 x double> %doubles, i64 1
  %byte = shufflevector <8 x i8> %bytes, <8 x i8> poison, <4 x i32> splat (i32 5)
  call void (...) @use(i32 %word, double %double, <4 x i8> %byte)
  ret void
}
