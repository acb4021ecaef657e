// What the language does not let a matrix do.
// RUN: %python %S/Inputs/expect.py %weft %s

#include <matrix.isph>

typedef matrix<float, 16, 16, matrix_acc> Tile;
struct Holder { Tile tile; };

varying Tile a; // error: a matrix belongs to the whole gang, so it cannot be varying
export void b(uniform Holder *uniform holder); // error: C has no matrix type, so none can be in the exported signature of 'b'

void perLane(Tile tiles[], int i) {
    Tile c = tiles[i]; // error: lanes cannot each have their own 'matrix<float, 16, 16, matrix_acc>'
    Tile d = i > 0 ? tiles[0] : tiles[1]; // error: lanes cannot each have their own
    Tile e = {0}; // error: cannot be initialized with a list
    Tile f = ~tiles[0]; // error: '~' cannot be applied to
}

struct HoldsMatrix { matrix<float, 16, 16, matrix_acc> sums[2]; };
struct __attribute__((packed)) Packed { int8 tag; HoldsMatrix inner; }; // error: member 'inner' cannot be packed, because a matrix must be aligned
