; RUN: %weft-opt --passes=unswitch-masks,fold-masks --target=sse4-i32x4 %s | FileCheck %s
; RUN: %weft-opt --passes=unswitch-masks,fold-masks --target=avx512skx-x4 %s | FileCheck %s --check-prefix=AVX512
; AVX512-NOT: .copy
; RUN: %weft-opt --passes=unswitch-masks --remarks %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: remark: this loop has a copy without masks, for when every lane is on

declare <4 x i1> @__ispc_first_lanes(i32)
declare void @__ispc_masked_store(ptr, <4 x i32>, <4 x i1>)

; CHECK-LABEL: @fixed(
; CHECK: loop:
; CHECK: store <4 x i32> %v
; CHECK: loop.copy:
; CHECK: call void @__ispc_masked_store({{.*}} %m)
; CHECK: phi i64 [ %next, %loop ], [ %next.copy, %loop.copy ]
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
; CHECK-NOT: .copy
; CHECK: ret void
define void @tail(ptr %p, <4 x i32> %v, i64 %count, i32 %left) {
entry:
  %m = call <4 x i1> @__ispc_first_lanes(i32 %left)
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
