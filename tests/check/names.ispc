// Names that are missing, misspelt or declared twice.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Particle { float mass; };

int misspelt(int length, Particle p, float gain) {
    gian += 1;        // error: 'gian' is not declared; did you mean 'gain'?
    int a = lenght;   // error: 'lenght' is not declared; did you mean 'length'?
    int b = reduce_ad(a); // error: 'reduce_ad' is not declared; did you mean 'reduce_add'?
    int c = nothing_like_it * 2 + a; // error: 'nothing_like_it' is not declared
    flaot d = 1;      // error: unknown type name 'flaot'; did you mean 'float'?
    long wide = 1;    // error: unknown type name 'long'; did you mean 'int64'?
    fminf(a, b);      // error: 'fminf' is not declared; did you mean 'min'?
    Partical e;       // error: unknown type name 'Partical'; did you mean 'Particle'?
    p.mas = d + e.x;  // error: 'varying Particle' has no member 'mas'; did you mean 'mass'?
    return a + b + c + taskIndex; // error: 'taskIndex' exists only inside a 'task' function
}

void twice(int a, int a) { // error: redefinition of 'a'
    int b; // note: it was first declared here
    float b; // error: redefinition of 'b'
}

void endOfScope() {
    for (int i = 0; i < 2; ++i) {}
    i = 1; // error: 'i' is not declared
}

uniform int counter;
uniform int counter; // error: redefinition of 'counter'
extern uniform float counter; // error: 'counter' is declared here as 'uniform float', and earlier as 'uniform int32'
void counter(); // error: redefinition of 'counter'
typedef int Word;
typedef int Word;
typedef float Word; // error: 'Word' is declared here as 'float', and earlier as 'int32'
struct Particle { int id; }; // error: redefinition of 'Particle'
enum Colour { Red, Green, Red }; // error: redefinition of 'Red'
struct Colour *wrongTag; // error: 'Colour' is not a struct
enum Color unknownEnum; // error: unknown type name 'Color'; did you mean 'Colour'?
