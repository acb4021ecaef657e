; RUN: %weft-opt %s --passes=index-lanes | FileCheck %s

; CHECK-LABEL: @one_lane(
; CHECK-NOT:   <8 x ptr>
; CHECK:       [[INDEX:%.*]] = extractelement <8 x i32> %indices, i32 %lane
; CHECK:       getelementptr [4 x i8], ptr %base, i32 [[INDEX]]
define ptr @one_lane(ptr %base, <8 x i32> %indices, i32 %lane) {
  %wide = sext <8 x i32> %indices to <8 x i64>
  %addresses = getelementptr [4 x i8], ptr %base, <8 x i64> %wide
  %numbers = ptrtoint <8 x ptr> %addresses to <8 x i64>
  %number = extractelement <8 x i64> %numbers, i32 %lane
  %address = inttoptr i64 %number to ptr
  ret ptr %address
}

; An address with several indices is used whole.
; CHECK-LABEL: @several_indices(
; CHECK:       %addresses = getelementptr
; CHECK:       ptrtoint <8 x ptr> %addresses
define ptr @several_indices(ptr %base, <8 x i64> %rows, <8 x i64> %columns) {
  %addresses = getelementptr [5 x i32], ptr %base, <8 x i64> %rows, <8 x i64> %columns
  %address = extractelement <8 x ptr> %addresses, i32 3
  ret ptr %address
}
