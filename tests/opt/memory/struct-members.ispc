// Gathers from the members of structs: narrow fields beside wide ones, and arrays of declared length.
//
// REQUIRES: avx2
// RUN: %weft --pic --target=avx2-i32x8 --remarks %s -o %t.o 2>&1 | FileCheck %s
// RUN: %weft --pic --target=avx2-i32x8 --woff --emit-llvm-text %s -o - | FileCheck %s --check-prefix=IR
// RUN: %cxx %t.o %host -o %t && %t

extern "C" uniform int opaque(uniform int value);
extern "C" uniform int8 *uniform guarded_end(uniform int bytes);

struct Node {
    float limit;
    uint8 depth, spare;
    int16 left;
};

// The addresses in the loop's test do not become a phi of pointers.
// IR-NOT: phi <8 x ptr>
static noinline int descend(const uniform Node tree[], float x) {
    int at = 0;
    while (tree[at].depth < 3)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 2 gathers of neighbouring elements share their addresses
        at = tree[at].left + (x > tree[at].limit ? 1 : 0);
    return at;
}

struct Scores {
    int rows[3][4];
};

static noinline int score(const uniform Scores scores[], uniform int which, uniform int row, int column) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: gather from a table of 4 entries became register permutations
    return scores[which].rows[row][column];
}

export uniform int check() {
    uniform Node *uniform tree = (uniform Node * uniform) guarded_end(15 * sizeof(uniform Node));
    for (uniform int i = 0; i < 15; ++i) {
        uniform int depth = 31 - count_leading_zeros(i + 1);
        uniform Node node = {((i + 1 - (1 << depth)) * 2 + 1) * (4 >> depth) - 0.5f, depth, 255, 2 * i + 1};
        tree[i] = node;
    }
    if (any(descend(tree, programIndex + opaque(0)) != 7 + programIndex))
        return 1;

    uniform Scores *uniform scores = (uniform Scores * uniform) guarded_end(sizeof(uniform Scores));
    for (uniform int i = 0; i < 12; ++i)
        scores->rows[i / 4][i % 4] = 10 * i;
    const int lane = (programIndex * opaque(5)) & 7;
    if (any(score(scores, opaque(0), opaque(2), lane & 3) != 80 + 10 * (lane & 3)))
        return 2;
    // Programs do run from one row into the next, and back.
    return all(score(scores, 0, opaque(1), lane - 2) == 20 + 10 * lane) ? 0 : 3;
}
