// carry-stores: hands what one iteration stores to the next in a register, if that loads it again.
//
//     for (i = n; i >= 0; --i)                     last = v[n + 1]
//         v[i] -= u[i] * v[i + 1]          =>      for (i = n; i >= 0; --i) last = v[i] -= u[i] * last
//
// The store and the load would otherwise be part of the loop's chain. GVN finds only some of these, and LLVM's own pass
// for them overlooks a store to part of the value.
#include "opt/transform/loops/passes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionPatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

using namespace llvm::SCEVPatternMatch;

/// A budget for compile time.
constexpr unsigned kMostWrites = 8;

struct Carrier {
    bool carry(LoadInst &load) const {
        const SCEV *address = evolution.getSCEV(load.getPointerOperand());
        const SCEV *first = nullptr;
        const APInt *step = nullptr;
        if (!match(address, m_scev_AffineAddRec(m_SCEV(first), m_scev_APInt(step), m_SpecificLoop(&loop))))
            return false;
        const std::int64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
        StoreInst *source = nullptr;
        for (Instruction *write : writes) {
            auto *store = dyn_cast<StoreInst>(write);
            const std::optional<APInt> distance =
                store && store->isSimple()
                    ? evolution.computeConstantDifference(evolution.getSCEV(store->getPointerOperand()), address)
                    : std::nullopt;
            if (!distance) {
                const auto array = MemoryLocation::getBeforeOrAfter(getUnderlyingObject(load.getPointerOperand()));
                if (!write->willReturn() || isModSet(aliases.getModRefInfo(write, array)))
                    return false;
                continue;
            }
            const std::int64_t written = load.getDataLayout().getTypeStoreSize(getLoadStoreType(store));
            const auto overlaps = [&](std::int64_t offset) { return offset < bytes && offset + written > 0; };
            if (store->comesBefore(&load) && overlaps(distance->getSExtValue()))
                return false;
            // The last store to reach the next iteration's element must be of all of it.
            if (overlaps(distance->getSExtValue() - step->getSExtValue()))
                source = *distance == *step && getLoadStoreType(store) == load.getType() ? store : nullptr;
        }
        SCEVExpander expander(evolution, "carry");
        Instruction *before = loop.getLoopPreheader()->getTerminator();
        if (!source || !expander.isSafeToExpandAt(first, before))
            return false;
        Instruction *initial = load.clone();
        initial->setOperand(0, expander.expandCodeFor(first, first->getType(), before));
        initial->insertBefore(before->getIterator());
        PHINode *carried = PHINode::Create(load.getType(), 2, "carried", loop.getHeader()->begin());
        carried->addIncoming(initial, before->getParent());
        carried->addIncoming(source->getValueOperand(), loop.getHeader());
        evolution.forgetValue(&load);
        load.replaceAllUsesWith(carried);
        load.eraseFromParent();
        return true;
    }

    const Loop &loop;
    ArrayRef<Instruction *> writes;
    ScalarEvolution &evolution;
    BatchAAResults &aliases;
};

} // namespace

bool carryStores(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (loop->getNumBlocks() != 1 || !loop->getLoopPreheader())
            continue;
        BasicBlock &body = *loop->getHeader();
        SmallVector<Instruction *> writes;
        for (Instruction &instruction : body)
            if (instruction.mayHaveSideEffects())
                writes.push_back(&instruction);
        if (writes.empty() || writes.size() > kMostWrites)
            continue;
        BatchAAResults aliases(analyses.getResult<AAManager>(function));
        aliases.enableCrossIterationMode();
        const Carrier carrier{*loop, writes, analyses.getResult<ScalarEvolutionAnalysis>(function), aliases};
        for (Instruction &instruction : make_early_inc_range(body))
            if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->isSimple())
                changed |= carrier.carry(*load);
    }
    return changed;
}

} // namespace weft::transform::loops
