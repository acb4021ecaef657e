// Uniform code is not vectorised in ways that are slower than scalar code.
//
// RUN: %weft --target=avx2-i32x8 --remarks --emit-llvm-text %s -o - 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// A costly arm runs only if some lane takes it.
// CHECK-LABEL: define {{.*}} @seldom_
// CHECK: fcmp olt <4 x double>
// CHECK-NOT: sqrt
// CHECK: br i1
// CHECK: sqrt.v4f64
unmasked void seldom(uniform double values[], uniform int count) {
    for (uniform int j = 0; j < count; ++j) {
        uniform double value = values[j];
        // REMARK: :[[@LINE+1]]:{{.*}} remark: the vectorised loop skips this where none of its iterations needs it
        if (value < 0.001d)
            value = sqrt(value) / (1 + value);
        values[j] = value;
    }
}

// A vector of these would straddle what the last iteration stored.
// CHECK-LABEL: define {{.*}} @deposit_
// CHECK-NOT: x float>
// CHECK: {{^}}}
unmasked void deposit(uniform float grid[], const uniform int cells[], uniform int count, uniform float share) {
    for (uniform int j = 0; j < count; ++j) {
        grid[cells[j]] += share;
        grid[cells[j] + 1] += 1 - share;
    }
}

// CHECK-LABEL: define {{.*}} @predict_
// CHECK-NOT: x i32>
// CHECK: {{^}}}
unmasked void predict(uniform int samples[], uniform int count, uniform int order) {
    for (uniform int j = order; j < count; ++j) {
        uniform int sum = 0;
        for (uniform int k = 0; k < order; ++k)
            sum += k * samples[j - 1 - k];
        samples[j] += sum >> 8;
    }
}

// Enough arithmetic is vectorised even where there is no loop.
// CHECK-LABEL: define {{.*}} @square_
// CHECK: fma.v{{4|8}}f32
unmasked void square(uniform float matrix[16]) {
    uniform float result[16];
    for (uniform int i = 0; i < 4; ++i)
        for (uniform int j = 0; j < 4; ++j)
            result[4 * i + j] = matrix[4 * i] * matrix[j] + matrix[4 * i + 1] * matrix[4 + j] +
                                matrix[4 * i + 2] * matrix[8 + j] + matrix[4 * i + 3] * matrix[12 + j];
    for (uniform int k = 0; k < 16; ++k)
        matrix[k] = result[k];
}
