// LLVM's loop-load-elim carries a stored word to the next iteration, past a store to one of its bytes
// (llvm/llvm-project#224832).
extern "C" uniform int opaque(uniform int value);

static noinline unmasked void tag(uniform int words[], uniform int seen[], uniform int count) {
    for (uniform int i = 0; i < count; ++i) {
        words[i + 1] = i;
        ((uniform uint8 *uniform)words)[4 * i + 5] = 7;
        seen[i] = words[i];
    }
}

export uniform int check() {
    uniform int words[41] = {}, seen[40];
    tag(words, seen, opaque(40));
    for (uniform int i = 1; i < 40; ++i)
        if (seen[i] != 0x700 + i - 1)
            return 1;
    return 0;
}
