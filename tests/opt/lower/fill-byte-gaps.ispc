// A store to every second byte spreads 64 values over two registers. The gaps must be zeros, or LLVM's back end
// may never finish.
// RUN: %weft %s --target=avx512skx-x64 --woff --emit-llvm-text -o - | FileCheck %s
// RUN: %weft %s --target=avx512skx-x64 --woff -o %t.o
// RUN: %weft %s --target=avx512skx-x16 --woff -o %t.o

// CHECK:      [[SPREAD:%.*]] = shufflevector <64 x i8> {{.*}} <i32 32, i32 poison, i32 33, i32 poison,
// CHECK-NEXT: shufflevector <64 x i8> [[SPREAD]], <64 x i8> zeroinitializer, <64 x i32> <i32 0, i32 64, i32 2, i32 64,
export void spread(uniform uint8 out[], const uniform uint8 values[], uniform int count) {
    foreach (i = 0 ... count)
        out[2 * i] = values[i] ^ 1;
}
