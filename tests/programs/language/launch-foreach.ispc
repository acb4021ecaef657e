// `launch foreach` visits each point once, with the gangs of a plain `foreach`, whether it runs in place or in tasks.
#include "Inputs/expect.isph"

struct Grid { int width, height; int *cells; };

static const uniform int weights[3] = {1, 2, 3};
static uniform int bias = 1;

// A call makes the body heavy, so that fewer iterations are worth a task.
static noinline int same(int x) { return x; }

template <typename T> void addTo(uniform T cells[], uniform int begin, uniform int end, uniform T amount) {
    launch foreach (i = begin ... end)
        cells[i - begin] += amount;
}

static uniform bool coversRow(uniform int begin, uniform int count) {
    uniform int *uniform cells = uniform new uniform int[count + 1];
    foreach (i = 0 ... count + 1)
        cells[i] = 0;
    addTo(cells, begin, begin + count, 100);
    launch foreach (i = begin ... begin + count)
        cells[i - begin] += same(programIndex);
    bool isRight = cells[count] == 0;
    foreach (i = 0 ... count)
        isRight &= cells[i] == 100 + programIndex;
    delete cells;
    return all(isRight);
}

static uniform bool coversGrid(const uniform Grid &grid, uniform int depth) {
    const uniform int size = grid.width * grid.height * depth;
    foreach (i = 0 ... size)
        grid.cells[i] = 0;
    launch foreach (z = 0 ... depth, y = -2 ... grid.height - 2, int64 x = 5ll << 32 ... (5ll << 32) + grid.width)
        grid.cells[(z * grid.height + y + 2) * grid.width + (int)x] += same(1);
    launch foreach_tiled (y = 0 ... grid.height * depth, x = 0 ... grid.width)
        grid.cells[y * grid.width + x] += same(programIndex);
    bool isRight = true;
    foreach_tiled (y = 0 ... grid.height * depth, x = 0 ... grid.width)
        isRight &= grid.cells[y * grid.width + x] == 1 + programIndex;
    return all(isRight);
}

static task void numberRow(uniform int cells[], uniform int width) {
    launch foreach (x = 0 ... width)
        cells[taskIndex * width + x] = same(10 * taskCount + taskIndex);
}

export uniform int check() {
    EXPECT(coversRow(0, opaque(0)) && coversRow(3, opaque(1)) && coversRow(-7, opaque(255)) && coversRow(0, opaque(257)));
    EXPECT(coversRow(-500, opaque(1001)) && coversRow(INT32_MAX - 70001, opaque(70001)) && coversRow(INT32_MIN, 33000));
    uniform int *uniform cells = uniform new uniform int[100000];
    EXPECT(coversGrid({3, 5, cells}, 1) && coversGrid({1001, 3, cells}, 2) && coversGrid({3, 1001, cells}, 7));
    EXPECT(coversGrid({317, 311, cells}, 1) && coversGrid({0, 900, cells}, 9));

    // What the body may read, and what it may write through a pointer.
    const int constant = 4;
    const uniform int length = 1000;
    uniform int table[2] = {opaque(10), 20}, total = 0;
    uniform float<2> vector = {1, opaque(2)};
    const uniform int &reference = table[1];
    // It runs once, with every lane on, if any lane reaches it.
    if (programIndex == programCount - 1)
        launch foreach (i = 0 ... length) {
            uniform int own[length / 500] = {1};
            if (i & 1)
                continue;
            cells[i] = same(table[0]) + weights[i % 3] + bias + constant + reference + vector.y + own[0];
            atomic_add_global(&total, (varying int)1);
        }
    EXPECT(total == 500 && cells[0] == 39 && cells[998] == 41);

    uniform Grid sums = {0, 7};
    launch foreach (i = 0 ... 1000)
        atomic_add_global(&sums.width, same(sums.height));
    EXPECT(sums.width == 7000);

    launch foreach (block = 0 ... 300)
        foreach_active (lane) {
            const uniform int first = extract(block, lane) * 300;
            launch foreach (i = first ... first + 300)
                cells[i] = same(i) + table[0];
        }
    EXPECT(cells[89999] == 90009 && cells[301] == 311);

    // Inside a task, the body has that task's numbers.
    launch[3] numberRow(cells + 1, 1000);
    sync;
    EXPECT(cells[1] == 30 && cells[2000] == 31 && cells[2001] == 32 && cells[3000] == 32);

    launch foreach (i = 5 ... opaque(-100000), j = 0 ... 100000)
        cells[0] = -1;
    EXPECT(cells[0] == 10);
    delete cells;
    return 0;
}
