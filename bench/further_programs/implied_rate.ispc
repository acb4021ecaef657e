// Sums under branches: Newton steps on a pricing formula, and totals of the contracts that converge.
// tolerance: 1e-3

struct Contract {
    float spot, strike, years, price;
};

static float normal_share(float x) {
    float k = 1 / (1 + 0.2316419f * abs(x));
    float tail = 0.39894228f * exp(-0.5f * x * x) * k *
                 (0.3193815f + k * (-0.3565638f + k * (1.781478f + k * (-1.821256f + k * 1.330274f))));
    return x > 0 ? 1 - tail : tail;
}

static bool solve(const Contract &c, float &volatility) {
    volatility = 0.4f;
    for (int step = 0; step < 12; ++step) {
        float spread = volatility * sqrt(c.years);
        float d = log(c.spot / c.strike) / spread + 0.5f * spread;
        float error = c.spot * normal_share(d) - c.strike * normal_share(d - spread) - c.price;
        if (abs(error) < 1e-4f)
            return true;
        volatility = clamp(volatility - error / (c.spot * sqrt(c.years) * 0.39894228f * exp(-0.5f * d * d) + 1e-3f),
                           0.05f, 3.0f);
    }
    return false;
}

static noinline unmasked uniform float average(const uniform Contract contracts[], uniform int count) {
    float sum = 0;
    int solved = 0;
    foreach (i = 0 ... count) {
        Contract c = contracts[i];
        c.price *= 0.15f;
        float volatility;
        if (solve(c, volatility)) {
            sum += volatility * exp(-0.03f * c.years);
            ++solved;
        }
    }
    return reduce_add(sum) / reduce_add(solved);
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform Contract *uniform contracts;
static uniform float result;

export void setup() {
    contracts = (uniform Contract * uniform) random_floats(4 * 4003, 0.9f, 1.1f);
}

export void run() { result = average(contracts, opaque(4003)); }

export uniform double digest() { return result; }
