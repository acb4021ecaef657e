// Where a machine says that it has each feature. The bits are those of Intel's manual, volume 2, under CPUID.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace weft::x86 {

/// The words that describe a machine.
enum Word : std::uint8_t { Leaf1Ecx, Leaf7Ebx, Leaf7Ecx, Leaf7Edx, Leaf71Eax, Leaf71Edx, ExtendedEcx, Xcr0, WordCount };
enum Register : std::uint8_t { Eax, Ebx, Ecx, Edx };

struct Requirement {
    llvm::StringLiteral feature;
    Word word;
    std::uint32_t bits;
};

constexpr std::uint32_t bit(unsigned index) {
    return 1U << index;
}

/// The features whose instructions weft or LLVM may choose. A variant needs all that its target has.
inline constexpr Requirement kRequirements[] = {
    {"sse3", Leaf1Ecx, bit(0)},
    {"ssse3", Leaf1Ecx, bit(9)},
    {"fma", Leaf1Ecx, bit(12)},
    {"cx16", Leaf1Ecx, bit(13)},
    {"sse4.1", Leaf1Ecx, bit(19)},
    {"sse4.2", Leaf1Ecx, bit(20)},
    {"movbe", Leaf1Ecx, bit(22)},
    {"popcnt", Leaf1Ecx, bit(23)},
    {"avx", Leaf1Ecx, bit(28)},
    {"f16c", Leaf1Ecx, bit(29)},
    {"rdrnd", Leaf1Ecx, bit(30)},
    {"bmi", Leaf7Ebx, bit(3)},
    {"avx2", Leaf7Ebx, bit(5)},
    {"bmi2", Leaf7Ebx, bit(8)},
    {"avx512f", Leaf7Ebx, bit(16)},
    {"avx512dq", Leaf7Ebx, bit(17)},
    {"avx512ifma", Leaf7Ebx, bit(21)},
    {"avx512cd", Leaf7Ebx, bit(28)},
    {"avx512bw", Leaf7Ebx, bit(30)},
    {"avx512vl", Leaf7Ebx, bit(31)},
    {"avx512vbmi", Leaf7Ecx, bit(1)},
    {"avx512vbmi2", Leaf7Ecx, bit(6)},
    {"gfni", Leaf7Ecx, bit(8)},
    {"avx512vnni", Leaf7Ecx, bit(11)},
    {"avx512bitalg", Leaf7Ecx, bit(12)},
    {"avx512vpopcntdq", Leaf7Ecx, bit(14)},
    {"amx-bf16", Leaf7Edx, bit(22)},
    {"avx512fp16", Leaf7Edx, bit(23)},
    {"amx-tile", Leaf7Edx, bit(24)},
    {"amx-int8", Leaf7Edx, bit(25)},
    {"avxvnni", Leaf71Eax, bit(4)},
    {"avx512bf16", Leaf71Eax, bit(5)},
    {"amx-fp16", Leaf71Eax, bit(21)},
    {"avxifma", Leaf71Eax, bit(23)},
    {"avxvnniint8", Leaf71Edx, bit(4)},
    {"avxneconvert", Leaf71Edx, bit(5)},
    {"avxvnniint16", Leaf71Edx, bit(10)},
    {"avx10.2", Leaf71Edx, bit(19)},
    {"egpr", Leaf71Edx, bit(21)},
    {"ndd", Leaf71Edx, bit(21)},
    {"push2pop2", Leaf71Edx, bit(21)},
    {"ppx", Leaf71Edx, bit(21)},
    {"ccmp", Leaf71Edx, bit(21)},
    {"cf", Leaf71Edx, bit(21)},
    {"nf", Leaf71Edx, bit(21)},
    {"zu", Leaf71Edx, bit(21)},
    {"lzcnt", ExtendedEcx, bit(5)},
    {"sse4a", ExtendedEcx, bit(6)},
    {"xop", ExtendedEcx, bit(11)},
    {"fma4", ExtendedEcx, bit(16)},
    {"tbm", ExtendedEcx, bit(21)},
    // The system must save the registers too.
    {"avx", Xcr0, bit(1) | bit(2)},
    {"avx512f", Xcr0, bit(5) | bit(6) | bit(7)},
    {"amx-tile", Xcr0, bit(17) | bit(18)},
    {"egpr", Xcr0, bit(19)},
    {"ndd", Xcr0, bit(19)},
    {"push2pop2", Xcr0, bit(19)},
    {"ppx", Xcr0, bit(19)},
    {"ccmp", Xcr0, bit(19)},
    {"cf", Xcr0, bit(19)},
    {"nf", Xcr0, bit(19)},
    {"zu", Xcr0, bit(19)},
};

struct CpuidBit {
    llvm::StringLiteral feature;
    unsigned leaf;
    unsigned subleaf;
    Register place;
    unsigned index;
};

/// The features whose instructions appear only where the program calls an intrinsic. Firmware and hypervisors turn some
/// of them off, so a variant needs only those that it calls for.
inline constexpr CpuidBit kIntrinsicFeatures[] = {
    {"pclmul", 1, 0, Ecx, 1},
    {"aes", 1, 0, Ecx, 25},
    {"xsave", 1, 0, Ecx, 27},
    {"rdrnd", 1, 0, Ecx, 30},
    {"fsgsbase", 7, 0, Ebx, 0},
    {"rtm", 7, 0, Ebx, 11},
    {"rdseed", 7, 0, Ebx, 18},
    {"clflushopt", 7, 0, Ebx, 23},
    {"clwb", 7, 0, Ebx, 24},
    {"sha", 7, 0, Ebx, 29},
    {"pku", 7, 0, Ecx, 4},
    {"waitpkg", 7, 0, Ecx, 5},
    {"vaes", 7, 0, Ecx, 9},
    {"vpclmulqdq", 7, 0, Ecx, 10},
    {"rdpid", 7, 0, Ecx, 22},
    {"movdiri", 7, 0, Ecx, 27},
    {"movdir64b", 7, 0, Ecx, 28},
    {"avx512vp2intersect", 7, 0, Edx, 8},
    {"serialize", 7, 0, Edx, 14},
    {"sha512", 7, 1, Eax, 0},
    {"sm3", 7, 1, Eax, 1},
    {"sm4", 7, 1, Eax, 2},
    {"raoint", 7, 1, Eax, 3},
    {"cmpccxadd", 7, 1, Eax, 7},
    {"movrs", 7, 1, Eax, 31},
    {"amx-complex", 7, 1, Edx, 8},
    {"xsaveopt", 0xd, 1, Eax, 0},
    {"xsavec", 0xd, 1, Eax, 1},
    {"ptwrite", 0x14, 0, Ebx, 4},
    {"amx-fp8", 0x1e, 1, Eax, 4},
    {"mwaitx", 0x80000001, 0, Ecx, 29},
    {"clzero", 0x80000008, 0, Ebx, 0},
};

} // namespace weft::x86
