// Nine populations in each cell: collision, and streaming with wrapped edges and walls.
// tolerance: 1e-4

static const uniform int DX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, DY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const uniform int OPPOSITE[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const uniform float WEIGHTS[9] = {4 / 9.f,  1 / 9.f,  1 / 9.f,  1 / 9.f, 1 / 9.f,
                                         1 / 36.f, 1 / 36.f, 1 / 36.f, 1 / 36.f};

static noinline unmasked void step(uniform float next[], const uniform float now[], const uniform uint8 walls[],
                                   uniform int width, uniform int height, uniform float rate) {
    uniform int cells = width * height;
    foreach (y = 0 ... height, x = 0 ... width) {
        float f[9], density = 0, u = 0, v = 0;
        for (uniform int k = 0; k < 9; ++k) {
            f[k] = now[k * cells + (y - DY[k] + height) % height * width + (x - DX[k] + width) % width];
            density += f[k];
            u += DX[k] * f[k];
            v += DY[k] * f[k];
        }
        int cell = y * width + x;
        if (walls[cell] > 240) {
            for (uniform int k = 0; k < 9; ++k)
                next[k * cells + cell] = f[OPPOSITE[k]];
        } else {
            u /= density;
            v /= density;
            for (uniform int k = 0; k < 9; ++k) {
                float along = 3 * (DX[k] * u + DY[k] * v);
                float rest = WEIGHTS[k] * density * (1 + along + 0.5f * along * along - 1.5f * (u * u + v * v));
                next[k * cells + cell] = f[k] + rate * (rest - f[k]);
            }
        }
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform next, *uniform now;
static uniform uint8 *uniform walls;

export void setup() {
    next = random_floats(9 * 100 * 50, 0, 1);
    now = random_floats(9 * 100 * 50, 0.5f, 1);
    walls = (uniform uint8 * uniform) random_bytes(100 * 50);
}

export void run() { step(next, now, walls, opaque(100), opaque(50), 0.7f * opaque(1)); }

export uniform double digest() { return weighted_sum(next, 9 * 100 * 50); }
