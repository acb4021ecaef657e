// The stores of a varying branch become one after it, unless something between them may touch their lanes.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'different masks' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

// Lanes with 3 store nothing.
static noinline unmasked void cases(uniform int out[], const uniform int input[], uniform int count) {
    foreach (i = 0 ... count) {
        switch (input[i] & 3) {
        case 0:
            out[i] = input[i] / 7;
            break;
        case 1:
            out[i] = input[i] % 11;
            break;
        case 2:
            // CHECK: :[[@LINE+1]]:{{.*}} remark: 3 stores under different masks became one
            out[i] = input[i] * input[i];
            break;
        }
    }
}

// The second arm reads what its neighbour may have stored in the first.
static noinline unmasked void neighbours(uniform int out[], const uniform int input[]) {
    const int i = programIndex;
    if ((input[i] & 1) != 0)
        out[i] = input[i] / 7;
    else
        out[i] = out[i + 1] + 1;
}

static uniform int expected(uniform int x, uniform int old) {
    return (x & 3) == 0 ? x / 7 : (x & 3) == 1 ? x % 11 : (x & 3) == 2 ? x * x : old;
}

export uniform int check() {
    uniform int input[100];
    for (uniform int i = 0; i < 100; ++i)
        input[i] = i < 40 ? i * opaque(37) : 4 * i + (i >> 4 & 3);
    for (uniform int count = 0; count <= 100; ++count) {
        uniform int *uniform out = (uniform int *uniform)guarded_end(4 * count);
        for (uniform int inPlace = 0; inPlace < 2; ++inPlace) {
            for (uniform int i = 0; i < count; ++i)
                out[i] = inPlace ? input[i] : -1;
            cases(out, inPlace ? out : &input[0], count);
            for (uniform int i = 0; i < count; ++i)
                if (out[i] != expected(input[i], inPlace ? input[i] : -1))
                    return 1;
        }
    }
    uniform int out[programCount + 1] = {};
    neighbours(out, input);
    for (uniform int i = 0; i < programCount; i += 2)
        if (out[i] != input[i + 1] / 7 + 1)
            return 2;
    return 0;
}
