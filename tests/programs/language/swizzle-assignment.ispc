// flags: --werror --wno-perf
// An assignment to a swizzle writes those elements, in the lanes that are on, and no others.
#include "Inputs/expect.isph"

struct Body { float<3> position; };

export uniform int check() {
    const float lane = programIndex;
    uniform float<4> u;
    u.xz = float<2>{1, 3};
    u.wy = {4, 2};
    u.xy = u.yx;
    EXPECT(u.x == 2 && u.y == 1 && u.z == 3 && u.w == 4);
    u.zw += u.xy;
    u.xy++;
    u.wzy.xy = 0;
    EXPECT(u.x == 3 && u.y == 2 && u.z == 0 && u.w == 0);

    float<3> v = {lane, 10, 20};
    if (programIndex & 1)
        v.zx = v.xy;
    EXPECT(v.x == (programIndex & 1 ? 10 : lane) && v.y == 10 && v.z == (programIndex & 1 ? lane : 20));
    const float<2> assigned = v.gb = u.xy;
    EXPECT(assigned.x == 3 && v.z == 2);

    uniform Body bodies[programCount] = {};
    uniform int next = 0;
    bodies[next++].position.yz += 1;
    if (programIndex > 0)
        bodies[programIndex].position.zx = {lane, -lane};
    const Body own = bodies[programIndex];
    EXPECT(next == 1 && own.position.x == -lane && own.position.y == (lane == 0) && own.position.z == max(lane, 1));

    soa<4> Body blocks[2];
    blocks[5].position = 0;
    blocks[5].position.zy = {1, 2};
    EXPECT(blocks[5].position.x == 0 && blocks[5].position.y == 2 && blocks[5].position.z == 1);
    return 0;
}
