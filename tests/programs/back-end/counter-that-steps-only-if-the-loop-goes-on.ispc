// LLVM's vectoriser steps such a counter in the last iteration too, if the iterations fill whole vectors
// (llvm/llvm-project#205799).
extern "C" uniform int opaque(uniform int value);

static noinline unmasked uniform int offsets(uniform int out[], uniform int count) {
    uniform int total = 0, index = 0;
    uniform bool done = false;
    while (!done) {
        out[index] = total;
        if (index < count) {
            total += 12;
            ++index;
        } else {
            done = true;
        }
    }
    return index;
}

export uniform int check() {
    uniform int out[200];
    for (uniform int count = 0; count < 200; ++count)
        if (offsets(out, opaque(count)) != count || out[count] != 12 * count)
            return 1;
    return 0;
}
