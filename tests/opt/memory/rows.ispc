// An array of varying values that arrives by pointer is read row by row, and only where a lane wants the row.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | grep 'varying values' \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: %cxx %t.o %host -o %t && %t
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int8 *uniform guarded_end(uniform int bytes);
extern "C" uniform int opaque(uniform int value);

static noinline int pick(const int rows[], uniform int column, int bits) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: gather in an array of 4 varying values became blends
    return rows[2 * (bits & 3) + column];
}

static noinline int pickBelow(const int rows[], int x) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: gather in an array of 3 varying values became blends
    return rows[clamp(x, -1, 1)];
}

// Nothing bounds this index.
static noinline int pickAny(const int rows[], int k) { return rows[k]; }

export uniform int check() {
    // The fourth row of `pick` lies in the page that faults.
    varying int *uniform rows = (varying int *uniform)guarded_end(6 * sizeof(varying int));
    for (uniform int row = 0; row < 6; ++row)
        rows[row] = 100 * row + programIndex;
    const int k = programIndex % opaque(3);
    if (any(pick(rows, opaque(1), k + 4 * programIndex) != 100 * (2 * k + 1) + programIndex))
        return 1;
    if (any(pickBelow(rows + 1, 5 * (k - 1)) != 100 * k + programIndex))
        return 2;
    return all(pickAny(rows, k) == 100 * k + programIndex) ? 0 : 3;
}
