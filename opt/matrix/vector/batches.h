// Carries out the plan for products (plan.h). The calls that a batch replaces are left for the caller to erase.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/vector/plan.h"

namespace weft::matrix {

void emitBatch(const MatrixEmitter &out, const Batch &batch);

} // namespace weft::matrix
