// One array as both input and output gives the same through a call as when the body is written out in place.
extern "C" uniform int opaque(uniform int value);

#define COUNT 203
struct Vector {
    float x, y, z;
};
struct Job {
    const uniform float *uniform from;
    uniform int count;
};
static uniform float called[4 * COUNT], written[4 * COUNT];

static void reset() {
    for (uniform int i = 0; i < 4 * COUNT; ++i)
        called[i] = written[i] = opaque(i % 13 - 4);
}

static uniform bool agree() {
    for (uniform int i = 0; i < 4 * COUNT; ++i)
        if (called[i] != written[i])
            return false;
    return true;
}

#define CHECK(name, linkage, Out, In, ...)                                                                             \
    linkage noinline void name##Apart(uniform Out to[], const uniform In from[], uniform int n) { __VA_ARGS__; }       \
    static uniform bool name() {                                                                                       \
        reset();                                                                                                       \
        const uniform int n = opaque(COUNT);                                                                           \
        name##Apart((uniform Out * uniform) called, (uniform In * uniform) called, n);                                 \
        uniform Out *uniform to = (uniform Out * uniform) written;                                                     \
        const uniform In *uniform from = (uniform In * uniform) written;                                               \
        __VA_ARGS__;                                                                                                   \
        return agree();                                                                                                \
    }

CHECK(reread, export, float, float, foreach (i = 0 ... n) { to[i] = from[i] + 1; to[i] += from[i]; })
CHECK(fields, static, Vector, Vector, foreach (i = 0 ... n) {
    to[i].x = from[i].y + 1;
    to[i].y = from[i].x + 2;
    to[i].z = from[i].x + from[i].y;
})
CHECK(flattened, , float, Vector, foreach (i = 0 ... n) { to[3 * i] = 5; to[3 * i + 1] = from[i].x + from[i].y; })
CHECK(fixedElement, static, float, float, for (uniform int j = 0; j < n; ++j) to[j] = from[j] + from[7])
CHECK(total, export, float, float, for (uniform int j = 0; j < 9; ++j) to[5] += from[j])
CHECK(gathered, static, float, float, foreach (i = 64 ... n) {
    int k = i - 64;
    for (uniform int step = 0; step < n / 50; ++step)
        k = ((int)from[k] & 15) + (i - 64) / 16 * 16;
    to[i] = from[k] + 1;
})
CHECK(single, static, Vector, Vector, to->x = from->y; to->y = from->x + 1; to->z = from->y)

static noinline void throughStruct(uniform float to[], const uniform Job *uniform job) {
    foreach (i = 0 ... job->count) {
        const float before = job->from[i];
        to[i] = 100;
        to[i] = job->from[i] + before;
    }
}

static noinline void throughGlobal(uniform float to[]) {
    const uniform float before = called[1];
    to[1] = 50;
    to[2] = called[1] + before;
}

export uniform int check() {
    if (!reread() || !fields() || !flattened() || !fixedElement() || !total() || !gathered() || !single())
        return 1;
    reset();
    const uniform Job job = {called, opaque(COUNT)};
    throughStruct(called, &job);
    throughGlobal(called + opaque(0));
    return called[COUNT - 1] == 100 + written[COUNT - 1] && called[2] == 150 + written[1] ? 0 : 2;
}
