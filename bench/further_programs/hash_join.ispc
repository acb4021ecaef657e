// 64-bit keys: probes of an open-addressed table, with the matches packed into a list.
// tolerance: 0

struct Slot {
    uint64 key;
    int value, next;
};

static inline uint64 mix(uint64 h) {
    h = (h ^ (h >> 33)) * 0xff51afd7ed558ccdull;
    h = (h ^ (h >> 33)) * 0xc4ceb9fe1a85ec53ull;
    return h ^ (h >> 33);
}

static int find(const uniform Slot table[], uniform int mask, uint64 key) {
    for (int at = (int)mix(key) & mask;; at = (at + 1) & mask) {
        uint64 held = table[at].key;
        if (held == key)
            return table[at].value;
        if (held == 0)
            return -1;
    }
}

static noinline unmasked uniform int join(uniform int out[], const uniform uint64 keys[], uniform int count,
                                          const uniform Slot table[], uniform int mask) {
    uniform int found = 0;
    foreach (i = 0 ... count) {
        int value = find(table, mask, keys[i]);
        if (value >= 0)
            found += packed_store_active(out + found, value);
    }
    return found;
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform uint64 *uniform keys;
static uniform Slot *uniform table;
static uniform int *uniform out;
static uniform int found;

export void setup() {
    keys = (uniform uint64 * uniform) random_bytes(8 * 16003);
    table = (uniform Slot * uniform) random_ints(4 * 8192, 0, 0);
    out = random_ints(16003, 0, 0);
    for (uniform int i = 0; i < 16003; i += 4) {
        uniform int at = extract((int)mix(keys[i]), 0) & 8191;
        while (table[at].key != 0)
            at = (at + 1) & 8191;
        table[at].key = keys[i];
        table[at].value = i;
    }
}

export void run() { found = join(out, keys, opaque(16003), table, opaque(8191)); }

export uniform double digest() { return fingerprint(out, 4 * found); }
