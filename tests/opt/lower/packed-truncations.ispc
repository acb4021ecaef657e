// With AVX-512, packing takes the place of a clamp and a truncation.
//
// RUN: %weft --target=avx512skx-x16 --emit-asm %s -o - | FileCheck %s
// RUN: %if avx512vl %{ %weft --pic --target=avx512skx-x16 %s -o %t.o && %cxx %t.o %host -o %t && %t %}

extern "C" uniform int opaque(uniform int value);

#define NARROW(name, To, From, expression)                                                                             \
    static noinline unmasked void name(uniform To to[], const uniform From from[], uniform int count) {                \
        foreach (i = 0 ... count) {                                                                                    \
            const int x = from[i];                                                                                     \
            to[i] = expression;                                                                                        \
        }                                                                                                              \
    }

// CHECK-LABEL: {{^}}toUnsignedBytes
// CHECK: vpackssdw {{.*}}%zmm
// CHECK: vpackuswb {{.*}}%zmm
NARROW(toUnsignedBytes, uint8, int, clamp(x, 0, 255))
// CHECK-LABEL: {{^}}toSignedBytes
// CHECK: vpacksswb {{.*}}%zmm
NARROW(toSignedBytes, int8, int, clamp(x, -128, 127))
// CHECK-LABEL: {{^}}toUnsignedWords
// CHECK: vpackusdw {{.*}}%zmm
NARROW(toUnsignedWords, uint16, int, clamp(x, 0, 65535))
NARROW(toSignedWords, int16, int, clamp(x, -32768, 32767))
NARROW(fromWords, uint8, int16, clamp(x, 0, 255))
NARROW(toPart, uint8, int, clamp(x, 0, 200))
NARROW(fromUnsigned, uint8, int, min((uint)x, 255u))
// CHECK-LABEL: {{^}}wrapping
// CHECK-NOT: {{vpack|vinsert}}
// CHECK: .Lfunc_end
NARROW(wrapping, uint8, int, min(x, 255))

#define TRY(name, To, From, expression)                                                                                \
    {                                                                                                                  \
        uniform From from[200];                                                                                        \
        uniform To to[200];                                                                                            \
        for (uniform int i = 0; i < count; ++i)                                                                        \
            from[i] = (i - 100) * (i % 3 == 0 ? 3 : i % 3 == 1 ? 331 : 1021);                                          \
        name(to, from, count);                                                                                         \
        for (uniform int i = 0; i < count; ++i) {                                                                      \
            const uniform int x = opaque(from[i]);                                                                     \
            if (to[i] != (uniform To)(expression))                                                                     \
                return __LINE__;                                                                                       \
        }                                                                                                              \
    }

export uniform int check() {
    const uniform int count = opaque(200);
    TRY(toUnsignedBytes, uint8, int, clamp(x, 0, 255))
    TRY(toSignedBytes, int8, int, clamp(x, -128, 127))
    TRY(toUnsignedWords, uint16, int, clamp(x, 0, 65535))
    TRY(toSignedWords, int16, int, clamp(x, -32768, 32767))
    TRY(fromWords, uint8, int16, clamp(x, 0, 255))
    TRY(toPart, uint8, int, clamp(x, 0, 200))
    TRY(fromUnsigned, uint8, int, x < 0 ? 255 : min(x, 255))
    TRY(wrapping, uint8, int, min(x, 255))
    return 0;
}
