// c = a * b on the matrix type, for any m, n and k. `a` and `c` are row-major. `b` is packed once beforehand, in panels
// of COLUMNS columns that are padded with zeros to a whole number of steps of depth.
#include "variant.isph"
#include <matrix.isph>

constexpr int ROWS = 32, COLUMNS = 32, STEP_BYTES = 64;
// The rows of `a` that meet each panel of `b` in turn, and that one task takes.
constexpr int BAND = 128;

template <typename B, int Depth = STEP_BYTES / sizeof(uniform B)>
static inline void pack(const uniform B b[], uniform B packed[], uniform int n, uniform int k) {
    for (uniform int col = 0; col < n; col += COLUMNS)
        for (uniform int depth = 0; depth < k; depth += Depth) {
            matrix<B, Depth, COLUMNS, matrix_b> block;
            matrix_load_checked(block, b, n, k, n, depth, col);
            matrix_store(block, packed, COLUMNS * 4 / sizeof(uniform B), matrix_packed);
            packed += Depth * COLUMNS;
        }
}

template <typename A, typename B, typename Sum, int Depth, int Columns>
static inline void multiplyBlock(const uniform A a[], const uniform B panel[], uniform Sum c[], uniform int m,
                                 uniform int n, uniform int k, uniform int row, uniform int col) {
    const uniform int group = 4 / sizeof(uniform B);
    const uniform int height = (k + group - 1) / group * group;
    matrix<Sum, ROWS, Columns, matrix_acc> sum;
    matrix_fill(sum, 0);
    for (uniform int depth = 0; depth < k; depth += Depth) {
        matrix<A, ROWS, Depth, matrix_a> left;
        matrix<B, Depth, Columns, matrix_b> right;
        matrix_load_checked(left, a, k, m, k, row, depth);
        matrix_load_checked(right, panel, COLUMNS * group, height, COLUMNS, depth, 0, matrix_packed);
        matrix_mad(sum, left, right);
    }
    matrix_store_checked(sum, c, n, m, n, row, col);
}

template <typename A, typename B, typename Sum, int Depth = STEP_BYTES / sizeof(uniform B)>
static noinline void multiplyBand(const uniform A a[], const uniform B packed[], uniform Sum c[], uniform int m,
                                  uniform int n, uniform int k, uniform int firstRow) {
    const uniform int64 panelSize = (k + Depth - 1) / Depth * Depth * COLUMNS;
    for (uniform int col = 0; col < n; col += COLUMNS, packed += panelSize)
        for (uniform int row = firstRow; row < min(firstRow + BAND, m); row += ROWS) {
            if (n - col > COLUMNS / 2)
                multiplyBlock<A, B, Sum, Depth, COLUMNS>(a, packed, c, m, n, k, row, col);
            else
                multiplyBlock<A, B, Sum, Depth, COLUMNS / 2>(a, packed, c, m, n, k, row, col);
        }
}

template <typename A, typename B, typename Sum>
static task void bandTask(const uniform A a[], const uniform B packed[], uniform Sum c[], uniform int m, uniform int n,
                          uniform int k) {
    multiplyBand(a, packed, c, m, n, k, taskIndex * BAND);
}

// What pack() writes, in bytes.
export uniform int64 NAMED(packed_bytes)(uniform int n, uniform int k, uniform int elementBytes) {
    const uniform int64 panels = (n + COLUMNS - 1) / COLUMNS;
    return panels * ((k * elementBytes + STEP_BYTES - 1) / STEP_BYTES) * STEP_BYTES * COLUMNS;
}

// C needs a name for each instance.
#define KERNELS(name, A, B, Sum)                                                                                       \
    export void NAMED(pack_##name)(const void *uniform b, void *uniform packed, uniform int n, uniform int k) {        \
        pack((const B *)b, (B *)packed, n, k);                                                                         \
    }                                                                                                                  \
    export void NAMED(multiply_##name)(const void *uniform a, const void *uniform packed, void *uniform c,             \
                                       uniform int m, uniform int n, uniform int k) {                                  \
        for (uniform int row = 0; row < m; row += BAND)                                                                \
            multiplyBand((const A *)a, (const B *)packed, (Sum *)c, m, n, k, row);                                     \
    }                                                                                                                  \
    export void NAMED(launch_##name)(const void *uniform a, const void *uniform packed, void *uniform c,               \
                                     uniform int m, uniform int n, uniform int k) {                                    \
        launch[(m + BAND - 1) / BAND] bandTask((const A *)a, (const B *)packed, (Sum *)c, m, n, k);                    \
    }

KERNELS(int8, uint8, int8, int32)
KERNELS(bf16, bfloat16, bfloat16, float)
KERNELS(float, float, float, float)
