// launch in several dimensions, through pointers, and with default arguments.
#include "Inputs/expect.isph"

task void mark(uniform int cells[], uniform int base = 1000) {
    cells[taskIndex] = base + 100 * taskIndex2 + 10 * taskIndex1 + taskIndex0;
    if (taskIndex == 0)
        cells[taskCount] = 100 * taskCount2 + 10 * taskCount1 + taskCount0;
}

task void store(uniform int cells[], int value) { cells[programIndex] = value; }

typedef task void (*Marker)(uniform int[], uniform int);

export uniform int check() {
    uniform int cells[65] = {0};
    launch[2, 3, 4] mark(cells);
    sync;
    EXPECT(cells[23] == 1321 && cells[24] == 432);

    uniform Marker marker = mark;
    launch[2][5] marker(cells, 0);
    sync;
    EXPECT(cells[9] == 14 && cells[10] == 125);

    cells[programIndex] = -1;
    if (programIndex & 1)
        launch store(cells, programIndex);
    sync;
    EXPECT(cells[programIndex] == (programIndex & 1 ? programIndex : -1));
    return 0;
}
