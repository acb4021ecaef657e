#include "opt/matrix/tiles/batch_kernel.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/copies.h"
#include "opt/matrix/tiles/instructions.h"
#include "opt/matrix/tiles/request.h"

namespace weft::matrix {
namespace {

using namespace llvm;

class TileKernel {
public:
    TileKernel(const MatrixEmitter &out, const CallInst &mad, const KernelArguments &arguments)
        : out(out), builder(out.builder), kind(productKindOf(mad)), arguments(arguments), whole(matrixOf(mad).view()),
          left(matrixOf(mad, Operand::Left).view()), right(matrixOf(mad, Operand::Right).view()) {}

    void emit(Value *startsAtZero) {
        Value *rows = out.smaller(arguments.usedRows, arguments.endRow);
        emitIf(
            builder, builder.CreateICmpEQ(rows, out.number(whole.shape.rows)),
            [&] { emitIf(builder, startsAtZero, [&] { emitAllRows(true); }, [&] { emitAllRows(false); }); },
            [&] { emitFirstRows(rows); });
    }

private:
    void emitAllRows(bool startsAtZero) {
        forEachPart(builder, whole.shape.rows, kTileBlock.rows, [&](Span rows) {
            forEachPart(builder, whole.shape.columns, kTileBlock.columns, [&](Span columns) {
                const View block = addProducts({rows, columns}, startsAtZero, nullptr);
                requestCopy(builder, partOf(whole, arguments.result, {rows, columns}), block);
            });
        });
    }

    /// At the lower edge of an array a block is one tile high, and has just the rows that exist.
    void emitFirstRows(Value *count) {
        forEachPart(builder, whole.shape.rows, kTileRows, [&](Span rows) {
            Value *first = rows.start(builder);
            emitIf(builder, builder.CreateICmpULT(first, count), [&] {
                Value *existing = out.smaller(builder.CreateSub(count, first), out.number(rows.size));
                forEachPart(builder, whole.shape.columns, kTileBlock.elements() / kTileRows, [&](Span columns) {
                    const View block = addProducts({rows, columns}, /*startsAtZero=*/false, existing);
                    const Rows result = partOf(whole, arguments.result, {rows, columns}).lines;
                    emitLoop(builder, existing, {},
                             [&](Value *row) { copyLine(out, result, block.lines, row, block.lineBytes()); });
                });
            });
        });
        KernelArguments rest = arguments;
        rest.firstRow = count;
        emitIf(builder, builder.CreateICmpULT(count, arguments.endRow),
               [&] { callKernelForAbsentRows(out, kind, whole.shape, rest); });
    }

    /// A part of a matrix like `view` that lies at `lines`.
    View partOf(View view, Rows lines, const Piece &part) {
        view.lines = lines;
        view.lines.first = view.address(builder, part);
        view.shape = {part.rows.size, part.columns.size};
        return view;
    }

    /// Returns the block's own home, for which place-matrix-tiles substitutes tiles.
    View addProducts(const Piece &part, bool startsAtZero, Value *existingRows) {
        const unsigned bytes = part.lanes() * kGroupBytes, groups = right.shape.rows / right.group;
        const View block =
            View::dense(out.allocateBytes(bytes, "block"), whole.element, {part.rows.size, part.columns.size});
        if (startsAtZero)
            builder.CreateMemSet(block.lines.first, builder.getInt8(0), bytes, Align(1));
        else
            requestCopy(builder, block, partOf(whole, arguments.initial, part));

        const Span depth = Span::at(builder, 0, left.shape.columns);
        emitLoop(builder, arguments.count, {}, [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            emitLoop(builder, builder.CreateExactUDiv(step.groups, out.number(groups)), {}, [&](Value *product) {
                ProductRequest request{
                    .kind = kind,
                    .left = partOf(left, step.left.after(builder, out.times(product, left.lineBytes())),
                                   {part.rows, depth}),
                    .right =
                        partOf(right, step.right.below(builder, out.times(product, groups)), {depth, part.columns}),
                    .position = builder.getCurrentDebugLocation()};
                request.left.existingRows = existingRows;
                requestProducts(builder, block, /*startsAtZero=*/false, request);
            });
        });
        return block;
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    ProductKind kind;
    KernelArguments arguments;
    /// Only their shapes and layouts matter.
    View whole, left, right;
};

} // namespace

bool fitsInTiles(const MatrixShape &sum) {
    return tilesIn(sum.rows, sum.lineBytes()) + 2 <= kTileCount;
}

void emitTileKernel(const MatrixEmitter &out, const CallInst &mad, const KernelArguments &arguments,
                    Value *startsAtZero) {
    TileKernel(out, mad, arguments).emit(startsAtZero);
}

} // namespace weft::matrix
