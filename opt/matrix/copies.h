// Moving rectangles of bytes. Each touches exactly the bytes of its rectangles, which do not overlap.
#pragma once

#include "opt/matrix/emitter.h"
#include "opt/products/sum_block.h"

namespace weft {

void copyLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned lineBytes);

/// The same for sizes that are known only at run time. They are i64 values, and may be 0.
void copyLines(const MatrixEmitter &out, Rows to, Rows from, llvm::Value *lines, llvm::Value *lineBytes);

/// Unit j of line i becomes unit i of line j. `from` has `lines` lines of `units` units.
void transposeLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned units, unsigned unitBytes);

/// Between the rows of a right operand and its packed lines.
void packRows(const MatrixEmitter &out, Rows lines, Rows rows, const MatrixShape &shape);
void unpackRows(const MatrixEmitter &out, Rows rows, Rows lines, const MatrixShape &shape);

} // namespace weft
