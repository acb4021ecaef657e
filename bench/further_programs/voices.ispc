// Recurrences through state in structs: oscillators, envelopes and filters, one voice for each lane.
// tolerance: 2e-3

enum Stage { ATTACK, DECAY, RELEASE };

struct Filter {
    float b0, b1, b2, a1, a2, z1, z2;
};

struct Voice {
    float phase, step, level, rate;
    Stage stage;
    Filter filters[2];
};

static float run_filter(Filter &f, float x) {
    float y = f.b0 * x + f.z1;
    f.z1 = f.b1 * x - f.a1 * y + f.z2;
    f.z2 = f.b2 * x - f.a2 * y;
    return y;
}

static float saw(Voice &voice) {
    voice.phase += voice.step;
    if (voice.phase >= 1)
        voice.phase -= 1;
    float value = 2 * voice.phase - 1;
    if (voice.phase < voice.step) {
        float t = voice.phase / voice.step;
        value -= t + t - t * t - 1;
    } else if (voice.phase > 1 - voice.step) {
        float t = (voice.phase - 1) / voice.step;
        value -= t * t + t + t + 1;
    }
    return value;
}

static float envelope(Voice &voice) {
    switch (voice.stage) {
    case ATTACK:
        voice.level += voice.rate;
        if (voice.level >= 1)
            voice.stage = DECAY;
        break;
    case DECAY:
        voice.level -= 0.25f * voice.rate;
        if (voice.level < 0.6f)
            voice.stage = RELEASE;
        break;
    default:
        voice.level *= 0.999f;
    }
    return voice.level;
}

static noinline unmasked void play(uniform float mix[], uniform int frames, const uniform Voice voices[],
                                   uniform int count) {
    foreach (f = 0 ... frames)
        mix[f] = 1;
    foreach (v = 0 ... count) {
        Voice voice = voices[v];
        for (uniform int f = 0; f < frames; ++f) {
            float x = saw(voice);
            for (uniform int k = 0; k < 2; ++k)
                x = run_filter(voice.filters[k], x);
            x *= envelope(voice);
            mix[f] += reduce_add(x / (1 + abs(x)));
        }
    }
}

// Harness.
extern "C" uniform int opaque(uniform int value);
extern "C" uniform float *uniform random_floats(uniform int count, uniform float low, uniform float high);
extern "C" uniform int *uniform random_ints(uniform int count, uniform int low, uniform int high);
extern "C" void *uniform random_bytes(uniform int count);
extern "C" uniform double weighted_sum(const uniform float values[], uniform int count);
extern "C" uniform double fingerprint(const void *uniform data, uniform int bytes);

static uniform float *uniform mix;
static uniform Voice *uniform voices;

export void setup() {
    mix = random_floats(512, 0, 1);
    voices = (uniform Voice * uniform) random_floats(19 * 100, 0.1f, 0.4f);
    for (uniform int v = 0; v < 100; ++v) {
        voices[v].step *= 0.05f;
        voices[v].rate *= 0.03f;
        voices[v].stage = ATTACK;
    }
}

export void run() { play(mix, opaque(512), voices, opaque(100)); }

export uniform double digest() { return weighted_sum(mix, 512); }
