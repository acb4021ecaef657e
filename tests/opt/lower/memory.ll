; RUN: %weft-opt --target=avx2-i32x8 --passes=lower-consecutive,lower-indexed %s | FileCheck %s
; RUN: %weft-opt --target=avx2-i32x8 --passes=wrap-offsets,lower-consecutive,lower-indexed --addressing-32 %s | FileCheck %s --check-prefix=PROMISED
; RUN: %weft-opt --target=avx2-i32x8 --passes=lower-consecutive,lower-indexed --disable-gathers %s | FileCheck %s --check-prefix=SCALAR
; RUN: %weft-opt --target=sse2-i32x8 --passes=lower-consecutive,lower-indexed --sanitize-address %s | FileCheck %s --check-prefix=SANITIZED

declare <8 x i32> @__ispc_gather(<8 x ptr>, <8 x i1>)
declare <8 x half> @__ispc_masked_load(ptr, <8 x i1>)
declare void @__ispc_masked_store(ptr, <8 x half>, <8 x i1>)
declare void @__ispc_scatter(<8 x ptr>, <8 x ptr>, <8 x i1>)

; CHECK-LABEL: @signed_index(
; CHECK: getelementptr [4 x i8], ptr %p, <8 x i32> %k
; CHECK: @llvm.masked.gather.v8i32
; SCALAR-LABEL: @signed_index(
; SCALAR: select i1 %{{.*}}, ptr %p, ptr @weft.zeros
; SCALAR: select <8 x i1> %m, <8 x i32>
; SCALAR-COUNT-8: load i32
define <8 x i32> @signed_index(ptr %p, <8 x i32> %k, <8 x i1> %m) {
  %wide = sext <8 x i32> %k to <8 x i64>
  %at = getelementptr [4 x i8], ptr %p, <8 x i64> %wide
  %v = call <8 x i32> @__ispc_gather(<8 x ptr> %at, <8 x i1> %m)
  ret <8 x i32> %v
}

; CHECK-LABEL: @unsigned_index(
; CHECK: [[INDEX:%.*]] = xor <8 x i32> %{{.*}}, splat (i32 -2147483648)
; CHECK: [[MIDDLE:%.*]] = getelementptr [4 x i8], ptr %p, i64 2147483648
; CHECK: getelementptr [4 x i8], ptr [[MIDDLE]], <8 x i32> [[INDEX]]
define <8 x i32> @unsigned_index(ptr %p, <8 x i32> %k, <8 x i1> %m) {
  %wide = zext <8 x i32> %k to <8 x i64>
  %at = getelementptr [4 x i8], ptr %p, <8 x i64> %wide
  %v = call <8 x i32> @__ispc_gather(<8 x ptr> %at, <8 x i1> %m)
  ret <8 x i32> %v
}

; CHECK-LABEL: @struct_index(
; CHECK: mul <8 x i64> %{{.*}}, splat (i64 3)
; PROMISED-LABEL: @struct_index(
; PROMISED: mul <8 x i32> %{{.*}}, splat (i32 12)
define <8 x i32> @struct_index(ptr %p, <8 x i32> %k, <8 x i1> %m) {
  %wide = sext <8 x i32> %k to <8 x i64>
  %at = getelementptr [12 x i8], ptr %p, <8 x i64> %wide
  %v = call <8 x i32> @__ispc_gather(<8 x ptr> %at, <8 x i1> %m)
  ret <8 x i32> %v
}

; CHECK-LABEL: @narrow(
; CHECK: icmp sle i32 %{{.*}}, 4080
; CHECK: @llvm.cttz
; CHECK: load volatile <8 x i16>
; CHECK: icmp eq i8 %{{.*}}, -1
; CHECK: store <8 x i16>
; CHECK: store i16
; SANITIZED-LABEL: @narrow(
; SANITIZED-NOT: load volatile
; SANITIZED: @llvm.masked.load.v8i16
; SANITIZED: @llvm.masked.store.v8i16
define void @narrow(ptr %p, ptr %q, <8 x i1> %m) {
  %v = call <8 x half> @__ispc_masked_load(ptr %p, <8 x i1> %m)
  call void @__ispc_masked_store(ptr %q, <8 x half> %v, <8 x i1> %m)
  ret void
}

; CHECK-LABEL: @pointers(
; CHECK: @llvm.cttz
; CHECK: store i64
; SANITIZED-LABEL: @pointers(
; SANITIZED: @llvm.masked.scatter.v8i64
define void @pointers(<8 x ptr> %at, <8 x ptr> %v, <8 x i1> %m) {
  call void @__ispc_scatter(<8 x ptr> %at, <8 x ptr> %v, <8 x i1> %m)
  ret void
}
