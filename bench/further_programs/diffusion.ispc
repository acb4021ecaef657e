// Two sweeps through local arrays: a tridiagonal system for each column of a grid.
// tolerance: 1e-4

static void solve(float values[], const float weights[], uniform int n) {
    float upper[128];
    float pivot = 1 + weights[0];
    upper[0] = -weights[0] / pivot;
    values[0] /= pivot;
    for (uniform int i = 1; i < n; ++i) {
        pivot = 1 + weights[i - 1] + weights[i] + weights[i - 1] * upper[i - 1];
        upper[i] = -weights[i] / pivot;
        values[i] = (values[i] + weights[i - 1] * values[i - 1]) / pivot;
    }
    for (uniform int i = n - 2; i >= 0; --i)
        values[i] -= upper[i] * values[i + 1];
}

static noinline unmasked void diffuse(uniform float out[], const uniform float heat[],
                                      const uniform float conductance[], uniform int width, uniform int height) {
    foreach (x = 0 ... width) {
        float values[128], weights[128];
        for (uniform int y = 0; y < height; ++y) {
            values[y] = heat[y * width + x];
            weights[y] = conductance[y * width + x];
        }
        solve(values, weights, height);
        for (uniform int y = 0; y < height; ++y)
            out[y * width + x] = values[y];
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform out, *uniform heat, *uniform conductance;

export void setup() {
    out = random_floats(303 * 96, 0, 1);
    heat = random_floats(303 * 96, 0, 1);
    conductance = random_floats(303 * 96, 0, 1);
}

export void run() { diffuse(out, heat, conductance, opaque(303), opaque(96)); }

export uniform double digest() { return weighted_sum(out, 303 * 96); }
