// Three bytes are loaded as four only if the user allows it.
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | FileCheck %s --implicit-check-not='<4 x i8>, ptr'
// RUN: %weft --target=avx2-i32x8 --opt=fast-masked-vload --emit-llvm-text %s -o - | FileCheck %s --check-prefix=FAST

// CHECK: load <2 x i8>
// FAST: load volatile <4 x i8>
// FAST: store <2 x i32>
export void widen(uniform int out[], const uniform uint8 pixel[]) {
    foreach (c = 0 ... 3)
        out[c] = pixel[c];
}
