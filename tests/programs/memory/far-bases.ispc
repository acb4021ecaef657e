// A small array is reached from a base that is more than 32 bits away from it, by an index that comes all the way back.
#include "Inputs/buffers.isph"

struct Triple {
    int first, second, third;
};

static uniform Triple triples[500];

static noinline unmasked int by_pointer(int64 key, uniform int64 lowest) {
    uniform Triple *uniform biased = triples - lowest;
    return biased[key].second;
}

static noinline unmasked int by_index(int64 key, uniform int64 lowest) {
    return triples[key - lowest].first + triples[key - lowest].third;
}

static noinline unmasked int by_constant(int64 key) { return triples[key - 7000000000ll].second; }

export uniform int check() {
    for (uniform int i = 0; i < 500; ++i) {
        triples[i].first = opaque(i);
        triples[i].second = 2 * i;
        triples[i].third = 3 * i;
    }
    int position = programIndex * 37 % opaque(500);
    for (uniform int64 lowest = -7000000000ll; lowest < 8000000000ll; lowest += opaque(1000000001)) {
        if (any(by_pointer(lowest + position, lowest) != 2 * position))
            return 1;
        if (any(by_index(lowest + position, lowest) != 4 * position))
            return 2;
    }
    return any(by_constant(7000000000ll + position) != 2 * position) ? 3 : 0;
}
