// Cuts each block into rounds, joins equal neighbours, and stretches a batch over every loop that holds nothing else.
#include "opt/matrix/tile_calls/batches.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::matrix {
namespace {

using namespace llvm;

bool isProduct(const TileCall &call) {
    return call.action() == TileAction::Multiply;
}

/// Whether loads cannot be put off past `instruction`. Other tile calls count as writes.
bool isBarrier(const Instruction &instruction) {
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
        if (isa<AssumeInst, NoAliasScopeDeclInst>(intrinsic) || intrinsic->getIntrinsicID() == Intrinsic::prefetch)
            return false;
    return instruction.mayWriteToMemory();
}

bool repeats(const Round &first, const Round &second) {
    return first.config == second.config && equal(first.calls, second.calls, [](const TileCall &a, const TileCall &b) {
               return a.instruction->product == b.instruction->product && a.tiles() == b.tiles();
           });
}

/// Whether `calls` keep the rules of a round.
bool areIndependent(ArrayRef<TileCall> calls) {
    TileSet sums, loaded, resident;
    for (const TileCall &call : calls) {
        const auto tiles = call.tiles();
        if (sums[tiles[0]] || resident[tiles[0]] || (isProduct(call) && loaded[tiles[0]]))
            return false;
        (isProduct(call) ? sums : loaded).set(tiles[0]);
        for (const unsigned operand : drop_begin(tiles)) {
            if (sums[operand])
                return false;
            resident[operand] = !loaded[operand];
        }
    }
    return true;
}

class TileLiveness {
public:
    explicit TileLiveness(Function &function) {
        for (bool changed = true; std::exchange(changed, false);)
            for (BasicBlock *block : post_order(&function)) {
                TileSet live;
                for (BasicBlock *successor : successors(block))
                    live |= liveBefore.lookup(&successor->front());
                for (Instruction &instruction : reverse(*block)) {
                    stepBack(instruction, live);
                    changed |= std::exchange(liveBefore[&instruction], live) != live;
                }
            }
    }

    TileSet before(Instruction *instruction) const { return liveBefore.lookup(instruction); }

private:
    static void stepBack(Instruction &instruction, TileSet &live) {
        if (isa<ReturnInst>(instruction) || mayCallTileCode(instruction))
            live.set();
        const std::optional<TileCall> call = asTileCall(instruction);
        if (!call)
            return;
        if (call->action() == TileAction::LoadConfig || call->action() == TileAction::Release)
            live.reset();
        for (const unsigned tile : call->tiles())
            live[tile] = call->action() == TileAction::Store || isProduct(*call);
    }

    DenseMap<Instruction *, TileSet> liveBefore;
};

/// The batches that lie within one block.
class BlockBatches {
public:
    BlockBatches(BasicBlock &block, const KnownConfigs &configs) : configs(&configs) {
        for (Instruction &instruction : block) {
            const std::optional<TileCall> call = asTileCall(instruction);
            if (call && canPutOff(*call)) {
                add(*call);
            } else if (isBarrier(instruction)) {
                closeRound();
                interrupt(pending.size());
            }
        }
        closeRound();
        if (!pending.empty())
            interrupt(pending.size());
    }

    SmallVector<TileBatch, 0> batches;
    /// Whether the block writes memory or uses the tiles outside its rounds.
    bool hasBarrier = false;

private:
    std::optional<TileConfig> configOf(const TileCall &call) const {
        const auto found = configs->find(call.call);
        if (found == configs->end() || found->second.bytes[TileConfig::kStartRowAt] != 0)
            return std::nullopt;
        return found->second;
    }

    bool canPutOff(const TileCall &call) const {
        if (call.action() != TileAction::Load && !isProduct(call))
            return false;
        const std::optional<TileConfig> config = configOf(call);
        return !config ||
               (!config->whyFaults(call) && (!isProduct(call) || config->shape(call.tile()).rowBytes == kTileRowBytes));
    }

    void add(const TileCall &call) {
        const auto fits = [&] {
            SmallVector<TileCall, 8> longer = pending;
            longer.push_back(call);
            return areIndependent(longer);
        };
        if (!fits())
            closeRound();
        while (!fits())
            interrupt(1);
        pending.push_back(call);
    }

    /// Makes a round of the pending calls up to the last product.
    void closeRound() {
        auto *const end = find_if(reverse(pending), isProduct).base();
        if (end == pending.begin())
            return;
        const Round round = {{pending.begin(), end}, configOf(pending.front())};
        pending.erase(pending.begin(), end);
        if (!std::exchange(isOpen, true) || !repeats(batches.back().rounds.front(), round))
            batches.emplace_back();
        batches.back().rounds.push_back(round);
        batches.back().ends = {round.calls.back().call->getNextNode()};
    }

    /// Ends the open batch, and leaves the first pending loads to run where they stand.
    void interrupt(unsigned loads) {
        pending.erase(pending.begin(), pending.begin() + loads);
        isOpen = false;
        hasBarrier = true;
    }

    const KnownConfigs *configs;
    SmallVector<TileCall, 8> pending;
    bool isOpen = false;
};

using BatchesByBlock = MapVector<BasicBlock *, BlockBatches>;

/// Takes the rounds of `loop` as one batch, if they are all alike and there is nothing else in it.
std::optional<TileBatch> takeLoop(const Loop &loop, BatchesByBlock &blocks) {
    TileBatch whole;
    for (BasicBlock *block : loop.blocks()) {
        const BlockBatches &found = blocks.find(block)->second;
        if (found.hasBarrier)
            return std::nullopt;
        for (const TileBatch &batch : found.batches)
            append_range(whole.rounds, batch.rounds);
    }
    if (whole.rounds.empty() ||
        !all_of(whole.rounds, [&](const Round &round) { return repeats(whole.rounds[0], round); }))
        return std::nullopt;
    for (BasicBlock *block : loop.blocks())
        blocks.find(block)->second.batches.clear();
    SmallVector<BasicBlock *> exits;
    loop.getUniqueExitBlocks(exits);
    for (BasicBlock *exit : exits)
        whole.ends.push_back(&*exit->getFirstInsertionPt());
    return whole;
}

} // namespace

SmallVector<TileBatch, 0> findBatches(Function &function, const KnownConfigs &configs) {
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
        formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);

    BatchesByBlock blocks;
    for (BasicBlock &block : function)
        blocks.try_emplace(&block, block, configs);
    SmallVector<TileBatch, 0> batches;
    for (const Loop *loop : loops.getLoopsInPreorder())
        if (std::optional<TileBatch> batch = takeLoop(*loop, blocks))
            batches.push_back(std::move(*batch));
    for (auto &[block, found] : blocks)
        append_range(batches, found.batches);

    const TileLiveness liveness(function);
    for (TileBatch &batch : batches)
        for (Instruction *end : batch.ends)
            batch.live |= liveness.before(end);
    return batches;
}

} // namespace weft::matrix
