// Reads configurations out of constant globals and out of the stores that build them, and follows them forward through
// branches, loops and calls.
#include "opt/matrix/tile_calls/known_configs.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// Works out the 64 bytes that one call loads, from the latest write to them back to the earliest.
class ConfigReader {
public:
    explicit ConfigReader(const TileCall &load) : load(load), layout(load.call->getDataLayout()) {
        base = GetPointerBaseWithConstantOffset(load.address(), start, layout);
    }

    std::optional<TileConfig> read(FunctionAnalysisManager &analyses) {
        if (takeConstantMemory(load.address(), 0, TileConfig::kBytes))
            return config;
        // Any other address may differ from one iteration of a loop to the next.
        if (!isa<AllocaInst, Argument, GlobalVariable>(base))
            return std::nullopt;
        MemorySSA &memory = analyses.getResult<MemorySSAAnalysis>(*load.call->getFunction()).getMSSA();
        const MemoryLocation location(load.address(), LocationSize::precise(TileConfig::kBytes));
        for (MemoryUseOrDef *access = memory.getMemoryAccess(load.call); !known.all();) {
            access = dyn_cast<MemoryDef>(
                memory.getWalker()->getClobberingMemoryAccess(access->getDefiningAccess(), location));
            if (!access || memory.isLiveOnEntryDef(access) || !takeWrite(*access->getMemoryInst()))
                return std::nullopt;
        }
        return config;
    }

private:
    /// Takes the bytes still unknown among the `size` from offset `first`. Fails if one is not constant.
    bool take(std::int64_t first, std::int64_t size, function_ref<Value *(std::int64_t)> byteAt) {
        for (std::int64_t offset = 0; offset < TileConfig::kBytes; ++offset) {
            if (known[offset] || offset < first || offset - first >= size)
                continue;
            const auto *byte = dyn_cast_or_null<ConstantInt>(byteAt(offset - first));
            if (!byte)
                return false;
            config.bytes[offset] = byte->getZExtValue();
            known.set(offset);
        }
        return true;
    }

    bool takeConstantMemory(Value *source, std::int64_t first, std::int64_t size) {
        auto *constant = dyn_cast<Constant>(source);
        return constant && take(first, size, [&](std::int64_t offset) {
                   return ConstantFoldLoadFromConstPtr(constant, byteType(), APInt(64, offset), layout);
               });
    }

    bool takeWrite(Instruction &write) {
        auto *store = dyn_cast<StoreInst>(&write);
        auto *block = dyn_cast<MemIntrinsic>(&write);
        if (!store && !(block && isa<ConstantInt>(block->getLength())))
            return false;
        std::int64_t first = 0;
        if (GetPointerBaseWithConstantOffset(store ? store->getPointerOperand() : block->getRawDest(), first, layout) !=
            base)
            return false;
        first -= start;
        if (store) {
            auto *value = dyn_cast<Constant>(store->getValueOperand());
            return value && take(first, layout.getTypeStoreSize(value->getType()), [&](std::int64_t offset) {
                       return ConstantFoldLoadFromConst(value, byteType(), APInt(64, offset), layout);
                   });
        }
        const std::int64_t size = cast<ConstantInt>(block->getLength())->getSExtValue();
        if (auto *fill = dyn_cast<MemSetInst>(block))
            return take(first, size, [&](std::int64_t) { return fill->getValue(); });
        return takeConstantMemory(cast<MemTransferInst>(block)->getRawSource(), first, size);
    }

    Type *byteType() const { return Type::getInt8Ty(load.call->getContext()); }

    const TileCall &load;
    const DataLayout &layout;
    Value *base;
    std::int64_t start = 0;
    TileConfig config;
    std::bitset<TileConfig::kBytes> known;
};

/// The configuration at one point of a function.
struct State {
    enum Kind : std::uint8_t { Unreached, AsOnEntry, Known, Unknown };
    Kind kind = Unreached;
    TileConfig config;

    bool operator==(const State &) const = default;

    State join(const State &other) const {
        if (kind == Unreached)
            return other;
        return other.kind == Unreached || other == *this ? *this : State{Unknown};
    }

    /// The state after code that leaves `effect`.
    State then(const State &effect) const { return kind == Unreached || effect.kind == AsOnEntry ? *this : effect; }
};

class ConfigFlow {
public:
    ConfigFlow(KnownConfigs &result, FunctionAnalysisManager &analyses) : result(result), analyses(analyses) {}

    /// Records what is known inside `function`, and gives the state in which it returns.
    State visit(Function &function) {
        if (const auto [found, isNew] = effects.try_emplace(&function, State{State::Unknown}); !isNew)
            return found->second;
        const ReversePostOrderTraversal<Function *> order(&function);
        DenseMap<BasicBlock *, State> atEnd;
        const auto atStart = [&](BasicBlock *block) {
            State state{block->isEntryBlock() ? State::AsOnEntry : State::Unreached};
            for (BasicBlock *predecessor : predecessors(block))
                state = state.join(atEnd.lookup(predecessor));
            return state;
        };
        for (bool changed = true; std::exchange(changed, false);)
            for (BasicBlock *block : order) {
                State state = atStart(block);
                for (Instruction &instruction : *block)
                    state = state.then(effectOf(instruction));
                changed |= std::exchange(atEnd[block], state) != state;
            }

        State returned;
        for (BasicBlock *block : order) {
            record(*block, atStart(block));
            if (isa<ReturnInst>(block->getTerminator()))
                returned = returned.join(atEnd[block]);
        }
        return effects[&function] = returned;
    }

private:
    void record(BasicBlock &block, State state) {
        for (Instruction &instruction : block) {
            const std::optional<TileCall> call = asTileCall(instruction);
            if (call && call->instruction->tileOperands() > 0 && state.kind == State::Known)
                result[call->call] = state.config;
            state = state.then(effectOf(instruction));
        }
    }

    State effectOf(Instruction &instruction) {
        if (mayCallTileCode(instruction))
            return effectOfCalling(cast<CallInst>(instruction).getCalledFunction());
        const std::optional<TileCall> call = asTileCall(instruction);
        if (call && call->action() == TileAction::Release)
            return {State::Known};
        if (!call || call->action() != TileAction::LoadConfig)
            return {State::AsOnEntry};
        const auto [found, isNew] = effects.try_emplace(call->call, State{State::Unknown});
        if (!isNew)
            return found->second;
        if (const std::optional<TileConfig> config = ConfigReader(*call).read(analyses)) {
            result[call->call] = *config;
            if (!config->whyInvalid())
                found->second = {State::Known, *config};
        }
        return found->second;
    }

    State effectOfCalling(Function *callee) {
        constexpr unsigned kDeepestCall = 16;
        if (!callee || !callee->hasExactDefinition() || depth == kDeepestCall)
            return {State::Unknown};
        ++depth;
        const State effect = visit(*callee);
        --depth;
        return effect;
    }

    KnownConfigs &result;
    FunctionAnalysisManager &analyses;
    /// Of functions, and of calls that load a configuration.
    DenseMap<Value *, State> effects;
    unsigned depth = 0;
};

} // namespace

KnownConfigs findKnownConfigs(ArrayRef<Function *> functions, FunctionAnalysisManager &analyses) {
    KnownConfigs result;
    ConfigFlow flow(result, analyses);
    for (Function *function : functions)
        flow.visit(*function);
    return result;
}

} // namespace weft::matrix
