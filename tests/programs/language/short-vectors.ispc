// Short vectors: element-wise operators, conversions, swizzles and indexing.
#include "Inputs/expect.isph"

typedef float<3> float3;

static float3 ramp(float start) {
    float3 result = {start, start + 1, start + 2};
    return result;
}

export uniform int check() {
    const int lane = programIndex + opaque(0);
    uniform int<3> steps = {1, 2, 3};
    float3 v = ramp(lane) * steps + 0.5;
    EXPECT(v.x == lane + 0.5 && v.g == 2 * lane + 2.5 && v[2] == 3 * lane + 6.5);

    int<3> whole = v;
    whole <<= 1;
    ++whole;
    EXPECT(whole.x == 2 * lane + 1 && (-whole).y == -4 * lane - 5);

    bool<3> isSmall = steps < 3 && !(steps == 1);
    float3 chosen = isSmall ? v : 0;
    EXPECT(chosen.x == 0 && chosen.y == v.y && chosen.z == 0);

    float<4> mixed = v.zzxy;
    EXPECT(mixed.y == v.z && mixed.w == v.y && ramp(1).zy.y == 2 && ramp(0)[lane % 3] == lane % 3);

    v[lane % 3] = -1;
    EXPECT(v[lane % 3] == -1 && v[(lane + 1) % 3] > 0 && steps[lane % 3] == lane % 3 + 1);

    uniform float3 stored[2] = {{1, 2, 3}, {4}};
    float3 gathered = stored[lane & 1];
    uniform float3 *uniform first = stored;
    EXPECT(gathered.x == 1 + 3 * (lane & 1) && gathered.z == 3 - 3 * (lane & 1) && first->y == 2);
    return 0;
}
