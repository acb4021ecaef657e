// Hints that change nothing, a default argument that is given again, and the sizes of rows.
#include "Inputs/expect.isph"
#include <stdlib.isph>

__declspec(safe, cost1) static inline int plus(int a, int b = 2);
static inline __declspec(safe) int plus(int a, int b = 5) { return a + b; }

static int firstOddAbove(int x) {
    for (int i = 0;; ++i) {
        if (i > 200)
            cbreak;
        if (i <= x || i % 2 == 0)
            ccontinue;
        creturn i;
    }
    creturn -1;
}

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

struct Triangle { int16 corners[3]; };

export uniform int check() {
    EXPECT(plus(programIndex) == programIndex + 5);
    EXPECT(firstOddAbove(programIndex) == ((programIndex + 1) | 1) && firstOddAbove(300) == -1);

    uniform float rows[2][5];
    uniform Triangle triangles[2];
    int which = programIndex & 1;
    EXPECT(LENGTH(rows) == 2 && LENGTH(rows[1]) == 5 && LENGTH(rows[which]) == 5);
    EXPECT(LENGTH(triangles[0].corners) == 3 && LENGTH(triangles[which].corners) == 3);
    return 0;
}
