// Searches and quaternions: each track finds its two keys, interpolates them, and writes a matrix.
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

struct Quaternion {
    float x, y, z, w;
};

struct Key {
    Quaternion rotation;
    Vec3 position;
    float time;
};

struct Track {
    int first, count;
    float phase;
};

static Quaternion slerp(Quaternion a, Quaternion b, float t) {
    float cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, sign = 1;
    if (cosine < 0) {
        cosine = -cosine;
        sign = -1;
    }
    float u = 1 - t, v = t;
    if (cosine < 0.999f) {
        float angle = acos(cosine);
        float scale = 1 / sin(angle);
        u = sin(u * angle) * scale;
        v = sin(v * angle) * scale;
    }
    v *= sign;
    Quaternion q = {u * a.x + v * b.x, u * a.y + v * b.y, u * a.z + v * b.z, u * a.w + v * b.w};
    return q;
}

static int find_key(const uniform Key keys[], const Track &track, float time) {
    int low = track.first, high = track.first + track.count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static noinline unmasked void pose(uniform float matrices[][12], const uniform Track tracks[], uniform int count,
                                   const uniform Key keys[], uniform float now) {
    foreach (i = 0 ... count) {
        Track track = tracks[i];
        float time = now + track.phase;
        time -= floor(time);
        int k = find_key(keys, track, time);
        Key a = keys[k], b = keys[k + 1];
        float t = (time - a.time) / (b.time - a.time);
        Quaternion q = slerp(a.rotation, b.rotation, t);
        Vec3 p = a.position + (b.position - a.position) * t;
        float m[12] = {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w), p.x,
                       2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w), p.y,
                       2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y), p.z};
        for (uniform int j = 0; j < 12; ++j)
            matrices[i][j] = m[j];
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 3003, KEYS = 24;
static uniform float *uniform matrices;
static uniform Track *uniform tracks;
static uniform Key *uniform keys;

export void setup() {
    matrices = random_floats(12 * COUNT, 0, 1);
    tracks = (uniform Track * uniform) random_floats(3 * COUNT, 0, 1);
    keys = (uniform Key * uniform) random_floats(8 * KEYS * 100, -0.2f, 0.49f);
    for (uniform int i = 0; i < COUNT; ++i) {
        tracks[i].first = i % 100 * KEYS;
        tracks[i].count = 8 + i % 100 % 17;
        for (uniform int k = 0; k < tracks[i].count; ++k)
            keys[tracks[i].first + k].time = (uniform float)k / (tracks[i].count - 1);
    }
}

export void run() { pose((uniform float(*uniform)[12])matrices, tracks, opaque(COUNT), keys, 0.25f * opaque(1)); }

export uniform double digest() { return weighted_sum(matrices, 12 * COUNT); }
