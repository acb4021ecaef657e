// Gathers that share an index have a path for lanes that lie close together. It reads nothing beyond the last of them,
// and lanes that are off do not count.
//
// RUN: %weft --pic --target=avx512skx-x16 --remarks %s -o %t.o 2>&1 | grep 'index spans' | FileCheck %s
// RUN: %if avx512vl %{ %cxx %t.o %host -o %t && %t %}
// RUN: %if avx2 %{ %weft --pic --target=avx2-i32x8 --tune=zen4 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

#define ARRAYS 12
#define BODIES 90

struct Pair {
    int first, second;
};

static noinline unmasked void total(uniform int out[], const uniform int owners[], uniform int count,
                                    uniform int *uniform arrays[], const uniform Pair pairs[]) {
    foreach (i = 0 ... count) {
        const int owner = owners[i];
        if (owner >= 0) {
            // CHECK: remark: gathers become permutations whenever their index spans at most 16 values
            int sum = pairs[owner].first - 3 * pairs[owner].second;
#pragma unroll
            for (uniform int k = 0; k < ARRAYS; ++k)
                sum += (k + 1) * arrays[k][owner];
            out[i] = sum;
        }
    }
}

export uniform int check() {
    uniform int *uniform arrays[ARRAYS];
    uniform Pair *uniform pairs = (uniform Pair *uniform)guarded_end(BODIES * sizeof(uniform Pair));
    for (uniform int k = 0; k < ARRAYS; ++k) {
        arrays[k] = (uniform int *uniform)guarded_end(4 * BODIES);
        for (uniform int body = 0; body < BODIES; ++body) {
            arrays[k][body] = body * body + 1000 * k;
            pairs[body].first = 7 * body;
            pairs[body].second = 5 - body;
        }
    }
    // The owners lie among the last few bodies, from well within a window to well beyond one.
    for (uniform int spread = 1; spread < 40; ++spread) {
        uniform int owners[100], out[100];
        for (uniform int i = 0; i < 100; ++i) {
            owners[i] = i % 11 == 3 ? -100000 : BODIES - 1 - i * 41 % spread;
            out[i] = 0;
        }
        total(out, owners, opaque(100), arrays, pairs);
        for (uniform int i = 0; i < 100; ++i) {
            const uniform int body = owners[i];
            if (out[i] != (body < 0 ? 0 : 10 * body - 15 + 78 * body * body + 572000))
                return spread;
        }
    }
    return 0;
}
