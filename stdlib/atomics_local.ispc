// Operations that are atomic across the lanes of a gang alone, in the forms of atomics_global.ispc.

template <uniform WideNumbers T> inline T atomic_add_local(T *uniform address, T value) {
    const T old = *address;
    *address = __wrapping_sum(old, value);
    return old;
}
template <varying WideNumbers T> inline T atomic_add_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_add_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_add_local(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        uniform T running = *address;
        T old;
        foreach_active (lane)
            old = atomic_add_local(&running, extract(value, lane));
        *address = running;
        return old;
    } else {
        return __wrapping_sum((T)atomic_add_local(address, reduce_add(value)), exclusive_scan_add(value));
    }
}

template <uniform WideNumbers T> inline T atomic_subtract_local(T *uniform address, T value) {
    const T old = *address;
    *address = __wrapping_difference(old, value);
    return old;
}
template <varying WideNumbers T> inline T atomic_subtract_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_subtract_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_subtract_local(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        uniform T running = *address;
        T old;
        foreach_active (lane)
            old = atomic_subtract_local(&running, extract(value, lane));
        *address = running;
        return old;
    } else {
        return __wrapping_difference((T)atomic_subtract_local(address, reduce_add(value)), exclusive_scan_add(value));
    }
}

template <uniform WideNumbers T> inline T atomic_min_local(T *uniform address, T value) {
    const T old = *address;
    *address = min(value, old);
    return old;
}
template <varying WideNumbers T> inline T atomic_min_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_min_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_min_local(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        uniform T running = *address;
        T old;
        foreach_active (lane)
            old = atomic_min_local(&running, extract(value, lane));
        *address = running;
        return old;
    } else {
        const uniform T first = atomic_min_local(address, reduce_min(value));
        return __found_in_turn(__min_scan, first, value, __greatest(value));
    }
}

template <uniform WideNumbers T> inline T atomic_max_local(T *uniform address, T value) {
    const T old = *address;
    *address = max(value, old);
    return old;
}
template <varying WideNumbers T> inline T atomic_max_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_max_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_max_local(uniform T *uniform address, T value) {
    if (__is_floating(T)) {
        uniform T running = *address;
        T old;
        foreach_active (lane)
            old = atomic_max_local(&running, extract(value, lane));
        *address = running;
        return old;
    } else {
        const uniform T first = atomic_max_local(address, reduce_max(value));
        return __found_in_turn(__max_scan, first, value, __least(value));
    }
}

template <uniform WideIntegers T> inline T atomic_and_local(T *uniform address, T value) {
    const T old = *address;
    *address = old & value;
    return old;
}
template <varying WideIntegers T> inline T atomic_and_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_and_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_and_local(uniform T *uniform address, T value) {
    return atomic_and_local(address, reduce_and(value)) & exclusive_scan_and(value);
}

template <uniform WideIntegers T> inline T atomic_or_local(T *uniform address, T value) {
    const T old = *address;
    *address = old | value;
    return old;
}
template <varying WideIntegers T> inline T atomic_or_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_or_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_or_local(uniform T *uniform address, T value) {
    return atomic_or_local(address, reduce_or(value)) | exclusive_scan_or(value);
}

template <uniform WideIntegers T> inline T atomic_xor_local(T *uniform address, T value) {
    const T old = *address;
    *address = old ^ value;
    return old;
}
template <varying WideIntegers T> inline T atomic_xor_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_xor_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideIntegers T> inline T atomic_xor_local(uniform T *uniform address, T value) {
    return __found_in_turn(__xor_scan, atomic_xor_local(address, reduce_xor(value)), value, (uniform T)0);
}

template <uniform WideNumbers T> inline T atomic_swap_local(T *uniform address, T value) {
    const T old = *address;
    *address = value;
    return old;
}
template <varying WideNumbers T> inline T atomic_swap_local(uniform T *varying address, T value) {
    T old;
    foreach_active (lane)
        old = atomic_swap_local(__pointer_in(address, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T> inline T atomic_swap_local(uniform T *uniform address, T value) {
    return __swapped_in_turn(atomic_swap_local(address, __last_active(value)), value);
}

template <uniform WideNumbers T> inline T atomic_compare_exchange_local(T *uniform address, T expected, T value) {
    const T old = *address;
    if (old == expected)
        *address = value;
    return old;
}
template <varying WideNumbers T>
inline T atomic_compare_exchange_local(uniform T *varying address, T expected, T value) {
    T old;
    foreach_active (lane)
        old = atomic_compare_exchange_local(__pointer_in(address, lane), extract(expected, lane), extract(value, lane));
    return old;
}
template <varying WideNumbers T>
inline T atomic_compare_exchange_local(uniform T *uniform address, T expected, T value) {
    return atomic_compare_exchange_local((uniform T *varying)address, expected, value);
}

// Pointers.
inline void *uniform atomic_swap_local(void *uniform *uniform address, void *uniform value) {
    return (void *uniform)atomic_swap_local((uniform int64 *uniform)address, (uniform int64)value);
}
inline void *uniform atomic_compare_exchange_local(void *uniform *uniform address, void *uniform expected,
                                                   void *uniform value) {
    return (void *uniform)atomic_compare_exchange_local((uniform int64 *uniform)address, (uniform int64)expected,
                                                        (uniform int64)value);
}
inline void *varying atomic_swap_local(void *uniform *uniform address, void *varying value) {
    return (void *varying)atomic_swap_local((uniform int64 *uniform)address, (varying int64)value);
}
inline void *varying atomic_compare_exchange_local(void *uniform *uniform address, void *varying expected,
                                                   void *varying value) {
    return (void *varying)atomic_compare_exchange_local((uniform int64 *uniform)address, (varying int64)expected,
                                                        (varying int64)value);
}
inline void *varying atomic_swap_local(void *uniform *varying address, void *varying value) {
    return (void *varying)atomic_swap_local((uniform int64 *varying)address, (varying int64)value);
}
inline void *varying atomic_compare_exchange_local(void *uniform *varying address, void *varying expected,
                                                   void *varying value) {
    return (void *varying)atomic_compare_exchange_local((uniform int64 *varying)address, (varying int64)expected,
                                                        (varying int64)value);
}
