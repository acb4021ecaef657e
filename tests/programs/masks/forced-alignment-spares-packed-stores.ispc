// A packed store may start anywhere, even when a whole register of its lanes is known to be on.
// flags: --opt=force-aligned-memory
// targets: sse4-i32x4 avx2-i32x16 avx512skx-x32

extern "C" uniform int opaque(uniform int value);

__attribute__((aligned(256))) static uniform int packed[2 * programCount];

export uniform int check() {
    uniform int *uniform first = packed + opaque(1);
    if (programIndex != programCount - 1)
        packed_store_active(first, programIndex + 1);
    for (uniform int i = 0; i <= programCount; ++i)
        if (packed[opaque(i)] != i % programCount)
            return 1;
    return 0;
}
