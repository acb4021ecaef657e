// The softmax of each row of a matrix.
export void softmax_rows(const uniform float input[], uniform float output[], uniform int64 rows, uniform int columns) {
    for (uniform int64 row = 0; row < rows; ++row) {
        const uniform float *uniform x = input + row * columns;
        uniform float *uniform y = output + row * columns;

        float largest = -FLT_MAX;
        foreach (i = 0 ... columns)
            largest = max(largest, x[i]);
        const uniform float shift = reduce_max(largest);

        float sum = 0;
        foreach (i = 0 ... columns) {
            const float power = exp(x[i] - shift);
            y[i] = power;
            sum += power;
        }

        const uniform float scale = 1 / reduce_add(sum);
        foreach (i = 0 ... columns)
            y[i] *= scale;
    }
}
