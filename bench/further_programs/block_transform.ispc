// Passes over a local block: an integer 8x8 cosine transform, quantisation and a count of bits, a block for each lane.
// tolerance: 0

static const uniform uint8 ZIGZAG[64] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                         12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                         35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                         58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

static void transform(int d[], uniform int step) {
    int s[4], t[4];
    for (uniform int i = 0; i < 4; ++i) {
        s[i] = d[i * step] + d[(7 - i) * step];
        t[i] = d[i * step] - d[(7 - i) * step];
    }
    int a = s[0] + s[3], b = s[1] + s[2], c = s[0] - s[3], e = s[1] - s[2];
    d[0] = (64 * (a + b) + 64) >> 7;
    d[4 * step] = (64 * (a - b) + 64) >> 7;
    d[2 * step] = (83 * c + 36 * e + 64) >> 7;
    d[6 * step] = (36 * c - 83 * e + 64) >> 7;
    d[step] = (89 * t[0] + 75 * t[1] + 50 * t[2] + 18 * t[3] + 64) >> 7;
    d[3 * step] = (75 * t[0] - 18 * t[1] - 89 * t[2] - 50 * t[3] + 64) >> 7;
    d[5 * step] = (50 * t[0] - 89 * t[1] + 18 * t[2] + 75 * t[3] + 64) >> 7;
    d[7 * step] = (18 * t[0] - 50 * t[1] + 75 * t[2] - 89 * t[3] + 64) >> 7;
}

static int quantise(int value, uniform int step) {
    return value < 0 ? -((step / 2 - value) / step) : (value + step / 2) / step;
}

static noinline unmasked void encode(uniform int16 levels[], uniform int bits[], const uniform uint8 image[],
                                     uniform int width, uniform int height, const uniform int steps[]) {
    foreach (by = 0 ... height / 8, bx = 0 ... width / 8) {
        int block[64];
        for (uniform int y = 0; y < 8; ++y)
            for (uniform int x = 0; x < 8; ++x)
                block[8 * y + x] = (int)image[(8 * by + y) * width + 8 * bx + x] - 128;
        for (uniform int i = 0; i < 8; ++i)
            transform(&block[8 * i], 1);
        for (uniform int i = 0; i < 8; ++i)
            transform(&block[i], 8);
        int number = by * (width / 8) + bx, zeros = 0, total = 0;
        for (uniform int i = 0; i < 64; ++i) {
            int level = quantise(block[ZIGZAG[i]], steps[i]);
            levels[64 * number + i] = level;
            if (level == 0) {
                ++zeros;
            } else {
                total += 2 * (32 - count_leading_zeros(abs(level))) + zeros;
                zeros = 0;
            }
        }
        bits[number] = total;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int WIDTH = 264, HEIGHT = 256;
static uniform uint8 *uniform image;
static uniform int16 *uniform levels;
static uniform int *uniform bits, *uniform steps;

export void setup() {
    image = (uniform uint8 * uniform) random_bytes(WIDTH * HEIGHT);
    levels = (uniform int16 * uniform) random_bytes(2 * WIDTH * HEIGHT);
    bits = random_ints(WIDTH * HEIGHT / 64, 0, 1);
    steps = random_ints(64, 8, 60);
    for (uniform int i = 0; i < WIDTH * HEIGHT; ++i)
        image[i] = abs((i % WIDTH * 3 + i / WIDTH * 5) % 400 - 200) + image[i] % 32;
}

export void run() { encode(levels, bits, image, opaque(WIDTH), opaque(HEIGHT), steps); }

export uniform double digest() {
    return fingerprint(levels, 2 * WIDTH * HEIGHT) + fingerprint(bits, WIDTH * HEIGHT / 16);
}
