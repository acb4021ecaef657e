// Random numbers: L'Ecuyer's combined Tausworthe generator LFSR113, and the processor's own.

struct RNGState {
    uint32 z1, z2, z3, z4;
};

__types RandomStates = RNGState;
__types Words = uint32;

template <Words T>
inline T __tausworthe_step(T z, uniform uint q, uniform uint drop, uniform uint keep, uniform uint s) {
    return ((z & keep) << s) ^ (((z << q) ^ z) >> drop);
}

template <RandomStates S> inline void seed_rng(S *uniform state, __like(uint32, S) seed) {
    state->z1 = seed;
    state->z2 = seed ^ 0xbeeff00du;
    state->z3 = (seed << 16) | (seed >> 16);
    state->z4 = (__like(uint32, S))@llvm.bswap(seed);
}

template <RandomStates S> inline __like(uint32, S) random(S *uniform state) {
    const __like(uint32, S) z1 = __tausworthe_step(state->z1, 6, 13, 0xfffffffeu, 18);
    const __like(uint32, S) z2 = __tausworthe_step(state->z2, 2, 27, 0xfffffff8u, 2);
    const __like(uint32, S) z3 = __tausworthe_step(state->z3, 13, 21, 0xfffffff0u, 7);
    const __like(uint32, S) z4 = __tausworthe_step(state->z4, 3, 12, 0xffffff80u, 13);
    state->z1 = z1;
    state->z2 = z2;
    state->z3 = z3;
    state->z4 = z4;
    return z1 ^ z2 ^ z3 ^ z4;
}

// The low 23 bits, as a float in [0, 1).
template <Words T> inline __float_of(T) __unit_float(T bits) { return floatbits((bits & 0x7fffffu) | 0x3f800000u) - 1; }

template <RandomStates S> inline __like(float, S) frandom(S *uniform state) { return __unit_float(random(state)); }

__types HardwareRandom = int16, int32, int64, float;

template <uniform HardwareRandom T> inline uniform bool rdrand(T *uniform result) {
    uniform uint64 bits;
    if (!__ispc_random_bits(&bits))
        return false;
    if (__is_floating(T))
        *result = __unit_float((uniform uint32)bits);
    else
        *result = (T)bits;
    return true;
}

template <varying HardwareRandom T> inline varying bool rdrand(uniform T *varying result) {
    bool succeeded;
    foreach_active (lane)
        succeeded = rdrand(__pointer_in(result, lane));
    return succeeded;
}

template <varying HardwareRandom T> inline varying bool rdrand(T *uniform result) {
    return rdrand((uniform T *uniform)result + programIndex);
}
