export void twice(uniform float values[], uniform int count) {
    foreach (i = 0 ... count)
        values[i] *= 2;
}
