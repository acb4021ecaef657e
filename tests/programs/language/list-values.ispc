// Lists in braces as results, arguments and assigned values, with types of their own and with designators.
#include "Inputs/expect.isph"

struct Point { float x, y; };
struct Box { Point low, high; int tags[4]; };

static Point flipped(Point p) { return {p.y, p.x}; }
static Point either(int lane) {
    if (lane & 1)
        return {1, lane};
    return {.y = 2};
}
static uniform float<3> axis() { return {0, 0, 1}; }
static int nothing() { return {}; }
static float width(const Box &box) { return box.high.x - box.low.x; }
static uniform int kindOf(uniform Point) { return 1; }
static uniform int kindOf(varying Point) { return 2; }
static uniform int kindOf(uniform Box) { return 3; }
static uniform int sum(const uniform int values[], uniform int count) {
    uniform int total = 0;
    for (uniform int i = 0; i < count; ++i)
        total += values[i];
    return total;
}
static Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
template <typename T> T made(float x) { return T{x, x}; }

static const uniform Box global = {.tags = {[3] = 9, [0] = 1, 2}, .high.y = 4, .high.x = 3};
static const uniform int sparse[] = {[5] = 50, 60, [1] = 10};
static const uniform Point corners[]{{1, 2}, {3, 4}}, origin{};

export uniform int check() {
    const float lane = programIndex;
    Point p = flipped({lane, 1});
    EXPECT(p.x == 1 && p.y == lane && axis().z == 1 && nothing() == 0);
    EXPECT(either(programIndex).x == (programIndex & 1) && either(programIndex).y == (programIndex & 1 ? lane : 2));
    EXPECT(width({{1, 1}, {lane, 2}}) == lane - 1 && width({.high = {.x = 5}}) == 5);

    // The values are read before any member is written.
    if (programIndex & 1)
        p = {p.y, p.x};
    EXPECT(p.x == (programIndex & 1 ? lane : 1) && p.y == (programIndex & 1 ? 1 : lane));

    EXPECT(kindOf(Point{1, 2}) == 1 && kindOf(Point{1, lane}) == 2 && kindOf((varying Point){1, 2}) == 2);
    EXPECT(kindOf(varying Point{1, 2}) == 2 && kindOf(uniform Point{}) == 1 && sizeof(varying int<2>{}) == sizeof(int<2>));
    EXPECT(kindOf({lane, 2}) == 2 && kindOf({.x = 1}) == 1 && kindOf({.low = {}}) == 3);
    EXPECT((Point{1, 2} + Point{lane, 0}).x == lane + 1 && made<Point>(lane).y == lane && made<float<2>>(3).y == 3);
    const float<3> v = float<3>{lane, 1} + float<3>{.z = 2};
    EXPECT(v.x == lane && v.y == 1 && v.z == 2 && int{3} == 3 && sum((uniform int[]){1, 2, opaque(3)}, 3) == 6);

    uniform Point points[programCount];
    points[programIndex] = {lane, -lane};
    EXPECT(points[programCount - 1].y == 1 - programCount);

    // The `=` may be left out.
    Point near{lane, 2}, far{.y = near.x};
    varying Point *uniform chosen{&far};
    for (uniform int i{0}; i < 2; ++i)
        near.y += corners[i].y;
    EXPECT(near.y == 8 && chosen->y == lane && chosen->x == 0 && origin.y == 0);

    int calls = 0;
    const Box box = {.low{++calls}, {7, 8}, .tags[2] = programIndex};
    EXPECT(calls == 1 && box.low.x == 1 && box.low.y == 0 && box.high.y == 8 && box.tags[2] == lane && box.tags[3] == 0);
    EXPECT(global.low.x == 0 && global.high.x == 3 && global.tags[opaque(1)] == 2 && global.tags[opaque(3)] == 9);
    EXPECT(sizeof(sparse) == 28 && sparse[opaque(6)] == 60 && sparse[opaque(1)] == 10 && sparse[opaque(2)] == 0);
    return 0;
}
