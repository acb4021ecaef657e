// All pairs: the pull on each body, written with a struct and overloaded operators.
// tolerance: 1e-3

struct Vec3 {
    float x, y, z;
};

static inline Vec3 operator-(Vec3 a, Vec3 b) {
    Vec3 result = {a.x - b.x, a.y - b.y, a.z - b.z};
    return result;
}

static inline void add_scaled(Vec3 &sum, const Vec3 &v, float scale) {
    sum.x += v.x * scale;
    sum.y += v.y * scale;
    sum.z += v.z * scale;
}

static noinline unmasked void attract(uniform Vec3 pull[], const uniform Vec3 position[], const uniform float mass[],
                                      uniform int count) {
    foreach (i = 0 ... count) {
        Vec3 own = position[i], sum = {0, 0, 0};
        for (uniform int j = 0; j < count; ++j) {
            Vec3 apart = position[j] - own;
            float inverse = rsqrt(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 0.01f);
            add_scaled(sum, apart, mass[j] * inverse * inverse * inverse);
        }
        pull[i] = sum;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);

static const uniform int COUNT = 901;
static uniform float *uniform pull, *uniform position, *uniform mass;

export void setup() {
    pull = random_floats(3 * COUNT, 0, 1);
    position = random_floats(3 * COUNT, -5, 5);
    mass = random_floats(COUNT, 0.5f, 2);
}

export void run() { attract((uniform Vec3 * uniform) pull, (uniform Vec3 * uniform) position, mass, opaque(COUNT)); }

export uniform double digest() { return weighted_sum(pull, 3 * COUNT); }
