// A loop over records at a run-time stride has a copy for records with no gaps. Other strides give the same results.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'for a stride of' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline unmasked void spread(uniform int to[], uniform int toStride, const uniform int from[],
                                     uniform int fromStride, uniform int count) {
    foreach (i = 0 ... count) {
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} a stride of 1
        const int value = from[i * fromStride];
        if (value % 5 == 0)
            continue;
        // CHECK-DAG: :[[@LINE+3]]:{{.*}} a stride of 3
        // CHECK-DAG: :[[@LINE+3]]:{{.*}} a stride of 3
        // CHECK-DAG: :[[@LINE+3]]:{{.*}} a stride of 3
        to[i * toStride + 2] = value;
        to[i * toStride + 1] = 2 * value;
        to[i * toStride + 3] = 3 * value;
    }
}

static noinline unmasked void scale(uniform uint8 to[], const uniform uint8 from[], uniform uint channels,
                                    uniform int count) {
    foreach (i = 0 ... count)
        for (uniform uint c = 0; c < channels; ++c)
            // CHECK-DAG: :[[@LINE+2]]:{{.*}} a stride of 3
            // CHECK-DAG: :[[@LINE+1]]:{{.*}} a stride of 4
            to[i * channels + c] = from[i * channels + c] * (c + 2);
}

// A column is not guessed to be its whole table.
export void column(uniform int to[], const uniform int table[], uniform int width, uniform int x, uniform int count) {
    foreach (y = 0 ... count)
        to[y] = table[y * width + x];
}

// The second loop takes its stride from the first.
export void chained(uniform int to[], uniform int stride, uniform int count) {
    uniform int j = 0, next;
    do {
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} a stride of 1
        to[(j + programIndex) * stride] = 1;
        next = to[-j];
    } while ((j += programCount) < count);
    foreach (i = 0 ... count)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} a stride of 1
        to[i * next] = 2;
}

export uniform int check() {
    const uniform int count = opaque(53);
    for (uniform int fromStride = 0; fromStride < 3; ++fromStride)
        for (uniform int toStride = 3; toStride < 6; ++toStride) {
            const uniform int read = (count - 1) * fromStride + 1, written = (count - 1) * toStride + 4;
            uniform int *uniform from = (uniform int *uniform)guarded_end(4 * read);
            uniform int *uniform to = (uniform int *uniform)guarded_end(4 * written);
            for (uniform int i = 0; i < read; ++i)
                from[i] = 7 * i + 1;
            for (uniform int i = 0; i < written; ++i)
                to[i] = -1;
            spread(to, toStride, from, fromStride, count);
            for (uniform int i = 1; i < written; ++i) {
                const uniform int value = 7 * ((i - 1) / toStride * fromStride) + 1, field = (i - 1) % toStride;
                const uniform int factors[] = {2, 1, 3};
                if (to[0] != -1 || to[i] != (field > 2 || value % 5 == 0 ? -1 : factors[field] * value))
                    return 10 * toStride + fromStride;
            }
        }
    for (uniform int channels = 0; channels < 6; ++channels) {
        uniform uint8 *uniform from = (uniform uint8 *uniform)guarded_end(count * channels);
        uniform uint8 *uniform to = (uniform uint8 *uniform)guarded_end(count * channels);
        for (uniform int i = 0; i < count * channels; ++i)
            from[i] = i;
        scale(to, from, channels, count);
        for (uniform int i = 0; i < count * channels; ++i)
            if (to[i] != (uniform uint8)(i * (i % channels + 2)))
                return 100 + channels;
    }
    return 0;
}
