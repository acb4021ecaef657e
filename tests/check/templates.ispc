// Mistakes in templates and in their use.
// RUN: %python %S/Inputs/expect.py %weft %s

template <typename T> T add(T a, T b) { return a + b; } // note: this template does not fit the arguments // error: '+' cannot be applied to 'varying Pair'
template <typename T> T viaAdd(T a) { return add(a, a); } // note: in 'add<varying Pair>', which is first used here
struct Pair { int first, second; };

void uses(int i, float x, Pair pair) {
    add(i, x); // error: no 'add' can be called with (varying int32, varying float)
    add<int, int>(i, i); // error: no 'add' can be called with
    add<int>(i, i);
    viaAdd(pair); // note: in 'viaAdd<varying Pair>', which is first used here
}

template <typename T> export void exported(T x); // error: a template cannot be 'export'
template <float F> void scaled(); // error: a template's value must be a uniform integer, bool or enum, not 'uniform float'
template <typename T> void typo(Piar p); // error: unknown type name 'Piar'; did you mean 'Pair'?
template <typename U> U add(U x, U y) { return x; } // error: redefinition of 'add'
template <> float add<float>(float a); // error: no template called 'add' has this signature for these arguments
template <> int add<int>(int a, int b) { return 0; } // error: 'add<varying int32>' is specialized after it was first used
template <> unmasked double add<double>(double a, double b); // error: 'unmasked' must be on the primary template too

template <int N> int repeat() { return N; }
int notConstant(uniform int n) { return repeat<n>(); } // error: a template argument must be a constant integer

template <int N> int endless() { return endless<N + 1>() + endless<N + 2>(); } // error: instantiating 'endless' nests templates more than 256 deep
int start() { return endless<0>(); } // note: in 'endless<0>', which is first used here
