// Each high-level function is one builtin until its expansion, so that equal calls merge.
// RUN: %weft --target=avx2-i32x8 --print-after-each %s -o %t.o 2> %t.log
// RUN: sed -n '/After inline.fold-library/,/After inline.expand-portable/{p;/After inline.expand-portable/q}' %t.log | FileCheck %s
// RUN: %weft --target=avx2-i32x8 --emit-llvm-text %s -o - | not grep __ispc_

#define ENTRY(T, name, parameters, value)                                                                              \
    unmasked T name parameters { return value; }

// CHECK-DAG: call <8 x float> @__ispc_abs.{{.*}}(<8 x float>
// CHECK-DAG: call i64 @__ispc_abs.{{.*}}(i64
ENTRY(float, abs_of, (float x), abs(x))
ENTRY(uniform int64, abs_of, (uniform int64 x), abs(x))

// CHECK-DAG: call i1 @__ispc_any.{{.*}}(<8 x i1>
ENTRY(uniform bool, any_of, (int x), any(x > 0))

// CHECK-DAG: call <8 x i32> @__ispc_sclamp.
// CHECK-DAG: call <8 x i8> @__ispc_uclamp.
// CHECK-DAG: call <8 x double> @__ispc_fclamp.
ENTRY(int, clamp_of, (int x), clamp(x, -1, 1))
ENTRY(uint8, clamp_of, (uint8 x), clamp(x, 1, 9))
ENTRY(double, clamp_of, (double x), clamp(x, 0, 1))

// CHECK-DAG: call <8 x float> @__ispc_lerp.
ENTRY(float, lerp_of, (float a, float b, float t), lerp(a, b, t))

// CHECK-DAG: call i32 @__ispc_sdot.{{.*}}(<2 x i32>
// CHECK-DAG: call <8 x i32> @__ispc_udot.{{.*}}([2 x <8 x i32>]
// CHECK-DAG: call <8 x float> @__ispc_fdot.{{.*}}([3 x <8 x float>]
// CHECK-DAG: call float @__ispc_length.{{.*}}(<4 x float>
ENTRY(uniform int, dot_of, (uniform int<2> a, uniform int<2> b), dot(a, b))
ENTRY(uint, dot_of, (uint<2> a, uint<2> b), dot(a, b))
ENTRY(float, dot_of, (float<3> a, float<3> b), dot(a, b))
ENTRY(uniform float, length_of, (uniform float<4> a), length(a))

// CHECK-DAG: call <8 x float> @__ispc_log.{{.*}}(<8 x float> %{{.*}}, ptr {{.*}}@__log
// CHECK-DAG: call double @__ispc_log10.{{.*}}(double %{{.*}}, ptr {{.*}}@__log10
// CHECK-DAG: call <8 x float> @__ispc_pow.{{.*}}(<8 x float> %{{.*}}, <8 x float> %{{.*}}, ptr {{.*}}@__pow
ENTRY(float, log_of, (float x), log(x))
ENTRY(uniform double, log10_of, (uniform double x), log10(x))
ENTRY(float, pow_of, (float x, float y), pow(x, y))

// CHECK-DAG: call {{.*}} @__ispc_reduce_angle.
ENTRY(float, sin_of, (float x), sin(x))

// CHECK-DAG: %[[EXP:.*]] = call <8 x float> @__ispc_exp.
// CHECK-DAG: fadd {{.*}} %[[EXP]], %[[EXP]]
ENTRY(float, exp_twice, (float x), exp(x) + exp(x))
