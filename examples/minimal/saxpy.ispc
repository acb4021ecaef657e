// y = a * x + y. Each iteration of the loop handles one element in every lane of a vector.
export void saxpy(uniform float a, const uniform float x[], uniform float y[], uniform int count) {
    foreach (i = 0 ... count)
        y[i] += a * x[i];
}
