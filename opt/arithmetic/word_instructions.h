// The instructions that add neighbouring 8- and 16-bit lanes, for each size of register.
#pragma once

#include "builtins/target.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft {

struct WordInstructions {
    llvm::StringLiteral feature;
    /// The 16-bit lanes in a register.
    unsigned lanes;
    llvm::Intrinsic::ID multiplyAdd;
    llvm::Intrinsic::ID pack;
    llvm::Intrinsic::ID sumOfDifferences;
};

/// Those of the target's widest register of at most `mostBits`, which is 128 or more.
inline const WordInstructions &wordInstructions(const Target &target, unsigned mostBits) {
    using enum llvm::Intrinsic::X86Intrinsics;
    static constexpr WordInstructions kRows[] = {
        {"avx512bw", 32, x86_avx512_pmaddw_d_512, x86_avx512_packssdw_512, x86_avx512_psad_bw_512},
        {"avx2", 16, x86_avx2_pmadd_wd, x86_avx2_packssdw, x86_avx2_psad_bw},
        {"sse2", 8, x86_sse2_pmadd_wd, x86_sse2_packssdw_128, x86_sse2_psad_bw},
    };
    return *llvm::find_if(kRows, [&](const WordInstructions &row) {
        return target.has(row.feature) && 16 * row.lanes <= std::min(mostBits, target.vectorBits());
    });
}

} // namespace weft
