// Moving data: blocks, packed and streaming accesses, interleaved arrays and prefetches.

inline void memcpy64(void *uniform to, const void *uniform from, uniform int64 bytes) {
    @llvm.memcpy(to, from, bytes, false);
}
inline void memcpy64(void *varying to, const void *varying from, varying int64 bytes) {
    foreach_active (lane)
        memcpy64(__pointer_in((uniform int8 *varying)to, lane), __pointer_in((uniform int8 *varying)from, lane),
                 extract(bytes, lane));
}
inline void memcpy(void *uniform to, const void *uniform from, uniform int32 bytes) { memcpy64(to, from, bytes); }
inline void memcpy(void *varying to, const void *varying from, varying int32 bytes) { memcpy64(to, from, bytes); }

inline void memmove64(void *uniform to, const void *uniform from, uniform int64 bytes) {
    @llvm.memmove(to, from, bytes, false);
}
inline void memmove64(void *varying to, const void *varying from, varying int64 bytes) {
    foreach_active (lane)
        memmove64(__pointer_in((uniform int8 *varying)to, lane), __pointer_in((uniform int8 *varying)from, lane),
                  extract(bytes, lane));
}
inline void memmove(void *uniform to, const void *uniform from, uniform int32 bytes) { memmove64(to, from, bytes); }
inline void memmove(void *varying to, const void *varying from, varying int32 bytes) { memmove64(to, from, bytes); }

inline void memset64(void *uniform to, uniform int8 value, uniform int64 bytes) {
    @llvm.memset(to, value, bytes, false);
}
inline void memset64(void *varying to, varying int8 value, varying int64 bytes) {
    foreach_active (lane)
        memset64(__pointer_in((uniform int8 *varying)to, lane), extract(value, lane),
                 extract(bytes, lane));
}
inline void memset(void *uniform to, uniform int8 value, uniform int32 bytes) { memset64(to, value, bytes); }
inline void memset(void *varying to, varying int8 value, varying int32 bytes) { memset64(to, value, bytes); }

template <varying Numbers T> inline uniform int packed_store_active(uniform T *uniform first, T value) {
    __ispc_packed_store(first, value, __active);
    return popcnt(lanemask());
}

template <varying WideIntegers T> inline uniform int packed_store_active(bool on, uniform T *uniform first, T value) {
    __ispc_packed_store(first, value, __active && on);
    return popcnt(on);
}

// It may write one element more, but has no need to.
template <varying Numbers T> inline uniform int packed_store_active2(uniform T *uniform first, T value) {
    return packed_store_active(first, value);
}

template <varying Numbers T> inline uniform int packed_load_active(const uniform T *uniform first, T *uniform value) {
    *value = __ispc_packed_load(first, __active);
    return popcnt(lanemask());
}

template <uniform Numbers T> inline void streaming_store(T *uniform address, T value) {
    __ispc_streaming_store(address, value);
}

// The instruction takes no mask, and needs a whole register's alignment.
template <varying Numbers T> inline void streaming_store(uniform T *uniform first, T value) {
    const uniform uint64 alignment = sizeof(T) < 64 ? sizeof(T) : 64;
    if (!__ispc_any(!__active) && (uniform uint64)first % alignment == 0)
        __ispc_streaming_store(first, value);
    else
        __ispc_masked_store(first, value, __active);
}

// On ordinary memory, x86's non-temporal load is an ordinary load.
template <uniform Numbers T> inline T streaming_load_uniform(const T *uniform address) { return *address; }

template <varying Numbers T> inline T streaming_load(const uniform T *uniform first) {
    return __ispc_masked_load(first, __active);
}

// The conversions between interleaved arrays and varying values ignore the mask.
__types Interleaved = int32, int64, Reals;

template <varying Interleaved T>
inline unmasked void aos_to_soa2(const uniform T *uniform array, T *uniform x, T *uniform y) {
    const T field0 = array[2 * programIndex];
    const T field1 = array[2 * programIndex + 1];
    *x = field0;
    *y = field1;
}

template <varying Interleaved T> inline unmasked void soa_to_aos2(T x, T y, uniform T *uniform array) {
    array[2 * programIndex] = x;
    array[2 * programIndex + 1] = y;
}

template <varying Interleaved T>
inline unmasked void aos_to_soa3(const uniform T *uniform array, T *uniform x, T *uniform y, T *uniform z) {
    const T field0 = array[3 * programIndex];
    const T field1 = array[3 * programIndex + 1];
    const T field2 = array[3 * programIndex + 2];
    *x = field0;
    *y = field1;
    *z = field2;
}

template <varying Interleaved T> inline unmasked void soa_to_aos3(T x, T y, T z, uniform T *uniform array) {
    array[3 * programIndex] = x;
    array[3 * programIndex + 1] = y;
    array[3 * programIndex + 2] = z;
}

template <varying Interleaved T>
inline unmasked void aos_to_soa4(const uniform T *uniform array, T *uniform x, T *uniform y, T *uniform z,
                                 T *uniform w) {
    const T field0 = array[4 * programIndex];
    const T field1 = array[4 * programIndex + 1];
    const T field2 = array[4 * programIndex + 2];
    const T field3 = array[4 * programIndex + 3];
    *x = field0;
    *y = field1;
    *z = field2;
    *w = field3;
}

template <varying Interleaved T> inline unmasked void soa_to_aos4(T x, T y, T z, T w, uniform T *uniform array) {
    array[4 * programIndex] = x;
    array[4 * programIndex + 1] = y;
    array[4 * programIndex + 2] = z;
    array[4 * programIndex + 3] = w;
}

// The size is for GPUs.
inline void prefetch_l1(const void *uniform address, uniform int8 size = 4) { @llvm.prefetch(address, 0, 3, 1); }
inline void prefetch_l1(const void *varying address, uniform int8 size = 4) {
    foreach_active (lane)
        prefetch_l1(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetch_l2(const void *uniform address, uniform int8 size = 4) { @llvm.prefetch(address, 0, 2, 1); }
inline void prefetch_l2(const void *varying address, uniform int8 size = 4) {
    foreach_active (lane)
        prefetch_l2(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetch_l3(const void *uniform address, uniform int8 size = 4) { @llvm.prefetch(address, 0, 1, 1); }
inline void prefetch_l3(const void *varying address, uniform int8 size = 4) {
    foreach_active (lane)
        prefetch_l3(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetch_nt(const void *uniform address, uniform int8 size = 4) { @llvm.prefetch(address, 0, 0, 1); }
inline void prefetch_nt(const void *varying address, uniform int8 size = 4) {
    foreach_active (lane)
        prefetch_nt(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetchw_l1(const void *uniform address) { @llvm.prefetch(address, 1, 3, 1); }
inline void prefetchw_l1(const void *varying address) {
    foreach_active (lane)
        prefetchw_l1(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetchw_l2(const void *uniform address) { @llvm.prefetch(address, 1, 2, 1); }
inline void prefetchw_l2(const void *varying address) {
    foreach_active (lane)
        prefetchw_l2(__pointer_in((uniform int8 *varying)address, lane));
}

inline void prefetchw_l3(const void *uniform address) { @llvm.prefetch(address, 1, 1, 1); }
inline void prefetchw_l3(const void *varying address) {
    foreach_active (lane)
        prefetchw_l3(__pointer_in((uniform int8 *varying)address, lane));
}
