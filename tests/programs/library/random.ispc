// The generator gives the sequences that ISPC's gives, and advances only in lanes that are on.
#include "expect.isph"

export uniform int check() {
    uniform RNGState one;
    seed_rng(&one, opaque(0x12345678));
    EXPECT(random(&one) == 269014037 && frandom(&one) == 4267085 * 0x1p-23 && random(&one) == 2394622442);

    RNGState many;
    seed_rng(&many, LANE % 2);
    EXPECT(random(&many) == (programIndex % 2 == 0 ? 4223647784 : 4215230760));
    if (LANE % 2 == 1)
        EXPECT(frandom(&many) == 8356070 * 0x1p-23);
    EXPECT(random(&many) == (programIndex % 2 == 0 ? 4009689250 : 3149144074));

#if defined(ISPC_TARGET_AVX2) || defined(ISPC_TARGET_AVX512SKX)
    int64 bits = 0;
    float fraction = -1;
    if (LANE != 1) {
        while (!rdrand(&bits)) {
        }
        while (!rdrand(&fraction)) {
        }
        EXPECT(!reduce_equal(bits >> 32) && fraction >= 0 && fraction < 1);
    }
    EXPECT(extract(bits, 1) == 0 && extract(fraction, 1) == -1);
#elif defined(ISPC_TARGET_SSE4)
    uniform int unused;
    EXPECT(!rdrand(&unused));
#endif
    return failure;
}
