// `foreach`, `foreach_tiled`, `foreach_active` and `foreach_unique`.
//
// A gang covers a box of the range: one row for `foreach`, and as near a cube as can be for `foreach_tiled`. The body
// is emitted once, under the mask of the lanes inside the range. The pass split-foreach copies it for the whole boxes.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

namespace weft {

llvm::SmallVector<unsigned> gangSpans(std::size_t dimensions, bool isTiled, unsigned width) {
    llvm::SmallVector<unsigned> spans(dimensions, 1);
    for (unsigned doubling = 0; (1U << doubling) < width; ++doubling)
        spans[dimensions - 1 - (isTiled ? doubling % dimensions : 0)] *= 2;
    return spans;
}

/// One dimension of the range.
struct FunctionEmitter::Axis {
    llvm::Value *begin = nullptr;
    llvm::Value *end = nullptr;
    /// The end of the last box that fits.
    llvm::Value *wholeEnd = nullptr;
    /// The size of a box, and each lane's place in it.
    unsigned span = 1;
    llvm::Constant *offsets = nullptr;
    /// The start of the current box.
    llvm::Value *position = nullptr;
};

/// A bound in the width of `index`. One that does not fit stops the program.
llvm::Value *FunctionEmitter::emitBound(const Expr &bound, const Variable &index) {
    llvm::Value *value = emitValue(bound);
    llvm::Type *type = representation.laneType(index.type);
    if (value->getType() == type)
        return value;
    setPosition(bound.location);
    llvm::Value *narrow = builder.CreateTrunc(value, type);
    llvm::Value *name = module.stringConstant(index.name);
    stopIf(builder.CreateICmpNE(builder.CreateSExt(narrow, value->getType()), value), bound.location,
           "the bound %lld does not fit in the 32-bit index '%s'; write 'foreach (int64 %s = ...)'",
           {value, name, name});
    return narrow;
}

void FunctionEmitter::emitForeach(const Foreach &loop) {
    llvm::Value *before = mask;
    const unsigned width = module.target.width;
    llvm::SmallVector<Axis> axes;
    for (const unsigned span : gangSpans(loop.dimensions.size(), loop.isTiled, width))
        axes.push_back({.span = span});

    unsigned lanesPerStep = width;
    for (auto [axis, dimension] : llvm::zip(axes, loop.dimensions)) {
        axis.begin = emitBound(*dimension.begin, *dimension.index);
        axis.end = emitBound(*dimension.end, *dimension.index);
        lanesPerStep /= axis.span;
        llvm::SmallVector<llvm::Constant *, 16> offsets;
        for (unsigned lane = 0; lane < width; ++lane)
            offsets.push_back(llvm::ConstantInt::get(axis.begin->getType(), lane / lanesPerStep % axis.span));
        axis.offsets = llvm::ConstantVector::get(offsets);
    }

    setPosition(loop.location);
    Axis &row = axes.back();
    llvm::Value *isEmpty = builder.CreateICmpSGE(row.begin, row.end);
    emitEither(isEmpty, [&](bool which) {
        if (!which) {
            llvm::Value *excess = builder.CreateAnd(builder.CreateSub(row.end, row.begin), row.span - 1);
            row.wholeEnd = builder.CreateNSWSub(row.end, excess);
            emitForeachAxis(loop, axes, 0, nullptr, nullptr);
        }
        return nullptr;
    });
    rejoin(before, /*lanesMayHaveLeft=*/false);
}

/// `lanes` are those inside the range in the outer dimensions, and `isWhole` says whether that is all of them. Both
/// are null while boxes are one deep.
void FunctionEmitter::emitForeachAxis(const Foreach &loop, llvm::MutableArrayRef<Axis> axes, unsigned depth,
                                      llvm::Value *lanes, llvm::Value *isWhole) {
    Axis &axis = axes[depth];
    const auto lanesInside = [&](llvm::Value *room) {
        llvm::Value *inside = axis.span == module.target.width
                                  ? callBuiltin(builder, Builtin::FirstLanes, representation.maskType(), room)
                                  : builder.CreateICmpULT(axis.offsets, splat(room));
        return lanes ? builder.CreateAnd(lanes, inside) : inside;
    };
    if (depth + 1 < axes.size()) {
        emitCountedLoop(axis.begin, axis.end, axis.span, axis.span == 1, [&](llvm::Value *position) {
            axis.position = position;
            if (axis.span == 1)
                return emitForeachAxis(loop, axes, depth + 1, lanes, isWhole);
            llvm::Value *room = builder.CreateSub(axis.end, position);
            llvm::Value *fits = builder.CreateICmpUGE(room, llvm::ConstantInt::get(room->getType(), axis.span));
            emitForeachAxis(loop, axes, depth + 1, lanesInside(room),
                            isWhole ? builder.CreateAnd(isWhole, fits) : fits);
        });
        return;
    }

    llvm::Value *wholeEnd = isWhole ? builder.CreateSelect(isWhole, axis.wholeEnd, axis.begin) : axis.wholeEnd;
    llvm::BranchInst *backEdge = emitCountedLoop(axis.begin, axis.end, axis.span, false, [&](llvm::Value *position) {
        axis.position = position;
        llvm::Value *inside = lanesInside(builder.CreateSub(axis.end, position));
        emitGang(loop, axes,
                 callBuiltin(builder, Builtin::ForeachGang, inside->getType(),
                             {inside, position, wholeEnd, axis.end, builder.getInt1(!isWhole)}));
    });
    annotateLoop(*backEdge, loop.unrolling, kForeachLoop);
}

void FunctionEmitter::emitGang(const Foreach &loop, llvm::ArrayRef<Axis> axes, llvm::Value *lanes) {
    inScope(loop.location, [&] {
        setMask(lanes);
        for (auto [axis, dimension] : llvm::zip(axes, loop.dimensions)) {
            llvm::Value *index = splat(axis.position);
            define(*dimension.index, axis.span == 1 ? index : builder.CreateNSWAdd(index, axis.offsets));
        }
        emitIteration(lanes, *loop.body);
    });
    setPosition(loop.location);
}

void FunctionEmitter::emitForeachActive(const ForeachActive &loop) {
    llvm::Value *before = mask;
    forEachLane([&](llvm::Value *lane) {
        inScope(loop.location, [&] {
            define(*loop.lane, lane);
            llvm::Value *number = splat(builder.CreateTrunc(lane, builder.getInt32Ty()));
            emitIteration(builder.CreateICmpEQ(representation.laneNumbers(builder.getInt32Ty()), number), *loop.body);
        });
        setPosition(loop.location);
    });
    rejoin(before, /*lanesMayHaveLeft=*/false);
}

void FunctionEmitter::emitForeachUnique(const ForeachUnique &loop) {
    forEachDistinct(splat(emitValue(*loop.values)), [&](llvm::Value *value, llvm::Value *lanes) {
        inScope(loop.location, [&] {
            define(*loop.value, value);
            emitIteration(lanes, *loop.body);
        });
        setPosition(loop.location);
    });
}

} // namespace weft
