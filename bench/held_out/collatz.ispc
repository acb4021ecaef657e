// 64-bit integers in a divergent loop: the length of each Collatz sequence.
// tolerance: 0

static noinline unmasked void count_steps(uniform int steps[], uniform int64 first, uniform int count) {
    foreach (i = 0 ... count) {
        uint64 value = first + i;
        int taken = 0;
        while (value != 1) {
            if ((value & 1) == 0)
                value >>= 1;
            else
                value = 3 * value + 1;
            ++taken;
        }
        steps[i] = taken;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 5003;
static uniform int *uniform steps;

export void setup() { steps = random_ints(COUNT, 0, 1); }

export void run() { count_steps(steps, opaque(1000000), opaque(COUNT)); }

export uniform double digest() { return fingerprint(steps, 4 * COUNT); }
