// A gather or scatter that survives gets one warning, with its reason.
// RUN: %weft --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %weft --target=avx2-i32x8 --wno-perf --werror %s -o %t.o

export void reasons(uniform int out[], const uniform int from[], uniform int *uniform each[], uniform int n) {
    foreach (i = 0 ... n) {
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: this load goes lane by lane, as a gather: the index varies in a way
        int sum = from[out[i]];
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}: each program instance has a pointer of its own
        sum += *each[i];
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}: the distance between program instances is not a constant
        sum += from[i * n];
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}: the elements are too far apart for vector accesses
        sum += from[programIndex * programIndex * 100];
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: this store {{.*}} as a scatter: program instances are 400 bytes apart
        out[100 * i] = sum;
    }
}

export void neighbours(uniform int out[], const uniform int from[], uniform int last) {
    const int x = out[programIndex];
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} remark: 2 gathers of neighbouring elements share their addresses
#pragma ignore warning(perf)
    out[programIndex] = from[3 * x] + from[3 * x + 1];
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} remark: gather shares its addresses with its neighbour, except at an edge
#pragma ignore warning(perf)
    out[programIndex] += from[x] + from[min(x + 1, last)];
}

export void may_wrap(uniform int out[], uniform uint32 start) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: scatter is kept only in case the index wraps
    out[start + programIndex] = 1;
}
