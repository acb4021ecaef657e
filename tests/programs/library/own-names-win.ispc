// A program's declarations hide the names that ISPC's library lacks, even where the library's would fit better.
static float lerp(double t, double a, double b) { return 7; }
static uniform int log10(uniform int64 x) { return 8; }
static uniform int length = 9;
static float dot(const int<2> &a, const int<2> &b) { return 10; }

export uniform int check() {
    const float x = programIndex;
    int<2> v = {1, 2};
    return all(lerp(x, x, x) == 7 && log10(100.0f) == 8 && length == 9 && dot(v, v) == 10) ? 0 : 1;
}
