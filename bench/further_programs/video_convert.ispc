// Bytes and words: planar video with half-size colour becomes dithered 16-bit pixels, under an overlay.
// tolerance: 0

struct Frame {
    const uniform uint8 *uniform planes[3];
    uniform int strides[3];
};

static const uniform uint8 DITHER[4][4] = {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}};

static inline int narrow(int value, int noise, uniform int bits) {
    return clamp((value >> 8) + noise, 0, 255) >> (8 - bits);
}

static noinline unmasked void convert(uniform uint16 out[], const uniform Frame &frame, const uniform uint8 overlay[],
                                      uniform int width, uniform int height) {
    foreach (y = 0 ... height, x = 0 ... width) {
        int luma = frame.planes[0][y * frame.strides[0] + x], cover = overlay[y * width + x];
        if (cover > 16)
            luma = (luma * (255 - cover) + 235 * cover) / 255;
        int u = frame.planes[1][y / 2 * frame.strides[1] + x / 2] - 128;
        int v = frame.planes[2][y / 2 * frame.strides[2] + x / 2] - 128;
        int base = 298 * (luma - 16) + 128, noise = DITHER[y & 3][x & 3];
        out[y * width + x] = narrow(base + 409 * v, noise, 5) << 11 |
                             narrow(base - 100 * u - 208 * v, noise / 2, 6) << 5 | narrow(base + 516 * u, noise, 5);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform uint16 *uniform out;
static uniform Frame frame;
static uniform uint8 *uniform overlay;

export void setup() {
    out = (uniform uint16 * uniform) random_bytes(2 * 426 * 160);
    overlay = (uniform uint8 * uniform) random_bytes(426 * 160);
    for (uniform int p = 0; p < 3; ++p) {
        frame.strides[p] = opaque(p == 0 ? 426 : 213);
        frame.planes[p] = (uniform uint8 * uniform) random_bytes(frame.strides[p] * (p == 0 ? 160 : 80));
    }
}

export void run() { convert(out, frame, overlay, opaque(426), opaque(160)); }

export uniform double digest() { return fingerprint(out, 2 * 426 * 160); }
