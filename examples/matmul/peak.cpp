#include "peak.h"

#include "tiles_host.h"

namespace {

// Each turn runs `code` for fourteen independent sums. In it, \i is the number of the sum's register.
constexpr double kSums = 14;
#define PEAK_LOOP(name, before, code, after)                                                                           \
    void name(long turns) {                                                                                            \
        asm volatile(before "\n.p2align 6\n1:\n.irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13\n" code "\n.endr\n"              \
                            "dec %0\njnz 1b\n" after                                                                   \
                     : "+r"(turns)                                                                                     \
                     :                                                                                                 \
                     : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",  \
                       "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");                                                   \
    }
#define AVX_LOOP(name, code) PEAK_LOOP(name, "vzeroall", code, "vzeroupper")
#define SSE_LOOP(name, code)                                                                                           \
    PEAK_LOOP(name, ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14\npxor %%xmm\\i, %%xmm\\i\n.endr",                       \
              "movaps %%xmm14, %%xmm15\n" code, "")

AVX_LOOP(vnni512, "vpdpbusd %%zmm14, %%zmm14, %%zmm\\i")
AVX_LOOP(vnni256, "%{vex%} vpdpbusd %%ymm14, %%ymm14, %%ymm\\i")
AVX_LOOP(pairs512, "vpmaddubsw %%zmm14, %%zmm14, %%zmm15\nvpmaddwd %%zmm14, %%zmm15, %%zmm15\n"
                   "vpaddd %%zmm15, %%zmm\\i, %%zmm\\i")
AVX_LOOP(pairs256, "vpmaddubsw %%ymm14, %%ymm14, %%ymm15\nvpmaddwd %%ymm14, %%ymm15, %%ymm15\n"
                   "vpaddd %%ymm15, %%ymm\\i, %%ymm\\i")
SSE_LOOP(words128, "pmaddwd %%xmm14, %%xmm15\npaddd %%xmm15, %%xmm\\i")
AVX_LOOP(bfloats512, "vdpbf16ps %%zmm14, %%zmm14, %%zmm\\i")
AVX_LOOP(floats512, "vfmadd231ps %%zmm14, %%zmm14, %%zmm\\i")
AVX_LOOP(floats256, "vfmadd231ps %%ymm14, %%ymm14, %%ymm\\i")
AVX_LOOP(unfused256, "vmulps %%ymm14, %%ymm14, %%ymm15\nvaddps %%ymm15, %%ymm\\i, %%ymm\\i")
SSE_LOOP(unfused128, "mulps %%xmm14, %%xmm15\naddps %%xmm15, %%xmm\\i")

Peak vectorPeak(const char *instructions, void (*run)(long), int products) {
    return {instructions, run, 2 * kSums * products};
}

Peak integerPeak(bool isHost) {
    if (isHost && __builtin_cpu_supports("amx-int8"))
        return {"AMX tdpbusd", ispc::peak_int8_host, 2.0 * 4 * 16 * 16 * 64};
    if (isHost && __builtin_cpu_supports("avx512vnni"))
        return vectorPeak("AVX-512 vpdpbusd", vnni512, 64);
    if (isHost && __builtin_cpu_supports("avx512bw"))
        return vectorPeak("AVX-512 vpmaddubsw", pairs512, 64);
    if (isHost && __builtin_cpu_supports("avxvnni"))
        return vectorPeak("AVX-VNNI vpdpbusd", vnni256, 32);
    if (__builtin_cpu_supports("avx2"))
        return vectorPeak("AVX2 vpmaddubsw", pairs256, 32);
    return vectorPeak("SSE2 pmaddwd", words128, 8);
}

} // namespace

Peak peakOf(Element element, Variant variant) {
    const bool isHost = variant == Variant::Host;
    if (element == Element::Int8)
        return integerPeak(isHost);
    if (element == Element::BFloat16 && isHost && __builtin_cpu_supports("amx-bf16"))
        return {"AMX tdpbf16ps", ispc::peak_bf16_host, 2.0 * 4 * 16 * 16 * 32};
    if (element == Element::BFloat16 && isHost && __builtin_cpu_supports("avx512bf16"))
        return vectorPeak("AVX-512 vdpbf16ps", bfloats512, 32);
    if (isHost && __builtin_cpu_supports("avx512bw"))
        return vectorPeak("AVX-512 vfmadd", floats512, 16);
    if (__builtin_cpu_supports("avx2"))
        return vectorPeak("AVX2 vfmadd", floats256, 8);
    if (__builtin_cpu_supports("avx"))
        return vectorPeak("AVX vmulps and vaddps", unfused256, 8);
    return vectorPeak("SSE2 mulps and addps", unfused128, 4);
}
