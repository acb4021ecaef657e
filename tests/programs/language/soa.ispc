// Arrays of soa structs are laid out in blocks and indexed by element.
#include "Inputs/expect.isph"

struct Sample { float position[2]; int8 flag; };
struct Pair { int first, second; };

static soa<2> Pair pairs[2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7}}};

export uniform int check() {
    soa<4> Sample samples[20];
    EXPECT(sizeof(samples) == 20 * (4 * 2 * 4 + 4));
    foreach (i = 0 ... 80) {
        Sample sample = {{i, -i}, i % 5};
        samples[i] = sample;
    }
    uniform float *uniform second = &samples[4].position[0];
    EXPECT(second[1] == 5 && second[4] == -4);

    uniform Sample one = samples[opaque(13)];
    EXPECT(one.position[1] == -13 && one.flag == 3);

    soa<4> Sample *each = samples + 3 + programIndex;
    ++each;
    EXPECT(each->position[0] == 4 + programIndex && each[-2].flag == (2 + programIndex) % 5);
    EXPECT(each - samples == 4 + programIndex);

    EXPECT(pairs[1].first == 2 && pairs[opaque(2)].second == 7 && pairs[3].second == 0);
    return 0;
}
