// `for`, `while` and `do`, and the counted loops that other constructs are made of.

#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

/// The guide lets the compiler assume that a loop ends, unless its condition is constant.
llvm::StringRef progressOf(const Loop &loop) {
    return loop.condition && !llvm::isa<Constant>(loop.condition) ? "llvm.loop.mustprogress" : "";
}

} // namespace

void FunctionEmitter::annotateLoop(llvm::BranchInst &backEdge, Unrolling unrolling, llvm::StringRef property) {
    llvm::SmallVector<llvm::Metadata *> operands{nullptr};
    const auto add = [&](llvm::StringRef name, llvm::ArrayRef<llvm::Metadata *> values = {}) {
        llvm::SmallVector<llvm::Metadata *> entry{llvm::MDString::get(module.context, name)};
        entry.append(values.begin(), values.end());
        operands.push_back(llvm::MDNode::get(module.context, entry));
    };
    if (!property.empty())
        add(property);
    if (unrolling.kind == Unrolling::Never)
        add("llvm.loop.unroll.disable");
    else if (unrolling.kind == Unrolling::Fully)
        add("llvm.loop.unroll.enable");
    else if (unrolling.kind == Unrolling::ByCount)
        add("llvm.loop.unroll.count", llvm::ConstantAsMetadata::get(builder.getInt32(unrolling.count)));
    llvm::MDNode *identity = llvm::MDNode::getDistinct(module.context, operands);
    identity->replaceOperandWith(0, identity);
    backEdge.setMetadata(llvm::LLVMContext::MD_loop, identity);
}

llvm::BranchInst *FunctionEmitter::emitCountedLoop(llvm::Value *begin, llvm::Value *end, unsigned step, bool reachesEnd,
                                                   llvm::function_ref<void(llvm::Value *)> body) {
    llvm::BasicBlock *iteration = newBlock("count");
    llvm::BasicBlock *after = newBlock("count.end");
    llvm::BasicBlock *before = builder.GetInsertBlock();
    builder.CreateCondBr(builder.CreateICmpSLT(begin, end), iteration, after);
    enter(iteration);
    llvm::PHINode *counter = builder.CreatePHI(begin->getType(), 2, "counter");
    counter->addIncoming(begin, before);
    body(counter);

    // A counter that steps past the end could overflow, so then the distance that is left decides.
    llvm::Value *stride = llvm::ConstantInt::get(begin->getType(), step);
    llvm::Value *next = builder.CreateNSWAdd(counter, stride);
    llvm::Value *goesOn =
        reachesEnd ? builder.CreateICmpSLT(next, end) : builder.CreateICmpUGT(builder.CreateSub(end, counter), stride);
    counter->addIncoming(next, builder.GetInsertBlock());
    llvm::BranchInst *backEdge = builder.CreateCondBr(goesOn, iteration, after);
    enter(after);
    return backEdge;
}

void FunctionEmitter::emitUniformLoop(const Loop &loop) {
    llvm::Value *before = mask;
    const bool lanesMayLeave = divergence.jumpsOutOf(loop).divergent != 0;
    llvm::BasicBlock *top = newBlock("loop");
    llvm::BasicBlock *next = newBlock("loop.next");
    llvm::BasicBlock *end = newBlock("loop.end");
    const auto test = [&] {
        if (!loop.condition)
            return;
        llvm::BasicBlock *passed = newBlock("loop.passed");
        setPosition(loop.condition->location);
        builder.CreateCondBr(emitValue(*loop.condition), passed, end);
        enter(passed);
    };

    // Each way to the top has made sure that a lane remains.
    enter(top);
    if (lanesMayLeave && regions.back().remaining)
        setMask(builder.CreateLoad(representation.maskType(), regions.back().remaining, "mask"));
    if (loop.testsFirst)
        test();
    jumpTargets.push_back({.onBreak = {{.block = end}}, .onContinue = {{.block = next}}});
    emitStatement(*loop.body);
    jumpTargets.pop_back();

    enter(next);
    setPosition(loop.location);
    rejoin(before, lanesMayLeave);
    requireActiveLane();
    if (loop.step)
        emitForEffect(*loop.step);
    if (!loop.testsFirst)
        test();
    annotateLoop(*builder.CreateBr(top), loop.unrolling, progressOf(loop));
    enter(end);
    rejoin(before, lanesMayLeave);
}

void FunctionEmitter::emitIteration(llvm::Value *lanes, const Stmt &body,
                                    std::optional<JumpTarget::Destination> onBreak) {
    jumpTargets.push_back({.onBreak = onBreak, .onContinue = {{.region = static_cast<unsigned>(regions.size())}}});
    emitRegion(lanes, divergence.jumpsOutOf(body).divergent != 0, newBlock("iteration.end"),
               [&] { emitStatement(body); });
    jumpTargets.pop_back();
}

/// The loop is a region, which lanes leave by failing the test, by `break` or by `return`; each iteration is another.
void FunctionEmitter::emitDivergentLoop(const Loop &loop) {
    llvm::Value *before = mask;
    const unsigned depth = regions.size();
    const bool jumpsOut = (divergence.jumpsOutOf(*loop.body).all & (kBreaks | kReturns)) != 0;
    const bool shrinks = jumpsOut || (loop.condition && loop.condition->type->isVarying());
    llvm::BasicBlock *end = newBlock("loop.end");
    const auto test = [&] {
        if (!loop.condition)
            return;
        setPosition(loop.condition->location);
        llvm::Value *condition = emitValue(*loop.condition);
        if (loop.condition->type->isVarying()) {
            setMask(lanesWhere(condition));
            builder.CreateStore(mask, regions[depth].remaining);
            condition = anyOn(mask);
        }
        llvm::BasicBlock *passed = newBlock("loop.passed");
        builder.CreateCondBr(condition, passed, end);
        enter(passed);
    };

    emitRegion(before, shrinks, end, [&] {
        llvm::BasicBlock *top = newBlock("loop");
        enter(top);
        if (shrinks)
            setMask(builder.CreateLoad(representation.maskType(), regions[depth].remaining, "mask"));
        if (loop.testsFirst)
            test();
        llvm::Value *running = mask;
        emitIteration(running, *loop.body, {{.region = depth}});

        setPosition(loop.location);
        setMask(jumpsOut ? nullptr : running);
        requireActiveLane();
        if (loop.step)
            emitForEffect(*loop.step);
        if (!loop.testsFirst)
            test();
        annotateLoop(*builder.CreateBr(top), loop.unrolling, progressOf(loop));
    });
    rejoin(before, divergence.jumpsOutOf(loop).divergent != 0);
}

} // namespace weft
