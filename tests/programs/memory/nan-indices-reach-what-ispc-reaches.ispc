// An integer that was converted from a NaN adds nothing to an address, however it gets there.
extern "C" uniform int opaque(uniform int value);

struct Point {
    float x, y, z;
};
struct Cell {
    int column;
    float weight;
};

static noinline int columnOf(float x) { return (int)x; }
static noinline float fetch(const uniform float table[], int index) { return table[index + 2]; }
static noinline void locate(Cell &cell, float x) { cell.column = (int)x + 1; }

static noinline uniform int look(const uniform float table[], const uniform Point points[], const uniform float xs[],
                                 uniform int width, uniform int count) {
    int wrong = 0;
    foreach (i = 0 ... count) {
        const float x = xs[i];
        const int converted = (int)x, k = isnan(x) ? 0 : 3;
        int chosen = 7;
        if (i % 3 != 0)
            chosen = converted;
        Cell cell;
        locate(cell, x);
        wrong |= table[converted * width + converted] != k * width + k ? 1 : 0;
        wrong |= (table + 5)[converted - 1] != k + 4 ? 2 : 0;
        wrong |= points[converted].y + points[min(converted + 1, width)].x != 6 * k + 4 ? 4 : 0;
        wrong |= table[columnOf(x)] != k || fetch(table, converted) != k + 2 ? 8 : 0;
        wrong |= table[chosen] != (i % 3 != 0 ? k : 7) || table[cell.column] != k + 1 ? 16 : 0;
        wrong |= table[(int64)converted * width] != k * width ? 32 : 0;
    }
    return reduce_max(wrong);
}

export uniform int check() {
    uniform float table[600], xs[37];
    for (uniform int i = 0; i < 600; ++i)
        table[i] = opaque(i);
    for (uniform int i = 0; i < 37; ++i)
        xs[i] = floatbits(opaque(i % 5 == 1 ? 0x7fc00000 : 0x40600000));
    return look(table, (uniform Point * uniform) table, xs, opaque(101), opaque(37));
}
