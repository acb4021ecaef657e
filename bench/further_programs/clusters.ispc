// Short loops of run-time length: each point goes to its nearest centre, and is added to it.
// tolerance: 1e-4

static float distance(const uniform float points[], int point, const uniform float centre[], uniform int dimensions) {
    float sum = 0;
    for (int d = 0; d < dimensions; ++d) {
        float difference = points[point * dimensions + d] - centre[d];
        sum += difference * difference;
    }
    return sum;
}

static noinline unmasked void assign(uniform float sums[], uniform int labels[], const uniform float points[],
                                     uniform int count, const uniform float centres[], uniform int clusters,
                                     uniform int dimensions) {
    foreach (i = 0 ... clusters * dimensions)
        sums[i] = 0;
    foreach (p = 0 ... count) {
        float best = 1e30f;
        int label = 0;
        for (uniform int c = 0; c < clusters; ++c) {
            float d = distance(points, p, centres + c * dimensions, dimensions);
            if (d < best) {
                best = d;
                label = c;
            }
        }
        labels[p] = label;
        foreach_unique (c in label)
            for (uniform int d = 0; d < dimensions; ++d)
                sums[c * dimensions + d] += reduce_add(points[p * dimensions + d]);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform sums, *uniform points, *uniform centres;
static uniform int *uniform labels;

export void setup() {
    sums = random_floats(24 * 6, 0, 1);
    points = random_floats(2003 * 6, 0, 1);
    centres = random_floats(24 * 6, 0, 1);
    labels = random_ints(2003, 0, 1);
}

export void run() { assign(sums, labels, points, opaque(2003), centres, opaque(24), opaque(6)); }

export uniform double digest() { return weighted_sum(sums, 24 * 6); }
