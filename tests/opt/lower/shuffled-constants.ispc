// Words that are interleaved with a constant are shuffled whole, not inserted one by one.
// RUN: %weft %s --target=avx2-i32x8 --woff --emit-asm -o - | FileCheck %s --implicit-check-not=vpinsrw

// CHECK-LABEL: add_alpha:
// CHECK:       vpshufb
export void add_alpha(uniform int16 out[], const uniform int16 pixels[]) {
    foreach (i = 0 ... 1024) {
        out[4 * i] = pixels[3 * i];
        out[4 * i + 1] = pixels[3 * i + 1];
        out[4 * i + 2] = pixels[3 * i + 2];
        out[4 * i + 3] = 0x3C00;
    }
}
