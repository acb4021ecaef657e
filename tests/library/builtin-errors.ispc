// A builtin that cannot be expanded is refused at its call.
// RUN: not %weft --target=avx2-i32x8 -DPOINTER %s -o %t.o 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: not %weft --target=avx2-i32x8 %s -o %t.o 2>&1 | FileCheck %s

#ifdef POINTER
float through(float x, float (*uniform function)(float)) {
    // POINTER: :[[@LINE+1]]:{{[0-9]+}}: error: the last argument of '__ispc_exp' must name another function that this file defines; call 'exp' instead
    return __ispc_exp(x, function);
}
#else
float scaled(float x) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: '__ispc_scale' needs AVX-512, which target 'avx2-i32x8' does not have
    return __ispc_scale(x, x);
}
#endif
