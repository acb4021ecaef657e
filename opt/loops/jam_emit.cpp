// Builds the jammed loop.
//
//     before:     br jammedTurns != 0, jammed, remainder
//     jammed:     each instruction, once or for each copy; br done != jammedTurns, jammed, after
//     after:      br jammedTurns == turns, exit, remainder
//     remainder:  the original loop, from where the jammed one stopped
#include "opt/loops/jam.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft {

using namespace llvm;

namespace {

class JamEmitter {
public:
    JamEmitter(const JamPlan &plan, const JamSetUp &setUp)
        : plan(plan), setUp(setUp), loop(*plan.loop), before(loop.getLoopPreheader()), header(loop.getHeader()),
          latch(loop.getLoopLatch()), exit(loop.getExitBlock()), maps(setUp.copies), builder(header->getContext()) {}

    void run() {
        builder.SetCurrentDebugLocation(latch->getTerminator()->getDebugLoc());
        createBlocks();
        startTurn();
        for (BasicBlock *block : plan.blocks)
            for (Instruction &instruction : *block)
                copyInstruction(instruction);
        finishTurn();
        for (const auto [instruction, copy] : unmapped)
            RemapInstruction(instruction, maps[copy], RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        for (const SeparateRegion &region : plan.regions)
            chain(region);
        connect();
    }

private:
    BasicBlock *newBlock(const Twine &name) const {
        return BasicBlock::Create(header->getContext(), name, header->getParent(), header);
    }

    Value *valueIn(unsigned copy, Value *value) {
        Value *mapped = maps[copy].lookup(value);
        return mapped ? mapped : value;
    }

    BasicBlock *blockIn(unsigned copy, BasicBlock *block) { return cast<BasicBlock>(maps[copy][block]); }

    void createBlocks() {
        for (BasicBlock *block : plan.blocks)
            for (unsigned copy = 0; copy < setUp.copies; ++copy)
                maps[copy][block] = copy == 0 || plan.inRegion.contains(block) ? newBlock(block->getName() + ".jam")
                                                                               : blockIn(0, block);
        after = newBlock("jam.end");
        remainder = newBlock("remainder");
    }

    Instruction *stepOf(const PHINode &counter) const {
        return cast<Instruction>(counter.getIncomingValueForBlock(latch));
    }

    void startTurn() {
        builder.SetInsertPoint(blockIn(0, header));
        done = builder.CreatePHI(setUp.turns->getType(), 2, "done");
        for (PHINode &phi : header->phis())
            maps[0][&phi] = builder.CreatePHI(phi.getType(), 2, phi.getName());
        for (PHINode *counter : plan.counters) {
            for (unsigned copy = 1; copy < setUp.copies; ++copy) {
                Instruction *next = builder.Insert(stepOf(*counter)->clone());
                next->setOperand(0, maps[copy - 1][counter]);
                maps[copy][counter] = next;
            }
        }
    }

    void copyInstruction(Instruction &original) {
        BasicBlock *block = original.getParent();
        if ((isa<PHINode>(original) && block == header) || plan.serial.contains(&original) ||
            &original == latch->getTerminator())
            return;
        if (isa<NoAliasScopeDeclInst>(original)) {
            dropsScopes = true;
        } else if (const auto merged = plan.merged.find(block);
                   original.isTerminator() && merged != plan.merged.end()) {
            mergeBranch(merged->second);
        } else if (plan.perCopy.contains(&original) || plan.inRegion.contains(block)) {
            for (unsigned copy = 0; copy < setUp.copies; ++copy)
                cloneInto(blockIn(copy, block), original, copy);
        } else {
            Instruction *shared = cloneInto(blockIn(0, block), original, 0);
            for (ValueToValueMapTy &map : maps)
                map[&original] = shared;
        }
    }

    Instruction *cloneInto(BasicBlock *block, Instruction &original, unsigned copy) {
        Instruction *clone = original.clone();
        if (copy != 0 && !plan.inRegion.contains(original.getParent()))
            addressByStride(*clone, block, copy);
        // The branch at the head of a region is given its place by `chain`.
        if (!original.isTerminator() || !plan.perCopy.contains(&original) ||
            plan.inRegion.contains(original.getParent()))
            clone->insertInto(block, block->end());
        if (original.hasName())
            clone->setName(original.getName());
        maps[copy][&original] = clone;
        unmapped.emplace_back(clone, copy);
        return clone;
    }

    /// Makes an access of a later copy an offset from the first copy's, which saves its own arithmetic.
    void addressByStride(Instruction &access, BasicBlock *block, unsigned copy) {
        if (!access.mayReadOrWriteMemory())
            return;
        Use &address = access.getOperandUse(isa<StoreInst>(access) ? 1 : 0);
        Value *stride = setUp.strides.lookup(address);
        if (!stride)
            return;
        builder.SetInsertPoint(block);
        Value *offset = builder.CreateMul(stride, ConstantInt::get(stride->getType(), copy));
        address.set(builder.CreatePtrAdd(valueIn(0, address), offset));
    }

    void mergeBranch(const MergedBranch &merged) {
        builder.SetInsertPoint(blockIn(0, merged.branch->getParent()));
        Value *lanes = valueIn(0, merged.mask);
        for (unsigned copy = 1; copy < setUp.copies; ++copy)
            lanes = builder.CreateOr(lanes, valueIn(copy, merged.mask));
        Value *goes = createAnyTest(builder, lanes);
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

    void finishTurn() {
        BasicBlock *end = blockIn(0, latch);
        for (unsigned copy = 0; copy < setUp.copies; ++copy) {
            if (copy != 0)
                for (PHINode *phi : plan.carried)
                    maps[copy][phi] = valueIn(copy - 1, phi->getIncomingValueForBlock(latch));
            for (BasicBlock *block : plan.blocks)
                for (Instruction &instruction : *block)
                    if (!isa<PHINode>(instruction) && plan.serial.contains(&instruction))
                        cloneInto(end, instruction, copy);
        }
        for (PHINode &phi : header->phis()) {
            auto *jammed = cast<PHINode>(maps[0][&phi]);
            jammed->addIncoming(phi.getIncomingValueForBlock(before), before);
            jammed->addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), end);
        }
        builder.SetInsertPoint(end);
        Value *next = builder.CreateNUWAdd(done, ConstantInt::get(done->getType(), setUp.copies));
        done->addIncoming(Constant::getNullValue(done->getType()), before);
        done->addIncoming(next, end);
        builder.CreateCondBr(builder.CreateICmpNE(next, setUp.jammedTurns), blockIn(0, header), after)
            ->setMetadata(LLVMContext::MD_loop, loopMarked(kJammedLoop));
        if (dropsScopes)
            for (Instruction *clone : make_first_range(unmapped))
                clone->setAAMetadata(AAMDNodes());
    }

    Value *lastValue(Value *value) { return valueIn(setUp.copies - 1, value); }

    MDNode *loopMarked(StringRef mark) const {
        LLVMContext &context = header->getContext();
        return makePostTransformationMetadata(context, loop.getLoopID(), {},
                                              MDNode::get(context, MDString::get(context, mark)));
    }

    /// Leads through each copy of `region` in turn. Each has a block for its branch and one where its ways meet.
    void chain(const SeparateRegion &region) {
        BasicBlock *head = blockIn(0, region.head);
        BasicBlock *join = blockIn(0, region.join);
        SmallVector<std::pair<PHINode *, PHINode *>> results;
        BasicBlock *previous = head;
        for (unsigned copy = 0; copy < setUp.copies; ++copy) {
            BasicBlock *start = newBlock("copy");
            BasicBlock *end = newBlock("copy.end");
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
                phi->removeIncomingValueIf([&](unsigned i) { return inside.contains(phi->getIncomingBlock(i)); },
                                           false);
                results.emplace_back(phi, result);
            }
            previous = end;
        }
        BranchInst::Create(join, previous);
        for (const auto [phi, result] : results)
            phi->addIncoming(result, previous);
    }

    void connect() {
        builder.SetInsertPoint(after);
        builder.CreateCondBr(builder.CreateICmpEQ(setUp.jammedTurns, setUp.turns), exit, remainder);
        for (PHINode &phi : exit->phis())
            phi.addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), after);

        builder.SetInsertPoint(remainder);
        for (PHINode &phi : header->phis()) {
            PHINode *resume = builder.CreatePHI(phi.getType(), 2, "resume");
            resume->addIncoming(phi.getIncomingValueForBlock(before), before);
            resume->addIncoming(lastValue(phi.getIncomingValueForBlock(latch)), after);
            phi.setIncomingValueForBlock(before, resume);
        }
        header->replacePhiUsesWith(before, remainder);
        builder.CreateBr(header);
        latch->getTerminator()->setMetadata(LLVMContext::MD_loop, loopMarked(kRemainderLoop));

        before->getTerminator()->eraseFromParent();
        builder.SetInsertPoint(before);
        builder.CreateCondBr(builder.CreateIsNotNull(setUp.jammedTurns), blockIn(0, header), remainder);
    }

    const JamPlan &plan;
    const JamSetUp &setUp;
    const Loop &loop;
    BasicBlock *before, *header, *latch, *exit;
    BasicBlock *after = nullptr, *remainder = nullptr;
    PHINode *done = nullptr;
    /// For each copy, from the original values and blocks to its own.
    std::vector<ValueToValueMapTy> maps;
    /// The clones, whose operands are mapped once all of them exist.
    SmallVector<std::pair<Instruction *, unsigned>, 0> unmapped;
    /// A promise of no aliasing made in one turn does not hold between copies.
    bool dropsScopes = false;
    IRBuilder<> builder;
};

} // namespace

void emitJammedLoop(const JamPlan &plan, const JamSetUp &setUp) {
    JamEmitter(plan, setUp).run();
}

} // namespace weft
