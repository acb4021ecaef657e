// Long chains of maths functions: paths of a price with random volatility, which stop at a barrier.
// tolerance: 5e-3

struct Model {
    float rate, reversion, mean, noise, correlation, strike, barrier;
};

struct Generator {
    uint32 s[4];
};

static inline uint32 rotate_left(uint32 x, uniform int n) { return (x << n) | (x >> (32 - n)); }

static float next(Generator &g) {
    uint32 result = g.s[0] + g.s[3], t = g.s[1] << 9;
    g.s[2] ^= g.s[0];
    g.s[3] ^= g.s[1];
    g.s[1] ^= g.s[2];
    g.s[0] ^= g.s[3];
    g.s[2] ^= t;
    g.s[3] = rotate_left(g.s[3], 11);
    return ((result >> 8) + 1) * (1.0f / 16777217);
}

static void normals(Generator &g, float &first, float &second) {
    float radius = sqrt(-2 * log(next(g))), angle = 6.2831853f * next(g);
    first = radius * cos(angle);
    second = radius * sin(angle);
}

static noinline unmasked void simulate(uniform float payoffs[], uniform int paths, uniform int steps,
                                       const uniform Model &model) {
    uniform float dt = 1.0f / steps;
    foreach (p = 0 ... paths) {
        Generator g;
        for (uniform int i = 0; i < 4; ++i)
            g.s[i] = (4 * p + i + 1) * 2654435761u ^ (p * 40503u << 13);
        float price = 100, variance = model.mean, sum = 0;
        bool alive = true;
        for (uniform int t = 0; t < steps; ++t) {
            if (!alive)
                continue;
            float a, b;
            normals(g, a, b);
            b = model.correlation * a + sqrt(1 - model.correlation * model.correlation) * b;
            float spread = sqrt(max(variance, 0.0f) * dt);
            price *= exp((model.rate - 0.5f * variance) * dt + spread * a);
            variance += model.reversion * (model.mean - variance) * dt + model.noise * spread * b;
            sum += price;
            if (price < model.barrier)
                alive = false;
        }
        payoffs[p] = alive ? max(sum / steps - model.strike, 0.0f) : 0;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform payoffs;
static uniform Model model = {0.03f, 1.5f, 0.04f, 0.3f, -0.6f, 95, 80};

export void setup() {
    payoffs = random_floats(1003, 0, 1);
    model.strike = opaque(95);
}

export void run() { simulate(payoffs, opaque(1003), opaque(48), model); }

export uniform double digest() { return weighted_sum(payoffs, 1003); }
