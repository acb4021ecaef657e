#include "opt/ir/lane_loop.h"

#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

namespace weft::ir {

using namespace llvm;

Value *emitLaneLoop(IRBuilderBase &builder, Value *mask, Type *type, function_ref<Value *(Value *)> emitLane,
                    MDNode *weights) {
    Instruction *after = &*builder.GetInsertPoint();
    Value *bits = builder.CreateZExt(maskBits(builder, mask), builder.getInt64Ty());
    Value *isAnyOn = builder.CreateIsNotNull(bits);
    BasicBlock *head = builder.GetInsertBlock();
    Instruction *end = SplitBlockAndInsertIfThen(isAnyOn, after, /*Unreachable=*/false, weights);
    BasicBlock *body = end->getParent();
    const auto connect = [&](PHINode *phi, Value *first, Value *next) {
        phi->addIncoming(first, head);
        phi->addIncoming(next, body);
        return phi;
    };

    builder.SetInsertPoint(end);
    PHINode *waiting = builder.CreatePHI(bits->getType(), 2);
    PHINode *elements = type ? builder.CreatePHI(type, 2) : nullptr;
    Value *lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, waiting, builder.getTrue());
    Value *element = emitLane(lane);
    // A blend, since an insertion at a variable place would go through memory.
    Value *more = nullptr;
    if (type) {
        const unsigned lanes = lanesOf(mask);
        Type *numbers = VectorType::getInteger(cast<VectorType>(type));
        Value *isLane =
            builder.CreateICmpEQ(builder.CreateStepVector(numbers),
                                 builder.CreateVectorSplat(lanes, builder.CreateTrunc(lane, numbers->getScalarType())));
        more = builder.CreateSelect(isLane, builder.CreateVectorSplat(lanes, element), elements);
        connect(elements, Constant::getNullValue(type), more);
    }
    Value *rest = builder.CreateAnd(waiting, builder.CreateSub(waiting, builder.getInt64(1)));
    connect(waiting, bits, rest);
    keepLoopSmall(*builder.CreateCondBr(builder.CreateIsNotNull(rest), body, after->getParent()));
    end->eraseFromParent();

    builder.SetInsertPoint(after);
    return type ? connect(builder.CreatePHI(type, 2), Constant::getNullValue(type), more) : nullptr;
}

} // namespace weft::ir
