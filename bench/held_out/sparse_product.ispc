// Ragged rows: a sparse matrix in compressed rows times a vector, one row per program instance.
// tolerance: 1e-4

static noinline unmasked void multiply(uniform float out[], const uniform int starts[], const uniform int columns[],
                                       const uniform float values[], const uniform float vector[], uniform int rows) {
    foreach (row = 0 ... rows) {
        float sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; ++entry)
            sum += values[entry] * vector[columns[entry]];
        out[row] = sum;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);

static const uniform int ROWS = 4001;
static const uniform int LONGEST = 12;
static uniform float *uniform out, *uniform values, *uniform vector;
static uniform int *uniform starts, *uniform columns;

export void setup() {
    out = random_floats(ROWS, 0, 1);
    vector = random_floats(ROWS, -1, 1);
    values = random_floats(ROWS * LONGEST, -1, 1);
    columns = random_ints(ROWS * LONGEST, 0, ROWS - 1);
    starts = random_ints(ROWS + 1, 3, LONGEST);
    starts[0] = 0;
    for (uniform int row = 1; row <= ROWS; ++row)
        starts[row] += starts[row - 1];
}

export void run() {
    for (uniform int pass = 0; pass < 8; ++pass)
        multiply(out, starts, columns, values, vector, opaque(ROWS));
}

export uniform double digest() { return weighted_sum(out, ROWS); }
