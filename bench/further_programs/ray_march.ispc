// A divergent loop round a call: sphere tracing of a distance field, with normals and soft shadows.
// tolerance: 2e-3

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

static float box(Vec3 p, uniform float size) {
    Vec3 q = vec3(max(abs(p.x) - size, 0.0f), max(abs(p.y) - size, 0.0f), max(abs(p.z) - size, 0.0f));
    return sqrt(dot(q, q)) - 0.1f;
}

static float torus(Vec3 p, uniform float major, uniform float minor) {
    float ring = sqrt(p.x * p.x + p.z * p.z) - major;
    return sqrt(ring * ring + p.y * p.y) - minor;
}

static float smooth_min(float a, float b, uniform float k) {
    float h = clamp(0.5f + 0.5f * (b - a) / k, 0.0f, 1.0f);
    return b + (a - b) * h - k * h * (1 - h);
}

static float scene(Vec3 p) {
    Vec3 cell = vec3(p.x - 3 * floor(p.x / 3) - 1.5f, p.y, p.z - 3 * floor(p.z / 3) - 1.5f);
    return min(p.y + 1, smooth_min(box(cell, 0.4f), torus(cell, 0.9f, 0.15f), 0.3f));
}

static Vec3 normal_at(Vec3 p) {
    const uniform float e = 0.01f;
    float d = scene(p);
    Vec3 n = vec3(scene(p + vec3(e, 0, 0)) - d, scene(p + vec3(0, e, 0)) - d, scene(p + vec3(0, 0, e)) - d);
    return n * (1 / sqrt(dot(n, n) + 1e-12f));
}

static float shadow(Vec3 from, Vec3 towards) {
    float light = 1;
    for (float t = 0.1f; t < 6;) {
        float d = scene(from + towards * t);
        if (d < 0.002f)
            return 0;
        light = min(light, 8 * d / t);
        t += max(d, 0.05f);
    }
    return light;
}

static noinline unmasked void render(uniform float image[], uniform int width, uniform int height, uniform int steps) {
    foreach (y = 0 ... height, x = 0 ... width) {
        Vec3 eye = vec3(0.3f, 2, -4), ray = vec3((x - 0.5f * width) / height, (0.15f * height - y) / height, 1);
        ray = ray * (1 / sqrt(dot(ray, ray)));
        float t = 0;
        bool hit = false;
        for (int i = 0; i < steps; ++i) {
            float d = scene(eye + ray * t);
            if (d < 0.002f * t) {
                hit = true;
                break;
            }
            t += d;
            if (t > 25)
                break;
        }
        float colour = 0.3f + 0.5f * ray.y;
        if (hit) {
            Vec3 p = eye + ray * t, sun = vec3(0.48f, 0.8f, -0.36f);
            colour = (0.1f + max(dot(normal_at(p), sun), 0.0f) * shadow(p, sun)) * exp(-0.05f * t);
        }
        image[y * width + x] = colour;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform image;

export void setup() { image = random_floats(96 * 48, 0, 1); }

export void run() { render(image, opaque(96), opaque(48), opaque(64)); }

export uniform double digest() { return weighted_sum(image, 96 * 48); }
