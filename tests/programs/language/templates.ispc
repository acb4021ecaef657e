// Deduction, specialization, explicit instantiation and recursion.
#include "Inputs/expect.isph"

static uniform int kindOf(uniform int x) { return 1; }
static uniform int kindOf(varying int x) { return 2; }

template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <typename T> uniform int kindOfT(uniform T x) {
    T other = 0;
    return kindOf(other);
}
template <typename T> T scaled(varying T x, uniform T by) { return x * by; }
template <typename T> T times(uniform T by, T x) { return by * x; }
template <typename T> T plusFirst(const uniform T *uniform values, varying T x) { return values[0] + x; }
template <typename T> void exchange(T &a, T &b) {
    T held = a;
    a = b;
    b = held;
}
template <typename T> T second(const T values[]) { return values[1]; }
template <typename T, int N> T total(T<N> v) {
    T sum = 0;
    for (uniform int i = 0; i < N; ++i)
        sum += v[i];
    return sum;
}
template <int N> uniform int lengthOf(uniform float (&array)[N]) { return N; }

template <typename T> uniform int name() { return 0; }
template <> uniform int name<float>() { return 1; }
template <> uniform int name<uniform float>();
template uniform int name<int8>();

template <int N> uniform int factorial() { return N * factorial<N - 1>(); }
template <> uniform int factorial<0>() { return 1; }
template <typename T> T divisor(T a, T b) { return b == 0 ? a : divisor(b, a % b); }

enum Mode { Add, Multiply };
template <Mode M, bool Negates> int apply(int a, int b) { return (M == Add ? a + b : a * b) * (Negates ? -1 : 1); }

template <typename T> T later(T x);
template <typename T> uniform int shape(T x) { return 1; }
template <typename T> uniform int shape(T *uniform x) { return 2; }
static uniform int shape(uniform float x) { return 3; }

template <typename T> uniform int calls() {
    static uniform int count = 0;
    return ++count;
}

// On a tie, a function of the library comes before a template of the program.
struct Box { float side; };
template <typename T> T sqrt(T box) {
    box.side = sqrt(box.side);
    return box;
}
template <typename T> T max(T a, T b) { return 77; }

export uniform int check() {
    uniform int one = opaque(1);
    int a = programIndex, b = -1;
    float real = 0.5;
    EXPECT(kindOf(larger(one, one)) == 1 && kindOf(larger(one, a)) == 2 && larger(real, 0) == 0.5);
    EXPECT(kindOfT(one) == 2 && larger<int>(2.5, 1) == 2);
    EXPECT(larger(real, one) == 1 && larger(real, one - 1) == 0.5 && larger(a, one > 0) == (a == 0 ? 1 : a));
    Box box = {9};
    EXPECT(sqrt(box).side == 3 && max(a, b) == a && max(one, one) == 1 && max<int>(a, b) == 77);
    exchange(a, b);
    EXPECT(a == -1 && b == programIndex);

    uniform float values[3] = {1, 2, 3};
    int<4> four = {1, 2, 3, b};
    EXPECT(second(values) == 2 && lengthOf(values) == 3 && total(four) == 6 + b);
    EXPECT(scaled(real, 3.0) == 1.5 && scaled(b, 2) == 2 * b && plusFirst(values, b) == 1 + b);
    EXPECT(times(0.5, one) == 0.5 && larger(0, real) == 0.5);
    EXPECT(name<int>() == 0 && name<float>() == 1 && name<uniform float>() == 2 && name<int8>() == 0);
    EXPECT(factorial<5>() == 120 && divisor(6 * (b + 1), 4 * (b + 1)) == 2 * (b + 1));
    EXPECT(apply<Add, false>(2, 3) == 5 && apply<Multiply, true>(2, 3) == -6);
    EXPECT(later(b) == b + 1 && shape(one) == 1 && shape(&one) == 2 && shape(values[0]) == 3);
    EXPECT(calls<int>() == 1 && calls<int>() == 2 && calls<float>() == 1);
    return 0;
}

template <typename U> U later(U value) { return value + 1; }
template <> uniform int name<uniform float>() { return 2; }
