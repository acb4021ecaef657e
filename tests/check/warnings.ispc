// Programs that compile, but seldom mean what they say. The lines without a comment must stay quiet.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Tagged { uniform int tag; float value; };
enum Side { Left, Right };
void fill(float &x);
float nearest(int a, int b);
float nearest(float a, float b);
__attribute__((deprecated("use fill"))) void clear();
static void absent();

float arithmetic(int64 wide, float x, float16 half, uint8 a, uint8 b, uniform int n) {
    x += wide * x; // warning: int64 outranks float, so this operand is truncated to an integer first; cast the other to float
    x += half * 2;
    x += wide * 2.0;
    x *= wide;
    int sum = a + b; // warning: this is computed in uint8, so it wraps before it is widened to int32; cast an operand first
    sum += a * b; // warning: this is computed in uint8
    sum += (int)a + b;
    uint8 wrapped = a + b;
    sum += wrapped / 0; // warning: division by zero
    sum += n << 32; // warning: shifting int32 by 32 bits has no defined result
    x += nearest(n, x); // warning: the call of 'nearest' is ambiguous, and converts this 'varying float' to 'varying int32'
    x += pow((double)x, (uniform float)n); // warning: converts this 'varying double' to 'varying float'
    sum += min(wide, n); // warning: converts this 'varying int64' to 'varying int32'
    sum += min(a, 300); // warning: converts this 'uniform int32' to 'varying uint8'
    x += min(a, 30) + max(x, 0.1d) + max(sum, 2.0);
    return nearest(0, x) + sum;
}

void pointers(const uniform int *uniform fixed, uniform Tagged *each) {
    uniform int *uniform loose = fixed; // warning: discards 'const'
    uniform int bits = (uniform int)loose; // warning: 'uniform int32' is too small to hold a pointer
    Tagged own = *each; // warning: member 'tag' is uniform, so it is read from the first active lane's struct only
    clear(); // warning: 'clear' is deprecated: use fill
    absent(); // warning: static function 'absent' is used, but is never defined
}

float unset(uniform int n) {
    float total, filled, previous, some, row[2];
    total += 1; // warning: 'total' is read before it is given a value
    fill(filled);
    uniform float *uniform scratch;
    scratch = (uniform float *uniform)alloca(sizeof(*scratch));
    if (n > 0)
        some = 1;
    for (uniform int i = 0; i < n; ++i) {
        float fresh;
        total += fresh; // warning: 'fresh' is read before it is given a value
        fresh = 1;
        if (i > 0)
            total += previous;
        previous = i;
    }
    return total + filled + some + row[1]; // warning: 'row' is read before it is given a value
}

int fallsOff(int x) {
    if (x > 0)
        return 1;
} // warning: 'fallsOff' can reach its end without returning a value

int breaksOut(int x) {
    while (true) {
        if (x > 3)
            break;
        return x;
    }
} // warning: 'breaksOut' can reach its end without returning a value

int alwaysReturns(int x, Side side) {
    if (x < 0) {
        for (;;)
            if (++x > 3)
                return x;
    } else {
        switch (side) {
        case Left:
            return 1;
        case Right:
            return 2;
        }
    }
}

export void forgetsUniform(float values[]) {} // warning: each element of this array is a 'varying float', with a value for every lane
export void statesVariability(uniform float a[], varying float b[], float *uniform c, float *uniform d[]) {}
