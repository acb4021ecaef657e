// Packed, streaming, interleaved and block accesses touch what they should and nothing else.
#include "expect.isph"

template <typename T> static noinline void pack(uniform int pattern) {
    uniform int count = 0;
    for (uniform int lane = 0; lane < programCount; ++lane)
        count += is_on(pattern, lane) ? 1 : 0;
    uniform T *uniform array = (uniform T * uniform) guarded_end((count + 1) * sizeof(uniform T)) + 1;
    const bool on = lanes_of(pattern);
    const T x = (T)(LANE + 1);
    T loaded = 99;
    if (on)
        EXPECT(packed_store_active(array, x) == count && packed_load_active(array, &loaded) == count);
    EXPECT(loaded == (on ? x : (T)99) && array[-1] == (T)0);
    for (uniform int lane = 0, next = 0; lane < programCount; ++lane)
        if (is_on(pattern, lane))
            EXPECT(array[next++] == (uniform T)(lane + 1));
}

template <typename T> static noinline void stream(uniform int spare) {
    uniform T *uniform array = (uniform T * uniform) guarded_end((programCount + spare) * sizeof(uniform T));
    streaming_store(array, (T)LANE);
    if (LANE % 2 == 1)
        streaming_store(array, (T)100);
    streaming_store(array + 2, (uniform T)77);
    memory_barrier();
    EXPECT(streaming_load(array) == (programIndex == 2 ? 77 : programIndex % 2 == 1 ? 100 : programIndex));
    EXPECT(streaming_load_uniform(array + 1) == 100);
}

template <typename T> static noinline void interleave() {
    uniform T *uniform end = (uniform T * uniform) guarded_end(4 * programCount * sizeof(uniform T)) + 4 * programCount;
    for (uniform int fields = 2; fields <= 4; ++fields) {
        uniform T *uniform array = end - fields * programCount;
        const T first = fields * LANE;
        T x, y, z = first + 2, w = first + 3;
        if (fields == 2) {
            soa_to_aos2(first, first + 1, array);
            aos_to_soa2(array, &x, &y);
        } else if (fields == 3) {
            soa_to_aos3(first, first + 1, first + 2, array);
            aos_to_soa3(array, &x, &y, &z);
        } else {
            soa_to_aos4(first, first + 1, first + 2, first + 3, array);
            aos_to_soa4(array, &x, &y, &z, &w);
        }
        EXPECT(x == first && y == first + 1 && z == first + 2 && w == first + 3);
        for (uniform int i = 0; i < fields * programCount; ++i)
            EXPECT(array[i] == i);
    }
}

static void blocks() {
    uniform int8 *uniform bytes = guarded_end(8 * programCount);
    memset(bytes, 1, opaque(3));
    memmove(bytes + 1, bytes, opaque(4));
    memcpy64(bytes + 6, bytes + 3, opaque(2));
    EXPECT(*(uniform uint64 * uniform) bytes == 0x0001000001010101ull);

    memset64(bytes, 0, 8);
    uniform int8 *own = bytes + 8 * LANE;
    if (LANE != 1) {
        memset(own, (int8)5, 1 + LANE % 2);
        memcpy(own + 4, own, (varying int)2);
        memmove(own + 5, own + 4, (varying int)2);
    }
    const uint64 written = programIndex % 2 == 0 ? 0x050500000005 : 0x05050500000505;
    EXPECT(*(uniform uint64 *)own == (programIndex == 1 ? 0 : written));

    // A prefetch never faults.
    prefetch_l1(bytes + 8 * programCount);
    prefetch_l2(own + 8 * programCount);
    prefetch_l3(bytes, 4);
    prefetch_nt(own);
    prefetchw_l1(bytes);
    prefetchw_l2(own);
    prefetchw_l3(bytes);
}

export uniform int check() {
    for (uniform int pattern = 0; pattern < kPatterns; ++pattern) {
        pack<int8>(pattern);
        pack<float16>(pattern);
        pack<int32>(pattern);
        pack<double>(pattern);
    }
    uniform int kept[programCount + 1];
    if (LANE > 1)
        EXPECT(packed_store_active2(kept, LANE) == programCount - 2 && kept[0] == 2 && kept[1] == 3);
    if (LANE != 1)
        EXPECT(packed_store_active(LANE != 2, kept, LANE) == programCount - 2 && kept[0] == 0 && kept[1] == 3);
    for (uniform int spare = 0; spare < 2; ++spare) {
        stream<int8>(spare);
        stream<float>(spare);
        stream<int64>(spare);
    }
    interleave<float>();
    interleave<int64>();
    blocks();
    return failure;
}
