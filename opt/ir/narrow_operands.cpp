#include "opt/ir/narrow_operands.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::ir {

using namespace llvm;

bool isNarrowOperand(Value *value) {
    if (isa<ZExtInst, SExtInst>(value))
        return cast<CastInst>(value)->getSrcTy()->getScalarSizeInBits() <= 16;
    return isa<Constant>(value) || getSplatValue(value);
}

Value *emitNarrowOperand(IRBuilderBase &builder, Value *value) {
    auto *type = cast<VectorType>(value->getType()->getWithNewBitWidth(16));
    if (isa<Constant>(value))
        return builder.CreateTrunc(value, type);
    const IRBuilderBase::InsertPointGuard restore(builder);
    moveAfter(builder, value);
    if (auto *extension = dyn_cast<CastInst>(value))
        return builder.CreateIntCast(extension->getOperand(0), type, isa<SExtInst>(extension));
    return builder.CreateVectorSplat(type->getElementCount(),
                                     builder.CreateTrunc(getSplatValue(value), builder.getInt16Ty()));
}

void moveAfter(IRBuilderBase &builder, Value *value) {
    if (auto *definition = dyn_cast<Instruction>(value))
        builder.SetInsertPoint(*definition->getInsertionPointAfterDef());
}

} // namespace weft::ir
