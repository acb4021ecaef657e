// A varying variable is blended even if its address is passed on, and the back end keeps the blend.
// RUN: %weft --target=avx2-i32x8 --no-internal-export-functions --emit-asm %s -o - | FileCheck %s

struct Pair {
    float a, b;
};
void fill(Pair &pair);
void fillRow(uniform float row[]);
task void fillLater(varying Pair *uniform pair);

static inline void raise(float &x) {
    if (x < 1)
        x = 5;
}

// CHECK-LABEL: {{^}}own:
// CHECK-NOT:     vmaskmovps
// CHECK:         vblendvps
// CHECK-NOT:     vmaskmovps
export void own() {
    Pair pair;
    fill(pair);
    raise(pair.b);
    fill(pair);
}

// Another thread may own an element of a uniform array, a variable that a task has, or one beside a barrier.
// CHECK-LABEL: {{^}}row:
// CHECK:         vmaskmovps %ymm{{.*}}(%r
export void row() {
    uniform float values[programCount];
    fillRow(values);
    raise(*(varying float *uniform)values);
    fillRow(values);
}

// CHECK-LABEL: {{^}}launches:
// CHECK:         vmaskmovps %ymm{{.*}}(%r
export void launches() {
    Pair pair;
    launch fillLater(&pair);
    raise(pair.b);
}

// CHECK-LABEL: {{^}}waits:
// CHECK:         vmaskmovps %ymm{{.*}}(%r
export void waits() {
    Pair pair;
    fill(pair);
    raise(pair.b);
    memory_barrier();
}
