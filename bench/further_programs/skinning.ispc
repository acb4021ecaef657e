// Structs picked by index: four bones for each vertex, blended as matrices, applied to positions and normals.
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

struct Matrix {
    float m[3][4];
};

struct Vertex {
    Vec3 position, normal;
    uint8 bones[4], weights[4];
};

struct Skinned {
    Vec3 position, normal;
};

static Vec3 transform(const Matrix &a, Vec3 v, uniform float w) {
    float r[3];
    for (uniform int i = 0; i < 3; ++i)
        r[i] = a.m[i][0] * v.x + a.m[i][1] * v.y + a.m[i][2] * v.z + a.m[i][3] * w;
    return vec3(r[0], r[1], r[2]);
}

static noinline unmasked void skin(uniform Skinned out[], const uniform Vertex vertices[], uniform int count,
                                   const uniform Matrix bones[]) {
    foreach (v = 0 ... count) {
        Matrix blend;
        for (uniform int i = 0; i < 3; ++i)
            for (uniform int j = 0; j < 4; ++j)
                blend.m[i][j] = 0;
        for (uniform int k = 0; k < 4; ++k) {
            float weight = vertices[v].weights[k] * (1.0f / 255);
            if (weight == 0)
                continue;
            int bone = vertices[v].bones[k];
            for (uniform int i = 0; i < 3; ++i)
                for (uniform int j = 0; j < 4; ++j)
                    blend.m[i][j] += weight * bones[bone].m[i][j];
        }
        Vec3 normal = transform(blend, vertices[v].normal, 0);
        out[v].position = transform(blend, vertices[v].position, 1);
        out[v].normal = normal * (1 / sqrt(dot(normal, normal) + 1e-6f));
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 4003;
static uniform Skinned *uniform out;
static uniform Vertex *uniform vertices;
static uniform Matrix *uniform bones;

export void setup() {
    out = (uniform Skinned * uniform) random_floats(6 * COUNT, 0, 1);
    vertices = (uniform Vertex * uniform) random_floats(8 * COUNT, 0, 1);
    bones = (uniform Matrix * uniform) random_floats(12 * 64, 0, 1);
    uniform int *uniform n = random_ints(4 * COUNT, 0, 255);
    for (uniform int v = 0; v < COUNT; ++v)
        for (uniform int k = 0; k < 4; ++k) {
            vertices[v].bones[k] = (v / 50 + k + (n[4 * v + k] > 230 ? 1 : 0)) % 64;
            vertices[v].weights[k] = k > 1 && n[4 * v + k] < 128 ? 0 : n[4 * v + k];
        }
}

export void run() { skin(out, vertices, opaque(COUNT), bones); }

export uniform double digest() { return weighted_sum((uniform float *uniform)out, 6 * COUNT); }
