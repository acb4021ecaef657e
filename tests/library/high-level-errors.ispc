// The high-level builtins, and the functions that are made of them, refuse the wrong arguments at the call.
// RUN: not %weft --target=avx2-i32x8 %s -o %t.o 2>&1 | FileCheck %s

void builtins(float x, int i, float<3> v, int<3> w, uniform float *p) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_abs'
    __ispc_abs(p);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_abs'
    __ispc_abs(x, x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: cannot convert 'varying float<3>' to 'varying bool'
    __ispc_any(v);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_sclamp'
    __ispc_sclamp(i, i);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_uclamp'
    __ispc_uclamp(p, i, i);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_fclamp'
    __ispc_fclamp(v, x, x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_lerp'
    __ispc_lerp(x, x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_sdot'
    __ispc_sdot(v, v);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_udot'
    __ispc_udot(w, w);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_fdot'
    __ispc_fdot(w, w);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_fdot'
    __ispc_fdot(v, v.xy);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_length'
    __ispc_length(w);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_length'
    __ispc_length(x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_exp'
    __ispc_exp(x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_log'
    __ispc_log(x, x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_log10'
    __ispc_log10(v, NULL);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'__ispc_pow'
    __ispc_pow(x, x);
}

void functions(float x, float<3> v, int<3> w, uniform float *p) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'exp'
    exp(p);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'log'
    log(v);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'log10'
    log10();
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'pow'
    pow(x);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'lerp'
    lerp(x, x, p);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'dot'
    dot(v, w);
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'length'
    length(w);
}
