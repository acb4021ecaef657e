#include "opt/matrix/ir/control_flow.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// Moves everything from the builder's position on to a new block, and leaves the builder in the unfinished rest.
BasicBlock *splitOffRest(IRBuilderBase &builder, const Twine &name) {
    BasicBlock *block = builder.GetInsertBlock();
    BasicBlock *rest = BasicBlock::Create(block->getContext(), name, block->getParent(), block->getNextNode());
    rest->splice(rest->end(), block, builder.GetInsertPoint(), block->end());
    rest->replaceSuccessorsPhiUsesWith(block, rest);
    builder.SetInsertPoint(block);
    return rest;
}

/// Unlike SetInsertPoint(), this keeps the builder's source position.
void resumeIn(IRBuilderBase &builder, BasicBlock *block) {
    const DebugLoc position = builder.getCurrentDebugLocation();
    builder.SetInsertPoint(block, block->begin());
    builder.SetCurrentDebugLocation(position);
}

BasicBlock *newBlockBefore(BasicBlock *next, const Twine &name) {
    return BasicBlock::Create(next->getContext(), name, next->getParent(), next);
}

} // namespace

MDNode *leaveLoopAlone(LLVMContext &context) {
    MDNode *option = MDNode::get(context, MDString::get(context, "llvm.loop.disable_nonforced"));
    MDNode *loop = MDNode::getDistinct(context, {nullptr, option});
    loop->replaceOperandWith(0, loop);
    return loop;
}

void emitDoWhile(IRBuilderBase &builder, MutableArrayRef<Value *> carried, function_ref<Value *()> body) {
    BasicBlock *done = splitOffRest(builder, "done");
    BasicBlock *before = builder.GetInsertBlock();
    BasicBlock *header = newBlockBefore(done, "loop");
    builder.CreateBr(header);

    builder.SetInsertPoint(header);
    SmallVector<PHINode *, 32> phis;
    for (Value *&value : carried) {
        phis.push_back(builder.CreatePHI(value->getType(), 2));
        phis.back()->addIncoming(value, before);
        value = phis.back();
    }

    Value *goesOn = body();

    for (auto [phi, value] : zip(phis, carried))
        phi->addIncoming(value, builder.GetInsertBlock());
    builder.CreateCondBr(goesOn, header, done)->setMetadata(LLVMContext::MD_loop, leaveLoopAlone(builder.getContext()));
    resumeIn(builder, done);
}

void emitLoop(IRBuilderBase &builder, Value *count, MutableArrayRef<Value *> carried,
              function_ref<void(Value *)> body) {
    BasicBlock *before = builder.GetInsertBlock();
    emitDoWhile(builder, carried, [&] {
        PHINode *index = builder.CreatePHI(count->getType(), 2, "index");
        index->addIncoming(Constant::getNullValue(count->getType()), before);
        body(index);
        Value *next =
            builder.CreateAdd(index, ConstantInt::get(count->getType(), 1), "", /*HasNUW=*/true, /*HasNSW=*/true);
        index->addIncoming(next, builder.GetInsertBlock());
        return builder.CreateICmpNE(next, count);
    });
}

void emitLoopOrSkip(IRBuilderBase &builder, Value *count, MutableArrayRef<Value *> carried,
                    function_ref<void(Value *)> body) {
    emitIf(builder, builder.CreateIsNotNull(count), [&] { emitLoop(builder, count, carried, body); }, nullptr, carried);
}

void emitLoop(IRBuilderBase &builder, std::uint64_t count, function_ref<void(Value *)> body) {
    if (count == 1)
        body(builder.getInt64(0));
    else if (count > 1)
        emitLoop(builder, builder.getInt64(count), {}, body);
}

void emitIf(IRBuilderBase &builder, Value *condition, function_ref<void()> whenTrue, function_ref<void()> whenFalse,
            MutableArrayRef<Value *> carried) {
    if (const auto *known = dyn_cast<ConstantInt>(condition)) {
        if (const function_ref<void()> taken = known->isOne() ? whenTrue : whenFalse)
            taken();
        return;
    }

    BasicBlock *join = splitOffRest(builder, "join");
    BasicBlock *trueBlock = newBlockBefore(join, "then");
    BasicBlock *falseBlock = newBlockBefore(join, "else");
    builder.CreateCondBr(condition, trueBlock, falseBlock);

    const SmallVector<Value *> before(carried);
    const auto emitArm = [&](BasicBlock *block, function_ref<void()> arm) {
        copy(before, carried.begin());
        builder.SetInsertPoint(block);
        if (arm)
            arm();
        return builder.CreateBr(join)->getParent();
    };
    BasicBlock *trueEnd = emitArm(trueBlock, whenTrue);
    const SmallVector<Value *> trueValues(carried);
    BasicBlock *falseEnd = emitArm(falseBlock, whenFalse);

    resumeIn(builder, join);
    for (auto [value, trueValue] : zip(carried, trueValues)) {
        PHINode *phi = builder.CreatePHI(value->getType(), 2);
        phi->addIncoming(trueValue, trueEnd);
        phi->addIncoming(value, falseEnd);
        value = phi;
    }
}

} // namespace weft::matrix
