// Target names, processors and features.
#include "target/target.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

Target target(llvm::StringRef name, llvm::StringRef features = "", llvm::StringRef cpu = "") {
    return llvm::cantFail(findTarget(name, features, cpu));
}

std::string refusal(llvm::StringRef name, llvm::StringRef features = "", llvm::StringRef cpu = "") {
    return llvm::toString(findTarget(name, features, cpu).takeError());
}

TEST(Target, TableIsInTheOrderOfTheEnum) {
    for (const auto [index, set] : llvm::enumerate(instructionSets()))
        EXPECT_EQ(static_cast<size_t>(set.isa), index);
}

TEST(Target, EveryNameFindsItself) {
    EXPECT_EQ(targetNames().size(), 66U);
    for (const std::string &name : targetNames()) {
        EXPECT_EQ(target(name).name, name);
        EXPECT_TRUE(llvm::StringRef(name).ends_with("x" + std::to_string(target(name).width))) << name;
    }
}

TEST(Target, EachFirstProcessorSelectsItsInstructionSet) {
    for (const InstructionSet &set : instructionSets())
        EXPECT_EQ(target("host", "", set.cpu).isa, set.isa) << set.name.str();
}

TEST(Target, OldNames) {
    EXPECT_EQ(target("sse4").name, "sse4.2-i32x4");
    EXPECT_EQ(target("avx").name, "avx1-i32x8");
    EXPECT_EQ(target("avx2-x2").name, "avx2-i32x16");
    EXPECT_EQ(target("avx512skx-i32x16").name, "avx512skx-x16");
    EXPECT_EQ(target("sse4.1-i8x16").suffix(), "sse4");
}

TEST(Target, MasksAndRegisters) {
    EXPECT_EQ(target("avx2-i16x16").maskBits, 16U);
    EXPECT_EQ(target("avx512icl-x8").maskBits, 1U);
    EXPECT_EQ(target("generic-i1x16").maskBits, 8U);
    EXPECT_EQ(target("sse4-i32x8").vectorBits(), 128U);
    EXPECT_EQ(target("avx512skx-x8").vectorBits(), 256U);
    EXPECT_EQ(target("avx512skx-x16").vectorBits(), 512U);
    EXPECT_EQ(target("avx2", "", "znver4").vectorBits(), 256U);
}

TEST(Target, FeaturesBringWhatTheyImply) {
    EXPECT_TRUE(target("sse2", "+avx2").has("sse4.1"));
    EXPECT_FALSE(target("avx512spr-x16", "-amx-tile").has("amx-int8"));
    EXPECT_TRUE(target("avx512icl-x16", "", "znver4").has("avx512bf16"));
    EXPECT_EQ(target("generic-i32x8", "", "tgl").isa, Isa::Avx512Icl);
}

TEST(Target, TheCoreOfAvx512IsWholeOrAbsent) {
    EXPECT_EQ(refusal("avx2", "+avx512bf16"),
              "--cpu-features gives the target 'avx2-i32x8' only a part of AVX-512; choose a target such as "
              "'avx512skx-x16', or add '+avx512vl,+avx512dq,+avx512cd'");
    EXPECT_TRUE(target("avx2", "+avx512bf16,+avx512vl,+avx512dq,+avx512cd").has("avx512bw"));
    EXPECT_EQ(refusal("avx512icl-x16", "-avx512bw"),
              "--cpu-features turns off 'avx512bw', which the target 'avx512icl-x16' needs; choose a target without "
              "AVX-512, such as 'avx2'");
    EXPECT_FALSE(target("avx2", "-avx512f", "znver4").has("avx512vl"));
    EXPECT_FALSE(target("host", "", "knl").has("avx512f"));
}

TEST(Target, TheDefaultHasNoMoreThanItsNameSays) {
    const Target unnamed = llvm::cantFail(defaultTarget());
    EXPECT_EQ(unnamed.name, target("host").name);
    const Target named = target(unnamed.name);
    EXPECT_EQ(unnamed.cpu, named.cpu);
    for (const auto &feature : unnamed.features)
        EXPECT_TRUE(!feature.second || named.has(feature.first())) << feature.first().str();
}

TEST(Target, Refusals) {
    EXPECT_EQ(refusal("avx2-i23x8"), "unknown target 'avx2-i23x8'; did you mean 'avx2-i32x8'?");
    EXPECT_EQ(refusal("pdp11"), "unknown target 'pdp11'; --help lists the targets");
    EXPECT_EQ(refusal("avx512spr"), "the target 'avx512spr' needs a gang width; did you mean 'avx512spr-x16'?");
    EXPECT_EQ(refusal("neon-i32x4"),
              "the target 'neon-i32x4' is for ARM, which weft does not support; it compiles for x86-64 CPUs");
    EXPECT_EQ(refusal("avx2", "+avxvni"), "unknown CPU feature 'avxvni'; did you mean 'avxvnni'?");
    EXPECT_EQ(refusal("avx2", "fma"), "the CPU feature 'fma' needs a '+' or a '-' before it");
    EXPECT_EQ(refusal("avx2", "-sse2"), "the CPU feature 'sse2' is part of x86-64 and cannot be turned off");
    EXPECT_EQ(refusal("avx2", "", "haswel"),
              "'haswel' is not an x86-64 processor that weft knows; did you mean 'haswell'?");
    EXPECT_EQ(refusal("avx2", "", "nehalem"),
              "the processor 'nehalem' lacks instructions that the target 'avx2' needs");
}

} // namespace
} // namespace weft
