#include "opt/matrix/plan.h"

#include "builtins/calls.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft {
namespace {

using namespace llvm;

/// How many instructions a search for an operand's load may pass, so that long functions take linear time.
constexpr unsigned kSearchLimit = 1000;

/// A matrix's home, or whatever lies around a pointer.
struct Memory {
    MemoryLocation location;
    std::optional<MatrixShape> shape;
};

Memory memoryOf(const Matrix &matrix) {
    return {MemoryLocation(matrix.home, LocationSize::precise(matrix.shape.bytes())), matrix.shape};
}

Memory arrayOf(const CallInst &transfer) {
    return {MemoryLocation::getBeforeOrAfter(transfer.getArgOperand(kMatrixOperands))};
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
    Planner(AAResults &aliases, DominatorTree &dominators, LoopInfo &loops)
        : aliases(aliases), dominators(dominators), loops(loops) {
        this->aliases.enableCrossIterationMode();
    }

    Step stepOf(CallInst &mad) {
        Step step{&mad, {findLoad(mad, Operand::Left)}, {findLoad(mad, Operand::Right)}};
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
        const Matrix sum = matrixOf(*batch.steps.front().mad);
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
    }

    /// Lets the batch do the work of the fill before it and of the store after it.
    void takeOverEnds(Batch &batch) {
        const Matrix sum = matrixOf(*batch.steps.front().mad);
        CallInst *setter = findSetter(*batch.start, sum);
        if (!setter)
            return;
        if (builtinOf(setter) == Builtin::MatrixFill && !boundsOf(*setter, kMatrixOperands + 1))
            batch.fill = setter;
        // The sum is set anew before each batch, so what one batch leaves in it only matters to other readers.
        CallInst *store = findStore(batch, sum);
        if (!store || !isOnlyReader(*store, batch, sum))
            return;
        batch.store = store;
        batch.storeMayOverlap = writesOperands(*store, batch);
    }

private:
    static bool isSimple(const Loop &loop) {
        return loop.getLoopPreheader() && loop.hasDedicatedExits() && !loop.hasNoExitBlocks();
    }

    static bool isSame(const Matrix &first, const Matrix &second) {
        return first.home == second.home && first.shape == second.shape;
    }

    /// A fill or a load of `sum` that the code at `start` is sure to follow and the first to see.
    CallInst *findSetter(Instruction &start, const Matrix &sum) {
        unsigned passed = 0;
        for (Instruction *at = start.getPrevNode(); at && ++passed < kSearchLimit; at = at->getPrevNode())
            if (isModOrRefSet(effectOn(*at, memoryOf(sum))))
                return isSetter(*at) && isSame(matrixOf(*cast<CallInst>(at)), sum) ? cast<CallInst>(at) : nullptr;
        return nullptr;
    }

    /// A row-major store of `sum` that is sure to follow the batch, and until which its operands last.
    CallInst *findStore(const Batch &batch, const Matrix &sum) {
        if (batch.ends.size() > 1)
            return nullptr;
        Instruction *at = batch.ends.empty() ? batch.start->getNextNode() : &batch.ends.front()->front();
        for (unsigned passed = 0; at && passed < kSearchLimit; at = at->getNextNode(), ++passed) {
            if (isModOrRefSet(effectOn(*at, memoryOf(sum)))) {
                CallInst *store = asBuiltinCall(at, Builtin::MatrixStore);
                return store && isSame(matrixOf(*store), sum) && blockOf(*store).isLikeHome() ? store : nullptr;
            }
            if (writesOperands(*at, batch))
                return nullptr;
        }
        return nullptr;
    }

    bool writesOperands(Instruction &instruction, const Batch &batch) {
        for (const Step &step : batch.steps)
            for (const Operand which : {Operand::Left, Operand::Right})
                if (step.sourceOf(which).isLasting && writes(instruction, memoryOf(step, which)))
                    return true;
        return false;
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

    /// Matrices of different types never share memory.
    bool mayOverlap(const Memory &first, const Memory &second) {
        if (first.shape && second.shape && *first.shape != *second.shape)
            return false;
        return aliases.alias(first.location, second.location) != AliasResult::NoAlias;
    }

    /// LLVM knows neither the size of a matrix builtin's operands nor which of them it writes.
    ModRefInfo effectOn(Instruction &instruction, const Memory &memory) {
        if (!instruction.mayReadOrWriteMemory())
            return ModRefInfo::NoModRef;
        const auto on = [&](const Memory &operand, ModRefInfo effect) {
            return mayOverlap(operand, memory) ? effect : ModRefInfo::NoModRef;
        };
        if (const CallInst *fill = asBuiltinCall(&instruction, Builtin::MatrixFill))
            return on(memoryOf(matrixOf(*fill)), ModRefInfo::Mod);
        if (const CallInst *load = asBuiltinCall(&instruction, Builtin::MatrixLoad))
            return on(memoryOf(matrixOf(*load)), ModRefInfo::Mod) | on(arrayOf(*load), ModRefInfo::Ref);
        if (const CallInst *store = asBuiltinCall(&instruction, Builtin::MatrixStore))
            return on(memoryOf(matrixOf(*store)), ModRefInfo::Ref) | on(arrayOf(*store), ModRefInfo::Mod);
        if (const CallInst *mad = asBuiltinCall(&instruction, Builtin::MatrixMad))
            return on(memoryOf(matrixOf(*mad)), ModRefInfo::ModRef) |
                   on(memoryOf(matrixOf(*mad, Operand::Left)), ModRefInfo::Ref) |
                   on(memoryOf(matrixOf(*mad, Operand::Right)), ModRefInfo::Ref);
        return aliases.getModRefInfo(&instruction, memory.location);
    }

    bool writes(Instruction &instruction, const Memory &memory) { return isModSet(effectOn(instruction, memory)); }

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

    /// The load that gave an operand its value, perhaps by way of copies, if its block is still the same.
    CallInst *findLoad(CallInst &mad, Operand which) {
        Matrix operand = matrixOf(mad, which);
        Instruction *writer = findWriter(mad, memoryOf(operand));
        while (auto *copy = dyn_cast_or_null<MemCpyInst>(writer)) {
            const std::optional<APInt> length = copy->getLengthInBytes();
            if (copy->getRawDest() != operand.home || !length || length->ult(operand.shape.bytes()))
                return nullptr;
            operand.home = copy->getRawSource();
            writer = findWriter(*copy, memoryOf(operand));
        }
        CallInst *load = writer ? asBuiltinCall(writer, Builtin::MatrixLoad) : nullptr;
        if (!load || !isSame(matrixOf(*load), operand) || writes(*load, arrayOf(*load)))
            return nullptr;
        return mayChangeBetween(*load, mad, arrayOf(*load)) ? nullptr : load;
    }

    BatchAAResults aliases;
    DominatorTree &dominators;
    LoopInfo &loops;
};

/// Gives the loops around the products a single way in and exits of their own.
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

} // namespace

std::vector<Batch> planPlainly(ArrayRef<CallInst *> mads) {
    std::vector<Batch> batches;
    for (CallInst *mad : mads)
        batches.push_back({{Step{mad}}, mad});
    return batches;
}

std::vector<Batch> planBatches(Function &function, FunctionAnalysisManager &analyses, ArrayRef<CallInst *> mads,
                               function_ref<bool(const CallInst &)> isImmediate) {
    auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    auto &loops = analyses.getResult<LoopAnalysis>(function);
    prepareLoops(mads, dominators, loops);
    Planner planner(analyses.getResult<AAManager>(function), dominators, loops);

    std::vector<Batch> batches;
    SmallPtrSet<CallInst *, 8> planned;
    for (CallInst *mad : mads) {
        if (planned.contains(mad))
            continue;
        Batch &batch = batches.emplace_back(Batch{{}, mad});
        if (!isImmediate(*mad))
            for (CallInst *companion : planner.companionsOf(*mad)) {
                planned.insert(companion);
                batch.steps.push_back(planner.stepOf(*companion));
            }
        if (batch.steps.empty())
            batch.steps.push_back(planner.stepOf(*mad));
        else
            planner.spanLoops(batch);
        if (!isImmediate(*mad))
            planner.takeOverEnds(batch);
    }
    return batches;
}

} // namespace weft
