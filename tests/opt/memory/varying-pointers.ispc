// A lane's own pointer does not become an offset from null, through which LLVM assumes that nothing is accessed.
// RUN: %weft %s --target=avx2-i32x8 -O2 --wno-perf --emit-llvm-text -o - | FileCheck %s --implicit-check-not='ptr null'
// RUN: %weft %s --target=avx2-i32x8 -O0 --wno-perf --emit-llvm-text -o - | FileCheck %s --implicit-check-not='ptr null'

// CHECK: [[LANE:%.*]] = inttoptr i64 {{.*}} to ptr
// CHECK: store i32 {{.*}}, ptr [[LANE]]
export void clear(uniform int *uniform pointers[]) {
    *pointers[programIndex] = 0;
}
