// Smooth gathers: a step of a fluid on a grid, traced back along its velocity with trilinear interpolation.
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

struct Field {
    uniform float *uniform values;
    uniform int nx, ny, nz;
};

static inline float cell(const uniform Field &f, int x, int y, int z) {
    return f.values[(clamp(z, 0, f.nz - 1) * f.ny + clamp(y, 0, f.ny - 1)) * f.nx + clamp(x, 0, f.nx - 1)];
}

static inline float mix(float a, float b, float t) { return a + (b - a) * t; }

static float sample(const uniform Field &f, Vec3 p) {
    int x = (int)floor(p.x), y = (int)floor(p.y), z = (int)floor(p.z);
    float u = p.x - x, v = p.y - y, w = p.z - z;
    float near =
        mix(mix(cell(f, x, y, z), cell(f, x + 1, y, z), u), mix(cell(f, x, y + 1, z), cell(f, x + 1, y + 1, z), u), v);
    float far = mix(mix(cell(f, x, y, z + 1), cell(f, x + 1, y, z + 1), u),
                    mix(cell(f, x, y + 1, z + 1), cell(f, x + 1, y + 1, z + 1), u), v);
    return mix(near, far, w);
}

static Vec3 velocity_at(const uniform Field velocity[3], Vec3 p) {
    return vec3(sample(velocity[0], p), sample(velocity[1], p), sample(velocity[2], p));
}

static noinline unmasked void advect(const uniform Field &out, const uniform Field &density,
                                     const uniform Field velocity[3], uniform float dt) {
    foreach (z = 0 ... out.nz, y = 0 ... out.ny, x = 0 ... out.nx) {
        Vec3 here = vec3(x, y, z);
        Vec3 first = vec3(cell(velocity[0], x, y, z), cell(velocity[1], x, y, z), cell(velocity[2], x, y, z));
        Vec3 second = velocity_at(velocity, here - first * (0.5f * dt));
        out.values[(z * out.ny + y) * out.nx + x] = sample(density, here - second * dt);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Field fields[5];

export void setup() {
    for (uniform int i = 0; i < 5; ++i) {
        fields[i].values = random_floats(52 * 16 * 12, 0, 0.1f);
        fields[i].nx = opaque(52);
        fields[i].ny = opaque(16);
        fields[i].nz = opaque(12);
        for (uniform int j = 0; j < 52 * 16 * 12; ++j)
            fields[i].values[j] += abs((j % 52 + (i + 1) * (j / 52)) % 60 - 30) * 0.1f - 1.5f;
    }
}

export void run() { advect(fields[0], fields[1], fields + 2, 0.9f * opaque(1)); }

export uniform double digest() { return weighted_sum(fields[0].values, 52 * 16 * 12); }
