// One attention head: out = softmax(q * k^T / sqrt(HEAD)) * v. Every array has a row of HEAD values for each token.
//
// The keys are taken a block at a time, and the sums so far are rescaled whenever a query meets a higher score, so the
// whole table of scores never exists. Both products are transposed, which gives each query a column: the softmax then
// runs down the columns, with one query in each program instance.
#include <matrix.isph>

#define HEAD 64
#define QUERIES 32
#define KEYS 32

export void attention(const uniform bfloat16 q[], const uniform bfloat16 k[], const uniform bfloat16 v[],
                      uniform float out[], uniform int queries, uniform int keys) {
    const uniform float scale = 1.0f / sqrt((uniform float)HEAD);
    for (uniform int firstQuery = 0; firstQuery < queries; firstQuery += QUERIES) {
        matrix<bfloat16, HEAD, QUERIES, matrix_b> queryBlock;
        matrix_load_checked(queryBlock, q, HEAD, HEAD, queries, 0, firstQuery, matrix_col_major);
        matrix<float, HEAD, QUERIES, matrix_acc> sums;
        matrix_fill(sums, 0);
        uniform float highest[QUERIES], total[QUERIES], fade[QUERIES];
        foreach (query = 0 ... QUERIES) {
            highest[query] = -FLT_MAX;
            total[query] = 0;
        }

        for (uniform int firstKey = 0; firstKey < keys; firstKey += KEYS) {
            matrix<bfloat16, KEYS, HEAD, matrix_a> keyBlock;
            matrix_load_checked(keyBlock, k, HEAD, keys, HEAD, firstKey, 0);
            matrix<float, KEYS, QUERIES, matrix_acc> products;
            matrix_fill(products, 0);
            matrix_mad(products, keyBlock, queryBlock);
            uniform float scores[KEYS * QUERIES];
            matrix_store(products, scores, QUERIES);

            const uniform int count = min(KEYS, keys - firstKey);
            uniform bfloat16 weights[KEYS * QUERIES];
            foreach (query = 0 ... QUERIES) {
                float high = highest[query];
                for (uniform int key = 0; key < count; ++key)
                    high = max(high, scores[key * QUERIES + query]);
                fade[query] = exp((highest[query] - high) * scale);
                float sum = total[query] * fade[query];
                for (uniform int key = 0; key < count; ++key) {
                    const bfloat16 weight = (bfloat16)exp((scores[key * QUERIES + query] - high) * scale);
                    weights[key * QUERIES + query] = weight;
                    sum += weight;
                }
                highest[query] = high;
                total[query] = sum;
            }

            for (uniform int i = 0; i < matrix_length(sums); ++i)
                matrix_set(sums, i, matrix_get(sums, i) * fade[matrix_col(sums, i)]);
            matrix<bfloat16, HEAD, KEYS, matrix_a> valueBlock;
            matrix<bfloat16, KEYS, QUERIES, matrix_b> weightBlock;
            matrix_load_checked(valueBlock, v, HEAD, HEAD, keys, 0, firstKey, matrix_col_major);
            matrix_load_checked(weightBlock, weights, QUERIES, count, QUERIES, 0, 0);
            matrix_mad(sums, valueBlock, weightBlock);
        }

        for (uniform int i = 0; i < matrix_length(sums); ++i)
            matrix_set(sums, i, matrix_get(sums, i) / total[matrix_col(sums, i)]);
        matrix_store_checked(sums, out, HEAD, HEAD, queries, 0, firstQuery, matrix_col_major);
    }
}
