// Remainders of 64-bit products: a strong test of each number to two bases.
// tolerance: 0

static uint32 times(uint32 a, uint32 b, uint32 modulus) { return (uint32)((uint64)a * b % modulus); }

static uint32 power(uint32 base, uint32 exponent, uint32 modulus) {
    uint32 result = 1;
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1)
            result = times(result, base, modulus);
        base = times(base, base, modulus);
    }
    return result;
}

static bool passes(uint32 n, uniform uint32 base) {
    int twos = count_trailing_zeros(n - 1);
    uint32 x = power(base, (n - 1) >> twos, n);
    if (x == 1)
        return true;
    for (int i = 0; i < twos; ++i) {
        if (x == n - 1)
            return true;
        x = times(x, x, n);
    }
    return false;
}

static noinline unmasked void test_all(uniform int8 verdicts[], const uniform int numbers[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 n = numbers[i] | 1;
        verdicts[i] = n % 3 != 0 && n % 5 != 0 && passes(n, 2) && passes(n, 7) ? 1 : 0;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform int8 *uniform verdicts;
static uniform int *uniform numbers;

export void setup() {
    verdicts = (uniform int8 * uniform) random_bytes(1004);
    numbers = random_ints(1004, 1000, 1 << 30);
}

export void run() { test_all(verdicts, numbers, opaque(1004)); }

export uniform double digest() { return fingerprint(verdicts, 1004); }
