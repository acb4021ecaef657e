// The default variabilities of pointers, arithmetic on them, and references as variables and results.
#include "Inputs/expect.isph"

struct Node { int value; Node *next; };
struct Tagged { uniform int tag; float value; };

static uniform int &at(uniform int values[], uniform int index) { return values[index]; }

export uniform int check() {
    uniform int values[2 * programCount];
    foreach (i = 0 ... 2 * programCount)
        values[i] = 10 * i;

    int *each = values + 2 * programIndex;
    EXPECT(*each == 20 * programIndex && each[1] - *each == 10 && each - values == 2 * programIndex);
    EXPECT(each >= values && (int *)(int64)each == each);

    varying int *uniform gangs = (varying int *uniform)values;
    EXPECT(gangs[1] == 10 * (programCount + programIndex));
    EXPECT(gangs[programIndex & 1] == 10 * ((programIndex & 1) * programCount + programIndex));

    at(values, 1) += 5;
    uniform int &second = at(values, opaque(1));
    EXPECT(second++ == 15 && values[1] == 16 && &second == values + 1);

    uniform Node last = {2, NULL}, first = {1, &last};
    int sum = 0;
    for (Node *node = programIndex & 1 ? &last : &first; node; node = node->next)
        sum += node->value;
    EXPECT(sum == 3 - (programIndex & 1));

    uniform Tagged all[programCount];
    Tagged own = {7, programIndex};
    all[programCount - 1 - programIndex] = own;
    EXPECT(all[0].tag == 7 && all[0].value == programCount - 1);
    Tagged other = {7, -1};
    Tagged chosen = programIndex & 1 ? own : other;
    EXPECT(chosen.tag == 7 && chosen.value == (programIndex & 1 ? programIndex : -1));
    return 0;
}
