// Pointers and sizes that a struct or a static variable holds are as good as parameters.
//
// RUN: %weft --target=avx2-i32x8 --remarks %s -o /dev/null 2>&1 | FileCheck %s

struct Image {
    uniform uint8 *uniform to;
    const uniform uint8 *uniform from;
    uniform int count;
};

unmasked void brighten(uniform Image &image) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: loop over narrow elements runs 4 gangs at a time
    foreach (i = 0 ... image.count)
        image.to[i] = image.from[i] + 3;
}

static uniform uint8 *uniform canvas;

unmasked void attach(uniform uint8 *uniform bytes) { canvas = bytes; }

unmasked void invert(uniform int count) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: loop over narrow elements runs 4 gangs at a time
    foreach (i = 0 ... count)
        canvas[i] = ~canvas[i];
}
