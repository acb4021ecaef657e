// Pointer chasing: every sample goes down each tree of a forest of unequal depths.
// tolerance: 1e-5

struct Node {
    float threshold;
    int16 feature, left;
};

static float predict(const uniform Node tree[], const uniform float *varying sample) {
    int at = 0;
    while (tree[at].feature >= 0)
        at = tree[at].left + (sample[tree[at].feature] > tree[at].threshold ? 1 : 0);
    return tree[at].threshold;
}

static noinline unmasked void classify(uniform float scores[], const uniform float samples[], uniform int count,
                                       uniform int features, const uniform Node nodes[], uniform int trees) {
    foreach (i = 0 ... count) {
        float sum = 0;
        for (uniform int t = 0; t < trees; ++t)
            sum += predict(nodes + 511 * t, samples + i * features);
        scores[i] = 1 / (1 + exp(0.5f * trees - sum));
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 1003, TREES = 20;
static uniform float *uniform scores, *uniform samples;
static uniform Node *uniform nodes;

export void setup() {
    scores = random_floats(COUNT, 0, 1);
    samples = random_floats(24 * COUNT, 0, 1);
    nodes = (uniform Node * uniform) random_floats(2 * 511 * TREES, 0.2f, 0.8f);
    uniform int *uniform n = random_ints(511 * TREES, 0, 27);
    for (uniform int i = 0; i < 511 * TREES; ++i) {
        uniform int at = i % 511;
        nodes[i].feature = at >= 255 || (at > 6 && n[i] >= 24) ? -1 : n[i] % 24;
        nodes[i].left = 2 * at + 1;
    }
}

export void run() { classify(scores, samples, opaque(COUNT), opaque(24), nodes, opaque(TREES)); }

export uniform double digest() { return weighted_sum(scores, COUNT); }
