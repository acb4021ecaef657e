// --math-lib=system calls libm, and the results reach the right lanes.
// RUN: %weft --pic --target=sse2-i32x4 --math-lib=system %s -o %t.o
// RUN: llvm-nm --undefined-only %t.o | FileCheck %s
// RUN: %cxx %host %t.o -o %t && %t

// CHECK-DAG: U erf{{$}}
// CHECK-DAG: U exp{{$}}
// CHECK-DAG: U powf{{$}}
// CHECK-DAG: U sinf{{$}}
extern "C" uniform int opaque(uniform int value);

export uniform int check() {
    const float x = programIndex + opaque(0);
    const float sines = {0, 0.84147098, 0.90929743, 0.14112001}, errors = {0, 0.84270079, 0.99532227, 0.99997791};
    const float exponentials = {1, 2.7182818, 7.3890561, 20.085537}, powers = {1, 1, 4, 27};
    const float distance = abs(sin(x) - sines) + abs(erf(x) - errors) + abs(exp((double)x) - exponentials);
    return all(distance < 1e-5 && pow(x, x) == powers) ? 0 : 1;
}
