// Conversions that are not allowed, and references that cannot be bound.
// RUN: %python %S/Inputs/expect.py %weft %s

enum Colour { Red };
enum Shape { Round };
struct Tagged { uniform int tag; float value; };
struct Point { float x, y[2]; };

void values(int v, uniform int *uniform p, Colour c, float<3> three, soa<4> Point *uniform points) {
    uniform int a = v; // error: cannot convert 'varying int32' to 'uniform int32': each lane has its own value
    uniform int b = (uniform int)v; // error: cannot convert 'varying int32' to 'uniform int32'
    c = 0; // error: cannot convert 'uniform int32' to 'varying Colour' without a cast
    c = Round; // error: cannot convert 'uniform Shape' to 'varying Colour' without a cast
    uniform float *uniform d = p; // error: to 'uniform float *uniform' without a cast
    int *own = &v; // error: what a pointer points to is uniform, unless it is declared 'varying'
    varying int *wide = p; // error: one points to uniform data, and the other to varying data
    p = 1; // error: cannot convert 'uniform int32' to 'uniform int32 *uniform' without a cast
    float<4> e = three; // error: cannot convert 'varying float<3>' to 'varying float<4>'
    if (three) {} // error: cannot convert 'varying float<3>' to 'varying bool'
    void *uniform f = (void *uniform)points; // error: cannot convert 'soa<4> Point *uniform' to 'void *uniform'
    uniform float *uniform g = points[1].y; // error: an array inside an 'soa' struct is not contiguous
}

void references(uniform float values[], int i, const float fixed, uniform Tagged all[]) {
    float &a = values[i]; // error: 'varying float &' cannot refer to a different object in each lane
    float &b = fixed; // error: 'varying float &' cannot refer to a 'const varying float'
    float &c = i; // error: 'varying float &' cannot refer to a 'varying int32'
    Tagged d = all[i]; // error: lanes cannot each have their own 'varying Tagged', because its member 'tag' is uniform
}

float &dangling(float x) { return x + 1; } // error: the reference that 'dangling' returns would refer to a temporary value
