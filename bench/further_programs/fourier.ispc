// Butterflies at changing strides: a radix-2 transform of interleaved complex numbers.
// tolerance: 1e-3

struct Complex {
    float re, im;
};

static inline Complex times(Complex a, Complex b) {
    Complex c = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return c;
}

static uint32 reverse_bits(uint32 x, uniform int bits) {
    uint32 result = 0;
    for (uniform int b = 0; b < bits; ++b)
        result |= ((x >> b) & 1) << (bits - 1 - b);
    return result;
}

static noinline unmasked void transform(uniform Complex out[], const uniform Complex input[],
                                        const uniform Complex turns[], uniform int bits) {
    uniform int n = 1 << bits;
    foreach (i = 0 ... n)
        out[i] = input[reverse_bits(i, bits)];
    for (uniform int span = 1; span < n; span *= 2) {
        foreach (i = 0 ... n / 2) {
            int k = i & (span - 1);
            int at = 2 * (i - k) + k;
            Complex a = out[at], b = times(out[at + span], turns[k * (n / 2 / span)]);
            Complex sum = {a.re + b.re, a.im + b.im}, difference = {a.re - b.re, a.im - b.im};
            out[at] = sum;
            out[at + span] = difference;
        }
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Complex *uniform out, *uniform input, *uniform turns;

export void setup() {
    out = (uniform Complex * uniform) random_floats(16384, 0, 1);
    input = (uniform Complex * uniform) random_floats(16384, 0, 1);
    turns = (uniform Complex * uniform) random_floats(8192, 0, 0.3f);
}

export void run() { transform(out, input, turns, opaque(13)); }

export uniform double digest() { return weighted_sum((uniform float *uniform)out, 16384); }
