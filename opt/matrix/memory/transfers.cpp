#include "opt/matrix/memory/transfers.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/copies.h"

#include <numeric>

namespace weft::matrix {
namespace {

using namespace llvm;

enum class Direction : std::uint8_t { Load, Store };

std::string routineName(StringRef action, Direction direction, const StoredBlock &block) {
    constexpr std::array kLayouts{"rows", "columns", "packed"};
    return formatv("{0}{1}.{2}.{3}", direction == Direction::Load ? "load" : "store", action,
                   kLayouts[static_cast<unsigned>(block.layout)], nameOf(block.shape));
}

/// The destination and the source, of something on the matrix's side and something on the array's.
template <typename T> std::pair<T, T> toAndFrom(Direction direction, T matrixSide, T arraySide) {
    return direction == Direction::Load ? std::pair(matrixSide, arraySide) : std::pair(arraySide, matrixSide);
}

/// The bytes from the start of the array to an element.
Value *offsetOf(const MatrixEmitter &out, const StoredBlock &block, Value *row, Value *column) {
    IRBuilderBase &builder = out.builder;
    Value *line = row;
    Value *position = column;
    if (block.layout == MatrixLayout::ColumnMajor) {
        std::swap(line, position);
    } else if (block.layout == MatrixLayout::Packed) {
        const unsigned group = block.group();
        line = builder.CreateAShr(row, Log2_32(group));
        Value *inGroup = builder.CreateAnd(row, group - 1);
        position = builder.CreateAdd(out.times(column, group), inGroup);
    }
    return out.times(builder.CreateAdd(builder.CreateMul(line, block.stride), position), block.shape.elementBytes());
}

Value *startsOnLine(const MatrixEmitter &out, const StoredBlock &block) {
    if (block.layout != MatrixLayout::Packed)
        return out.builder.getTrue();
    return out.builder.CreateIsNull(out.builder.CreateAnd(block.bounds->row, block.group() - 1));
}

void convert(const MatrixEmitter &out, Direction direction, const StoredBlock &block, Rows home, Rows lines) {
    const MatrixShape &shape = block.shape;
    const auto [to, from] = toAndFrom(direction, home, lines);
    if (block.isLikeHome())
        return copyLines(out, to, from, shape.lines(), shape.lineBytes());
    if (block.layout == MatrixLayout::RowMajor) {
        const View packed{
            home, out.builder.getIntNTy(8 * shape.elementBytes()), {shape.rows, shape.columns}, shape.rowsPerLine()};
        const auto [toView, fromView] = toAndFrom(direction, packed, View{lines, packed.element, packed.shape});
        return regroup(out, toView, fromView);
    }
    // A column of a right operand is a run of groups, one from each packed line.
    const auto [units, count] = toAndFrom(direction, shape.lines(), shape.columns);
    transposeLines(out, to, from, count, units, shape.elementBytes() * shape.rowsPerLine());
}

/// Moves a whole block, whose lines are `lines`.
void moveWhole(const MatrixEmitter &caller, Direction direction, const StoredBlock &block, Value *home, Rows lines) {
    const MatrixShape &shape = block.shape;
    caller.call(routineName("", direction, block), {home, lines.first, lines.stride},
                [&](const MatrixEmitter &out, ArrayRef<Value *> parameters) {
                    convert(out, direction, block, Matrix{parameters[0], shape}.lines(out.builder),
                            {parameters[1], parameters[2]});
                });
}

/// Moves the window's rows from `firstRow` on, an element at a time, for a packed block.
void moveElements(const MatrixEmitter &out, Direction direction, const StoredBlock &block, Value *home,
                  const Window &window, Value *firstRow) {
    IRBuilderBase &builder = out.builder;
    Type *element = builder.getIntNTy(8 * block.shape.elementBytes());
    Value *rows = builder.CreateSub(window.endRow, firstRow);
    Value *columns = builder.CreateSub(window.endColumn, window.firstColumn);
    emitIf(builder, builder.CreateIsNotNull(builder.CreateMul(rows, columns)), [&] {
        emitLoop(builder, rows, {}, [&](Value *index) {
            Value *row = builder.CreateAdd(firstRow, index);
            Value *inHome = offsetOf(out, blockOf(Matrix{home, block.shape}), row, window.firstColumn);
            Value *arrayRow = builder.CreateAdd(block.bounds->row, row);
            Value *inArray =
                offsetOf(out, block, arrayRow, builder.CreateAdd(block.bounds->column, window.firstColumn));
            Value *homeStart = builder.CreatePtrAdd(home, inHome);
            const auto [to, from] = toAndFrom(
                direction, Rows{homeStart, out.number(block.shape.rowsPerLine() * block.shape.elementBytes())},
                Rows{builder.CreatePtrAdd(block.base, inArray), out.number(kGroupBytes)});
            emitLoop(builder, columns, {}, [&](Value *column) {
                Value *value = builder.CreateAlignedLoad(element, from.below(builder, column).first, Align(1));
                builder.CreateAlignedStore(value, to.below(builder, column).first, Align(1));
            });
        });
    });
}

/// Moves the part of the block inside the array to or from `dense`, a whole block in the same layout.
void moveWindow(const MatrixEmitter &out, Direction direction, const StoredBlock &block, Rows dense) {
    IRBuilderBase &builder = out.builder;
    const Window window = windowOf(builder, block.shape, *block.bounds);
    auto [firstLine, endLine, firstUnit, endUnit] = window;
    unsigned unitBytes = block.shape.elementBytes();
    if (block.layout == MatrixLayout::ColumnMajor) {
        std::swap(firstLine, firstUnit);
        std::swap(endLine, endUnit);
    } else if (block.layout == MatrixLayout::Packed) {
        // The lines of the array and of the block must match, and the array's last line may have gaps.
        Value *group = out.number(block.shape.rowsPerLine());
        Value *isOnLine = startsOnLine(out, block);
        firstLine = builder.CreateUDiv(window.firstRow, group);
        endLine = builder.CreateSelect(isOnLine, builder.CreateUDiv(window.endRow, group), firstLine);
        unitBytes = kGroupBytes;
        moveElements(out, direction, block, dense.first, window,
                     builder.CreateSelect(isOnLine, builder.CreateMul(endLine, group), window.firstRow));
    }
    Value *skipped = out.times(firstUnit, unitBytes);
    const Rows inArray = emitLinesOf(out, block).below(builder, firstLine).after(builder, skipped);
    const auto [to, from] = toAndFrom(direction, dense.below(builder, firstLine).after(builder, skipped), inArray);
    Value *lineBytes = out.times(builder.CreateSub(endUnit, firstUnit), unitBytes);
    copyLines(out, to, from, builder.CreateSub(endLine, firstLine), lineBytes);
}

void clear(const MatrixEmitter &out, Value *first, unsigned bytes) {
    const unsigned step = std::gcd(bytes, 128U);
    Value *zeros = Constant::getNullValue(FixedVectorType::get(out.builder.getInt8Ty(), step));
    emitLoop(out.builder, bytes / step, [&](Value *index) {
        out.builder.CreateAlignedStore(zeros, out.builder.CreatePtrAdd(first, out.times(index, step)), Align(1));
    });
}

void moveEdge(const MatrixEmitter &out, Direction direction, const StoredBlock &block, Value *home) {
    if (block.isRagged()) {
        if (direction == Direction::Load)
            clear(out, home, block.shape.bytes());
        const Window window = windowOf(out.builder, block.shape, *block.bounds);
        return moveElements(out, direction, block, home, window, window.firstRow);
    }
    const Rows dense{block.isLikeHome() ? home : out.allocateBytes(block.shape.bytes(), "dense"),
                     out.number(block.lineBytes())};
    if (direction == Direction::Load) {
        clear(out, dense.first, block.shape.bytes());
        moveWindow(out, direction, block, dense);
    }
    if (!block.isLikeHome())
        moveWhole(out, direction, block, home, dense);
    if (direction == Direction::Store)
        moveWindow(out, direction, block, dense);
}

void callMoveEdge(const MatrixEmitter &caller, Direction direction, const StoredBlock &block, Value *home) {
    const auto [height, width, row, column] = block.bounds.value_or(Bounds{
        caller.number(block.shape.rows), caller.number(block.shape.columns), caller.number(0), caller.number(0)});
    caller.call(routineName("_edge", direction, block), {home, block.base, block.stride, height, width, row, column},
                [&](const MatrixEmitter &out, ArrayRef<Value *> given) {
                    const Bounds bounds{given[3], given[4], given[5], given[6]};
                    moveEdge(out, direction, {block.shape, block.layout, given[1], given[2], bounds}, given[0]);
                });
}

void move(const MatrixEmitter &out, Direction direction, const StoredBlock &block, Value *home) {
    emitIf(
        out.builder, block.isRagged() ? out.builder.getFalse() : emitIsInside(out, block),
        [&] { moveWhole(out, direction, block, home, emitLinesOf(out, block)); },
        [&] { callMoveEdge(out, direction, block, home); });
}

} // namespace

void emitLoad(const MatrixEmitter &out, Value *home, const StoredBlock &block) {
    move(out, Direction::Load, block, home);
}

void emitStore(const MatrixEmitter &out, Value *home, const StoredBlock &block) {
    move(out, Direction::Store, block, home);
}

void emitLoadAtEdge(const MatrixEmitter &out, Value *home, const StoredBlock &block) {
    callMoveEdge(out, Direction::Load, block, home);
}

void emitStoreAtEdge(const MatrixEmitter &out, Value *home, const StoredBlock &block) {
    callMoveEdge(out, Direction::Store, block, home);
}

void emitPrefetch(const MatrixEmitter &out, const StoredBlock &block) {
    IRBuilderBase &builder = out.builder;
    const Rows lines = emitLinesOf(out, block);
    emitLoop(builder, block.lines(), [&](Value *index) {
        const Rows line = lines.below(builder, index);
        const auto prefetch = [&](unsigned offset) {
            emitPrefetch(builder, line.after(builder, out.number(offset)).first, Prefetch::ForReading);
        };
        for (unsigned offset = 0; offset < block.lineBytes(); offset += kCacheLineBytes)
            prefetch(offset);
        prefetch(block.lineBytes() - 1);
    });
}

Value *emitIsInside(const MatrixEmitter &out, const StoredBlock &block, Value *rows, Value *columns) {
    IRBuilderBase &builder = out.builder;
    if (!block.bounds)
        return builder.getTrue();
    const auto [height, width, row, column] = *block.bounds;
    return builder.CreateAnd({builder.CreateIsNotNeg(builder.CreateOr(row, column)),
                              builder.CreateICmpSLE(builder.CreateAdd(row, rows), height),
                              builder.CreateICmpSLE(builder.CreateAdd(column, columns), width),
                              startsOnLine(out, block)});
}

Value *emitIsInside(const MatrixEmitter &out, const StoredBlock &block) {
    return emitIsInside(out, block, out.number(block.shape.rows), out.number(block.shape.columns));
}

Rows emitLinesOf(const MatrixEmitter &out, const StoredBlock &block) {
    const Rows lines{block.base, out.times(block.stride, block.shape.elementBytes())};
    if (!block.bounds)
        return lines;
    return lines.after(out.builder, offsetOf(out, block, block.bounds->row, block.bounds->column));
}

} // namespace weft::matrix
