// Reductions that can be regrouped exactly do not wait for one chain. A sum of floats must.
// RUN: %weft %s --target=avx2-i32x8 --remarks -o %t.o 2>&1 | grep 'side by side' | FileCheck %s --implicit-check-not=remark
export uniform int product(const uniform int a[], uniform int count) {
    int product = 1;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count)
        product *= a[i];
    return reduce_add(product);
}

export uniform float greatest(const uniform float x[], uniform int count) {
    float greatest = 0;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count)
        greatest = max(greatest, x[i]);
    return reduce_max(greatest);
}

export uniform int nearest(const uniform float x[], uniform int count) {
    float least = 1e30;
    int where = 0;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{[24]}} gangs of this loop run side by side
    foreach (i = 0 ... count) {
        if (x[i] < least) {
            least = x[i];
            where = i;
        }
    }
    return reduce_min(least == reduce_min(least) ? where : count);
}

export uniform float sum(const uniform float x[], uniform int count) {
    float sum = 0;
    foreach (i = 0 ... count)
        sum += x[i];
    return reduce_add(sum);
}

// Six chains keep the units busy, and regrouping them would add tests for NaNs.
export void bounds(uniform float out[], const uniform float x[], const uniform float y[], const uniform float z[],
                   uniform int count) {
    float left = 0, right = 0, low = 0, high = 0, near = 0, far = 0;
    for (uniform int i = 0; i < count; i += programCount) {
        left = min(left, x[i + programIndex]);
        right = max(right, x[i + programIndex]);
        low = min(low, y[i + programIndex]);
        high = max(high, y[i + programIndex]);
        near = min(near, z[i + programIndex]);
        far = max(far, z[i + programIndex]);
    }
    out[programIndex] = (right - left) * (high - low) * (far - near);
}
