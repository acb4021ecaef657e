// Builds the queues of `refill-lanes`, and the copy of the inner loop that works through them.
//
//     top:     if (a batch starts)  fill the queues; run the refilled loop, which stores its results by iteration
//     body:    the prologue
//              if (in a batch)  load this gang's results  else  the inner loop as it was, which counts idle lanes
//              the rest of the iteration
#include "builtins/calls.h"
#include "opt/ir/access.h"
#include "opt/ir/vectors.h"
#include "opt/transform/loops/refill.h"
#include "opt/transform/versioning.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <cmath>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// The credit, which calls for a batch when it falls below zero, counts fifths of a lane for one iteration. A loop may
/// have one fifth of its lanes idle, and each gang as many more as its refills would cost.
constexpr unsigned kFifths = 5;
constexpr unsigned kRefillsOfGang = 2;
/// In iterations of a whole gang: the credit after a batch, and the most that it can reach.
constexpr unsigned kFreshCredit = 1;
constexpr unsigned kMostCredit = 8;

/// Turns the scalars of the plan into vectors, since each lane will be at an iteration of its own.
void widenScalars(const Refilling &plan) {
    const unsigned width = lanesOf(plan.lanes);
    DenseMap<Value *, Instruction *> vectors;
    for (Instruction *scalar : plan.scalars) {
        if (isa<InsertElementInst>(scalar))
            continue;
        Instruction *vector = vectors[scalar] = scalar->clone();
        // An idle lane goes on counting.
        vector->dropPoisonGeneratingFlags();
        vector->mutateType(FixedVectorType::get(scalar->getType(), width));
        vector->insertBefore(scalar->getIterator());
    }
    const auto vectorOf = [&](Value *scalar) -> Value * {
        if (Value *known = vectors.lookup(scalar))
            return known;
        IRBuilder<> builder(plan.gangs->getLoopPreheader()->getTerminator());
        if (!plan.gangs->isLoopInvariant(scalar))
            builder.SetInsertPoint(*cast<Instruction>(scalar)->getInsertionPointAfterDef());
        return builder.CreateVectorSplat(width, scalar);
    };
    for (Instruction *scalar : plan.scalars) {
        if (Instruction *vector = vectors.lookup(scalar)) {
            for (Use &operand : vector->operands())
                operand = vectorOf(operand);
            continue;
        }
        Value *vector = vectorOf(scalar->getOperand(1));
        if (isMaskType(vector->getType()))
            vector = IRBuilder<>(scalar).CreateFreeze(vector);
        for (User *spread : make_early_inc_range(scalar->users())) {
            spread->replaceAllUsesWith(vector);
            cast<Instruction>(spread)->eraseFromParent();
        }
    }
    for_each(plan.scalars, std::mem_fn(&Instruction::dropAllReferences));
    for (Instruction *scalar : plan.scalars)
        scalar->eraseFromParent();
}

class Emitter {
public:
    explicit Emitter(const Refilling &plan)
        : plan(plan), width(lanesOf(plan.lanes)), capacity(plan.capacity), top(plan.gangs->getHeader()),
          header(plan.inner->getHeader()), latch(plan.inner->getLoopLatch()), builder(plan.repeat.branch) {}

    void run(LoopInfo &loops, DominatorTree &dominators) {
        ValueToValueMapTy copies;
        BranchInst *choice = versionLoop(*plan.inner, builder.getTrue(), copies, loops, dominators);
        prepareForVersioning(*plan.inner, loops, dominators);
        before = plan.inner->getLoopPreheader();
        after = plan.inner->getUniqueExitBlock();
        widenScalars(plan);
        for (PHINode &phi : header->phis())
            states.push_back({&phi, phi.getIncomingValueForBlock(before)});
        for (PHINode &result : after->phis())
            find_if(states, [&](const Queued &state) {
                return nextOf(state) == result.getIncomingValueForBlock(latch);
            })->result = &result;
        for (Instruction *input : inputsOf(*plan.inner))
            inputs.push_back({input, input});
        for (const Refilling::Setting &setting : plan.settings)
            settings.push_back({nullptr, setting.value});
        // An array that the prologue starts now lasts for a whole batch.
        for (AllocaInst *array : plan.outerArrays)
            for (User *user : make_early_inc_range(array->users()))
                if (isa<LifetimeIntrinsic>(user))
                    cast<Instruction>(user)->eraseFromParent();

        countIdleLanes(*choice->getSuccessor(1), *cast<Instruction>(copies[plan.lanes]));
        BasicBlock *fill = newBlock("fill");
        Value *isInBatch = startBatches(*fill);
        emitRefills(fillQueues(*fill));
        choice->setCondition(isInBatch);
    }

private:
    /// A value that each iteration of the `foreach` brings along.
    struct Queued {
        Instruction *original;
        Value *start;
        AllocaInst *queue = nullptr;
        /// At the start of a refill, and after it.
        PHINode *held = nullptr;
        Value *refilled = nullptr;
        /// The phi by which it leaves the inner loop, if it does, and its values there by iteration.
        PHINode *result = nullptr;
        AllocaInst *results = nullptr;
    };

    auto allQueued() { return concat<Queued>(states, inputs, settings, MutableArrayRef(owner)); }

    bool isState(const Queued &each) const { return each.original && each.original->getParent() == header; }
    Value *nextOf(const Queued &state) const { return cast<PHINode>(state.original)->getIncomingValueForBlock(latch); }

    BasicBlock *newBlock(const Twine &name) const {
        return BasicBlock::Create(top->getContext(), name, top->getParent(), header);
    }

    IRBuilder<> atEntry() const { return IRBuilder<>(&top->getParent()->front().front()); }

    static Type *storedType(Type *type) { return isMaskType(type) ? type->getWithNewBitWidth(32) : type; }

    Value *toStored(Value *value) {
        return builder.CreateZExtOrBitCast(builder.CreateFreeze(value), storedType(value->getType()));
    }

    Value *fromStored(Value *value, Type *type) { return isMaskType(type) ? builder.CreateIsNotNull(value) : value; }

    Value *countLanes(Value *mask) {
        Value *bits = callBuiltin(builder, Builtin::Movmsk, builder.getInt64Ty(), mask);
        return builder.CreateTrunc(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, bits), builder.getInt32Ty());
    }

    /// It has room for a gang more, which stands for no iteration.
    AllocaInst *newQueue(Type *type) const {
        return atEntry().CreateAlloca(ArrayType::get(storedType(type), capacity / width + 1), nullptr, "queue");
    }

    Value *addressIn(AllocaInst *queue, Value *position) {
        return builder.CreateGEP(queue->getAllocatedType()->getArrayElementType()->getScalarType(), queue,
                                 builder.CreateSExt(position, position->getType()->getWithNewBitWidth(64)));
    }

    Value *loadCredit() { return builder.CreateLoad(builder.getInt64Ty(), credit); }
    Value *creditFor(unsigned iterations) { return builder.getInt64(std::uint64_t{iterations} * kFifths * width); }

    /// Keeps the credit in the loop as it was, which has `preheader` and the phi `lanes`.
    void countIdleLanes(BasicBlock &preheader, Instruction &lanes) {
        credit = atEntry().CreateAlloca(builder.getInt64Ty(), nullptr, "credit");
        IRBuilder<>(credit->getNextNode()).CreateStore(creditFor(kFreshCredit), credit);
        builder.SetInsertPoint(preheader.getTerminator());
        Value *spared = builder.getInt64(std::ceil(kRefillsOfGang * kFifths * plan.idleForRefill));
        Value *kept = builder.CreateBinaryIntrinsic(Intrinsic::smin, loadCredit(), creditFor(kMostCredit));
        builder.CreateStore(builder.CreateAdd(kept, spared), credit);

        builder.SetInsertPoint(lanes.getParent()->getFirstInsertionPt());
        Value *busy = builder.CreateMul(countLanes(&lanes), builder.getInt32(kFifths));
        Value *earned = builder.CreateSub(busy, builder.getInt32((kFifths - 1) * width));
        builder.CreateStore(builder.CreateAdd(loadCredit(), builder.CreateSExt(earned, builder.getInt64Ty())), credit);
    }

    /// Counts each gang's place in its batch, and goes to `fill` when one starts. Returns whether the gang is in one.
    Value *startBatches(BasicBlock &fill) {
        BasicBlock *entry = plan.gangs->getLoopPreheader();
        Instruction *last = plan.gangs->getLoopLatch()->getTerminator();
        body = top->splitBasicBlock(top->getFirstNonPHIIt());
        top->getTerminator()->eraseFromParent();
        builder.SetInsertPoint(top);
        place = builder.CreatePHI(builder.getInt32Ty(), 2, "place");
        // The credit stands still during a batch.
        Value *starts = builder.CreateAnd(builder.CreateIsNeg(loadCredit()), plan.areApart);
        Value *isInBatch = builder.CreateOr(starts, builder.CreateIsNotNull(place));
        builder.CreateCondBr(starts, &fill, body);

        builder.SetInsertPoint(last);
        Value *next =
            builder.CreateURem(builder.CreateNUWAdd(place, builder.getInt32(width)), builder.getInt32(capacity));
        place->addIncoming(builder.getInt32(0), entry);
        place->addIncoming(builder.CreateSelect(isInBatch, next, builder.getInt32(0)), last->getParent());
        return isInBatch;
    }

    /// Runs a copy of the prologue for each gang of the batch. Returns the number of iterations that it has queued.
    Value *fillQueues(BasicBlock &fill) {
        builder.SetInsertPoint(&fill);
        PHINode *counter = builder.CreatePHI(plan.counter->getType(), 2);
        PHINode *end = builder.CreatePHI(builder.getInt32Ty(), 2);
        ValueToValueMapTy copies;
        copies[plan.counter] = counter;
        SmallVector<BasicBlock *> blocks;
        for (BasicBlock *block : plan.prologue) {
            block = block == top ? body : block;
            copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, ".fill", top->getParent()));
        }
        remapInstructionsInBlocks(blocks, copies);
        builder.CreateBr(cast<BasicBlock>(copies[body]));
        BasicBlock *last = newBlock("queued");
        BasicBlock *skipped = newBlock("skipped");
        for (BasicBlock *block : drop_end(blocks))
            for (Use &target : block->getTerminator()->operands())
                if (isa<BasicBlock>(target) && !is_contained(blocks, target))
                    target = skipped;
        blocks.back()->getTerminator()->eraseFromParent();

        builder.SetInsertPoint(blocks.back());
        Value *firsts = builder.CreateVectorSplat(width, end);
        owner.start = builder.CreateNSWAdd(firsts, builder.CreateStepVector(firsts->getType()));
        for (Queued &each : allQueued()) {
            each.queue = newQueue(each.start->getType());
            Value *copy = copies.lookup(each.start);
            builder.CreateStore(toStored(copy ? copy : each.start), addressIn(each.queue, end));
        }
        builder.CreateBr(last);
        builder.SetInsertPoint(skipped);
        queueNothing(end);
        builder.CreateBr(last);

        builder.SetInsertPoint(last);
        Value *next = builder.CreateAdd(counter, cast<Instruction>(plan.goesOn->getOperand(0))->getOperand(1));
        Value *total = builder.CreateNUWAdd(end, builder.getInt32(width));
        counter->addIncoming(plan.counter, top);
        counter->addIncoming(next, last);
        end->addIncoming(builder.getInt32(0), top);
        end->addIncoming(total, last);
        Value *goesOn = builder.CreateICmp(plan.goesOn->getPredicate(), next, plan.goesOn->getOperand(1));
        BasicBlock *filled = newBlock("filled");
        builder.CreateCondBr(builder.CreateAnd(goesOn, builder.CreateICmpNE(total, builder.getInt32(capacity))), &fill,
                             filled);

        builder.SetInsertPoint(filled);
        builder.CreateStore(creditFor(kFreshCredit), credit);
        queueNothing(total);
        return total;
    }

    void queueNothing(Value *position) {
        for (const Queued &each : allQueued())
            builder.CreateStore(toStored(nothing(each)), addressIn(each.queue, position));
    }

    /// What a lane holds while it has no iteration.
    Constant *nothing(const Queued &each) const {
        Type *type = each.start->getType();
        return &each == &owner ? ConstantInt::get(type, capacity) : Constant::getNullValue(type);
    }

    /// Gives the idle lanes the next of the `total` queued iterations, and runs the inner loop until enough are idle
    /// again.
    void emitRefills(Value *total) {
        BasicBlock *filled = builder.GetInsertBlock();
        BasicBlock *refill = newBlock("refill");
        BasicBlock *resume = newBlock("resume");
        builder.CreateBr(refill);
        builder.SetInsertPoint(refill);
        for (Queued &each : allQueued())
            each.held = builder.CreatePHI(each.start->getType(), 3);
        PHINode *taken = builder.CreatePHI(builder.getInt32Ty(), 3, "taken");
        const Queued &lanes = *find_if(states, [&](const Queued &state) { return state.original == plan.lanes; });
        Value *idle = builder.CreateNot(lanes.held);
        storeResults();
        Value *goesOn = builder.CreateOr(builder.CreateICmpNE(taken, total), createAnyTest(builder, lanes.held));
        builder.CreateCondBr(goesOn, resume, body);

        builder.SetInsertPoint(resume);
        for (Queued &each : allQueued()) {
            Type *type = each.start->getType();
            Value *next =
                callBuiltin(builder, Builtin::PackedLoad, storedType(type), {addressIn(each.queue, taken), idle});
            each.refilled = builder.CreateSelect(idle, fromStored(next, type), each.held);
        }
        for (const auto &[setting, queued] : zip(plan.settings, settings))
            storeLanes(builder, queued.refilled, offsetBy(builder, setting.array, setting.offset), idle);
        Value *nowTaken =
            builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(taken, countLanes(idle)), total);
        const auto leastIdle = static_cast<unsigned>(std::ceil(plan.idleForRefill));
        Value *tooFew = builder.CreateSelect(builder.CreateICmpNE(nowTaken, total), builder.getInt32(width - leastIdle),
                                             builder.getInt32(0));
        builder.CreateCondBr(createAnyTest(builder, lanes.refilled), header, refill);
        enterInnerLoop(*resume);

        builder.SetInsertPoint(plan.repeat.branch);
        Value *isBusy = builder.CreateICmpUGT(countLanes(plan.repeat.mask), tooFew);
        builder.CreateCondBr(isBusy, header, refill)->copyMetadata(*plan.repeat.branch, LLVMContext::MD_loop);
        plan.repeat.branch->eraseFromParent();
        for (const Queued &each : allQueued()) {
            each.held->addIncoming(nothing(each), filled);
            each.held->addIncoming(each.refilled, resume);
            each.held->addIncoming(isState(each) ? nextOf(each) : each.refilled, latch);
        }
        taken->addIncoming(builder.getInt32(0), filled);
        taken->addIncoming(nowTaken, resume);
        taken->addIncoming(nowTaken, latch);
        // At the other exits every lane has finished.
        for (BasicBlock *exiting : to_vector(predecessors(after))) {
            exiting->getTerminator()->replaceSuccessorWith(after, refill);
            for (const Queued &each : allQueued())
                each.held->addIncoming(each.result       ? each.result->getIncomingValueForBlock(exiting)
                                       : &each == &owner ? each.refilled
                                                         : nothing(each),
                                       exiting);
            taken->addIncoming(nowTaken, exiting);
        }
        loadResults();
    }

    void enterInnerLoop(BasicBlock &from) {
        const auto isInside = [&](const Use &use) { return plan.inner->contains(cast<Instruction>(use.getUser())); };
        for (const Queued &input : inputs)
            input.original->replaceUsesWithIf(input.refilled, isInside);
        for (const Queued &state : states)
            cast<PHINode>(state.original)->setIncomingValueForBlock(before, state.refilled);
        header->replacePhiUsesWith(before, &from);
    }

    /// Those of the busy lanes need no mask, since they will be stored again.
    void storeResults() {
        for (Queued &state : states) {
            if (!state.result)
                continue;
            state.results = newQueue(state.result->getType());
            callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(),
                        {addressIn(state.results, owner.held), toStored(state.held),
                         Constant::getAllOnesValue(plan.lanes->getType())});
        }
    }

    /// Has each gang load its results, in place of running the inner loop.
    void loadResults() {
        builder.SetInsertPoint(before->getTerminator());
        for (const Queued &state : states) {
            if (!state.result)
                continue;
            Type *type = state.result->getType();
            Value *stored = builder.CreateLoad(storedType(type), addressIn(state.results, place));
            state.result->replaceAllUsesWith(fromStored(stored, type));
            state.result->eraseFromParent();
        }
        before->getTerminator()->setSuccessor(0, after);
    }

    const Refilling &plan;
    const unsigned width;
    /// The most iterations in a batch.
    const unsigned capacity;
    /// The header of the `foreach`, and what follows its phis.
    BasicBlock *top, *body = nullptr;
    /// Of the inner loop that is refilled.
    BasicBlock *before = nullptr, *header, *latch, *after = nullptr;
    IRBuilder<> builder;
    SmallVector<Queued, 0> states, inputs, settings;
    /// The place in the batch of the iteration that a lane has.
    Queued owner{};
    PHINode *place = nullptr;
    AllocaInst *credit = nullptr;
};

} // namespace

void emitRefilling(const Refilling &plan, LoopInfo &loops, DominatorTree &dominators) {
    Emitter(plan).run(loops, dominators);
}

} // namespace weft::transform::loops
