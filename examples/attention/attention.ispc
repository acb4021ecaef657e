// One attention head: out = softmax(q * k^T / sqrt(HEAD)) * v. Every array has a row of HEAD values for each token.
//
// This is flash attention. The keys are taken a block at a time, and the sums so far fade whenever a query meets a
// higher score, so the whole table of scores never exists.
#include <matrix.isph>

#define HEAD 128
#define KEYS 32

template <int Queries>
static inline void attend(const uniform bfloat16 q[], const uniform bfloat16 k[], const uniform bfloat16 v[],
                          uniform float out[], uniform int queries, uniform int keys, uniform int firstQuery) {
    const uniform float scale = 1.0f / sqrt((uniform float)HEAD);
    matrix<bfloat16, Queries, HEAD, matrix_a> queryBlock;
    matrix_load_checked(queryBlock, q, HEAD, queries, HEAD, firstQuery, 0);
    matrix<float, Queries, HEAD, matrix_acc> sums, wide;
    matrix_fill(sums, 0);
    // These have one value in each row, which is all that the compiler keeps and computes.
    matrix<float, Queries, KEYS, matrix_acc> highest, total, top, added;
    matrix_fill(highest, -FLT_MAX);
    matrix_fill(total, 0);

    for (uniform int firstKey = 0; firstKey < keys; firstKey += KEYS) {
        matrix<bfloat16, HEAD, KEYS, matrix_b> keyBlock;
        matrix_load_checked(keyBlock, k, HEAD, HEAD, keys, 0, firstKey, matrix_col_major);
        matrix<float, Queries, KEYS, matrix_acc> scores;
        matrix_fill(scores, 0);
        matrix_mad(scores, queryBlock, keyBlock);
        if (firstKey + KEYS > keys)
            for (uniform int i = 0; i < matrix_length(scores); ++i)
                matrix_set(scores, i, select(firstKey + matrix_col(scores, i) < keys, matrix_get(scores, i), -FLT_MAX));

        matrix_reduce_rows(top, scores, matrix_max);
        top = max(top, highest);
        scores = exp((scores - top) * scale);
        matrix_reduce_rows(added, scores, matrix_sum);
        const matrix<float, Queries, KEYS, matrix_acc> fade = exp((highest - top) * scale);
        total = total * fade + added;
        highest = top;

        matrix_reduce_rows(wide, fade, matrix_max);
        sums *= wide;
        matrix<bfloat16, Queries, KEYS, matrix_a> weights;
        matrix_convert(weights, scores);
        matrix<bfloat16, KEYS, HEAD, matrix_b> valueBlock;
        matrix_load_checked(valueBlock, v, HEAD, keys, HEAD, firstKey, 0);
        matrix_mad(sums, weights, valueBlock);
    }

    matrix_reduce_rows(wide, 1 / total, matrix_max);
    matrix_store_checked(sums * wide, out, HEAD, queries, HEAD, firstQuery, 0);
}

export void attention(const uniform bfloat16 q[], const uniform bfloat16 k[], const uniform bfloat16 v[],
                      uniform float out[], uniform int queries, uniform int keys) {
    // The more queries share a block of keys, the less it costs to reorder that block or to widen it.
    uniform int firstQuery = 0;
    for (; queries - firstQuery >= 64; firstQuery += 64)
        attend<64>(q, k, v, out, queries, keys, firstQuery);
    for (; queries - firstQuery > 1; firstQuery += 32)
        attend<32>(q, k, v, out, queries, keys, firstQuery);
    if (firstQuery < queries)
        attend<1>(q, k, v, out, queries, keys, firstQuery);
}
