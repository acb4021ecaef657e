// Doubles and programIndex: a filter that keeps every second output, in a loop over whole gangs.
// tolerance: 1e-6

static noinline unmasked void decimate(uniform float out[], const uniform float signal[], const uniform float taps[],
                                       uniform int tap_count, uniform int count) {
    for (uniform int base = 0; base < count; base += programCount) {
        int i = base + programIndex;
        if (i >= count)
            continue;
        double sum = 0;
        for (uniform int tap = 0; tap < tap_count; ++tap)
            sum += (double)taps[tap] * signal[2 * i + tap];
        out[i] = (float)sum;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);

static const uniform int COUNT = 10007;
static const uniform int TAPS = 31;
static uniform float *uniform out, *uniform signal, *uniform taps;

export void setup() {
    out = random_floats(COUNT, 0, 1);
    signal = random_floats(2 * COUNT + TAPS - 2, -1, 1);
    taps = random_floats(TAPS, -1, 1);
}

export void run() {
    for (uniform int pass = 0; pass < 3; ++pass)
        decimate(out, signal, taps, opaque(TAPS), opaque(COUNT));
}

export uniform double digest() { return weighted_sum(out, COUNT); }
