// A product may be fused with its sum or not, but alike for every element: in the whole gangs and in the tail, through
// variables, memory and calls.
extern "C" uniform int opaque(uniform int value);

#define COUNT 203
static uniform float out[COUNT], a[COUNT], b[COUNT];

static float product(float x, float y) { return x * y; }
static inline void scale(float &x, float y) { x *= y; }
static float longProduct(float x, float y, uniform int steps) {
    for (uniform int step = 0; step < steps; ++step)
        x = sqrt(x * x);
    return x * y;
}

#define CHECK(name, ...)                                                                                               \
    static noinline uniform bool name(uniform int count) {                                                             \
        float outer = 0;                                                                                               \
        foreach (i = 0 ... count) {                                                                                    \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
        for (uniform int i = 1; i < count; ++i)                                                                        \
            if (out[i] != out[0])                                                                                      \
                return false;                                                                                          \
        return true;                                                                                                   \
    }

CHECK(outerVariable, outer = a[i] * a[i]; out[i] = outer + b[i])
CHECK(throughMemory, out[i] = a[i] * a[i]; out[i] += b[i])
CHECK(throughReference, float x = a[i]; scale(x, a[i]); out[i] = x + b[i])
CHECK(shortCall, out[i] = product(a[i], a[i]) + b[i])
CHECK(longCall, out[i] = longProduct(a[i], a[i], count / 1000) + b[i])
CHECK(acrossBranch, const float p = a[i] * a[i]; if (b[i] < 0) out[i] = p + b[i])
CHECK(wrappedIndex, out[i] = a[i] * a[i] + b[(i + 1) % count])

export uniform int check() {
    // The product is 1 + 2^-11 + 2^-24. Fused, the sum is 2^-24; rounded first, it is 0.
    for (uniform int i = 0; i < COUNT; ++i) {
        a[i] = 1 + opaque(1) / 4096.0f;
        b[i] = -(1 + 1 / 2048.0f);
    }
    const uniform int n = opaque(COUNT);
    return outerVariable(n) && throughMemory(n) && throughReference(n) && shortCall(n) && longCall(n) &&
                   acrossBranch(n) && wrappedIndex(n)
               ? 0
               : 1;
}
