// An assignment finds its target before it computes its value, and a compound one reads the target last.
static uniform int calls, slots[4];

static uniform int next() { return calls++; }
static uniform int raiseLast() { return slots[3] = 10; }

export uniform int check() {
    slots[next()] = next();
    slots[next()] += next();
    slots[3] += raiseLast();
    return slots[0] == 1 && slots[1] == 0 && slots[2] == 3 && slots[3] == 20 ? 0 : 1;
}
