// Habits of C that the language has no reason to refuse.
#include "Inputs/expect.isph"

struct Span { int ends[2]; int id; };
typedef struct Span Span;
enum Step { Start, Next, Last };

extern uniform int table[];
uniform int table[] = {4, 5, 6};
static int identity(int);
static int identity(const int x) { return x; }

export uniform int check() {
    const uniform int one = opaque(1);
    uniform int grid[2][2] = {1, 2, 3, 4};
    uniform Span spans[] = {1, 2, 3, 4, 5, 6};
    EXPECT(grid[1][0] == 3 && sizeof(spans) == 24 && spans[1].ends[1] == 5 && spans[1].id == 6);

    bool yes = one > 0;
    EXPECT(yes + yes == 2 && yes * 3 == 3 && -yes == -1 && (yes << 4) == 16);
    uniform int64 least = -2147483648;
    EXPECT(least < 0 && -3000000000 < 0);
    EXPECT(one[table] == 5 && identity(one) == 1);

    uniform Step step = {0};
    step += 2;
    EXPECT(step == Last && (Last << 1) == 4);

    void *uniform raw = table;
    EXPECT(raw == table && table != NULL && (one ? table : 0) == raw);
    if (!table)
        return __LINE__;

    // Duff's device, with a uniform selector.
    uniform int copies = 0, rounds = 2;
    switch (one) {
    case 0:
        do {
            ++copies;
        case 1:
            ++copies;
        } while (--rounds > 0);
    }
    EXPECT(copies == 3);
    return 0;
}
