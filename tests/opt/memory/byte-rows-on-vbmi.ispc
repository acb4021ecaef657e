// Each row of a tile is spread from the gang's bytes by a shuffle of its own. One shuffle for all the rows would be
// longer than a register, and can keep LLVM's back end busy for ever.
// RUN: %weft %s --target=avx512icl-x64 --woff --emit-llvm-text -o - | FileCheck %s --implicit-check-not='<128 x i8>'

// CHECK: call void @llvm.masked.store.v16i8
export void spread(uniform int8 out[], const uniform int8 values[], uniform int width, uniform int height) {
    foreach_tiled (y = 0 ... height, x = 0 ... width)
        out[y * width + 2 * x] = values[y * width + x];
}
