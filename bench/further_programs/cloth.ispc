// Scatters of structs: batches of springs move both their ends, and then the particles meet some spheres.
// tolerance: 1e-3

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

struct Spring {
    int first, second;
    float rest;
};

struct Cloth {
    uniform Vec3 *uniform positions;
    const uniform Vec3 *uniform start;
    const uniform float *uniform lightness;
    const uniform Spring *uniform springs;
    uniform int particles, batches, batch_size;
};

static noinline unmasked void relax(const uniform Cloth *uniform cloth, const uniform Vec3 balls[],
                                    uniform int ball_count) {
    foreach (i = 0 ... cloth->particles)
        cloth->positions[i] = cloth->start[i];
    for (uniform int batch = 0; batch < cloth->batches; ++batch) {
        foreach (s = batch * cloth->batch_size ... (batch + 1) * cloth->batch_size) {
            Spring spring = cloth->springs[s];
            Vec3 a = cloth->positions[spring.first], b = cloth->positions[spring.second];
            float u = cloth->lightness[spring.first], v = cloth->lightness[spring.second];
            float length = sqrt(dot(b - a, b - a));
            if (length > spring.rest) {
                Vec3 pull = (b - a) * ((length - spring.rest) / (length * (u + v)));
                cloth->positions[spring.first] = a + pull * u;
                cloth->positions[spring.second] = b - pull * v;
            }
        }
    }
    foreach (i = 0 ... cloth->particles) {
        Vec3 p = cloth->positions[i];
        for (uniform int k = 0; k < ball_count; ++k) {
            Vec3 apart = p - balls[k];
            if (dot(apart, apart) < 0.02f)
                p = p + apart * (0.14f / sqrt(dot(apart, apart)) - 1);
        }
        cloth->positions[i] = p;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Cloth cloth;
static uniform Vec3 *uniform balls;

export void setup() {
    cloth.positions = (uniform Vec3 * uniform) random_floats(3 * 4002, 0, 1);
    cloth.start = (uniform Vec3 * uniform) random_floats(3 * 4002, 0, 1);
    cloth.lightness = random_floats(4002, 0.5f, 1);
    balls = (uniform Vec3 * uniform) random_floats(18, 0, 1);
    uniform Spring *uniform springs = (uniform Spring * uniform) random_floats(3 * 8 * 2001, 0, 0.3f);
    for (uniform int s = 0; s < 8 * 2001; ++s) {
        springs[s].first = 2 * (s % 2001);
        springs[s].second = 2 * ((s + s / 2001 * 31) % 2001) + 1;
    }
    cloth.springs = springs;
    cloth.particles = opaque(4002);
    cloth.batches = opaque(8);
    cloth.batch_size = opaque(2001);
}

export void run() { relax(&cloth, balls, opaque(6)); }

export uniform double digest() { return weighted_sum((uniform float *uniform)cloth.positions, 3 * 4002); }
