// Types that cannot exist.
// RUN: %python %S/Inputs/expect.py %weft %s

struct Point { float x, y; };
struct Later;
struct Mixed { float x; uniform int id; };

unsigned float a; // error: 'unsigned' applies only to integer types, not to 'float'
float<0> b; // error: the length of a short vector must be between 1 and 4096
template <typename T> void pair() { T<2> both; } // error: a short vector holds numbers or bools, not 'varying Point'
void usePair() { pair<Point>(); } // note: in 'pair<varying Point>', which is first used here
soa<4> float c[2]; // error: 'soa' applies only to a struct that has been defined, not to 'float'
soa<3> Point d[2]; // error: the width of an 'soa' type must be a power of two
soa<4> Mixed e[2]; // error: 'soa' cannot apply to 'Mixed', whose member 'id' has a variability of its own
void byValue(soa<4> Point p); // error: an 'soa' value cannot be passed or returned; use a pointer
varying void *f; // error: 'void' cannot be varying; put the variability of a pointer after its '*'
void g[3]; // error: there is no such type as an array of 'void'
typedef int Row[3];
Row row(); // error: there is no such type as a function that returns 'int32[3]'
void h; // error: type 'void' has no size
uniform Later i; // error: type 'uniform Later' has no size: the struct is incomplete
uniform int j[]; // error: type 'uniform int32[]' has no size: the array's length is not known
uniform int k[-1]; // error: the length of an array must be between 0 and
uniform int l[1.5]; // error: the length of an array must be a constant integer
uniform double m[1G][1G][1G]; // error: is too large to fit in memory
struct Node { Node next; }; // error: type 'Node' has no size
struct Open { int first[]; int last; }; // error: only the last member of a struct can be an array of unknown length
struct Twice { int x, x; }; // error: redefinition of 'x'
enum Wide { Huge = 0x100000000 }; // error: an enumerator must be between -2147483648 and 4294967295

void locals(uniform int n) {
    uniform int sized[n]; // error: the length of an array must be a constant integer
    uniform int8 huge[2Gll]; // error: 'huge' takes more than 1 GiB, the limit for a local; allocate it with 'new'
}

#define QUADRUPLE(Outer, Inner) struct Outer { Inner a, b, c, d; };
QUADRUPLE(Q1, Point) QUADRUPLE(Q2, Q1) QUADRUPLE(Q3, Q2) QUADRUPLE(Q4, Q3) QUADRUPLE(Q5, Q4) QUADRUPLE(Q6, Q5)
QUADRUPLE(Q7, Q6)
struct Q8 { Q7 a, b; }; // error: this type has more than 65536 parts, counting those of the types inside it

#define STARS ********************************************************************************************************
typedef int STARS STARS Deep;
Deep STARS deeper; // error: this type has more than 256 levels of types inside each other
