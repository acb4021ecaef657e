// Dynamic programming in local rows: local alignment of one query with a sequence for each lane.
// tolerance: 0

static const uniform int LONGEST = 64;

struct Scoring {
    int8 pairs[4][4];
    int open, extend;
};

static int align(const uniform uint8 query[], uniform int query_length, const uniform uint8 text[], int start,
                 int length, const uniform Scoring &scoring) {
    int row[LONGEST], gaps[LONGEST];
    for (uniform int j = 0; j < query_length; ++j)
        row[j] = gaps[j] = 0;
    int best = 0;
    for (int i = 0; i < length; ++i) {
        int letter = text[start + i], diagonal = 0, left = 0, across = 0;
        for (uniform int j = 0; j < query_length; ++j) {
            gaps[j] = max(gaps[j] - scoring.extend, row[j] - scoring.open);
            across = max(across - scoring.extend, left - scoring.open);
            int score = max(max(diagonal + scoring.pairs[query[j]][letter], 0), max(gaps[j], across));
            diagonal = row[j];
            row[j] = left = score;
            if (score > best)
                best = score;
        }
    }
    return best;
}

static noinline unmasked void search(uniform int scores[], const uniform uint8 query[], uniform int query_length,
                                     const uniform uint8 text[], const uniform int starts[], uniform int count,
                                     const uniform Scoring &scoring) {
    foreach (s = 0 ... count)
        scores[s] = align(query, query_length, text, starts[s], starts[s + 1] - starts[s], scoring);
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 203;
static uniform uint8 *uniform query, *uniform text;
static uniform int *uniform starts, *uniform scores;
static uniform Scoring scoring;

export void setup() {
    starts = random_ints(COUNT + 1, 40, 100);
    starts[0] = 0;
    for (uniform int s = 1; s <= COUNT; ++s)
        starts[s] += starts[s - 1];
    text = (uniform uint8 * uniform) random_bytes(starts[COUNT]);
    query = (uniform uint8 * uniform) random_bytes(48);
    scores = random_ints(COUNT, 0, 1);
    for (uniform int i = 0; i < starts[COUNT]; ++i)
        text[i] &= 3;
    for (uniform int i = 0; i < 48; ++i)
        query[i] &= 3;
    for (uniform int i = 0; i < 16; ++i)
        scoring.pairs[i / 4][i % 4] = i % 5 == 0 ? 5 : -4;
    scoring.open = 8;
    scoring.extend = 1;
}

export void run() { search(scores, query, opaque(48), text, starts, opaque(COUNT), scoring); }

export uniform double digest() { return fingerprint(scores, 4 * COUNT); }
