// Bytes on a torus: one generation of the Game of Life.
// tolerance: 0

static noinline unmasked void generation(uniform uint8 next[], const uniform uint8 cells[], uniform int width,
                                         uniform int height) {
    foreach (y = 0 ... height, x = 0 ... width) {
        int neighbours = 0;
        for (uniform int dy = -1; dy <= 1; ++dy)
            for (uniform int dx = -1; dx <= 1; ++dx)
                if (dx != 0 || dy != 0)
                    neighbours += cells[(y + dy + height) % height * width + (x + dx + width) % width] & 1;
        bool alive = cells[y * width + x] & 1;
        next[y * width + x] = neighbours == 3 || (alive && neighbours == 2) ? 1 : 0;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int WIDTH = 301;
static const uniform int HEIGHT = 120;
static uniform uint8 *uniform next, *uniform cells;

export void setup() {
    next = (uniform uint8 * uniform) random_bytes(WIDTH * HEIGHT);
    cells = (uniform uint8 * uniform) random_bytes(WIDTH * HEIGHT);
}

export void run() { generation(next, cells, opaque(WIDTH), opaque(HEIGHT)); }

export uniform double digest() { return fingerprint(next, WIDTH * HEIGHT); }
