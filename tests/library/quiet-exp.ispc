// `exp` raises no invalid operation where it underflows or overflows.
//
// RUN: %weft --pic --target=sse4-i32x4 %s -o %t.o && %cxx %t.o %host -o %t && %t
// RUN: %weft --pic --target=host %s -o %t.o && %cxx %t.o %host -o %t && %t

extern "C" uniform int feclearexcept(uniform int flags);
extern "C" uniform int fetestexcept(uniform int flags);

uniform float results[programCount];

static noinline void compute(uniform float x) { results[programIndex] = exp(x + programIndex * 0.01f) + exp(x); }

export uniform int check() {
    const uniform int invalid = 1;
    feclearexcept(invalid);
    for (uniform float x = -300; x < 300; x += 0.25f)
        compute(x);
    return fetestexcept(invalid);
}
