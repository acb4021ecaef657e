export void f(uniform int out[], uniform int form) {
    out[programIndex] = __ispc_dot(1, out[programIndex], 3, form); // error: the last argument of '__ispc_dot' must be a constant
}
