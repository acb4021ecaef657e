// Finds the values of which only the first rows matter, because all that comes of them is a checked store that leaves
// out the others. At the lower edge of an array, their kernels stop early and their tiles have fewer rows.
#pragma once

#include "opt/matrix/values/regions.h"

#include <llvm/IR/Dominators.h>

namespace weft::matrix {

/// Sets `neededRows` and `isShort` of the nodes.
void findNeededRows(llvm::ArrayRef<Region> regions, const Operations &operations,
                    const llvm::DominatorTree &dominators);

/// An i64 from 1 to `rows`: the rows of a block that matter. It is computed as early as possible.
llvm::Value *emitRowCount(const RowBounds &bounds, unsigned rows, llvm::Function &function);

} // namespace weft::matrix
