// Gathers of several fields may read past the last one, but never into the next page, and not at all with no lane on.
// flags: --tune=sapphirerapids
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

#define SUMS(T, FIELDS)                                                                                                \
    static noinline int sum_##T##FIELDS(const uniform T values[], int k) {                                             \
        int sum = 0;                                                                                                   \
        for (uniform int field = 0; field < FIELDS; ++field)                                                           \
            sum += (int)values[FIELDS * k + field] * (field + 1);                                                      \
        return sum;                                                                                                    \
    }                                                                                                                  \
    static uniform bool check_##T##FIELDS() {                                                                          \
        const uniform int count = opaque(40);                                                                          \
        uniform T *uniform values = (uniform T *uniform)guarded_end(count * FIELDS * sizeof(uniform T));               \
        for (uniform int i = 0; i < count * FIELDS; ++i)                                                               \
            values[i] = i / FIELDS;                                                                                    \
        bool isRight = true;                                                                                           \
        for (uniform int round = 0; round < count; ++round) {                                                          \
            const int k = (7 * programIndex + round) % (count + opaque(round % 3 * 9));                                \
            if (k < count)                                                                                             \
                isRight &= sum_##T##FIELDS(values, k) == k * FIELDS * (FIELDS + 1) / 2;                                \
        }                                                                                                              \
        return all(isRight);                                                                                           \
    }

SUMS(uint8, 1)
SUMS(uint8, 2)
SUMS(uint8, 3)
SUMS(uint8, 7)
SUMS(int16, 1)
SUMS(int16, 3)
SUMS(float, 2)
SUMS(float, 3)
SUMS(float, 7)
SUMS(double, 3)

export uniform int check() {
    const uniform bool results[] = {check_uint81(), check_uint82(), check_uint83(), check_uint87(), check_int161(),
                                    check_int163(), check_float2(), check_float3(), check_float7(), check_double3()};
    for (uniform int i = 0; i < 10; ++i)
        if (!results[i])
            return 1 + i;
    return 0;
}
