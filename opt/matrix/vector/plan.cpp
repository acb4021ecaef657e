#include "opt/matrix/vector/plan.h"

#include "builtins/calls.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// How many instructions a search for an operand's load may pass, so that long functions take linear time.
constexpr unsigned kSearchLimit = 1000;

Memory arrayOf(const CallInst &transfer) {
    return memoryAround(transfer.getArgOperand(kMatrixOperands));
}

Memory memoryOf(const Step &step, Operand which) {
    const OperandSource &source = step.sourceOf(which);
    return source.load ? arrayOf(*source.load) : memoryOf(matrixOf(*step.mad, which));
}

bool isSameProduct(const CallInst &first, const CallInst &second) {
    return matrixOf(first).home == matrixOf(second).home &&
           all_of(std::array{Operand::Left, Operand::Right},
                  [&](Operand which) { return matrixOf(first, which).shape == matrixOf(second, which).shape; });
}

class Planner {
public:
    Planner(Aliasing &aliasing, DominatorTree &dominators, LoopInfo &loops)
        : aliasing(aliasing), dominators(dominators), loops(loops) {}

    Step stepOf(CallInst &mad) {
        Step step{&mad, findSource(mad, Operand::Left), findSource(mad, Operand::Right)};
        step.left.isLasting = !writes(mad, memoryOf(step, Operand::Left));
        step.right.isLasting = !writes(mad, memoryOf(step, Operand::Right));
        return step;
    }

    /// The products that can wait with `mad` for the end of its loop, itself among them; or none.
    SmallVector<CallInst *> companionsOf(CallInst &mad) {
        Loop *loop = loops.getLoopFor(mad.getParent());
        if (!loop || !isSimple(*loop) || !loop->isLoopInvariant(matrixOf(mad).home))
            return {};
        SmallVector<CallInst *> companions;
        for (Instruction *access : accessesIn(*loop, memoryOf(matrixOf(mad)))) {
            CallInst *other = asBuiltinCall(access, Builtin::MatrixMad);
            if (!other || !isSameProduct(mad, *other) || loops.getLoopFor(other->getParent()) != loop)
                return {};
            companions.push_back(other);
        }
        return companions;
    }

    /// Lets the batch last for its loop, and for the loops around that as far as no more operands must be copied.
    void spanLoops(Batch &batch) {
        const Matrix sum = matrixOf(batch.firstMad());
        Loop *loop = loops.getLoopFor(batch.steps.front().mad->getParent());
        for (Step &step : batch.steps) {
            step.left.isLasting = lastsThrough(*loop, memoryOf(step, Operand::Left));
            step.right.isLasting = lastsThrough(*loop, memoryOf(step, Operand::Right));
        }
        const auto canSpan = [&](Loop &outer) {
            return isSimple(outer) && outer.isLoopInvariant(sum.home) &&
                   accessesIn(outer, memoryOf(sum)).size() == batch.steps.size() &&
                   all_of(batch.steps, [&](const Step &step) {
                       return (!step.left.isLasting || lastsThrough(outer, memoryOf(step, Operand::Left))) &&
                              (!step.right.isLasting || lastsThrough(outer, memoryOf(step, Operand::Right)));
                   });
        };
        while (loop->getParentLoop() && canSpan(*loop->getParentLoop()))
            loop = loop->getParentLoop();

        batch.start = loop->getLoopPreheader()->getTerminator();
        loop->getUniqueExitBlocks(batch.ends);

        const auto keepsRight = [&](Loop &outer) {
            return outer.getLoopPreheader() && all_of(batch.steps, [&](const Step &step) {
                       return lastsThrough(outer, memoryOf(step, Operand::Right));
                   });
        };
        for (Loop *outer = loop->getParentLoop(); outer && keepsRight(*outer); outer = outer->getParentLoop())
            batch.steadyFrom = outer->getLoopPreheader()->getTerminator();
    }

    /// Lets the batch do the work of the fill before it and of the store after it.
    void takeOverEnds(Batch &batch) {
        const Matrix sum = matrixOf(batch.firstMad());
        CallInst *setter = findSetter(*batch.start, sum);
        if (setter && builtinOf(setter) == Builtin::MatrixFill && !boundsOf(*setter, kMatrixOperands + 1))
            batch.fill = setter;
        // If the sum is set anew before each batch, what one batch leaves in it only matters to other readers.
        Instruction *reader = findReader(batch, sum);
        CallInst *store = reader && setter ? asBuiltinCall(reader, Builtin::MatrixStore) : nullptr;
        if (!store || matrixOf(*store) != sum || !blockOf(*store).isLikeHome() || !isOnlyReader(*store, batch, sum)) {
            batch.reader = reader;
            return;
        }
        batch.store = store;
        batch.storeMayOverlap = writesOperands(*store, batch);
    }

private:
    static bool isSimple(const Loop &loop) {
        return loop.getLoopPreheader() && loop.hasDedicatedExits() && !loop.hasNoExitBlocks();
    }

    /// A fill or a load of `sum` that the code at `start` is sure to follow and the first to see.
    CallInst *findSetter(Instruction &start, const Matrix &sum) {
        unsigned passed = 0;
        for (Instruction *at = start.getPrevNode(); at && ++passed < kSearchLimit; at = at->getPrevNode())
            if (isModOrRefSet(effectOn(*at, memoryOf(sum))))
                return isSetter(*at) && matrixOf(*cast<CallInst>(at)) == sum ? cast<CallInst>(at) : nullptr;
        return nullptr;
    }

    /// The next access to `sum`, if it is sure to follow the batch and the operands last until then.
    Instruction *findReader(const Batch &batch, const Matrix &sum) {
        if (batch.ends.size() > 1)
            return nullptr;
        Instruction *at = &batch.ends.front()->front();
        for (unsigned passed = 0; at && passed < kSearchLimit; at = at->getNextNode(), ++passed) {
            if (isModOrRefSet(effectOn(*at, memoryOf(sum))))
                return at;
            if (writesOperands(*at, batch))
                return nullptr;
        }
        return nullptr;
    }

    bool writesOperands(Instruction &instruction, const Batch &batch) {
        return any_of(batch.operandMemory(), [&](const Memory &memory) { return writes(instruction, memory); });
    }

    static bool isSetter(const Value &value) {
        return builtinOf(&value) == Builtin::MatrixFill || builtinOf(&value) == Builtin::MatrixLoad;
    }

    static bool isOnlyReader(const CallInst &store, const Batch &batch, const Matrix &sum) {
        return isa<AllocaInst>(sum.home) && all_of(sum.home->uses(), [&](const Use &use) {
                   const auto *user = cast<Instruction>(use.getUser());
                   const bool isOfBatch = any_of(batch.steps, [&](const Step &step) { return step.mad == user; });
                   return user->isLifetimeStartOrEnd() ||
                          (use.getOperandNo() == 0 && (user == &store || isOfBatch || isSetter(*user)));
               });
    }

    ModRefInfo effectOn(Instruction &instruction, const Memory &memory) {
        return aliasing.effectOn(instruction, memory);
    }
    bool writes(Instruction &instruction, const Memory &memory) { return aliasing.writes(instruction, memory); }

    SmallVector<Instruction *> accessesIn(Loop &loop, const Memory &memory) {
        SmallVector<Instruction *> accesses;
        for (BasicBlock *block : loop.blocks())
            for (Instruction &instruction : *block)
                if (isModOrRefSet(effectOn(instruction, memory)))
                    accesses.push_back(&instruction);
        return accesses;
    }

    bool lastsThrough(Loop &loop, const Memory &memory) {
        return none_of(accessesIn(loop, memory), [&](Instruction *access) { return writes(*access, memory); });
    }

    /// Whether `memory` may be written after `first` has last run and before `last`, which it dominates.
    bool mayChangeBetween(Instruction &first, Instruction &last, const Memory &memory) {
        SmallVector<std::pair<BasicBlock *, Instruction *>> worklist{{last.getParent(), last.getPrevNode()}};
        SmallPtrSet<BasicBlock *, 8> seen;
        unsigned passed = 0;
        while (!worklist.empty()) {
            auto [block, at] = worklist.pop_back_val();
            for (; at && at != &first; at = at->getPrevNode())
                if (++passed > kSearchLimit || writes(*at, memory))
                    return true;
            if (at)
                continue;
            for (BasicBlock *before : predecessors(block))
                if (seen.insert(before).second)
                    worklist.emplace_back(before, before->getTerminator());
        }
        return false;
    }

    /// The instruction that last wrote `memory` on every path to `reader`, if it is in the same loop.
    Instruction *findWriter(Instruction &reader, const Memory &memory) {
        const Loop *loop = loops.getLoopFor(reader.getParent());
        DomTreeNode *node = dominators.getNode(reader.getParent());
        Instruction *at = reader.getPrevNode();
        for (unsigned passed = 0; node && passed < kSearchLimit; ++passed) {
            if (!at) {
                node = node->getIDom();
                at = node ? node->getBlock()->getTerminator() : nullptr;
            } else if (writes(*at, memory)) {
                return loops.getLoopFor(at->getParent()) == loop && !mayChangeBetween(*at, reader, memory) ? at
                                                                                                           : nullptr;
            } else {
                at = at->getPrevNode();
            }
        }
        return nullptr;
    }

    /// What gave an operand its value, perhaps by way of copies. A load counts if its block is still the same.
    OperandSource findSource(CallInst &mad, Operand which) {
        Matrix operand = matrixOf(mad, which);
        Instruction *writer = findWriter(mad, memoryOf(operand));
        while (auto *copy = dyn_cast_or_null<MemCpyInst>(writer)) {
            const std::optional<APInt> length = copy->getLengthInBytes();
            if (copy->getRawDest() != operand.home || !length || length->ult(operand.shape.bytes()))
                return {};
            operand.home = copy->getRawSource();
            writer = findWriter(*copy, memoryOf(operand));
        }
        CallInst *load = writer ? asBuiltinCall(writer, Builtin::MatrixLoad) : nullptr;
        if (!load || matrixOf(*load) != operand || writes(*load, arrayOf(*load)))
            return {.isComputed = writer && builtinOf(writer) == Builtin::MatrixMap};
        return {mayChangeBetween(*load, mad, arrayOf(*load)) ? nullptr : load};
    }

    Aliasing &aliasing;
    DominatorTree &dominators;
    LoopInfo &loops;
};

} // namespace

SmallVector<Memory, 2> Batch::operandMemory() const {
    SmallVector<Memory, 2> memory;
    for (const Step &step : steps)
        for (const Operand which : {Operand::Left, Operand::Right})
            if (step.sourceOf(which).isLasting)
                memory.push_back(memoryOf(step, which));
    return memory;
}

void prepareLoops(ArrayRef<CallInst *> mads, DominatorTree &dominators, LoopInfo &loops) {
    SmallPtrSet<Loop *, 8> seen;
    for (CallInst *mad : mads)
        for (Loop *loop = loops.getLoopFor(mad->getParent()); loop && seen.insert(loop).second;
             loop = loop->getParentLoop()) {
            if (!loop->getLoopPreheader())
                InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
            formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
        }
}

ProductPlan planProducts(ArrayRef<CallInst *> mads, Aliasing &aliasing, DominatorTree &dominators, LoopInfo &loops,
                         function_ref<bool(const Step &)> gainsByWaiting) {
    Planner planner(aliasing, dominators, loops);
    ProductPlan plan;
    SmallPtrSet<CallInst *, 8> planned;
    for (CallInst *mad : mads) {
        if (planned.contains(mad))
            continue;
        Batch batch;
        for (CallInst *companion : planner.companionsOf(*mad))
            batch.steps.push_back(planner.stepOf(*companion));
        if (batch.steps.empty() || !all_of(batch.steps, gainsByWaiting)) {
            plan.immediate.insert({mad, planner.stepOf(*mad)});
            continue;
        }
        for (const Step &step : batch.steps)
            planned.insert(step.mad);
        planner.spanLoops(batch);
        planner.takeOverEnds(batch);
        plan.batches.push_back(std::move(batch));
    }
    return plan;
}

} // namespace weft::matrix
