// Operators overloaded for structs.
#include "Inputs/expect.isph"

struct Complex { float re, im; };

static Complex make(float re, float im) {
    Complex result = {re, im};
    return result;
}
static Complex operator+(Complex a, Complex b) { return make(a.re + b.re, a.im + b.im); }
static Complex operator*(const Complex &a, const Complex &b) {
    return make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}
static Complex operator*(float scale, Complex z) { return make(scale * z.re, scale * z.im); }
static Complex operator-(Complex z) { return -1 * z; }
static bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
static bool operator!(Complex z) { return z == make(0, 0); }
static Complex &operator+=(Complex &a, Complex b) {
    a = a + b;
    return a;
}
static Complex &operator=(Complex &z, float re) {
    z = make(re, 0);
    return z;
}
static Complex operator++(Complex &z) { return z += make(1, 0); }
static Complex operator++(Complex &z, int) { return ++z + make(-1, 0); }
template <typename T> static Complex operator/(Complex z, T by) { return (1.0 / by) * z; }

export uniform int check() {
    const float lane = programIndex + opaque(0);
    uniform Complex i = {0, 1};
    Complex z = make(lane, 2);
    EXPECT(z + i == make(lane, 3) && z * make(0, 1) == make(-2, lane) && 2 * z == z + z);
    EXPECT(!(+z + -z) && z / 2 == make(lane / 2, 1) && operator+(z, z).im == 4);
    EXPECT((z++).re == lane && (++z).re == lane + 2);
    if (programIndex % 2 == 0)
        (z = 5) += i;
    EXPECT(programIndex % 2 == 0 ? z == make(5, 1) : z == make(lane + 2, 2));
    return 0;
}
