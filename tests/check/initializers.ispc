// Initializers that do not fit.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Pair { int first, second; };
struct Borrowed { uniform int count; uniform int &total; };
uniform int seed;

uniform int a[2] = {1, 2, 3}; // error: too many values in the initializer of 'uniform int32[2]'
Pair b = {1, 2, 3}; // error: too many values in the initializer of 'varying Pair'
int c = {1, 2, 3}; // error: 'varying int32' takes one value, or one for each of the 8 program instances, not 3
uniform int d[2] = 0; // error: the initializer of array 'uniform int32[2]' must be a list in braces
uniform int e[][] = {{1, 2}, {3}}; // error: the lists in this initializer do not give one length for the inner array
uniform int f = seed + 1; // error: the initializer of global variable 'f' must be a constant

void locals(uniform int n) {
    static uniform int g = n; // error: the initializer of static variable 'g' must be a constant
    static uniform int *uniform h = &n; // error: the initializer of static variable 'h' must be a constant
    const int i; // error: constant 'i' needs an initializer
    int &j; // error: reference 'j' needs an initializer
    uniform Borrowed k = {1}; // error: this initializer leaves reference member 'total' unbound
    extern uniform int l = 1; // error: an 'extern' variable in a function cannot have an initializer
}
