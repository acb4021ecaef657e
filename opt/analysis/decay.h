// Finds the blends that keep the finished lanes of a loop out of the denormals, on which Intel's cores are very slow.
#pragma once

#include "opt/context.h"

#include <llvm/Analysis/LoopInfo.h>

namespace weft::analysis {

/// Whether, without `blend`, each iteration of a loop would scale the lanes that it holds still, as in `light *=
/// share`.
///
/// A sum does not shrink by itself. Nor does `z * z + c` linger among the denormals: a square crosses them in one step,
/// and `c` then takes over.
bool stopsDecay(llvm::Instruction &blend, const llvm::LoopInfo &loops);

} // namespace weft::analysis
