// A kernel takes one register block of sums at a time through all the steps, so that each sum is loaded and stored
// once. Kernels depend only on the kind and the size of the sums, so a module seldom has more than two.
#include "opt/matrix/tile_calls/kernel.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/tiles/helpers.h"
#include "opt/matrix/tiles/instructions.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr unsigned kTileColumns = kTileRowBytes / 4;

void emitBlock(IRBuilderBase &builder, const Target &target, const ProductSteps &steps, BlockShape shape,
               Value *firstRow, unsigned firstColumn) {
    const auto tileOf = [&](unsigned column) { return (firstColumn + column) / kTileColumns; };
    const auto byteOf = [&](unsigned column) { return (firstColumn + column) % kTileColumns * 4; };
    Value *sumOffset = builder.CreateMul(firstRow, builder.getInt64(kTileRowBytes));
    const auto sumAt = [&](unsigned row, unsigned column) {
        return ir::offsetBy(builder, builder.CreatePtrAdd(steps.sums[tileOf(column)], sumOffset),
                            row * kTileRowBytes + byteOf(column));
    };

    SumBlock block(builder, Scheme::choose(target, steps.kind, steps.rows), shape);
    block.load(sumAt);
    emitLoop(builder, steps.count, block.values(), [&](Value *step) {
        Value *offset = builder.CreateMul(step, steps.sourceStride);
        const auto rowsOf = [&](Value *source) {
            return TileSource::load(builder, builder.CreatePtrAdd(source, offset));
        };
        const Rows left = rowsOf(steps.left).below(builder, firstRow);
        SmallVector<Rows, 4> rights(steps.rights.size());
        for (unsigned tile = tileOf(0); tile <= tileOf(shape.columns - 1); ++tile)
            rights[tile] = rowsOf(steps.rights[tile]);
        block.addGroups(
            steps.groups, [&](unsigned row) { return left.below(builder, builder.getInt64(row)).first; },
            [&](unsigned column) { return rights[tileOf(column)].after(builder, builder.getInt64(byteOf(column))); });
    });
    block.store(sumAt);
}

void emitKernel(IRBuilderBase &builder, const Target &target, const ProductSteps &steps) {
    const unsigned columns = steps.sums.size() * kTileColumns;
    const BlockShape shape = Scheme::choose(target, steps.kind, steps.rows).chooseBlock({steps.rows, columns});
    for (unsigned column = 0; column < columns; column += shape.columns)
        forEachBlockOfRows(builder, steps.rows, shape.rows, nullptr, [&](ArrayRef<Span> rows) {
            emitBlock(builder, target, steps, {static_cast<unsigned>(rows.size()), shape.columns},
                      rows.front().start(builder), column);
        });
}

void callKernel(IRBuilderBase &builder, const Target &target, const ProductSteps &steps) {
    const unsigned width = steps.sums.size();
    SmallVector<Value *> arguments = {steps.groups, steps.count, steps.sourceStride, steps.left};
    append_range(arguments, concat<Value *const>(steps.rights, steps.sums));
    const std::string name =
        formatv("weft.tiles.kernel{0}.{1}x{2}", static_cast<unsigned>(steps.kind), steps.rows, width * kTileColumns);
    callRoutine(builder, name, arguments, [&](IRBuilderBase &builder, ArrayRef<Value *> parameters) {
        emitKernel(builder, target,
                   {steps.kind, steps.rows, parameters[0], parameters[1], parameters[2], parameters[3],
                    SmallVector<Value *, 4>(parameters.slice(4, width)),
                    SmallVector<Value *, 4>(parameters.take_back(width))});
    });
}

} // namespace

void TileSource::store(IRBuilderBase &builder, Value *source, const Rows &rows) {
    builder.CreateStore(rows.first, source);
    builder.CreateStore(rows.stride, ir::offsetBy(builder, source, kBytes / 2));
}

Rows TileSource::load(IRBuilderBase &builder, Value *source) {
    return {builder.CreateLoad(builder.getPtrTy(), source),
            builder.CreateLoad(builder.getInt64Ty(), ir::offsetBy(builder, source, kBytes / 2))};
}

void emitProductSteps(IRBuilderBase &builder, const Target &target, const ProductSteps &steps) {
    const bool ignoresMxcsr =
        hasIntegerSums(steps.kind) || (steps.kind == ProductKind::BFloat16 && target.has("avx512bf16"));
    if (ignoresMxcsr) {
        callKernel(builder, target, steps);
        return;
    }
    // As the tiles do: round to nearest, flush denormals in and out, trap on nothing and leave no flag behind.
    constexpr unsigned kTileMxcsr = 0x9fc0;
    Value *saved = allocateBytes(builder, 8, "mxcsr");
    Value *wanted = ir::offsetBy(builder, saved, 4);
    builder.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {saved});
    builder.CreateStore(builder.getInt32(kTileMxcsr), wanted);
    builder.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, {wanted});
    callKernel(builder, target, steps);
    builder.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, {saved});
}

} // namespace weft::matrix
