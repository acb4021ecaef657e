// Operations that are atomic across threads. Each comes for the gang as a whole, for an address in each lane, and for
// every lane at one address. There the operands are first combined, so that there is one locked instruction, except in
// compare-and-exchange and in floating-point sums, whose rounding depends on the order.

inline void memory_barrier() { __ispc_fence(); }

template <uniform WideNumbers T> inline T atomic_add_global(T *uniform address, T value) {
    return __ispc_atomic_add(address, value);
}
template <varying WideNumbers T> inline T atomic_add_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_add_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_add_global(uniform T *uniform address, T value) {
    if (__is_floating(T))
        return atomic_add_global((uniform T *varying)address, value);
    else
        return __wrapping_sum((T)atomic_add_global(address, reduce_add(value)), exclusive_scan_add(value));
}

template <uniform WideNumbers T> inline T atomic_subtract_global(T *uniform address, T value) {
    return __ispc_atomic_subtract(address, value);
}
template <varying WideNumbers T> inline T atomic_subtract_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_subtract_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_subtract_global(uniform T *uniform address, T value) {
    if (__is_floating(T))
        return atomic_subtract_global((uniform T *varying)address, value);
    else
        return __wrapping_difference((T)atomic_subtract_global(address, reduce_add(value)), exclusive_scan_add(value));
}

template <uniform WideNumbers T> inline T atomic_min_global(T *uniform address, T value) {
    if (__is_floating(T) || __is_signed(T))
        return __ispc_atomic_min(address, value);
    else
        return __ispc_atomic_umin(address, value);
}
template <varying WideNumbers T> inline T atomic_min_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_min_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_min_global(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        const uniform T nothing = __not_a_number(value);
        const uniform T combined =
            all(isnan(value)) ? nothing : reduce_min(select(isnan(value), (T)__greatest(value), value));
        return __found_in_turn(__min_scan, atomic_min_global(address, combined), value, nothing);
    } else {
        const uniform T first = atomic_min_global(address, reduce_min(value));
        return __found_in_turn(__min_scan, first, value, __greatest(value));
    }
}

template <uniform WideNumbers T> inline T atomic_max_global(T *uniform address, T value) {
    if (__is_floating(T) || __is_signed(T))
        return __ispc_atomic_max(address, value);
    else
        return __ispc_atomic_umax(address, value);
}
template <varying WideNumbers T> inline T atomic_max_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_max_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_max_global(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        const uniform T nothing = __not_a_number(value);
        const uniform T combined =
            all(isnan(value)) ? nothing : reduce_max(select(isnan(value), (T)__least(value), value));
        return __found_in_turn(__max_scan, atomic_max_global(address, combined), value, nothing);
    } else {
        const uniform T first = atomic_max_global(address, reduce_max(value));
        return __found_in_turn(__max_scan, first, value, __least(value));
    }
}

template <uniform WideIntegers T> inline T atomic_and_global(T *uniform address, T value) {
    return __ispc_atomic_and(address, value);
}
template <varying WideIntegers T> inline T atomic_and_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_and_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_and_global(uniform T *uniform address, T value) {
    return atomic_and_global(address, reduce_and(value)) & exclusive_scan_and(value);
}

template <uniform WideIntegers T> inline T atomic_or_global(T *uniform address, T value) {
    return __ispc_atomic_or(address, value);
}
template <varying WideIntegers T> inline T atomic_or_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_or_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_or_global(uniform T *uniform address, T value) {
    return atomic_or_global(address, reduce_or(value)) | exclusive_scan_or(value);
}

template <uniform WideIntegers T> inline T atomic_xor_global(T *uniform address, T value) {
    return __ispc_atomic_xor(address, value);
}
template <varying WideIntegers T> inline T atomic_xor_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_xor_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_xor_global(uniform T *uniform address, T value) {
    return __found_in_turn(__xor_scan, atomic_xor_global(address, reduce_xor(value)), value, (uniform T)0);
}

template <uniform WideNumbers T> inline T atomic_swap_global(T *uniform address, T value) {
    return __ispc_atomic_swap(address, value);
}
template <varying WideNumbers T> inline T atomic_swap_global(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_swap_global(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_swap_global(uniform T *uniform address, T value) {
    return __swapped_in_turn(atomic_swap_global(address, __last_active(value)), value);
}

// Floating-point values are compared as bits.
template <uniform WideNumbers T> inline T atomic_compare_exchange_global(T *uniform address, T expected, T value) {
    if (__is_floating(T))
        return __from_bits(
            __ispc_atomic_compare_exchange((__uint_of(T) *uniform)address, intbits(expected), intbits(value)));
    else
        return __ispc_atomic_compare_exchange(address, expected, value);
}
template <varying WideNumbers T>
inline T atomic_compare_exchange_global(uniform T *varying address, T expected, T value) {
    T old;
    foreach_active (lane)
        old = atomic_compare_exchange_global(__pointer_in(address, lane), extract(expected, lane),
                                             extract(value, lane));
    return old;
}
template <varying WideNumbers T>
inline T atomic_compare_exchange_global(uniform T *uniform address, T expected, T value) {
    return atomic_compare_exchange_global((uniform T *varying)address, expected, value);
}

// Pointers.
inline void *uniform atomic_swap_global(void *uniform *uniform address, void *uniform value) {
    return (void *uniform)atomic_swap_global((uniform int64 *uniform)address, (uniform int64)value);
}
inline void *uniform atomic_compare_exchange_global(void *uniform *uniform address, void *uniform expected,
                                                    void *uniform value) {
    return (void *uniform)atomic_compare_exchange_global((uniform int64 *uniform)address, (uniform int64)expected,
                                                         (uniform int64)value);
}
inline void *varying atomic_swap_global(void *uniform *uniform address, void *varying value) {
    return (void *varying)atomic_swap_global((uniform int64 *uniform)address, (varying int64)value);
}
inline void *varying atomic_compare_exchange_global(void *uniform *uniform address, void *varying expected,
                                                    void *varying value) {
    return (void *varying)atomic_compare_exchange_global((uniform int64 *uniform)address, (varying int64)expected,
                                                         (varying int64)value);
}
inline void *varying atomic_swap_global(void *uniform *varying address, void *varying value) {
    return (void *varying)atomic_swap_global((uniform int64 *varying)address, (varying int64)value);
}
inline void *varying atomic_compare_exchange_global(void *uniform *varying address, void *varying expected,
                                                    void *varying value) {
    return (void *varying)atomic_compare_exchange_global((uniform int64 *varying)address, (varying int64)expected,
                                                         (varying int64)value);
}
