// Three-way steps through a grid of bits: rays go from cell to cell until they meet a solid one.
// tolerance: 1e-3

struct World {
    const uniform uint32 *uniform solid;
    uniform int side;
};

static inline bool is_solid(const uniform World &world, const int cell[3]) {
    int at = (cell[2] * world.side + cell[1]) * world.side + cell[0];
    return (world.solid[at / 32] >> (at % 32) & 1) != 0;
}

static float walk(const uniform World &world, const float origin[3], const float direction[3]) {
    int cell[3], step[3];
    float next[3], delta[3];
    for (uniform int a = 0; a < 3; ++a) {
        cell[a] = (int)origin[a];
        step[a] = direction[a] < 0 ? -1 : 1;
        delta[a] = abs(1 / direction[a]);
        next[a] = (direction[a] < 0 ? origin[a] - cell[a] : cell[a] + 1 - origin[a]) * delta[a];
    }
    while (true) {
        int axis = next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : (next[1] < next[2] ? 1 : 2);
        float distance = next[axis];
        next[axis] += delta[axis];
        cell[axis] += step[axis];
        if (cell[axis] < 0 || cell[axis] >= world.side)
            return 0;
        if (is_solid(world, cell))
            return distance;
    }
}

static noinline unmasked void look(uniform float depths[], uniform int width, uniform int height,
                                   const uniform World &world) {
    foreach_tiled (y = 0 ... height, x = 0 ... width) {
        float origin[3] = {31.3f, 32.6f, 0.4f};
        float direction[3] = {(x + 0.37f) / width - 0.5f, (y + 0.41f) / height - 0.5f, 0.8f};
        depths[y * width + x] = walk(world, origin, direction);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform depths;
static uniform World world;

export void setup() {
    depths = random_floats(64 * 48, 0, 1);
    uniform uint32 *uniform solid = (uniform uint32 * uniform) random_bytes(32768);
    for (uniform int i = 0; i < 8192; ++i)
        solid[i] = i < 2048 ? 0 : solid[i] & solid[i] >> 7 & solid[i] << 5 & solid[i] >> 11;
    world.solid = solid;
    world.side = opaque(64);
}

export void run() { look(depths, opaque(64), opaque(48), world); }

export uniform double digest() { return weighted_sum(depths, 64 * 48); }
