// Packed pixels: draw one RGBA image over another, skipping what is transparent.
// tolerance: 0

static inline uint32 mix_channel(uint32 over, uint32 under, uint32 alpha, uniform int shift) {
    return ((((over >> shift) & 255) * alpha + ((under >> shift) & 255) * (255 - alpha) + 127) / 255) << shift;
}

static noinline unmasked void draw_over(uniform uint32 out[], const uniform uint32 over[], const uniform uint32 under[],
                                        uniform int count) {
    foreach (i = 0 ... count) {
        uint32 top = over[i], pixel = under[i];
        uint32 alpha = top >> 24;
        if (alpha > 16) {
            uint32 mixed = 0xff000000u;
            for (uniform int shift = 0; shift < 24; shift += 8)
                mixed |= mix_channel(top, pixel, alpha, shift);
            pixel = mixed;
        }
        out[i] = pixel;
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static const uniform int COUNT = 12007;
static uniform uint32 *uniform out, *uniform over, *uniform under;

export void setup() {
    out = (uniform uint32 * uniform) random_bytes(4 * COUNT);
    over = (uniform uint32 * uniform) random_bytes(4 * COUNT);
    under = (uniform uint32 * uniform) random_bytes(4 * COUNT);
}

export void run() {
    for (uniform int pass = 0; pass < 40; ++pass)
        draw_over(out, over, under, opaque(COUNT));
}

export uniform double digest() { return fingerprint(out, 4 * COUNT); }
