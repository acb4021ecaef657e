// Dependent gathers: find each key in a sorted array, with an early return.
// tolerance: 0

static int find(const uniform int sorted[], uniform int count, int key) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int middle = (low + high) >> 1;
        int value = sorted[middle];
        if (value == key)
            return middle;
        if (value < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

static noinline unmasked void find_all(uniform int places[], const uniform int keys[], uniform int key_count,
                                       const uniform int sorted[], uniform int count) {
    foreach (i = 0 ... key_count) {
        places[i] = find(sorted, count, keys[i]);
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int KEYS = 20011;
static const uniform int COUNT = 5000;
static uniform int *uniform places, *uniform keys, *uniform sorted;

export void setup() {
    places = random_ints(KEYS, 0, 1);
    keys = random_ints(KEYS, 0, 2 * COUNT);
    sorted = random_ints(COUNT, 1, 3);
    for (uniform int i = 1; i < COUNT; ++i)
        sorted[i] += sorted[i - 1];
}

export void run() { find_all(places, keys, opaque(KEYS), sorted, opaque(COUNT)); }

export uniform double digest() { return fingerprint(places, 4 * KEYS); }
