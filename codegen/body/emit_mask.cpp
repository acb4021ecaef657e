// The execution mask, the regions that it belongs to, and loops over its lanes.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

/// A NaN equals nothing, but here it must match its own lane at least.
llvm::Value *lanesEqual(llvm::IRBuilderBase &builder, llvm::Value *left, llvm::Value *right) {
    if (!left->getType()->isFPOrFPVectorTy())
        return builder.CreateICmpEQ(left, right);
    auto *bits = llvm::VectorType::getInteger(llvm::cast<llvm::VectorType>(left->getType()));
    llvm::Value *identical =
        builder.CreateICmpEQ(builder.CreateBitCast(left, bits), builder.CreateBitCast(right, bits));
    return builder.CreateOr(builder.CreateFCmpOEQ(left, right), identical);
}

} // namespace

void FunctionEmitter::setMask(llvm::Value *value) {
    mask = value;
    if (visibleMask && value)
        builder.CreateStore(builder.CreateZExt(value, Representation::storedType(value->getType())), visibleMask);
}

llvm::Value *FunctionEmitter::lanesWhere(llvm::Value *condition) {
    return mask == representation.allOn() ? splat(condition) : builder.CreateLogicalAnd(mask, splat(condition));
}

llvm::Value *FunctionEmitter::laneBits(llvm::Value *lanes) {
    return callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), lanes);
}

llvm::Value *FunctionEmitter::anyOn(llvm::Value *lanes) {
    return builder.CreateIsNotNull(laneBits(lanes), "any");
}

llvm::Value *FunctionEmitter::firstLane(llvm::Value *bits) {
    return builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, builder.getTrue());
}

llvm::Value *FunctionEmitter::blend(llvm::Value *lanes, llvm::Value *on, llvm::Value *off) {
    return lanes == representation.allOn() ? on : callBuiltin(builder, Builtin::Blend, on->getType(), {lanes, on, off});
}

llvm::Value *FunctionEmitter::emitRegion(llvm::Value *lanes, bool tracksLanes, llvm::BasicBlock *end, Action body) {
    llvm::Value *remaining = nullptr;
    if (tracksLanes) {
        remaining = allocate(representation.maskType(), "remaining");
        builder.CreateStore(lanes, remaining);
    }
    regions.push_back({lanes, remaining, end});
    setMask(lanes);
    body();
    regions.pop_back();
    if (end)
        enter(end);
    return remaining;
}

void FunctionEmitter::leaveRegions(unsigned outermost) {
    llvm::Value *staying = builder.CreateNot(mask);
    for (const Region &region : llvm::drop_begin(regions, outermost)) {
        if (!region.remaining)
            continue;
        llvm::Value *lanes = llvm::Constant::getNullValue(mask->getType());
        if (&region != &regions.back())
            lanes = builder.CreateAnd(builder.CreateLoad(mask->getType(), region.remaining), staying);
        builder.CreateStore(lanes, region.remaining);
    }
    if (regions.back().end)
        jump(regions.back().end);
}

void FunctionEmitter::rejoin(llvm::Value *before, bool lanesMayHaveLeft) {
    // After a side entrance, `before` may never have been computed.
    setMask(lanesMayHaveLeft || divergence.hasSideEntrances() ? nullptr : before);
}

void FunctionEmitter::requireActiveLane() {
    if (mask)
        return;
    const Region &region = regions.back();
    if (!region.remaining) {
        setMask(region.entryMask);
        return;
    }
    llvm::Value *lanes = builder.CreateLoad(representation.maskType(), region.remaining, "mask");
    llvm::BasicBlock *next = newBlock("lanes.remain");
    builder.CreateCondBr(anyOn(lanes), next, region.end);
    enter(next);
    setMask(lanes);
}

void FunctionEmitter::serveLanes(llvm::function_ref<llvm::Value *(llvm::Value *lane, llvm::Value *waiting)> serve) {
    llvm::Value *all = laneBits(mask);
    llvm::BasicBlock *before = builder.GetInsertBlock();
    llvm::BasicBlock *iteration = newBlock("lane");
    enter(iteration);
    llvm::PHINode *waiting = builder.CreatePHI(all->getType(), 2, "waiting");
    waiting->addIncoming(all, before);
    llvm::Value *rest = serve(firstLane(waiting), waiting);
    waiting->addIncoming(rest, builder.GetInsertBlock());
    llvm::BasicBlock *after = newBlock("lane.end");
    builder.CreateCondBr(builder.CreateIsNotNull(rest), iteration, after);
    enter(after);
}

void FunctionEmitter::forEachLane(llvm::function_ref<void(llvm::Value *lane)> body) {
    serveLanes([&](llvm::Value *lane, llvm::Value *waiting) {
        body(lane);
        return builder.CreateAnd(waiting, builder.CreateSub(waiting, builder.getInt64(1)));
    });
}

void FunctionEmitter::forEachDistinct(llvm::Value *values,
                                      llvm::function_ref<void(llvm::Value *value, llvm::Value *lanes)> body) {
    llvm::Value *all = mask;
    values = builder.CreateFreeze(values);
    serveLanes([&](llvm::Value *lane, llvm::Value *waiting) {
        llvm::Value *value = builder.CreateExtractElement(values, lane);
        llvm::Value *equal = lanesEqual(builder, values, splat(value));
        llvm::Value *rest = builder.CreateAnd(waiting, builder.CreateNot(laneBits(equal)));
        body(value, all == representation.allOn() ? equal : builder.CreateAnd(all, equal));
        return rest;
    });
    setMask(all);
}

} // namespace weft
