// Bounces that end at random: a path tracer over spheres, with a generator and a material for each lane.
// tolerance: 2e-2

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

enum Kind { DIFFUSE, MIRROR, LAMP };

struct Sphere {
    Vec3 centre;
    float radius, albedo;
    Kind kind;
};

struct Ray {
    Vec3 origin, direction;
};

static float next(uint32 &state) {
    state = state * 747796405u + 2891336453u;
    uint32 word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return (((word >> 22) ^ word) >> 8) * (1.0f / 16777216);
}

static bool intersect(const uniform Sphere spheres[], uniform int count, const Ray &ray, float &nearest, int &which) {
    which = -1;
    nearest = 1e9f;
    for (uniform int i = 0; i < count; ++i) {
        Vec3 offset = spheres[i].centre - ray.origin;
        float b = dot(offset, ray.direction);
        float discriminant = b * b - dot(offset, offset) + spheres[i].radius * spheres[i].radius;
        if (discriminant > 0) {
            float root = sqrt(discriminant);
            float t = b - root;
            if (t < 0.01f)
                t = b + root;
            if (t > 0.01f && t < nearest) {
                nearest = t;
                which = i;
            }
        }
    }
    return which >= 0;
}

static Vec3 scatter(Vec3 normal, uint32 &state) {
    float z = 2 * next(state) - 1, angle = 6.2831853f * next(state);
    float r = sqrt(max(1 - z * z, 0.0f));
    Vec3 d = normal + vec3(r * cos(angle), r * sin(angle), z) * 0.99f;
    return d * (1 / sqrt(dot(d, d)));
}

static float trace(const uniform Sphere spheres[], uniform int count, Ray ray, uint32 &state) {
    float carried = 1;
    for (int depth = 0; depth < 8; ++depth) {
        float t;
        int which;
        if (!intersect(spheres, count, ray, t, which))
            return carried * (0.5f + 0.5f * ray.direction.y);
        Sphere sphere = spheres[which];
        if (sphere.kind == LAMP)
            return 2 * carried;
        ray.origin = ray.origin + ray.direction * t;
        Vec3 normal = (ray.origin - sphere.centre) * (1 / sphere.radius);
        if (sphere.kind == MIRROR)
            ray.direction = ray.direction - normal * (2 * dot(normal, ray.direction));
        else
            ray.direction = scatter(normal, state);
        carried *= sphere.albedo;
    }
    return 0;
}

static noinline unmasked void render(uniform float image[], uniform int width, uniform int height,
                                     const uniform Sphere spheres[], uniform int count, uniform int samples) {
    foreach (y = 0 ... height, x = 0 ... width) {
        uint32 state = y * width + x;
        float sum = 0;
        for (uniform int s = 0; s < samples; ++s) {
            Vec3 d = vec3((x + next(state) - 0.5f * width) / height, (0.3f * height - y - next(state)) / height, 1);
            Ray ray = {{0, 1.5f, -6}, d * (1 / sqrt(dot(d, d)))};
            sum += trace(spheres, count, ray, state);
        }
        image[y * width + x] = sum / samples;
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
static uniform Sphere spheres[17];

export void setup() {
    image = random_floats(64 * 32, 0, 1);
    uniform float *uniform n = random_floats(34, 0, 1);
    for (uniform int i = 0; i < 16; ++i) {
        uniform Sphere sphere = {{2 * (i % 4) - 3.5f + n[i], 0, 2 * (i / 4) - 2 + n[i + 17]},
                                 0.6f,
                                 0.5f + 0.4f * n[i],
                                 i % 7 == 0   ? LAMP
                                 : i % 3 == 0 ? MIRROR
                                              : DIFFUSE};
        spheres[i] = sphere;
    }
    uniform Sphere ground = {{0, -100.6f, 0}, 100, 0.7f, DIFFUSE};
    spheres[16] = ground;
}

export void run() { render(image, opaque(64), opaque(32), spheres, opaque(17), opaque(4)); }

export uniform double digest() { return weighted_sum(image, 64 * 32); }
