// The options that change what a compilation means or produces. Every stage receives them as an argument.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

enum class MathLibrary : std::uint8_t { Default, Fast, System };
enum class FastMath : std::uint8_t { Off, Legacy, Balanced, Aggressive };
enum class AmxMode : std::uint8_t { Auto, Native, Vector };
/// Code is always position-independent, since that is what Linux's linkers expect by default.
enum class Relocation : std::uint8_t { SmallPic, BigPic };
enum class StackProtector : std::uint8_t { None, On, Strong, All };

struct Settings {
    unsigned optLevel = 2;
    Relocation relocation = Relocation::SmallPic;
    MathLibrary mathLibrary = MathLibrary::Default;
    FastMath fastMath = FastMath::Off;
    AmxMode amx = AmxMode::Auto;
    StackProtector stackProtector = StackProtector::None;

    bool assertions = true;
    bool fusedMultiplyAdd = true;
    /// Whether arithmetic must give the same bits on every target, processor and optimisation level.
    bool reproducible = false;
    bool loopUnrolling = true;
    bool gatherInstructions = true;
    bool scatterInstructions = true;
    bool forceAlignedMemory = false;
    /// Whether a masked load may read the lanes after the last that is on.
    bool mayLoadPastEnd = false;
    bool resetFtzDaz = false;
    bool wrapSignedIntegers = false;
    /// The user promises that every varying offset fits 32 bits.
    bool addressing32 = false;
    /// `size_t` and `sizeof` have 64 bits rather than 32.
    bool addressing64 = false;
    /// The least alignment of globals and of `new`, or 0.
    unsigned forcedAlignment = 0;

    bool standardLibrary = true;
    bool llvmIntrinsics = false;
    /// Whether `export` functions can also be called from ISPC code.
    bool internalExportFunctions = true;

    bool debugInfo = false;
    unsigned dwarfVersion = 5;
    bool keepFramePointer = false;
    bool functionSections = false;
    bool sanitizeAddress = false;
    bool remarks = false;

    /// Empty for a single target. Otherwise the target's suffix, such as "_avx2": functions carry it, and the
    /// dispatch object owns the globals.
    std::string symbolSuffix;
};

} // namespace weft
