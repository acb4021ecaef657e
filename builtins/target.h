// The x86-64 targets: an instruction set, a gang width and a mask size.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

constexpr llvm::StringLiteral kTriple = "x86_64-unknown-linux-gnu";

/// In order of preference.
enum class Isa : std::uint8_t {
    Sse2,
    Sse41,
    Sse42,
    Avx,
    Avx2,
    Avx2Vnni,
    Avx512Skx,
    Avx512Icl,
    Avx512Spr,
    Avx512Gnr,
    Avx102Nvl,
    Avx102Dmr,
};

/// One row of the table of targets.
struct InstructionSet {
    Isa isa;
    /// How the names of its targets begin, such as "avx2".
    llvm::StringLiteral name;
    /// The suffix of files and symbols in a build for several targets.
    llvm::StringLiteral suffix;
    /// LLVM's name for the first processor that had it.
    llvm::StringLiteral cpu;
    /// The LLVM features, with commas between, that show that a processor has it.
    llvm::StringLiteral keyFeatures;
    /// How the names of its targets end, such as "i32x8,i32x16". The first is the usual one.
    llvm::StringLiteral shapes;
};

/// In the order of `Isa`.
llvm::ArrayRef<InstructionSet> instructionSets();

struct Target {
    /// The canonical name, such as "avx2-i32x8".
    std::string name;
    Isa isa = Isa::Sse2;
    /// `programCount`.
    unsigned width = 4;
    /// Bits in each lane of a mask that crosses a call: 1 on AVX-512, otherwise 8 to 64.
    unsigned maskBits = 32;
    /// LLVM's name for the processor.
    std::string cpu;
    /// LLVM's features, with all that they imply.
    llvm::StringMap<bool> features;
    /// False where the user chose to keep out of the 512-bit registers, by a narrow gang or `--opt=disable-zmm`.
    bool allowsZmm = false;

    /// Whether the target has an LLVM feature, such as "avx512vnni" or "amx-int8".
    bool has(llvm::StringRef feature) const { return features.lookup(feature); }
    /// The width of the widest vector register that code should use.
    unsigned vectorBits() const;
    /// Keeps the code out of the 512-bit registers.
    void avoidZmm();
    /// The suffix of files and symbols in a build for several targets, such as "avx2".
    llvm::StringRef suffix() const;
    /// `features` in the form "+a,-b", sorted.
    std::string featureString() const;
};

/// The target called `name`, which may be an alias or "host", adjusted by a list such as "+avxvnni,-fma".
/// A `cpu` replaces the processor that the name implies, and stands in for the host.
llvm::Expected<Target> findTarget(llvm::StringRef name, llvm::StringRef featureChanges = "", llvm::StringRef cpu = "");

/// The target when none is named: the usual one of the host's best instruction set. Unlike "host", it has no features
/// beyond those that its name implies.
llvm::Expected<Target> defaultTarget(llvm::StringRef featureChanges = "");

/// The canonical name of every target.
std::vector<std::string> targetNames();

/// "; did you mean 'x'?" for the candidate nearest to `written`, or nothing if none is near.
std::string suggestion(llvm::StringRef written, llvm::ArrayRef<std::string> candidates);

} // namespace weft
