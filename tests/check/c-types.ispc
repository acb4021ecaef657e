// Mistakes in unions, bit-fields, underlying types, `alignas` and `offsetof`.
// RUN: %python %S/Inputs/expect.py %weft %s
#include <stddef.h>

union Word { float real; uint8 bytes[4]; };
struct Word *wrongKind; // error: 'Word' is not a struct
union Mixed { float real; uniform int whole; }; // error: the members of a union take its variability
union Lanes { varying float real; }; // error: the members of a union take its variability
union Open { int count; int rest[]; }; // error: a union cannot hold a reference, a matrix, 'soa' data or an array of unknown length
struct Holds { Word word; };
soa<4> Holds blocks[2]; // error: 'soa' cannot apply to 'Holds', which is or holds a union
uniform Word two = {1, 2}; // error: too many values in the initializer of 'uniform Word'
struct Clash { int a; union { int a; }; }; // error: redefinition of 'a'
struct Ignored { struct { int a; }; }; // warning: outside a union, a struct with no name adds no members here
union { int loose; }; // error: outside a struct, a union needs a name for its type or for a variable
struct Method { float length(); }; // error: a member cannot be a function: there are no methods, so declare 'length' outside

struct Bits {
    int fine : 3;
    float real : 3; // error: a bit-field must be an integer, a bool or an enum, not 'float'
    uint8 wide : 9; // error: the width of this bit-field must be between 1 and 8
    int empty : 0; // error: the width of this bit-field must be between 1 and 32
    alignas(4) int placed : 1; // error: a bit-field cannot have an alignment
};

enum Real : float { Half }; // error: the underlying type of an enum must be an integer, not 'float'
enum Byte : uint8 { Last = 255, Wrapped }; // error: the value of 'Wrapped' does not fit in uint8
enum Unsigned : uint32 { Negative = -1 }; // error: the value of 'Negative' does not fit in uint32

alignas(3) uniform int odd; // error: attribute 'alignas' takes a power of two
typedef alignas(8) int Alias; // error: 'alignas' cannot apply to a type
struct Early { __attribute__((aligned(8))) int x; }; // warning: attribute 'aligned' is ignored on a struct member here

void changes(int &x);
void clears(uint8 &x);
void uses(Bits bits, Word word) {
    bits.count(); // error: 'varying Bits' has no member 'count' // note: there are no methods; pass the object to a function, as in 'count(object)'
    &bits.fine; // error: a bit-field has no address
    changes(bits.fine); // error: cannot refer to a bit-field or a swizzle
    clears(word.bytes[0]); // error: cannot refer to a different object in each lane
    sizeof(bits.fine); // error: 'sizeof' cannot apply to a bit-field
    offsetof(Bits, fine); // error: 'offsetof' cannot apply to a bit-field
    offsetof(Word, real.x); // error: 'offsetof' cannot find a member in a 'uniform float'
    offsetof(Word, bytes[5]); // error: an index must be between 0 and 4
}
