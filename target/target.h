// The x86-64 targets: an instruction set, a gang width and a mask size.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "target/cpu_model.h"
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

/// The cheapest shuffles stay within aligned blocks of this many bytes.
constexpr unsigned kShuffleBlockBytes = 16;

/// What the vector instructions of a target can do. The passes ask this, and never for a feature by its name.
struct Capabilities {
    /// Larger than any element.
    static constexpr unsigned kNone = 1000;

    unsigned vectorRegisters;
    /// The registers in which a function takes its arguments, and gives its results.
    int integerArguments, vectorArguments, integerResults, vectorResults;
    /// The smallest element, in bytes, of a masked load or store, of a gather and of a scatter.
    unsigned maskedElement;
    unsigned gatheredElement;
    unsigned scatteredElement;
    /// The smallest element that one instruction can move anywhere within a register, and among two registers.
    unsigned permutedElement;
    unsigned twoRegisterElement;
    bool fusesFloats;
    bool fusesHalves;
    /// Whether lanes of 32 bits have a product and an unsigned minimum, and a shift by a count of their own.
    bool multipliesLanes;
    bool shiftsLanes;
};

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
    /// The processors that the code is tuned for.
    const CpuModel *model = &cpuModels().front();

    /// Whether the target has an LLVM feature, such as "avx512vnni" or "amx-int8".
    bool has(llvm::StringRef feature) const { return features.lookup(feature); }
    /// The width of the widest vector register that code should use.
    unsigned vectorBits() const;
    /// The same for integers, and for shuffles that move lanes anywhere.
    unsigned integerVectorBits() const;
    /// Whether masks have registers of their own, and any operation can take one.
    bool hasMaskRegisters() const { return maskBits == 1; }
    Capabilities capabilities() const;
    /// The cost of picking `resultLanes` out of `sourceLanes` by indices in a vector, if instructions can do that.
    std::optional<double> permutationCost(unsigned laneBits, unsigned sourceLanes, unsigned resultLanes) const;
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

/// The row of the CPU model that is called `name`, or that covers the processor of that name, which may be "host".
llvm::Expected<const CpuModel *> findCpuModel(llvm::StringRef name);

/// The canonical name of every target.
std::vector<std::string> targetNames();

/// "; did you mean 'x'?" for the candidate nearest to `written`, or nothing if none is near.
std::string suggestion(llvm::StringRef written, llvm::ArrayRef<std::string> candidates);

} // namespace weft
