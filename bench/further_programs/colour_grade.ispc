// Tables and branches on pixels: a change of hue, a curve, and tetrahedral interpolation in a cube of colours.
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

struct Grade {
    const uniform Vec3 *uniform cube;
    uniform int side;
    uniform float hue_shift, saturation;
    uniform float curve[17];
};

static Vec3 to_hsv(Vec3 c) {
    float high = max(c.x, max(c.y, c.z));
    float range = high - min(c.x, min(c.y, c.z)), hue = 0;
    if (range > 0) {
        if (high == c.x)
            hue = (c.y - c.z) / range;
        else if (high == c.y)
            hue = 2 + (c.z - c.x) / range;
        else
            hue = 4 + (c.x - c.y) / range;
    }
    return vec3(hue, high > 0 ? range / high : 0, high);
}

static Vec3 from_hsv(Vec3 c) {
    float whole = floor(c.x);
    float f = c.x - whole;
    float p = c.z * (1 - c.y), q = c.z * (1 - c.y * f), t = c.z * (1 - c.y * (1 - f));
    switch (((int)whole + 6) % 6) {
    case 0: return vec3(c.z, t, p);
    case 1: return vec3(q, c.z, p);
    case 2: return vec3(p, c.z, t);
    case 3: return vec3(p, q, c.z);
    case 4: return vec3(t, p, c.z);
    default: return vec3(c.z, p, q);
    }
}

static float apply_curve(const uniform Grade &grade, float value) {
    float at = clamp(value, 0.0f, 0.9999f) * 16;
    int i = (int)at;
    return grade.curve[i] + (grade.curve[i + 1] - grade.curve[i]) * (at - i);
}

static Vec3 look_up(const uniform Grade &grade, Vec3 c) {
    uniform int n = grade.side;
    c = c * (n - 1.001f);
    int x = (int)c.x, y = (int)c.y, z = (int)c.z;
    int base = (z * n + y) * n + x;
    float a = c.x - x, b = c.y - y, d = c.z - z;
    int first = a >= b && a >= d ? 1 : b >= d ? n : n * n;
    int last = a < b && a < d ? 1 : b < d ? n : n * n, all = n * n + n + 1;
    float high = max(a, max(b, d)), low = min(a, min(b, d));
    float middle = a + b + d - high - low;
    return grade.cube[base] * (1 - high) + grade.cube[base + first] * (high - middle) +
           grade.cube[base + all - last] * (middle - low) + grade.cube[base + all] * low;
}

static noinline unmasked void apply(uniform float out[], const uniform uint8 image[], uniform int count,
                                    const uniform Grade &grade) {
    foreach (i = 0 ... count) {
        Vec3 hsv = to_hsv(vec3(image[3 * i], image[3 * i + 1], image[3 * i + 2]) * (1.0f / 255));
        hsv = vec3(hsv.x + grade.hue_shift, min(hsv.y * grade.saturation, 1.0f), apply_curve(grade, hsv.z));
        Vec3 colour = look_up(grade, from_hsv(hsv));
        out[3 * i] = colour.x;
        out[3 * i + 1] = colour.y;
        out[3 * i + 2] = colour.z;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 16003;
static uniform float *uniform out;
static uniform uint8 *uniform image;
static uniform Grade grade;

export void setup() {
    out = random_floats(3 * COUNT, 0, 1);
    image = (uniform uint8 * uniform) random_bytes(3 * COUNT);
    for (uniform int i = 0; i < 3 * COUNT; ++i)
        image[i] = abs((i / 3 * (2 + i % 3) / 4 + i / 900 * 7) % 460 - 230) + image[i] % 8;
    grade.cube = (uniform Vec3 * uniform) random_floats(3 * 17 * 17 * 17, 0, 1);
    grade.side = 17;
    grade.hue_shift = 0.3f;
    grade.saturation = 1.2f;
    for (uniform int i = 0; i < 17; ++i)
        grade.curve[i] = sqrt(i / 16.0f);
}

export void run() { apply(out, image, opaque(COUNT), grade); }

export uniform double digest() { return weighted_sum(out, 3 * COUNT); }
