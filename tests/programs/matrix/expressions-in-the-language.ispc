// Matrix expressions in aggregates, calls, conditions and tasks, and beside the program's own names.
#include <matrix.isph>
extern "C" uniform int opaque(uniform int value);

typedef matrix<float, 4, 16, matrix_acc> Block;
struct State { int tag; Block sums[2]; };
static Block shared;

static noinline uniform float corner(const Block &m) {
    uniform float out[4 * 16];
    matrix_store(m, out, 16);
    return out[4 * 16 - 1];
}

template <typename T, int Rows, int Cols>
matrix<T, Rows, Cols, matrix_acc> squared(const matrix<T, Rows, Cols, matrix_acc> &m) { return m * m; }

// Both may be one matrix.
static noinline void subtractTwice(Block &to, const Block &from) {
    to -= from;
    to -= from;
}

static task void scale(uniform State *uniform state, Block factor) { state->sums[taskIndex] *= factor + taskIndex; }

// The program's own overloads come first.
static uniform int abs(const matrix<int32, 4, 16, matrix_acc> &m) { return 77; }
static uniform int matrix_convert(uniform int x) { return x + 1; }

export uniform int check() {
    Block two, three;
    matrix_fill(two, 2);
    three = shared = two + 1;
    if (corner(squared(two + three)) != 25) return 1;
    if (corner(opaque(0) ? two * 10 : -shared) != -3) return 2;
    if (corner(pow(two, three) + fmod(7, two) + sqrt(three + 6)) != 12) return 3;

    uniform State state;
    for (uniform int i = 0; i < opaque(2); ++i) state.sums[i] = three + i;
    launch[2] scale(&state, two * 2);
    sync;
    if (corner(state.sums[0]) != 12 || corner(state.sums[1]) != 20) return 4;
    subtractTwice(state.sums[1], two);
    subtractTwice(state.sums[0], state.sums[0]);
    if (corner(state.sums[0]) != 0 || corner(state.sums[1]) != 16) return 5;

    // It happens once, to every element, whichever instances get there.
    if (programIndex == opaque(1)) two += log(two / 2) + 1;
    if (corner(two) != 3) return 6;

    matrix<int32, 4, 16, matrix_acc> whole;
    matrix_convert(whole, three * -2.5f);
    if (abs(whole) != 77 || matrix_convert(1) != 2) return 7;
    matrix_convert(two, (1 << (whole & 3)) + whole / opaque(2) + whole * 0.5f);
    if (corner(two) != 2 - 3 - 3) return 8;

    // A number is not rounded to 16 bits before it is used.
    matrix<bfloat16, 4, 16, matrix_a> halves;
    matrix_fill(halves, 1);
    matrix_convert(two, halves - 1.001953125f);
    return corner(two) == -0.001953125f ? 0 : 9;
}
