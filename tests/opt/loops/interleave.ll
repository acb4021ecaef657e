; RUN: %weft-opt --passes=interleave-loops,adce --remarks %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; REMARK: remark: 4 iterations of this loop run side by side

; The rows share the load of the query, and keep a sum each.
; CHECK-LABEL: @rows(
; CHECK-NOT: freeze
; CHECK: inner.copy:
; CHECK-COUNT-4: = phi <8 x float>
; CHECK: load <8 x float>, ptr %q
; CHECK-NOT: load <8 x float>, ptr %q
; CHECK-COUNT-4: = fadd <8 x float>
; CHECK: remainder:
define void @rows(ptr noalias %out, ptr %matrix, ptr %query, i64 %rows, i64 %length) {
entry:
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %nextRow, %store ]
  %start = mul i64 %row, %length
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %nextK, %inner ]
  %sum = phi <8 x float> [ zeroinitializer, %outer ], [ %more, %inner ]
  %q = getelementptr <8 x float>, ptr %query, i64 %k
  %a = load <8 x float>, ptr %q
  %index = add i64 %start, %k
  %m = getelementptr <8 x float>, ptr %matrix, i64 %index
  %b = load <8 x float>, ptr %m
  %product = fmul contract <8 x float> %a, %b
  %more = fadd <8 x float> %sum, %product
  %nextK = add nuw i64 %k, 1
  %again = icmp ne i64 %nextK, %length
  br i1 %again, label %inner, label %store
store:
  %o = getelementptr <8 x float>, ptr %out, i64 %row
  store <8 x float> %more, ptr %o
  %nextRow = add nuw i64 %row, 1
  %moreRows = icmp ne i64 %nextRow, %rows
  br i1 %moreRows, label %outer, label %done
done:
  ret void
}

; The pointers may overlap, so that is checked. The copies stay in the inner loop until all are done.
; CHECK-LABEL: @divergent(
; CHECK: inner.copy:
; CHECK: or <8 x i1>
; CHECK: check:
; CHECK: icmp sgt i64 %{{.*}}, -1
; CHECK: remainder:
define void @divergent(ptr %out, ptr %in, i64 %count) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  %from = getelementptr <8 x float>, ptr %in, i64 %i
  %start = load <8 x float>, ptr %from
  br label %inner
inner:
  %m = phi <8 x i1> [ splat (i1 true), %outer ], [ %m1, %inner ]
  %x = phi <8 x float> [ %start, %outer ], [ %x1, %inner ]
  %square = fmul <8 x float> %x, %x
  %x1 = select <8 x i1> %m, <8 x float> %square, <8 x float> %x
  %small = fcmp olt <8 x float> %x1, splat (float 100.0)
  %m1 = and <8 x i1> %m, %small
  %bits = bitcast <8 x i1> %m1 to i8
  %any = icmp ne i8 %bits, 0
  br i1 %any, label %inner, label %store
store:
  %to = getelementptr <8 x float>, ptr %out, i64 %i
  store <8 x float> %x1, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %outer, label %done
done:
  ret void
}

; The mask is not looked at once the count of iterations has ended the inner loop.
; CHECK-LABEL: @limited(
; CHECK: inner.copy:
; CHECK: [[ALLOWED:%.*]] = freeze i1
; CHECK-NEXT: [[GOES:%.*]] = select i1 [[ALLOWED]], i1 {{.*}}, i1 false
; CHECK-NEXT: br i1 [[GOES]], label %inner.copy
define void @limited(ptr noalias %out, ptr %in, i64 %count, i64 %limit) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  %from = getelementptr <8 x float>, ptr %in, i64 %i
  %start = load <8 x float>, ptr %from
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %nextK, %inner ]
  %m = phi <8 x i1> [ splat (i1 true), %outer ], [ %m1, %inner ]
  %x = phi <8 x float> [ %start, %outer ], [ %x1, %inner ]
  %square = fmul <8 x float> %x, %x
  %x1 = select <8 x i1> %m, <8 x float> %square, <8 x float> %x
  %small = fcmp olt <8 x float> %x1, splat (float 100.0)
  %m1 = and <8 x i1> %m, %small
  %bits = bitcast <8 x i1> %m1 to i8
  %any = icmp ne i8 %bits, 0
  %nextK = add i64 %k, 1
  %allowed = icmp slt i64 %nextK, %limit
  %again = select i1 %allowed, i1 %any, i1 false
  br i1 %again, label %inner, label %store
store:
  %to = getelementptr <8 x float>, ptr %out, i64 %i
  store <8 x float> %x1, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %outer, label %done
done:
  ret void
}

; A further iteration under an empty mask would change the result.
; CHECK-LABEL: @unmasked_result(
; CHECK-NOT: .copy
; CHECK: ret void
define void @unmasked_result(ptr noalias %out, ptr %in, i64 %count) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  %from = getelementptr <8 x float>, ptr %in, i64 %i
  %start = load <8 x float>, ptr %from
  br label %inner
inner:
  %m = phi <8 x i1> [ splat (i1 true), %outer ], [ %m1, %inner ]
  %x = phi <8 x float> [ %start, %outer ], [ %x1, %inner ]
  %x1 = fmul <8 x float> %x, %x
  %small = fcmp olt <8 x float> %x1, splat (float 100.0)
  %m1 = and <8 x i1> %m, %small
  %bits = bitcast <8 x i1> %m1 to i8
  %any = icmp ne i8 %bits, 0
  br i1 %any, label %inner, label %store
store:
  %to = getelementptr <8 x float>, ptr %out, i64 %i
  store <8 x float> %x1, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %outer, label %done
done:
  ret void
}

; Each iteration reads what the one before it wrote.
; CHECK-LABEL: @chained(
; CHECK-NOT: .copy
; CHECK: ret void
define void @chained(ptr %data, i64 %count, i64 %length) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  %from = getelementptr <8 x float>, ptr %data, i64 %i
  %start = load <8 x float>, ptr %from
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %nextK, %inner ]
  %x = phi <8 x float> [ %start, %outer ], [ %x1, %inner ]
  %x1 = fmul <8 x float> %x, %x
  %nextK = add nuw i64 %k, 1
  %again = icmp ne i64 %nextK, %length
  br i1 %again, label %inner, label %store
store:
  %next = add nuw i64 %i, 1
  %to = getelementptr <8 x float>, ptr %data, i64 %next
  store <8 x float> %x1, ptr %to
  %more = icmp ne i64 %next, %count
  br i1 %more, label %outer, label %done
done:
  ret void
}
