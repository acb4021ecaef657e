// Tiles under masks: edge functions, a depth test and packed colours for small triangles.
// tolerance: 0

struct Corner {
    int x, y, z;
    uint8 colour[4];
};

struct Target {
    uniform uint32 *uniform colours;
    uniform int *uniform depths;
    uniform int width;
};

static inline int edge(const uniform Corner &a, const uniform Corner &b, int x, int y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static void fill(const uniform Target &target, const uniform Corner &a, const uniform Corner &b,
                 const uniform Corner &c) {
    uniform int area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area <= 0)
        return;
    foreach_tiled (y = min(a.y, min(b.y, c.y)) ... max(a.y, max(b.y, c.y)),
                   x = min(a.x, min(b.x, c.x)) ... max(a.x, max(b.x, c.x))) {
        int u = edge(b, c, x, y), v = edge(c, a, x, y), w = edge(a, b, x, y);
        if ((u | v | w) < 0)
            continue;
        int depth = (u * a.z + v * b.z + w * c.z) / area, at = y * target.width + x;
        if (depth < target.depths[at]) {
            target.depths[at] = depth;
            uint32 colour = 0;
            for (uniform int k = 0; k < 4; ++k)
                colour |= ((u * a.colour[k] + v * b.colour[k] + w * c.colour[k]) / area) << (8 * k);
            target.colours[at] = colour;
        }
    }
}

static noinline unmasked void draw(const uniform Target &target, const uniform Corner corners[], uniform int count) {
    foreach (i = 0 ... target.width * target.width)
        target.depths[i] = 1 << 20;
    for (uniform int t = 0; t < count; ++t)
        fill(target, corners[3 * t], corners[3 * t + 1], corners[3 * t + 2]);
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Target target;
static uniform Corner *uniform corners;

export void setup() {
    target.colours = (uniform uint32 * uniform) random_ints(160 * 160, 0, 0);
    target.depths = random_ints(160 * 160, 0, 0);
    target.width = opaque(160);
    corners = (uniform Corner * uniform) random_bytes(16 * 1800);
    for (uniform int i = 0; i < 1800; ++i) {
        corners[i].x = (corners[i].x & 31) + i / 3 * 37 % 128;
        corners[i].y = (corners[i].y & 31) + i / 3 * 59 % 127;
        corners[i].z &= 4095;
    }
}

export void run() { draw(target, corners, opaque(600)); }

export uniform double digest() { return fingerprint(target.colours, 4 * 160 * 160); }
