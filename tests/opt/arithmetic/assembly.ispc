// The instructions that varying integer arithmetic gets, and what the user is told.
// RUN: %weft --target=avx2-i32x8 --remarks --emit-asm %s -o %t.s 2> %t.messages
// RUN: FileCheck %s < %t.s
// RUN: FileCheck %s --check-prefix=SAID < %t.messages --implicit-check-not=warning:
// RUN: %weft --target=sse4-i32x4 %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OLD

// CHECK-LABEL: {{^}}buckets:
// CHECK: vpmuludq
// CHECK-NOT: {{[[:space:]]divl}}
// CHECK: .Lfunc_end
export void buckets(uniform uint32 values[], uniform uint32 count, uniform int n) {
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: division by a uniform value became a multiplication
    foreach (i = 0 ... n)
        values[i] %= count;
}

// CHECK-LABEL: {{^}}ratios:
// CHECK-NOT: idiv
// CHECK: vrcpps
export void ratios(uniform int16 values[], const uniform int16 by[]) {
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: division by a varying value became a multiplication by its reciprocal
    values[programIndex] /= by[programIndex];
}

// CHECK-LABEL: {{^}}long_ratios:
// CHECK-NOT: idiv
// CHECK: vpsrlvq
export void long_ratios(uniform int64 values[], const uniform int64 by[]) {
    // OLD: :[[@LINE+2]]:{{.*}} warning: this division goes lane by lane: its operands have 64 bits
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: division by a varying value became a multiplication by its reciprocal
    values[programIndex] /= by[programIndex];
}

// CHECK-LABEL: {{^}}fade:
// CHECK-NOT: vpmulld
// CHECK: vpmullw {{.*}}%ymm
export void fade(uniform uint8 values[], const uniform uint8 other[], uniform int n) {
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: 32-bit arithmetic is done in 16-bit lanes
    foreach (i = 0 ... n)
        values[i] = ((int)values[i] * 100 + (int)other[i] * 156) >> 8;
}

// CHECK-LABEL: {{^}}mix:
// CHECK: vpmaddwd
// CHECK-NOT: vpminsd
// CHECK: vpackssdw
export void mix(uniform int16 values[], const uniform int16 other[], uniform int16 gain, uniform int n) {
    // SAID-DAG: :[[@LINE+2]]:{{.*}} remark: products of 16-bit values are added in pairs by pmaddwd
    foreach (i = 0 ... n)
        values[i] = clamp(((int)values[i] * gain + (int)other[i] * 999) >> 10, -32768, 32767);
}

// CHECK-LABEL: {{^}}distance:
// CHECK: vpsadbw
export uniform int distance(const uniform uint8 first[], const uniform uint8 second[], uniform int n) {
    int sum = 0;
    foreach (i = 0 ... n)
        sum += abs((int)first[i] - (int)second[i]);
    return reduce_add(sum);
}

// A row and a column that are put together again are the index that they came from.
// CHECK-LABEL: {{^}}cells_
// CHECK: vpmulld
// CHECK-NOT: vpmulld
// CHECK: .Lfunc_end
unmasked void cells(varying int at[], varying int sums[], uniform int width, uniform int n) {
#pragma nounroll
    for (uniform int j = 0; j < n; ++j) {
        const int row = at[j] / width, column = at[j] % width;
        at[j] = row * width + column + 1;
        sums[j] = row + column;
    }
}

static inline int wrap(int at, int size, uniform int mode) {
    // SAID-DAG: :[[@LINE+1]]:{{.*}} remark: this branch is joined to the one before it
    switch (mode) {
    case 0:
        return at % size;
    case 1:
        return max(at, size);
    default:
        return min(at, size);
    }
}

// The two remainders share a reciprocal.
// CHECK-LABEL: {{^}}ends_
// CHECK: vrcpps
// CHECK-NOT: vrcpps
// CHECK: .Lfunc_end
unmasked int ends(int at, int size, uniform int mode) { return wrap(at, size, mode) * wrap(at + 1, size, mode); }
