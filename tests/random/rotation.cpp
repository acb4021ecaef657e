#include "tests/random/rotation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace weft::random {
namespace {

/// How many files a target gets in each round. The usual ones get the most. A gang that spans several registers gets
/// few, since it takes several times as long to compile.
unsigned shareOf(llvm::StringRef target) {
    if (target == "avx2-i32x8" || (target.starts_with("avx512") && target.ends_with("-x16")))
        return 8;
    const bool isWide = target.ends_with("x16") || target.ends_with("x32") || target.ends_with("x64");
    return isWide ? 1 : 2;
}

struct Variation {
    const char *flag;
    unsigned percent;
};

constexpr Variation kVariations[] = {
    {"--addressing=32", 30},
    {"--opt=disable-fma", 10},
};
constexpr unsigned kBackEndsPercent = 8;

/// Each has its own costs, and so chooses other strategies.
constexpr const char *kTunings[] = {"generic", "skylake", "icelake", "sapphirerapids", "zen3", "zen4", "zen5"};
constexpr unsigned kTuningPercent = 60;

} // namespace

std::vector<std::string> runnableTargets() {
    const auto everyShape = [](const std::string &isa) {
        return std::vector{isa + "-x16", isa + "-x4", isa + "-x8", isa + "-x32", isa + "-x64"};
    };
    const std::pair<bool, std::vector<std::string>> families[] = {
        {true, {"sse2-i32x4"}},
        {__builtin_cpu_supports("sse4.2"), {"sse4.2-i32x4", "sse4.2-i16x8", "sse4.2-i8x16"}},
        {__builtin_cpu_supports("avx"), {"avx1-i32x8"}},
        {__builtin_cpu_supports("avx2"), {"avx2-i32x8", "avx2-i32x16", "avx2-i64x4", "avx2-i16x16", "avx2-i8x32"}},
        {__builtin_cpu_supports("avx512vl"), everyShape("avx512skx")},
        {__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi2"), everyShape("avx512icl")},
    };
    std::vector<std::string> result;
    for (const auto &[runs, targets] : families) {
        if (runs)
            llvm::append_range(result, targets);
        else
            llvm::outs() << "skipped, as this CPU cannot run them: " << llvm::join(targets, " ") << "\n";
    }
    return result;
}

Configuration rotate(Configuration base, llvm::ArrayRef<std::string> targets, std::uint64_t file) {
    // Every target comes once before any comes again, so that a short run has them all.
    std::vector<llvm::StringRef> round;
    for (unsigned pass = 0, dealt = ~0U; std::exchange(dealt, round.size()) != round.size(); ++pass)
        llvm::copy_if(targets, std::back_inserter(round), [&](llvm::StringRef each) { return shareOf(each) > pass; });
    base.target = round[file % round.size()];

    std::uint64_t dice = file;
    const auto chance = [&](unsigned percent) { return (dice = mix(dice)) % 100 < percent; };
    for (const auto &[flag, percent] : kVariations)
        if (chance(percent))
            base.flags.emplace_back(flag);
    base.comparesBackEnds |= chance(kBackEndsPercent);
    if (chance(kTuningPercent))
        base.flags.push_back(std::string("--tune=") + kTunings[mix(dice) % std::size(kTunings)]);
    return base;
}

} // namespace weft::random
