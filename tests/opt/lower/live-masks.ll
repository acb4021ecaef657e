; `vpmovd2m` and `kmov` become `vmovmskps` only if nothing else reads the mask (llvm/llvm-project#198197).
; RUN: %weft-opt %s --target=avx512skx-x8 --passes=verify --emit-asm | FileCheck %s

; A scatter reads its mask and clears it.
; CHECK-LABEL: read_and_written:
; CHECK:       vpmovd2m %ymm0, %k1
; CHECK:       vpscatterdd {{.*}} {%k1}
define void @read_and_written(ptr %table, ptr %saved, <8 x i32> %x) {
  %mask = icmp slt <8 x i32> %x, zeroinitializer
  %bits = bitcast <8 x i1> %mask to i8
  %count = call i8 @llvm.ctpop(i8 %bits)
  store i8 %count, ptr %saved
  %addresses = getelementptr i32, ptr %table, <8 x i32> %x
  call void @llvm.masked.scatter(<8 x i32> %x, <8 x ptr> %addresses, <8 x i1> %mask)
  ret void
}

; CHECK-LABEL: read_once:
; CHECK-NOT:   %k
; CHECK:       vmovmskps %ymm0, %eax
define i8 @read_once(<8 x i32> %x) {
  %mask = icmp slt <8 x i32> %x, zeroinitializer
  %bits = bitcast <8 x i1> %mask to i8
  ret i8 %bits
}
