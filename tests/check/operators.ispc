// Operands that an operator cannot take.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Pair { int first, second; };
struct Sealed { const int id; };
struct Later;
Pair make();

void operands(float x, Pair pair, Pair *p, void *raw, uniform Later *later, float<3> three, float<2> two) {
    ~x; // error: '~' cannot be applied to 'varying float'
    x % 2; // error: '%' works only on integers; for 'varying float' use 'fmod'
    pair + pair; // error: '+' cannot be applied to 'varying Pair' and 'varying Pair'
    three * two; // error: '*' cannot be applied to 'varying float<3>' and 'varying float<2>'
    p + p; // error: '+' cannot be applied to
    x > 0 ? pair : x; // error: '?:' cannot be applied to 'varying Pair' and 'varying float'
    raw + 1; // error: type 'void' has no size
    ++later; // error: type 'uniform Later' has no size
    *x; // error: '*' needs a pointer, not a 'varying float'
    pair->first; // error: '->' needs a pointer, not a 'varying Pair'
    p.first; // error: a 'uniform Pair *varying' has no members; did you mean '->'?
    *raw; // error: a 'void *varying' must be cast to another pointer before it is followed
    x[0]; // error: only an array, a pointer or a short vector can be indexed, not a 'varying float'
    two.z; // error: 'varying float<2>' has no member 'z'
    &(x + 1); // error: this is a temporary value, which has no address
}

void assignments(const int fixed, const Pair &pair, Sealed sealed, float<3> three) {
    int row[2];
    fixed = 1; // error: cannot assign to 'fixed', because it is a 'const varying int32'
    pair.first++; // error: cannot assign to member 'first', because it is a 'const varying int32'
    sealed = sealed; // error: cannot assign to a 'varying Sealed', because its member 'id' is const
    row = row; // error: cannot assign to an array; assign to its elements
    make().first = 1; // error: cannot assign to a temporary value
    __mask = 0; // error: '__mask' is read-only; copy it to a variable of your own
    Pair sum = pair;
    sum += pair; // error: '+=' has no meaning for 'varying Pair' until a function 'operator+=' is declared
    sum++; // error: '++' has no meaning for 'varying Pair'
    if (three > 0) {} // error: a short vector has several elements, so choose one or combine them
    uniform bool isSet = fixed > 0; // error: each lane has its own value, so use 'any', 'all' or 'none'
    programCount = 4; // error: cannot assign to a constant
}

void *uniform early = alloca(4); // error: 'alloca' can be used only inside a function
