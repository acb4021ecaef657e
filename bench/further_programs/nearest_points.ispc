// A sorted list for each lane: the eight nearest of many points, kept by insertion.
// tolerance: 1e-4

struct Vec3 {
    float x, y, z;
};

static inline Vec3 vec3(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}
static inline Vec3 operator+(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 operator-(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 operator*(Vec3 a, float s) { return vec3(a.x * s, a.y * s, a.z * s); }
static inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static const uniform int KEPT = 8;

static void offer(float distances[], int numbers[], float distance, uniform int number) {
    if (distance >= distances[KEPT - 1])
        return;
    int at = KEPT - 1;
    while (at > 0 && distances[at - 1] > distance) {
        distances[at] = distances[at - 1];
        numbers[at] = numbers[at - 1];
        --at;
    }
    distances[at] = distance;
    numbers[at] = number;
}

static noinline unmasked void interpolate(uniform float out[], const uniform Vec3 queries[], uniform int count,
                                          const uniform Vec3 points[], const uniform float values[],
                                          uniform int known) {
    foreach (q = 0 ... count) {
        Vec3 query = queries[q];
        float distances[KEPT];
        int numbers[KEPT];
        for (uniform int k = 0; k < KEPT; ++k) {
            distances[k] = 1e9f;
            numbers[k] = 0;
        }
        for (uniform int p = 0; p < known; ++p) {
            Vec3 apart = points[p] - query;
            offer(distances, numbers, dot(apart, apart), p);
        }
        float sum = 0, total = 0;
        for (uniform int k = 0; k < KEPT; ++k) {
            sum += values[numbers[k]] / (distances[k] + 0.01f);
            total += 1 / (distances[k] + 0.01f);
        }
        out[q] = sum / total;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform out, *uniform values;
static uniform Vec3 *uniform queries, *uniform points;

export void setup() {
    out = random_floats(203, 0, 1);
    values = random_floats(300, 0, 1);
    queries = (uniform Vec3 * uniform) random_floats(3 * 203, 0, 1);
    points = (uniform Vec3 * uniform) random_floats(900, 0, 1);
}

export void run() { interpolate(out, queries, opaque(203), points, values, opaque(300)); }

export uniform double digest() { return weighted_sum(out, 203); }
