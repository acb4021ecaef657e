// Random code on <matrix.isph>: a sum of products, whose operands and result may share memory.
#include "tests/random/generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::random {

/// The order of a matrix's floating-point additions is open, so its elements are whole and small.
void Generator::addMatrixBuffers() {
    const std::vector<Type> types = program.isIntegerOnly
                                        ? std::vector{Type::Int32, Type::Int32, Type::Int8, Type::UInt8}
                                        : std::vector<Type>(kOrdinaryBuffers, Type::Float);
    for (const Type type : types)
        program.buffers.push_back({.fields = {type}, .bits = isFloating(type) ? 3U : 24U});
}

Stmt Generator::moveMatrix(Stmt::Kind kind, unsigned matrix) {
    const Variable &moved = program.variables[matrix];
    std::vector<unsigned> views;
    llvm::copy_if(scope.views, std::back_inserter(views),
                  [&](unsigned view) { return access(view, constant(0)).type == moved.type; });
    const bool isChecked = chance(20);
    Stmt::Layout layout = chance(75) ? Stmt::RowMajor : Stmt::ColumnMajor;
    if (moved.shape == Variable::MatrixB && !isChecked && chance(30))
        layout = Stmt::Packed;

    const unsigned rowLength = layout == Stmt::ColumnMajor ? moved.rows
                               : layout == Stmt::Packed    ? moved.length * 4 / bytesOf(moved.type)
                                                           : moved.length;
    Expr stride = constant(rowLength + pick({0, 0, 0, 3}));
    if (chance(20))
        stride = operation(Op::Add, {stride, parameter(kHeight)});
    if (chance(8))
        stride = operation(Op::Negate, {stride});
    const Expr start = scope.counters.empty() ? constant(pick({0, 0, 0, 5}))
                                              : with(Op::Multiply, read(scope.counters.back()), pick({0, 1, 16, 64}));

    Stmt result{.kind = kind, .exprs = {access(pick(views), start), stride}, .variable = matrix, .labels = {layout}};
    if (isChecked) {
        const auto bound = [&](unsigned size) {
            return chance(50) ? constant(between(1, static_cast<int>(size))) : with(Op::Min, parameter(kLength), size);
        };
        const auto corner = [&] { return chance(50) ? constant(0) : parameter(kSmall); };
        llvm::append_values(result.exprs, bound(moved.rows), bound(moved.length), corner(), corner());
    }
    return result;
}

Stmt Generator::mapMatrix(unsigned matrix) {
    const Type type = program.variables[matrix].type;
    const int element = static_cast<int>(addVariable({.name = "v", .type = type}));
    const int row = static_cast<int>(addVariable({.name = "row", .bits = 6}));
    const int column = static_cast<int>(addVariable({.name = "column", .bits = 6}));
    const Expr term = operation(Op::Subtract, {with(Op::Multiply, read(row), between(0, 3)), read(column)});
    return {.kind = Stmt::MatrixMap,
            .exprs = {operation(pick({Op::Add, Op::Subtract, Op::Max}), {read(element), cast(term, type)})},
            .variable = matrix,
            .labels = {element, row, column}};
}

void Generator::addMatrixPhase() {
    const llvm::SaveAndRestore outer(scope);
    const bool isInteger = program.isIntegerOnly;
    const Type sumType = isInteger ? Type::Int32 : Type::Float;
    const unsigned rows = pick({1U, 3U, 4U, 4U, 8U, 16U, 32U});
    const unsigned columns = pick({16U, 16U, 16U, 32U, 32U, 48U, 64U});
    const unsigned depth = pick({1U, 2U, 4U, 8U, 16U}) * (isInteger ? 4 : pick({1, 2}));
    const auto declareMatrix = [&](Block &block, Variable::Shape shape, unsigned height, unsigned width) {
        const bool isNarrow = isInteger && shape != Variable::MatrixAccumulator;
        const unsigned id = addVariable({.name = "m",
                                         .type = isNarrow ? pick({Type::Int8, Type::UInt8}) : sumType,
                                         .isVarying = false,
                                         .shape = shape,
                                         .length = width,
                                         .rows = height});
        block.push_back({.kind = Stmt::Declare, .variable = id});
        return id;
    };
    const auto initialise = [&](Block &block, unsigned matrix, int fillPercent) {
        const Expr filler = constant(between(0, 2), program.variables[matrix].type);
        block.push_back(chance(fillPercent) ? Stmt{.kind = Stmt::MatrixFill, .exprs = {filler}, .variable = matrix}
                                            : moveMatrix(Stmt::MatrixLoad, matrix));
    };

    Block body;
    unsigned sum = declareMatrix(body, Variable::MatrixAccumulator, rows, columns);
    initialise(body, sum, 60);
    const unsigned left = declareMatrix(body, Variable::MatrixA, rows, depth);
    const unsigned right = declareMatrix(body, Variable::MatrixB, depth, columns);

    const bool loops = chance(60);
    const unsigned counter = addVariable({.name = "k", .isVarying = false, .bits = 3});
    Block step;
    for (const unsigned operand : {left, right}) {
        const bool isInLoop = loops && chance(80);
        scope.counters.assign(isInLoop, counter);
        initialise(isInLoop ? step : body, operand, 5);
    }
    scope.counters.assign(loops, counter);
    // A store between a load and its use, or between two products.
    if (chance(25))
        step.push_back(moveMatrix(Stmt::MatrixStore, pick({sum, left, right})));
    step.push_back(
        {.kind = Stmt::MatrixMultiply, .variable = sum, .labels = {static_cast<int>(left), static_cast<int>(right)}});
    if (loops)
        body.push_back({.kind = Stmt::Loop,
                        .exprs = {chance(50) ? parameter(kHeight) : constant(between(1, 3)), constant(1, Type::Bool)},
                        .blocks = {step},
                        .variable = counter});
    else
        llvm::append_range(body, step);
    scope.counters.clear();

    if (chance(15)) {
        const int original = static_cast<int>(sum);
        sum = declareMatrix(body, Variable::MatrixAccumulator, rows, columns);
        body.push_back({.kind = Stmt::MatrixCopy, .variable = sum, .labels = {original}});
    }
    // The elements must divide evenly among the widest gang.
    if (rows * columns % 64 == 0 && chance(30))
        body.push_back(mapMatrix(sum));
    body.push_back(moveMatrix(Stmt::MatrixStore, sum));
    program.phases.push_back({.form = Phase::Uniform, .body = std::move(body)});
}

} // namespace weft::random
