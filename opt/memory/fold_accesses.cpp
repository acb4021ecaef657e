// Removes the gathers and scatters that need no shuffle.
//
//   gather(p + <0,4,8,12>, m)              masked_load(p, m)
//   gather(p + <0,0,0,0>, m)               splat(load p), from spare memory if no lane may be on
//   gather(array + 16*k + <0,4,8,12>, m)   a load of each row of a small array of varying values, blended by k
//
// Lane 0 of the shape may be off, but the new access touches only what the lanes that are on did, or stays within a
// variable.
#include "opt/masks/known_mask.h"
#include "opt/memory/access.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"
#include "opt/memory/shape_analysis.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ConsecutiveAccess, Remark, "{0} of consecutive elements became one vector access", StringRef);
WEFT_DIAGNOSTIC(UniformAccess, Remark, "{0} with one address became a scalar access", StringRef);
WEFT_DIAGNOSTIC(SelectedRow, Remark, "{0} in an array of {1} varying values became blends", StringRef, std::int64_t);

class Folder {
public:
    Folder(Function &function, const DominatorTree &dominators, const PassContext &context)
        : context(context), shapes(dominators), masks(function, dominators), builder(function.getContext()) {}

    void fold(const Access &access) {
        const LaneShape shape = shapes.of(access.address()).shape;
        if (!shapes.symbols.pointerOf(shape))
            return;
        builder.SetInsertPoint(access.call);
        if (shape.isUniform())
            foldUniform(access, shapes.symbols.emit(builder, shape));
        else if (shape.stride() == access.elementBytes())
            foldConsecutive(access, shapes.symbols.emit(builder, shape.lane(0)));
        else if (shape.offsets().stride() == access.elementBytes())
            foldRows(access, shape);
    }

    Replacements replacements;

private:
    void foldConsecutive(const Access &access, Value *first) {
        remark(context, *access.call, ConsecutiveAccess, access.noun());
        const Align alignment(access.elementBytes() * (context.settings.forceAlignedMemory ? access.lanes() : 1));
        replacements.replace(access, emitConsecutive(builder, access, first, alignment));
    }

    void foldUniform(const Access &access, Value *address) {
        remark(context, *access.call, UniformAccess, access.noun());
        const MaskFacts facts = masks.factsOf(access.mask(), *access.call);
        const Align alignment(access.elementBytes());
        const bool mayBeOff = !facts.anyOn();
        if (mayBeOff)
            address = builder.CreateSelect(builder.CreateIsNotNull(maskBits(builder, access.mask())), address,
                                           spare.addressFor(builder, access));
        if (access.isStore()) {
            Value *lane = facts.allOn() ? builder.getInt32(access.lanes() - 1) : highestLane(access.mask());
            builder.CreateAlignedStore(builder.CreateExtractElement(access.stored(), lane), address, alignment);
            return replacements.replace(access, nullptr);
        }
        Value *element = builder.CreateAlignedLoad(access.type()->getElementType(), address, alignment);
        replacements.replace(
            access, builder.CreateVectorSplat(access.lanes(), mayBeOff ? builder.CreateFreeze(element) : element));
    }

    Value *highestLane(Value *mask) {
        Value *bits = builder.CreateOr(builder.CreateZExt(maskBits(builder, mask), builder.getInt64Ty()), 1);
        return builder.CreateXor(builder.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder.getTrue()), 63);
    }

    /// `variable + rowBytes * k + consecutive offsets`, where the variable has room for few values of k.
    void foldRows(const Access &access, const LaneShape &shape) {
        if (shape.terms().size() != 2)
            return;
        const Symbol pointer = *shapes.symbols.pointerOf(shape);
        const LaneShape::Term &rowTerm = shape.terms()[shape.terms()[0].product[0] == pointer ? 1 : 0];
        Value *variable = shapes.symbols.valueOf(pointer);
        const std::int64_t size = variableBytes(variable).value_or(0);
        const std::int64_t rowBytes = rowTerm.coefficient[0];
        const std::int64_t vectorBytes = std::int64_t{access.lanes()} * access.elementBytes();
        if (size == 0 || rowTerm.product.size() != 1 || !rowTerm.hasVaryingSymbol() ||
            !rowTerm.coefficient.isUniform() || rowBytes < vectorBytes || size % rowBytes != 0)
            return;
        const std::int64_t inRow = mod(shape.offsets()[0], rowBytes);
        const std::int64_t rows = size / rowBytes;
        // A row costs a comparison and a blend for each register, and a gather about as much for each lane.
        const std::int64_t registers = divideCeil(8 * vectorBytes, context.target.vectorBits());
        if (inRow + vectorBytes > rowBytes || rows * registers > access.lanes())
            return;
        // The bits of k, which may be a bool, must tell the rows apart whichever way it is extended.
        Value *index = shapes.symbols.valueOf(rowTerm.product[0]);
        if (!isUIntN(index->getType()->getScalarSizeInBits(), rows - 1))
            return;

        remark(context, *access.call, SelectedRow, access.noun(), rows);
        Value *chosen = builder.CreateFreeze(index);
        const std::int64_t firstRow = -divideFloorSigned(shape.offsets()[0], rowBytes);
        Value *result = nullptr;
        for (std::int64_t row = 0; row < rows; ++row) {
            Value *isRow = builder.CreateICmpEQ(
                chosen, ConstantInt::getSigned(chosen->getType(), firstRow + row, /*ImplicitTrunc=*/true));
            Value *address = offsetBy(builder, variable, row * rowBytes + inRow);
            if (access.isStore()) {
                storeLanes(builder, access.stored(), address, builder.CreateLogicalAnd(access.mask(), isRow));
                continue;
            }
            Value *values = builder.CreateAlignedLoad(access.type(), address, Align(access.elementBytes()));
            result = result ? builder.CreateSelect(isRow, values, result) : values;
        }
        replacements.replace(access, result ? builder.CreateFreeze(result) : nullptr);
    }

    const PassContext &context;
    ShapeAnalysis shapes;
    KnownMasks masks;
    IRBuilder<> builder;
    SpareMemory spare;
};

} // namespace

bool foldAccesses(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    Folder folder(function, analyses.getResult<DominatorTreeAnalysis>(function), context);
    for (const Access &access : accesses)
        folder.fold(access);
    return folder.replacements.any();
}

} // namespace weft
