// The oracle's matrices. Each is a value, whose elements are held row by row.
#include "tests/random/interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <cmath>

namespace weft::random {

void Interpreter::moveMatrix(const Stmt &stmt) {
    const Variable &matrix = program.variables[stmt.variable];
    const auto operands =
        llvm::map_to_vector(llvm::drop_begin(stmt.exprs), [&](const Expr &expr) { return known(expr); });
    const Value stride = operands[0];
    const bool isChecked = operands.size() > 1;
    const bool isStore = stmt.kind == Stmt::MatrixStore;
    const bool isColumnMajor = stmt.labels[0] == Stmt::ColumnMajor;
    // The packed layout interleaves so many rows.
    const Value group = stmt.labels[0] == Stmt::Packed ? 4 / bytesOf(matrix.type) : 1;
    if (isStore)
        require(std::abs(stride) >= (isColumnMajor ? matrix.rows : matrix.length * group));

    const Value start = locate(stmt.exprs[0]);
    for (const auto [index, element] : llvm::enumerate(slots[stmt.variable])) {
        if (isStore && !require(element.has_value()))
            return;
        const Value row = static_cast<Value>(index / matrix.length) + (isChecked ? operands[3] : 0);
        const Value column = static_cast<Value>(index % matrix.length) + (isChecked ? operands[4] : 0);
        if (isChecked && (row < 0 || row >= operands[1] || column < 0 || column >= operands[2])) {
            element = isStore ? element : Scalar();
            continue;
        }
        const Value offset =
            isColumnMajor ? column * stride + row : row / group * stride + column * group + row % group;
        element = access(program.views[stmt.exprs[0].id].buffer, (start + offset) * bytesOf(matrix.type), matrix.type,
                         isStore ? element : std::nullopt);
    }
}

void Interpreter::multiplyMatrices(const Stmt &stmt) {
    const auto numbersOf = [&](unsigned id) {
        const Type type = program.variables[id].type;
        return llvm::map_to_vector(slots[id], [&](const std::optional<Scalar> &element) {
            const Value bits = require(element.has_value()) ? element->bits : 0;
            return isFloating(type) ? toReal(bits, type) : static_cast<double>(bits);
        });
    };
    const auto left = numbersOf(stmt.labels[0]);
    const auto right = numbersOf(stmt.labels[1]);
    const Variable &result = program.variables[stmt.variable];
    const unsigned depth = program.variables[stmt.labels[0]].length;
    for (auto [index, start] : llvm::enumerate(numbersOf(stmt.variable))) {
        double sum = start;
        double magnitude = std::abs(sum);
        for (unsigned step = 0; step < depth; ++step) {
            const double product =
                left[index / result.length * depth + step] * right[step * result.length + index % result.length];
            sum += product;
            magnitude += std::abs(product);
        }
        // Whole numbers of this size add without rounding, in any order. Integer sums wrap.
        require(!isFloating(result.type) || magnitude < 0x1p24);
        slots[stmt.variable][index] = Scalar{wrap(fromWhole(static_cast<Value>(sum), result.type), result.type)};
    }
}

void Interpreter::executeOnMatrix(const Stmt &stmt) {
    const unsigned columns = program.variables[stmt.variable].length;
    switch (stmt.kind) {
    case Stmt::MatrixFill:
        llvm::fill(slots[stmt.variable], evaluate(stmt.exprs[0]));
        break;
    case Stmt::MatrixMultiply:
        multiplyMatrices(stmt);
        break;
    case Stmt::MatrixCopy:
        slots[stmt.variable] = slots[stmt.labels[0]];
        break;
    case Stmt::MatrixMap:
        for (const auto [index, element] : llvm::enumerate(slots[stmt.variable])) {
            slots[stmt.labels[0]][0] = element;
            slots[stmt.labels[1]][0] = Scalar{static_cast<Value>(index / columns)};
            slots[stmt.labels[2]][0] = Scalar{static_cast<Value>(index % columns)};
            element = evaluate(stmt.exprs[0]);
        }
        break;
    default:
        moveMatrix(stmt);
    }
}

} // namespace weft::random
