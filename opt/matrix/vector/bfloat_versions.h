// Lets a build for several targets use vdpbf16ps on processors that have it but can run no variant that assumes it,
// such as Zen 4 and Cooper Lake.
//
//     f(x) { ... mad(bfloat16) ... }   =>   f(x) { if (the CPU has AVX512-BF16) return f.bf16(x); ... }
#pragma once

#include "opt/context.h"

namespace weft::matrix {

/// `target` with that instruction, if its functions should get a second version; otherwise nothing.
std::optional<Target> withBFloatDot(const PassContext &context);

/// Returns the copy, which is for `target`.
llvm::Function *addBFloatVersion(llvm::Function &function, const Target &target);

} // namespace weft::matrix
