// With an int64 index too, only the gangs at an edge pay for a clamp or a remainder.
// RUN: %weft %s --target=avx2-i32x8 --werror -o %t.o

export void blur(uniform float to[], const uniform float from[], uniform int64 count) {
    foreach (int64 i = 0 ... count)
        to[i] = from[max(i - 1, 0)] + from[i] + from[min(i + 1, count - 1)];
}

export void stretch(uniform float to[], const uniform float from[], uniform int64 count) {
    foreach (int64 i = 0 ... count)
        to[i] = from[i / 2] + from[(i + 5) % count] + from[(i + 3) & 1023];
}
