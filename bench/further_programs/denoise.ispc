// Windows with clamped edges: a median of nine by a sorting network, then a bilateral filter.
// tolerance: 1e-4

struct Image {
    uniform float *uniform pixels;
    uniform int width, height;
};

static inline float at(const uniform Image &image, int x, int y) {
    return image.pixels[clamp(y, 0, image.height - 1) * image.width + clamp(x, 0, image.width - 1)];
}

static void order(float &a, float &b) {
    if (a > b) {
        float t = a;
        a = b;
        b = t;
    }
}

static float median(const uniform Image &image, int x, int y) {
    float window[9];
    for (uniform int i = 0; i < 9; ++i)
        window[i] = at(image, x + i % 3 - 1, y + i / 3 - 1);
    for (uniform int i = 0; i < 5; ++i)
        for (uniform int j = i + 1; j < 9; ++j)
            order(window[i], window[j]);
    return window[4];
}

static float bilateral(const uniform Image &image, int x, int y, uniform int radius, uniform float sigma) {
    float centre = at(image, x, y), sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            float value = at(image, x + dx, y + dy);
            float difference = value - centre;
            float weight =
                exp(-(dx * dx + dy * dy) / (2.0f * radius * radius) - difference * difference / (2 * sigma * sigma));
            sum += weight * value;
            total += weight;
        }
    }
    return sum / total;
}

static noinline unmasked void denoise(const uniform Image &out, const uniform Image &scratch,
                                      const uniform Image &input, uniform int radius) {
    foreach (y = 0 ... input.height, x = 0 ... input.width)
        scratch.pixels[y * input.width + x] = median(input, x, y);
    foreach (y = 0 ... input.height, x = 0 ... input.width)
        out.pixels[y * input.width + x] = bilateral(scratch, x, y, radius, 0.2f);
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Image images[3];

export void setup() {
    for (uniform int i = 0; i < 3; ++i) {
        images[i].pixels = random_floats(203 * 48, 0, 1);
        images[i].width = opaque(203);
        images[i].height = opaque(48);
    }
}

export void run() { denoise(images[0], images[1], images[2], opaque(2)); }

export uniform double digest() { return weighted_sum(images[0].pixels, 203 * 48); }
