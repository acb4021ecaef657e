// Carries out the plan for products (plan.h). The calls that a batch replaces are left for the caller to erase.
#pragma once

#include "opt/matrix/emitter.h"
#include "opt/matrix/plan.h"

namespace weft {

/// In vector registers.
void emitBatch(const MatrixEmitter &out, const Batch &batch);

/// As one `__ispc_matrix_product`.
void emitTileProduct(const MatrixEmitter &out, const Step &step);

} // namespace weft
