// promote-masked: keeps in a register a vector that a loop stores under a mask, and stores it once after the loop.
//
//     for (...) {                              value = masked_load(p, m)
//         x = masked_load(p, m)          =>    for (...) { x = value;  value = select(n, y, value);  dirty |= n }
//         masked_store(p, y, n)                masked_store(p, value, dirty)
//     }
//
// The same lanes are written as before. If no access shows which lanes can be read before the loop, the loads stay, and
// take the lanes that are dirty from the register. LICM does this only for plain loads and stores.
#include "opt/analysis/access_alias.h"
#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StorePromoted, Remark, "this value stays in a register, and is stored after the loop");

/// A budget for compile time: the instructions of a loop that touch memory.
constexpr unsigned kMostAccesses = 256;

using Accesses = SmallVector<Instruction *, 4>;

bool isStore(const Instruction *access) {
    return access->getType()->isVoidTy();
}

Value *maskOf(Instruction *access) {
    Value *mask = accessMask(access);
    return mask ? mask : Constant::getAllOnesValue(CmpInst::makeCmpResultType(accessType(*access)));
}

class Promoter {
public:
    Promoter(Loop &loop, Function &function, FunctionAnalysisManager &analyses, const PassContext &context,
             SmallVectorImpl<AllocaInst *> &variables)
        : loop(loop), function(function), analyses(analyses), context(context), variables(variables),
          dominators(analyses.getResult<DominatorTreeAnalysis>(function)) {}

    void run() {
        SmallSetVector<Instruction *, 16> touching;
        MapVector<std::pair<Value *, Type *>, Accesses> places;
        for (BasicBlock *block : loop.blocks()) {
            for (Instruction &instruction : *block) {
                if (!instruction.willReturn() || touching.size() > kMostAccesses)
                    return;
                if (instruction.mayReadOrWriteMemory() && !readsConstant(instruction))
                    touching.insert(&instruction);
                if (isCandidate(instruction))
                    places[{addressUse(instruction), accessType(instruction)}].push_back(&instruction);
            }
        }
        const Costs costs(context);
        unsigned registers = 0;
        SmallVector<const Accesses *> chosen;
        for (const auto &[place, accesses] : places) {
            const auto *store = find_if(accesses, [](Instruction *each) { return isStore(each) && accessMask(each); });
            if (store == accesses.end())
                continue;
            const double storing = costs.of(**store).cost;
            const MemoryLocation location = *accessedMemory(**store);
            const auto isApart = [&, &own = accesses](Instruction *other) {
                return is_contained(own, other) ||
                       isNoModRef(analyses.getResult<AAManager>(function).getModRefInfo(other, location));
            };
            // A load that follows a masked store waits for it on any processor.
            const bool gains = storing > 2 * costs.ofChoice(place.second) || !all_of(accesses, isStore);
            if (!gains || !all_of(touching, isApart))
                continue;
            registers += costs.registersFor(place.second);
            if (registers <= costs.can.vectorRegisters)
                chosen.push_back(&accesses);
        }
        for (const Accesses *accesses : chosen)
            promote(*accesses);
    }

private:
    bool readsConstant(const Instruction &instruction) const {
        const std::optional<MemoryLocation> read = accessedMemory(instruction);
        return read && analyses.getResult<AAManager>(function).pointsToConstantMemory(*read);
    }

    bool isCandidate(Instruction &instruction) const {
        return (isa<LoadInst, StoreInst>(instruction) || accessMask(&instruction)) && !instruction.isVolatile() &&
               addressUse(instruction)->getType()->isPointerTy() && accessType(instruction)->isVectorTy() &&
               loop.isLoopInvariant(addressUse(instruction));
    }

    /// The mask of one of `accesses` that runs whenever the loop does, if it is fixed and includes those of the others.
    Value *coveringMask(ArrayRef<Instruction *> accesses) const {
        for (Instruction *access : accesses) {
            Value *mask = maskOf(access);
            const auto isWithin = [&](Instruction *other) {
                return get<KnownMasks>(function, analyses).isSubset(maskOf(other), mask);
            };
            if (loop.isLoopInvariant(mask) && runsInEachIteration(*access->getParent(), loop, dominators) &&
                all_of(accesses, isWithin))
                return mask;
        }
        return nullptr;
    }

    AllocaInst *addVariable(Value *initial) {
        IRBuilder<> builder(&function.front(), function.front().begin());
        AllocaInst *variable = variables.emplace_back(builder.CreateAlloca(initial->getType()));
        builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
        builder.CreateStore(initial, variable);
        return variable;
    }

    static Value *read(IRBuilderBase &builder, AllocaInst *variable) {
        return builder.CreateLoad(variable->getAllocatedType(), variable);
    }

    /// A variable with the lanes that `stores` have written.
    AllocaInst *trackLanes(ArrayRef<Instruction *> stores) {
        if (Value *mask = coveringMask(stores))
            return addVariable(mask);
        const auto key =
            map_to_vector(stores, [](Instruction *each) { return std::pair(each->getParent(), maskOf(each)); });
        AllocaInst *&dirty = dirtyLanes[key];
        if (!dirty)
            dirty = trackEachStore(stores);
        return dirty;
    }

    /// The same, and up to date within the loop too.
    AllocaInst *trackEachStore(ArrayRef<Instruction *> stores) {
        AllocaInst *dirty = addVariable(Constant::getNullValue(maskOf(stores.front())->getType()));
        for (Instruction *store : stores) {
            IRBuilder<> builder(store);
            builder.CreateStore(builder.CreateOr(read(builder, dirty), maskOf(store)), dirty);
        }
        return dirty;
    }

    void promote(const Accesses &accesses) {
        const Accesses stores = filter_to_vector<4>(accesses, isStore);
        context.remark(*stores.front(), StorePromoted);
        Value *address = addressUse(*stores.front());
        auto *type = cast<FixedVectorType>(accessType(*stores.front()));
        const DebugLoc position = stores.front()->getDebugLoc();
        const bool hasLoads = stores.size() < accesses.size();
        Value *readable = hasLoads ? coveringMask(accesses) : nullptr;

        IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
        builder.SetCurrentDebugLocation(position);
        AllocaInst *value =
            addVariable(readable ? loadLanes(builder, type, address, readable) : Constant::getNullValue(type));
        AllocaInst *dirty = hasLoads && !readable ? trackEachStore(stores) : trackLanes(stores);
        for (Instruction *access : accesses) {
            builder.SetInsertPoint(access);
            Value *held = read(builder, value);
            if (isStore(access)) {
                builder.CreateStore(builder.CreateSelect(maskOf(access), storedValue(*access), held), value);
            } else if (readable) {
                access->replaceAllUsesWith(builder.CreateFreeze(held));
            } else {
                access->replaceAllUsesWith(builder.CreateSelect(read(builder, dirty), builder.CreateFreeze(held),
                                                                builder.Insert(access->clone())));
            }
            access->eraseFromParent();
        }
        SmallVector<BasicBlock *> exits;
        loop.getUniqueExitBlocks(exits);
        for (BasicBlock *exit : exits) {
            builder.SetInsertPoint(exit->getFirstInsertionPt());
            builder.SetCurrentDebugLocation(position);
            Value *last = read(builder, value);
            Access{
                callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(), {address, last, read(builder, dirty)})}
                .markOftenEmpty();
        }
    }

    Loop &loop;
    Function &function;
    FunctionAnalysisManager &analyses;
    const PassContext &context;
    SmallVectorImpl<AllocaInst *> &variables;
    const DominatorTree &dominators;
    /// The fields of a struct are mostly stored together.
    std::map<SmallVector<std::pair<BasicBlock *, Value *>>, AllocaInst *> dirtyLanes;
};

} // namespace

bool promoteMasked(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    SmallVector<AllocaInst *> variables;
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (!loop->isLoopSimplifyForm())
            continue;
        Promoter(*loop, function, analyses, context, variables).run();
        if (variables.empty())
            continue;
        PromoteMemToReg(variables, analyses.getResult<DominatorTreeAnalysis>(function));
        variables.clear();
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::masks
