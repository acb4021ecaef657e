// Moving rectangles of bytes. Each touches exactly the bytes of its rectangles, which do not overlap.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/ir/rows.h"

namespace weft::matrix {

/// `line` is an i64.
void copyLine(const MatrixEmitter &out, Rows to, Rows from, llvm::Value *line, unsigned lineBytes);
void copyLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned lineBytes);

/// The same for sizes that are known only at run time. They are i64 values, and may be 0.
void copyLines(const MatrixEmitter &out, Rows to, Rows from, llvm::Value *lines, llvm::Value *lineBytes);

/// Unit j of line i becomes unit i of line j. `from` has `lines` lines of `units` units.
void transposeLines(const MatrixEmitter &out, Rows to, Rows from, unsigned lines, unsigned units, unsigned unitBytes);

/// Between the rows of a right operand and its packed lines.
void regroup(const MatrixEmitter &out, const View &to, const View &from);

} // namespace weft::matrix
