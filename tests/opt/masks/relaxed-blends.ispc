// Masking that only the lanes which are off could notice is left out.
//
// RUN: %weft --target=avx2-i32x8 --woff --emit-asm %s -o - | FileCheck %s
// RUN: %weft --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s --check-prefix=IR

// CHECK-LABEL: {{^}}nearest_
// CHECK-NOT: vblendv
// CHECK: vminps
// CHECK-NOT: vblendv
// CHECK: ret
void nearest(varying float *uniform out, float x, const uniform float places[], uniform int count) {
    float least = 1e9f;
    for (uniform int i = 0; i < count; ++i)
        if (abs(x - places[i]) < least)
            least = abs(x - places[i]);
    *out = least;
}

static void fill(uint words[], uint seed, uniform int count) {
    for (uniform int i = 0; i < count; ++i)
        words[i] = seed = seed * 33 + i;
}

// CHECK-LABEL: {{^}}schedule_
// CHECK-NOT: vblendv
// CHECK: ret
void schedule(varying uint *uniform out, uint seed, uniform int count, uniform int which) {
    uint words[256];
    fill(words, seed, count);
    *out = words[which];
}

// Here the other lanes are read.
// CHECK-LABEL: {{^}}shared_
// CHECK: vblendv
// CHECK: ret
unmasked uint shared(uint seed, uniform int count, uniform int which) {
    uint words[256];
    fill(words, 1, 256);
    if (seed > 9)
        fill(words, seed, count);
    return words[which];
}

// A `bool` that goes round a loop stays a mask.
// IR-LABEL: define {{.*}} @survive_
// IR-NOT: x i8>
// IR: ret
unmasked float survive(float x, uniform int steps) {
    bool alive = true;
    for (uniform int i = 0; i < steps; ++i) {
        if (!alive)
            continue;
        x = sqrt(x + 3) / (x + 1);
        if (x < 0.9f)
            alive = false;
    }
    return alive ? x : 0;
}

struct Pair {
    float first, second;
};

// A struct that is declared in a loop carries nothing from one iteration to the next.
// IR-LABEL: define {{.*}} @choose(
// IR-NOT: phi <8 x float>
// IR: ret void
export void choose(uniform float out[], uniform int count) {
    foreach (i = 0 ... count) {
        Pair pair;
        if (out[i] > 1)
            pair.first = 3;
        if (out[i] < 2)
            pair.first = 4;
        out[i] = pair.first;
    }
}
