// Builds the interleaved loop.
//
//     before:       br interleavedIterations != 0, check, remainder
//     check:        br every overlap check passes, interleaved, remainder
//     interleaved:     each instruction, once or for each copy; br done != interleavedIterations, interleaved, after
//     after:      br interleavedIterations == iterations, exit, remainder
//     remainder:  the original loop, from where the interleaved one stopped
#include "opt/transform/loops/emitter.h"

#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;

Emitter::Emitter(const Interleaving &plan, const SetUp &setUp)
    : plan(plan), setUp(setUp), loop(*plan.loop), before(loop.getLoopPreheader()), header(loop.getHeader()),
      latch(loop.getLoopLatch()), exit(loop.getExitBlock()), maps(setUp.copies), builder(header->getContext()) {}

void Emitter::run() {
    builder.SetCurrentDebugLocation(latch->getTerminator()->getDebugLoc());
    createBlocks();
    createPrivates();
    startIteration();
    for (BasicBlock *block : plan.blocks)
        for (Instruction &instruction : *block)
            copyInstruction(instruction);
    finishIteration();
    for (const auto [instruction, copy] : unmapped)
        RemapInstruction(instruction, maps[copy], RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    for (BasicBlock *block : plan.blocks)
        if (const auto merged = plan.merged.find(block); merged != plan.merged.end())
            guardLoads(merged->second);
    for (const SeparateRegion &region : plan.regions)
        chain(region);
    connect();
    // The steps from an identity fold, and most of what the later copies compute for their addresses is not used.
    if (loop.getNumBlocks() == 1)
        SimplifyInstructionsInBlock(blockIn(0, header));
}

BasicBlock *Emitter::newBlock(const Twine &name) const {
    return BasicBlock::Create(header->getContext(), name, header->getParent(), header);
}

Value *Emitter::valueIn(unsigned copy, Value *value) {
    Value *mapped = maps[copy].lookup(value);
    return mapped ? mapped : value;
}

BasicBlock *Emitter::blockIn(unsigned copy, BasicBlock *block) {
    return cast<BasicBlock>(maps[copy][block]);
}

void Emitter::createBlocks() {
    for (BasicBlock *block : plan.blocks)
        for (unsigned copy = 0; copy < setUp.copies; ++copy)
            maps[copy][block] =
                copy == 0 || plan.inRegion.contains(block) ? newBlock(block->getName() + ".copy") : blockIn(0, block);
    check = newBlock("check");
    after = newBlock("interleaved.end");
    remainder = newBlock("remainder");
}

/// The last copy keeps the original arrays.
void Emitter::createPrivates() {
    for (Instruction *address : plan.privates) {
        for (ValueToValueMapTy &map : drop_end(maps)) {
            Instruction *own = address->clone();
            own->insertAfter(address->getIterator());
            RemapInstruction(own, map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
            map[address] = own;
        }
    }
}

Value *Emitter::nextOf(const PHINode &phi) const {
    return phi.getIncomingValueForBlock(latch);
}

void Emitter::startIteration() {
    builder.SetInsertPoint(blockIn(0, header));
    done = builder.CreatePHI(setUp.iterations->getType(), 2, "done");
    for (PHINode &phi : header->phis())
        maps[0][&phi] = phis[&phi] = builder.CreatePHI(phi.getType(), 2, phi.getName());
    for (PHINode *phi : plan.overwritten)
        for (ValueToValueMapTy &map : maps)
            map[phi] = phis[phi];
    for (PHINode *counter : plan.counters) {
        for (unsigned copy = 1; copy < setUp.copies; ++copy) {
            Instruction *next = builder.Insert(cast<Instruction>(nextOf(*counter))->clone());
            next->setOperand(0, maps[copy - 1][counter]);
            maps[copy][counter] = next;
        }
    }
}

void Emitter::copyInstruction(Instruction &original) {
    BasicBlock *block = original.getParent();
    if ((isa<PHINode>(original) && block == header) || plan.serial.contains(&original) ||
        &original == latch->getTerminator())
        return;
    if (isa<NoAliasScopeDeclInst>(original)) {
        dropsScopes = true;
    } else if (const auto merged = plan.merged.find(block); original.isTerminator() && merged != plan.merged.end()) {
        mergeBranch(merged->second);
    } else if (plan.perCopy.contains(&original) || plan.inRegion.contains(block)) {
        emitForCopies(original);
    } else {
        Instruction *shared = cloneInto(blockIn(0, block), original, 0);
        for (ValueToValueMapTy &map : maps)
            map[&original] = shared;
    }
}

void Emitter::emitForCopies(Instruction &original) {
    for (unsigned copy = 0; copy < setUp.copies; ++copy)
        cloneInto(blockIn(copy, original.getParent()), original, copy);
}

Instruction *Emitter::cloneInto(BasicBlock *block, Instruction &original, unsigned copy) {
    Instruction *clone = original.clone();
    if (copy != 0 && !plan.inRegion.contains(original.getParent()))
        addressByStride(*clone, block, copy);
    // The branch at the head of a region is given its place by `chain`.
    if (!original.isTerminator() || !plan.perCopy.contains(&original) || plan.inRegion.contains(original.getParent()))
        clone->insertInto(block, block->end());
    if (original.hasName())
        clone->setName(original.getName());
    maps[copy][&original] = clone;
    unmapped.emplace_back(clone, copy);
    return clone;
}

/// Makes an access of a later copy an offset from the first copy's, which saves its own arithmetic.
void Emitter::addressByStride(Instruction &access, BasicBlock *block, unsigned copy) {
    if (!access.mayReadOrWriteMemory())
        return;
    Use &address = addressUse(access);
    Value *stride = setUp.strides.lookup(address);
    if (!stride)
        return;
    builder.SetInsertPoint(block);
    Value *offset = builder.CreateMul(stride, ConstantInt::get(stride->getType(), copy));
    address.set(builder.CreatePtrAdd(valueIn(0, address), offset));
}

Value *Emitter::testAnyCopy(Value *mask) {
    Value *lanes = valueIn(0, mask);
    for (unsigned copy = 1; copy < setUp.copies; ++copy)
        lanes = builder.CreateOr(lanes, valueIn(copy, mask));
    return createAnyTest(builder, lanes);
}

void Emitter::mergeBranch(const MergedBranch &merged) {
    builder.SetInsertPoint(blockIn(0, merged.branch->getParent()));
    Value *goes = testAnyCopy(merged.mask);
    if (merged.condition) {
        Value *condition = builder.CreateFreeze(valueIn(0, merged.condition));
        // The masks may be poison where the condition alone decides.
        goes = builder.CreateLogicalAnd(merged.wanted ? condition : builder.CreateNot(condition), goes);
    }
    BranchInst *branch = builder.CreateCondBr(goes, blockIn(0, merged.ifAny), blockIn(0, merged.ifNone));
    branch->copyMetadata(*merged.branch);
    if (merged.branch->getSuccessor(0) != merged.ifAny)
        branch->swapProfMetadata();
}

void Emitter::guardLoads(const MergedBranch &merged) {
    for (const LoadInst *original : merged.guardedLoads) {
        Type *type = original->getType();
        auto *zeros = new GlobalVariable(*header->getModule(), type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                         Constant::getNullValue(type), "zeros");
        zeros->setAlignment(original->getAlign());
        for (const unsigned copy : seq(setUp.copies)) {
            auto *load = cast<LoadInst>(maps[copy][original]);
            builder.SetInsertPoint(load);
            Value *isOn = createAnyTest(builder, valueIn(copy, merged.mask));
            load->setOperand(0, builder.CreateSelect(isOn, load->getPointerOperand(), zeros));
            load->dropUnknownNonDebugMetadata();
        }
    }
}

void Emitter::emitCarried() {
    for (const Reduction &reduction : plan.reductions) {
        maps[0][reduction.phi] = reduction.identity;
        for (PHINode *companion : reduction.companions)
            maps[0][companion] = Constant::getNullValue(companion->getType());
    }
    for (unsigned copy = 0; copy < setUp.copies; ++copy) {
        if (copy != 0)
            for (PHINode *phi : plan.carried)
                maps[copy][phi] = valueIn(copy - 1, nextOf(*phi));
        for (BasicBlock *block : plan.blocks)
            for (Instruction &instruction : *block)
                if (!isa<PHINode>(instruction) && plan.serial.contains(&instruction))
                    if (Instruction *clone = cloneInto(blockIn(0, latch), instruction, copy); !plan.reductions.empty())
                        clone->dropPoisonGeneratingFlags();
    }
    for (const Reduction &reduction : plan.reductions)
        finishReduction(reduction);
}

void Emitter::finishReduction(const Reduction &reduction) {
    Value *total = phis[reduction.phi];
    Value *found = lastValue(nextOf(*reduction.phi));
    if (const auto *call = dyn_cast_or_null<MinMaxIntrinsic>(reduction.operation))
        return setResult(*reduction.phi, builder.CreateBinaryIntrinsic(call->getIntrinsicID(), total, found));
    if (const auto *step = cast_or_null<BinaryOperator>(reduction.operation))
        return setResult(*reduction.phi, builder.CreateBinOp(step->getOpcode() == Instruction::Sub ? Instruction::Add
                                                                                                   : step->getOpcode(),
                                                             total, found));

    // Where a NaN is taken, it makes all that came before it count for nothing.
    if (CmpInst::isUnordered(reduction.predicate)) {
        Type *bits = total->getType()->getWithNewType(builder.getIntNTy(total->getType()->getScalarSizeInBits()));
        Value *hasNan = ConstantInt::getFalse(CmpInst::makeCmpResultType(bits));
        for (unsigned copy = 0; copy < setUp.copies; copy += 2)
            hasNan = builder.CreateOr(
                builder.CreateFCmpUNO(valueIn(copy, reduction.term), valueIn(copy + 1, reduction.term)), hasNan);
        total = builder.CreateBitCast(
            builder.CreateOr(builder.CreateBitCast(total, bits), builder.CreateSExt(hasNan, bits)), total->getType());
    }
    Value *isTaken = builder.CreateCmp(reduction.predicate, found, total);
    setResult(*reduction.phi, builder.CreateSelect(isTaken, found, total));
    for (PHINode *companion : reduction.companions)
        setResult(*companion, builder.CreateSelect(isTaken, lastValue(nextOf(*companion)), phis[companion]));
}

void Emitter::setResult(PHINode &carried, Value *value) {
    maps.back()[nextOf(carried)] = value;
}

void Emitter::finishIteration() {
    BasicBlock *end = blockIn(0, latch);
    builder.SetInsertPoint(end);
    builder.SetCurrentDebugLocation(latch->getTerminator()->getDebugLoc());
    emitCarried();
    for (PHINode &phi : header->phis()) {
        PHINode *interleaved = phis[&phi];
        interleaved->addIncoming(phi.getIncomingValueForBlock(before), check);
        interleaved->addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), end);
    }
    Value *next = builder.CreateNUWAdd(done, ConstantInt::get(done->getType(), setUp.copies));
    done->addIncoming(Constant::getNullValue(done->getType()), check);
    done->addIncoming(next, end);
    builder.CreateCondBr(builder.CreateICmpNE(next, setUp.interleavedIterations), blockIn(0, header), after)
        ->setMetadata(LLVMContext::MD_loop, loopMarked(kInterleavedLoop));
    if (dropsScopes)
        for (Instruction *clone : make_first_range(unmapped))
            clone->setAAMetadata(AAMDNodes());
}

Value *Emitter::lastValue(Value *value) {
    return valueIn(setUp.copies - 1, value);
}

MDNode *Emitter::loopMarked(StringRef mark) const {
    LLVMContext &context = header->getContext();
    return makePostTransformationMetadata(context, loop.getLoopID(), {},
                                          MDNode::get(context, MDString::get(context, mark)));
}

/// Whether any copy needs `region`, if that is seldom entered. One test then takes all the copies past it.
Value *Emitter::testRareRegion(const SeparateRegion &region) {
    const std::optional<AnyBranch> branch = matchAnyBranch(region.head->getTerminator());
    if (!branch || branch->ifNone != region.join || !isRareBlock(*branch->ifAny))
        return nullptr;
    builder.SetInsertPoint(blockIn(0, region.head));
    return testAnyCopy(branch->mask);
}

/// Leads through each copy of `region` in turn. Each has a block for its branch and one where its ways meet.
void Emitter::chain(const SeparateRegion &region) {
    BasicBlock *head = blockIn(0, region.head);
    BasicBlock *join = blockIn(0, region.join);
    SmallVector<std::pair<PHINode *, PHINode *>> results;
    BasicBlock *previous = head;
    Value *isNeeded = testRareRegion(region);
    for (unsigned copy = 0; copy < setUp.copies; ++copy) {
        BasicBlock *start = newBlock("copy");
        BasicBlock *end = newBlock("copy.end");
        if (copy == 0 && isNeeded)
            builder.CreateCondBr(isNeeded, start, join, likelyWeights(head->getContext(), /*isFirst=*/false));
        else
            BranchInst::Create(start, previous);
        cast<Instruction>(maps[copy][region.head->getTerminator()])->insertInto(start, start->end());
        SmallPtrSet<BasicBlock *, 8> inside{start};
        for (BasicBlock *block : region.blocks)
            inside.insert(blockIn(copy, block));
        for (BasicBlock *block : inside) {
            block->getTerminator()->replaceSuccessorWith(join, end);
            block->replacePhiUsesWith(head, start);
        }
        for (PHINode &original : region.join->phis()) {
            auto *phi = cast<PHINode>(maps[copy][&original]);
            phi->replaceIncomingBlockWith(head, start);
            PHINode *result = PHINode::Create(phi->getType(), 2, "", end);
            for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
                if (inside.contains(from))
                    result->addIncoming(value, from);
            phi->removeIncomingValueIf([&](unsigned i) { return inside.contains(phi->getIncomingBlock(i)); }, false);
            if (isNeeded)
                phi->addIncoming(result->getIncomingValueForBlock(start), head);
            results.emplace_back(phi, result);
        }
        previous = end;
    }
    BranchInst::Create(join, previous);
    for (const auto [phi, result] : results)
        phi->addIncoming(result, previous);
}

void Emitter::connect() {
    builder.SetInsertPoint(after);
    builder.CreateCondBr(builder.CreateICmpEQ(setUp.interleavedIterations, setUp.iterations), exit, remainder);
    for (PHINode &phi : exit->phis())
        phi.addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), after);

    builder.SetInsertPoint(remainder);
    for (PHINode &phi : header->phis()) {
        PHINode *resume = builder.CreatePHI(phi.getType(), 2, "resume");
        resume->addIncoming(phi.getIncomingValueForBlock(before), before);
        resume->addIncoming(phi.getIncomingValueForBlock(before), check);
        resume->addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), after);
        phi.setIncomingValueForBlock(before, resume);
    }
    header->replacePhiUsesWith(before, remainder);
    builder.CreateBr(header);
    latch->getTerminator()->setMetadata(LLVMContext::MD_loop, loopMarked(kRemainderLoop));

    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    builder.CreateCondBr(builder.CreateIsNotNull(setUp.interleavedIterations), check, remainder);
    builder.SetInsertPoint(check);
    builder.CreateCondBr(createPassesTest(builder, setUp.checks), blockIn(0, header), remainder);
}

} // namespace weft::transform::loops
