// Rounds on sixteen words by reference: a block of key stream for each lane, mixed into the text.
// tolerance: 0

static inline uint32 rotate_left(uint32 x, uniform int n) { return (x << n) | (x >> (32 - n)); }

static void quarter(uint32 &a, uint32 &b, uint32 &c, uint32 &d) {
    a += b;
    d = rotate_left(d ^ a, 16);
    c += d;
    b = rotate_left(b ^ c, 12);
    a += b;
    d = rotate_left(d ^ a, 8);
    c += d;
    b = rotate_left(b ^ c, 7);
}

static noinline unmasked void encrypt(uniform uint32 out[], const uniform uint32 text[], uniform int blocks,
                                      const uniform uint32 key[16], uniform int rounds) {
    foreach (block = 0 ... blocks) {
        uint32 x[16];
        for (uniform int i = 0; i < 16; ++i)
            x[i] = key[i];
        x[12] += block;
        for (uniform int round = 0; round < rounds; round += 2) {
            for (uniform int i = 0; i < 4; ++i)
                quarter(x[i], x[4 + i], x[8 + i], x[12 + i]);
            for (uniform int i = 0; i < 4; ++i)
                quarter(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
        }
        for (uniform int i = 0; i < 16; ++i)
            out[16 * block + i] = text[16 * block + i] ^ (x[i] + key[i]);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform uint32 *uniform out, *uniform text, *uniform key;

export void setup() {
    out = (uniform uint32 * uniform) random_bytes(64 * 2003);
    text = (uniform uint32 * uniform) random_bytes(64 * 2003);
    key = (uniform uint32 * uniform) random_bytes(64);
}

export void run() { encrypt(out, text, opaque(2003), key, opaque(20)); }

export uniform double digest() { return fingerprint(out, 64 * 2003); }
