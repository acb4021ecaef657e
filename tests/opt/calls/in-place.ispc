// A function is copied for calls with different arrays only if that gains something. A pointer to one struct is assumed
// to overlap nothing, unless it could be one side of an in-place call.
// RUN: %weft %s --target=avx2-i32x8 --remarks --emit-llvm-text -o %t.ll 2>&1 | grep 'faster copy' | FileCheck %s --check-prefix=SAID --implicit-check-not=remark
// RUN: FileCheck %s < %t.ll

struct Settings {
    float gain;
    int count;
};

// SAID: :[[@LINE+1]]:{{.*}} remark: this function has a faster copy for calls whose arrays are all different
export void rotate(uniform float to[], const uniform float from[], uniform int count) {
    foreach (i = 0 ... count) {
        to[2 * i] = from[2 * i] - from[2 * i + 1];
        to[2 * i + 1] = from[2 * i] + from[2 * i + 1];
    }
}

export void stretch(uniform float to[], const uniform float from[], uniform int count) {
    foreach (i = 0 ... count) {
        to[2 * i] = 2 * from[2 * i];
        to[2 * i + 1] = 3 * from[2 * i + 1];
    }
}

// CHECK-DAG: define {{.*}}@amplify(ptr {{[^,]*}}noalias{{[^,]*}}, ptr
export void amplify(const uniform Settings *uniform settings, uniform float values[]) {
    for (uniform int i = 0; i < settings->count; ++i)
        values[i] *= settings->gain;
}

// CHECK-DAG: define {{.*}}@copy(ptr writeonly {{.*}}, ptr readonly
export void copy(uniform Settings *uniform to, const uniform Settings *uniform from) { to->gain = from->count; }
