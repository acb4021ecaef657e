// Makes one value of a size that is read from a struct at each use, so that loads and stores are seen to have the same
// bounds. LICM would do it, but drops the flags that the shapes of indices rest on.
//
//                                           m = s->m
//     for (...) load(a, p, s->m)     =>     for (...) load(a, p, m)
//     store(c, q, s->m)                     store(c, q, m)
#pragma once

#include <llvm/IR/PassManager.h>

namespace weft::matrix {

void shareSizes(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace weft::matrix
