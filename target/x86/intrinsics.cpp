#include "target/x86/intrinsics.h"

#include <llvm/Support/GlobPattern.h>

namespace weft {
namespace {

/// A glob for the name, and features with '|' between. The first match counts. The last two rows are the tile
/// instructions, which have a lowering for every target.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kRequiredFeatures[] = {
    // LLVM declares these, but has no instruction for them in 64-bit code.
    {"{flags.*.u32,avx512.broadcastm*,avx10.vaddp?256,avx10.vminmaxp[dhs]???}", ""},
    {"avx512fp16.*", "avx512fp16"},
    {"avx512bf16.*", "avx512bf16"},
    {"avx512.vpdp*.512", "avx512vnni"},
    {"avx512.vpdp*", "avx512vnni|avxvnni"},
    {"avx512.vpmadd52*.512", "avx512ifma"},
    {"avx512.vpmadd52*", "avx512ifma|avxifma"},
    {"avx512.vp2intersect*", "avx512vp2intersect"},
    {"avx512.{permvar.qi,vpermi2var.qi,pmultishift}*", "avx512vbmi"},
    {"avx512.vpshufbitqmb*", "avx512bitalg"},
    {"avx512.*", "avx512f"},
    {"avx10.*", "avx10.2"},
    {"avx2.vpdpb*", "avxvnniint8"},
    {"avx2.vpdpw*", "avxvnniint16"},
    {"avx2.*", "avx2"},
    {"avx.*", "avx"},
    {"sse42.*", "sse4.2"},
    {"sse41.*", "sse4.1"},
    {"sse4a.*", "sse4a"},
    {"ssse3.*", "ssse3"},
    {"sse3.*", "sse3"},
    {"fma.*", "fma|fma4"},
    {"xop.*", "xop"},
    {"tbm.*", "tbm"},
    {"vcvtps2ph.*", "f16c"},
    {"{vbcstne,vcvtne}*", "avxneconvert"},
    {"bmi.bextr*", "bmi"},
    {"bmi.*", "bmi2"},
    {"aesni.*.{256,512}", "vaes"},
    {"aesni.*", "aes"},
    {"pclmulqdq.*", "vpclmulqdq"},
    {"pclmulqdq", "pclmul"},
    {"vgf2p8*", "gfni"},
    {"vsha512*", "sha512"},
    {"vsm3*", "sm3"},
    {"vsm4*", "sm4"},
    {"sha*", "sha"},
    {"a{add,and,or,xor}{32,64}", "raoint"},
    {"cmpccxadd*", "cmpccxadd"},
    {"cldemote", "cldemote"},
    {"clflushopt", "clflushopt"},
    {"clwb", "clwb"},
    {"clzero", "clzero"},
    {"directstore*", "movdiri"},
    {"movdir64b", "movdir64b"},
    {"{movrs*,prefetchrs}", "movrs"},
    {"{monitorx,mwaitx}", "mwaitx"},
    {"{tpause,umonitor,umwait}", "waitpkg"},
    {"ptwrite*", "ptwrite"},
    {"{rd,wr}{fs,gs}base.*", "fsgsbase"},
    {"{rd,wr}pkru", "pku"},
    {"rdpid", "rdpid"},
    {"serialize", "serialize"},
    {"x{abort,begin,end,test}", "rtm"},
    {"xsaveopt*", "xsaveopt"},
    {"xsavec*", "xsavec"},
    {"{xsave,xsave64,xrstor,xrstor64,xgetbv}", "xsave"},
    {"{tcmmimfp16ps,tcmmrlfp16ps}", "amx-complex"},
    {"{tdpbf8ps,tdpbhf8ps,tdphbf8ps,tdphf8ps}", "amx-fp8"},
    // LLVM compiles these two for any target, which leaves it to the program or the dispatcher to ask the CPU.
    {"rdrand.*", "rdrnd|sse2"},
    {"rdseed.*", "rdseed|sse2"},
    {"{sse.*,sse2.*,flags.*,fx*,int,rdtsc*,rdpmc,addcarry.*,subborrow.*}", "sse2"},
    {"{ldtilecfg,sttilecfg,tilerelease,tilezero,tileloadd64,tileloaddt164,tilestored64}", "sse2"},
    {"{tdpb[su][su]d,tdpbf16ps,tdpfp16ps}", "sse2"},
};

} // namespace

llvm::SmallVector<llvm::StringRef> featuresForX86Intrinsic(llvm::StringRef name) {
    constexpr std::size_t kMostAlternatives = 16;
    llvm::SmallVector<llvm::StringRef> features;
    for (const auto &[glob, list] : kRequiredFeatures)
        if (llvm::cantFail(llvm::GlobPattern::create(glob, kMostAlternatives)).match(name)) {
            list.split(features, '|', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
            break;
        }
    return features;
}

} // namespace weft
