// Varying pointers into text: a table-driven lexer and a checksum, one line for each lane.
// tolerance: 0

struct Tables {
    uint8 classes[256];
    uint8 next[16][8];
    uint32 remainders[256];
};

static noinline unmasked void scan(uniform uint32 out[], const uniform uint8 text[], const uniform int starts[],
                                   uniform int lines, const uniform Tables *uniform tables) {
    foreach (line = 0 ... lines) {
        const uniform uint8 *varying at = text + starts[line];
        int state = 0, words = 0;
        uint32 check = ~0;
        while (*at != 0) {
            uint8 letter = *at++;
            int next = tables->next[state][tables->classes[letter]];
            if (next < state)
                ++words;
            state = next;
            check = tables->remainders[(check ^ letter) & 255] ^ (check >> 8);
        }
        out[line] = check + words;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform uint32 *uniform out;
static uniform uint8 *uniform text;
static uniform int *uniform starts;
static uniform Tables *uniform tables;

export void setup() {
    out = (uniform uint32 * uniform) random_ints(1003, 0, 0);
    starts = random_ints(1004, 20, 80);
    starts[0] = 0;
    for (uniform int i = 1; i <= 1003; ++i)
        starts[i] += starts[i - 1];
    text = (uniform uint8 * uniform) random_bytes(starts[1003]);
    for (uniform int i = 0; i < starts[1003]; ++i)
        text[i] = max(text[i], (uniform uint8)1);
    for (uniform int i = 1; i <= 1003; ++i)
        text[starts[i] - 1] = 0;
    tables = (uniform Tables * uniform) random_bytes(sizeof(uniform Tables));
    for (uniform int i = 0; i < 256; ++i) {
        tables->classes[i] &= 7;
        tables->next[i / 16][i % 8] &= 15;
    }
}

export void run() { scan(out, text, starts, opaque(1003), tables); }

export uniform double digest() { return fingerprint(out, 4 * 1003); }
