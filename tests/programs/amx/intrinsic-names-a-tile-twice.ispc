// LLVM's tile intrinsics are checked as the functions of <amx.isph> are.
// flags: --enable-llvm-intrinsics
// targets: avx512spr-x16 avx2-i32x8
export void multiply() {
    @llvm.x86.tdpbssd((uniform int8)0, (uniform int8)1, (uniform int8)1); // error: tile 1 twice
}
