// LLVM's DFA jump threading goes to the wrong case when two variables feed the state (llvm/llvm-project#195088).
extern "C" uniform int opaque(uniform int value);

// A call of `opaque` hides the state, and so gives the reference.
#define MACHINE(NAME, READ)                                                                                            \
    static noinline unmasked uniform uint32 NAME(const uniform int events[], uniform uint32 trace[],                   \
                                                 uniform int count) {                                                  \
        uniform uint32 hash = count;                                                                                   \
        uniform int state = 0, saved = 2;                                                                              \
        for (uniform int i = 0; i < count; ++i) {                                                                      \
            if (events[i] & 1) {                                                                                       \
                trace[i] = hash;                                                                                       \
                state = saved;                                                                                         \
                saved = 0;                                                                                             \
            }                                                                                                          \
            switch (READ(state)) {                                                                                     \
            case 0:                                                                                                    \
                hash = hash * 3 + events[i + 1];                                                                       \
                saved = 1;                                                                                             \
                break;                                                                                                 \
            case 1:                                                                                                    \
                hash = hash * 5 + events[i + 1];                                                                       \
                state = 0;                                                                                             \
                if (events[i] & 2) {                                                                                   \
                    if (hash & 1) {                                                                                    \
                        trace[i] = hash;                                                                               \
                        state = 3;                                                                                     \
                    }                                                                                                  \
                }                                                                                                      \
            default:                                                                                                   \
                hash ^= 77;                                                                                            \
            }                                                                                                          \
            if (hash & 1) {                                                                                            \
                trace[i] = hash;                                                                                       \
                saved = 2;                                                                                             \
            }                                                                                                          \
        }                                                                                                              \
        return hash;                                                                                                   \
    }

MACHINE(plain, )
MACHINE(hidden, opaque)

export uniform int check() {
    uniform int events[201];
    uniform uint32 trace[200];
    for (uniform int i = 0; i < 201; ++i)
        events[i] = i * i * i / 7;
    for (uniform int count = 1; count <= 200; ++count)
        if (plain(events, trace, count) != hidden(events, trace, count))
            return 1;
    return 0;
}
