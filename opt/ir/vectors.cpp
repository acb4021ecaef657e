#include "opt/ir/vectors.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::ir {

using namespace llvm;

unsigned lanesOf(const Type *type) {
    const auto *vector = dyn_cast<FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
}

Value *joinLanes(IRBuilderBase &builder, ArrayRef<Value *> parts) {
    return parts.size() == 1 ? parts.front() : concatenateVectors(builder, parts);
}

Value *sliceLanes(IRBuilderBase &builder, Value *vector, unsigned first, unsigned count) {
    const unsigned lanes = lanesOf(vector);
    if (first == 0 && count == lanes)
        return vector;
    SmallVector<int, 64> picks;
    for (unsigned lane = 0; lane < count; ++lane)
        picks.push_back((first + lane) % lanes);
    return builder.CreateShuffleVector(vector, picks);
}

Value *mapRegisters(IRBuilderBase &builder, ArrayRef<Value *> operands, unsigned lanes,
                    function_ref<Value *(ArrayRef<Value *>)> apply) {
    const unsigned total = lanesOf(operands.front());
    SmallVector<Value *> results;
    for (unsigned first = 0; first < total; first += lanes)
        results.push_back(
            apply(map_to_vector(operands, [&](Value *operand) { return sliceLanes(builder, operand, first, lanes); })));
    return sliceLanes(builder, joinLanes(builder, results), 0, total);
}

Value *offsetBy(IRBuilderBase &builder, Value *pointer, std::int64_t bytes) {
    return bytes == 0 ? pointer : builder.CreatePtrAdd(pointer, builder.getInt64(bytes));
}

Value *stepBy(IRBuilderBase &builder, std::uint64_t stepBytes, Value *pointer, Value *index) {
    return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), stepBytes), pointer, index);
}

Value *stripWholeSteps(Value *address, std::int64_t bytes, const DataLayout &layout) {
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(64, 0);
    for (; auto *step = dyn_cast<GEPOperator>(address); address = step->getPointerOperand())
        if (!step->collectOffset(layout, 64, indices, offset))
            return nullptr;
    const auto isMultiple = [&](const APInt &moved) { return moved.srem(bytes) == 0; };
    return isMultiple(offset) && all_of(make_second_range(indices), isMultiple) ? address : nullptr;
}

} // namespace weft::ir
