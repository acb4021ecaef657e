// A program's declarations hide the names that ISPC's library lacks, even where the library's would fit better.
static float lerp(double t, double a, double b) { return 7; }
static uniform int log10(uniform int64 x) { return 8; }
static uniform int length = 9;
static float dot(const int<2> &a, const int<2> &b) { return 10; }
static float exp2(int x) { return 11; }
static uniform int rotl(uniform int64 x, uniform int64 count) { return 12; }
static float<3> cross(const float<3> &a, const float<3> &b) { return 13; }
template <typename T> T fma(T a, T b, T c) { return 14; }
typedef int hypot;
struct normalize {
    int copysign;
};
enum Special { NAN = 15 };
#ifndef INFINITY
#define INFINITY 16
#endif

static uniform bool newerNamesAreHidden() {
    const float x = programIndex;
    const float<3> v = x;
    const hypot log2 = 17;
    const normalize n = {18};
    return all(exp2(x) == 11 && rotl(1, 1) == 12 && cross(v, v).x == 13 && fma(x, x, x) == 14 && NAN == 15 &&
               INFINITY == 16 && log2 < 18 && n.copysign < 19);
}

export uniform int check() {
    const float x = programIndex;
    int<2> v = {1, 2};
    return all(lerp(x, x, x) == 7 && log10(100.0f) == 8 && length == 9 && dot(v, v) == 10) && newerNamesAreHidden() ? 0 : 1;
}
