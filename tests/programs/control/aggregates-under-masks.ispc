// Structs with long arrays, bools and short vectors are gathered, scattered, chosen and returned lane by lane.
extern "C" uniform int opaque(uniform int value);

struct Record {
    bool isEven;
    int16 history[21];
    float<3> position;
    double weight;
};

static uniform Record make(uniform int seed) {
    uniform Record record;
    record.isEven = seed % 2 == 0;
    for (uniform int i = 0; i < 21; ++i)
        record.history[i] = seed * 21 + i;
    record.position.x = seed, record.position.y = -seed, record.position.z = 0.5f;
    record.weight = seed * 0.25d;
    return record;
}

static bool holds(Record record, int seed) {
    return record.isEven == (seed % 2 == 0) && record.history[0] == seed * 21 &&
           record.history[seed % 21] == seed * 21 + seed % 21 && record.position.y == -seed &&
           record.position.z == 0.5f && record.weight == seed * 0.25d;
}

static Record first(Record a, Record b) { return a; }
static Record second(Record a, Record b) { return b; }
typedef Record (*Chooser)(Record, Record);

static noinline Record byRemainder(int x, const Record &a, const Record &b) {
    if (x % 3 == 0)
        return a;
    return x % 3 == 1 ? b : (Record)make(99);
}

static task void copyOut(uniform Record out[], Record record) {
    record.weight += taskIndex;
    if (taskIndex == 0)
        out[programIndex] = record;
}

export uniform int check() {
    uniform Record table[2 * programCount], out[programCount];
    for (uniform int i = 0; i < 2 * programCount; ++i)
        table[i] = make(i);
    const int lane = programIndex + opaque(0);
    const Record low = table[lane], high = table[lane + programCount];
    if (!all(holds(low, lane) && holds(high, lane + programCount)))
        return 1;

    Record mixed = low;
    if (lane % 2 == 1)
        mixed = high;
    if (!all(holds(mixed, lane + lane % 2 * programCount)))
        return 2;

    const Chooser choose = lane % 2 == 0 ? first : second;
    if (!all(holds(choose(high, low), lane % 2 == 0 ? lane + programCount : lane)))
        return 3;
    if (!all(holds(byRemainder(lane, low, high), lane % 3 == 0 ? lane : lane % 3 == 1 ? lane + programCount : 99)))
        return 4;

    out[lane] = make(77);
    if (lane != 1)
        launch[3] copyOut(out, high);
    sync;
    return all(holds(out[lane], lane == 1 ? 77 : lane + programCount)) ? 0 : 5;
}
