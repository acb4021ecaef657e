; RUN: %weft-opt --passes=unswitch-masks,fold-masks --target=sse4-i32x4 %s | FileCheck %s
; RUN: %weft-opt --passes=unswitch-masks,fold-masks --target=avx512skx-x4 %s | FileCheck %s --check-prefix=AVX512
; AVX512-NOT: .all
; RUN: %weft-opt --passes=unswitch-masks --remarks %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: this loop has a copy without masks, for when every lane is on

declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; CHECK-LABEL: @fixed(
; CHECK: loop.all:
; CHECK: store <4 x i32> %v
; CHECK: loop:
; CHECK: call void @__ispc_masked_store({{.*}} %m)
; CHECK: phi i64 [ %next, %loop ], [ %next.all, %loop.all ]
define i64 @fixed(ptr %p, <4 x i32> %v, i64 %count, <4 x i1> %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr <4 x i32>, ptr %p, i64 %i
  call void @__ispc_masked_store(ptr %to, <4 x i32> %v, <4 x i1> %m)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

; CHECK-LABEL: @tail(
; CHECK-NOT: .all
; CHECK: ret void
define void @tail(ptr %p, <4 x i32> %v, i64 %count, i32 %left) {
entry:
  %one = insertelement <4 x i32> poison, i32 %left, i64 0
  %lefts = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %m = icmp ult <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %lefts
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr <4 x i32>, ptr %p, i64 %i
  call void @__ispc_masked_store(ptr %to, <4 x i32> %v, <4 x i1> %m)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
