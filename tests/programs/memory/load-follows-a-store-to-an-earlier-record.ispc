// The two loads are neighbours, but the store between them is to the element that the second reads. Its constant offset
// is the higher one, and the size of a record is no power of two.
struct Point { int x, y, z; };

static noinline void update(uniform Point points[], uniform int written[], uniform int read[], uniform int out[]) {
    foreach (i = 0 ... 64) {
        int to = written[i];
        int from = read[i];
        int x = points[from].x;
        points[to + 1].y = 100 + i;
        out[i] = x + points[from].y;
    }
}

export uniform int check() {
    uniform Point points[65];
    uniform int written[64], read[64], out[64];
    for (uniform int i = 0; i < 64; i++) {
        points[i + 1].x = 1000;
        points[i + 1].y = points[i + 1].z = 0;
        written[i] = i;
        read[i] = i + 1;
    }
    update(points, written, read, out);
    for (uniform int i = 0; i < 64; i++)
        if (out[i] != 1100 + i)
            return 1;
    return 0;
}
