// Proves that the iterations of a `foreach` may go through its inner loop in any lanes, and ahead of their turn.
#include "builtins/calls.h"
#include "opt/analysis/access_alias.h"
#include "opt/analysis/dependence.h"
#include "opt/analysis/empty_mask.h"
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/vectors.h"
#include "opt/transform/loops/interleave.h"
#include "opt/transform/loops/refill.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

using namespace llvm::PatternMatch;

/// Budgets for the stack: the gangs and the iterations in a batch.
constexpr unsigned kMostGangs = 32;
constexpr unsigned kMostIterations = 512;

bool isSplatStep(const Instruction &instruction) {
    return getSplatValue(&instruction) ||
           (isa<InsertElementInst>(instruction) && all_of(instruction.users(), [&](const User *user) {
                return getSplatValue(user) == instruction.getOperand(1);
            }));
}

class Planner {
public:
    Planner(Loop &gangs, Loop &inner, FunctionAnalysisManager &analyses)
        : gangs(gangs), inner(inner), function(*gangs.getHeader()->getParent()), analyses(analyses),
          loops(analyses.getResult<LoopAnalysis>(function)), plan{&gangs, &inner} {}

    std::optional<Refilling> run() {
        if (!findCounter() || !findLanes() || !findArrays() || !findPrologue() || !findScalars() ||
            !all_of(inner.blocks(), [&](BasicBlock *block) {
                return all_of(*block, [&](Instruction &step) { return keepsLanesApart(step); });
            }))
            return std::nullopt;
        return checkMemory() ? std::optional(std::move(plan)) : std::nullopt;
    }

private:
    bool findCounter() {
        BasicBlock *latch = gangs.getLoopLatch();
        auto *branch = dyn_cast<BranchInst>(latch->getTerminator());
        plan.goesOn = gangs.getExitingBlock() == latch && branch && branch->getSuccessor(0) == gangs.getHeader()
                          ? dyn_cast<ICmpInst>(branch->getCondition())
                          : nullptr;
        Value *counter = nullptr;
        if (!plan.goesOn || !match(plan.goesOn->getOperand(0), m_Add(m_Value(counter), m_ConstantInt())))
            return false;
        plan.counter = dyn_cast<PHINode>(counter);
        return plan.counter && plan.counter->getParent() == gangs.getHeader() &&
               gangs.isLoopInvariant(plan.goesOn->getOperand(1)) &&
               plan.counter->getIncomingValueForBlock(latch) == plan.goesOn->getOperand(0);
    }

    /// The phi of the inner loop that hands on `value`, or null.
    PHINode *stateOf(Value *value) const {
        for (PHINode &phi : inner.getHeader()->phis())
            if (phi.getIncomingValueForBlock(inner.getLoopLatch()) == value)
                return &phi;
        return nullptr;
    }

    /// Each exit must be taken when a mask is empty. That it only saves time is checked with the other branches.
    bool findLanes() {
        BasicBlock *latch = inner.getLoopLatch();
        const std::optional<AnyBranch> repeat = matchAnyBranch(latch->getTerminator());
        SmallVector<BasicBlock *> exiting;
        inner.getExitingBlocks(exiting);
        if (!repeat || repeat->ifAny != inner.getHeader() || !inner.isLoopExiting(latch) ||
            !all_of(exiting, [&](BasicBlock *block) {
                const std::optional<AnyBranch> exit = matchAnyBranch(block->getTerminator());
                return exit && exit->ifNone == repeat->ifNone;
            }))
            return false;
        plan.repeat = *repeat;
        plan.lanes = stateOf(repeat->mask);
        SmallPtrSet<const PHINode *, 8> taken{plan.lanes};
        return plan.lanes && all_of(repeat->ifNone->phis(), [&](const PHINode &result) {
                   const PHINode *state = stateOf(result.getIncomingValueForBlock(latch));
                   return state && result.getType()->isVectorTy() && taken.insert(state).second;
               });
    }

    AllocaInst *arrayOf(const Instruction &access) const {
        Value *address = isa<LifetimeIntrinsic>(access) ? access.getOperand(0) : nullptr;
        if (const std::optional<MemoryLocation> place = accessedMemory(access))
            address = const_cast<Value *>(place->Ptr);
        return address ? dyn_cast<AllocaInst>(getUnderlyingObject(address, 0)) : nullptr;
    }

    /// The offset of the vector that `access` moves, if each lane stays in its own column of `array`.
    std::optional<LaneShape> rowOf(Instruction &access, AllocaInst &array) {
        const std::optional<Footprint> touched = get<Dependences>(function, analyses).footprintOf(access);
        Type *type = touched ? accessType(access) : nullptr;
        if (!type || lanesOf(type) != lanesOf(plan.lanes))
            return std::nullopt;
        const std::int64_t row = function.getDataLayout().getTypeStoreSize(type);
        LaneShape offset = touched->shape - get<ShapeAnalysis>(function, analyses).of(&array).shape;
        if (touched->bytes != row) {
            if (offset.offsets().stride() != touched->bytes)
                return std::nullopt;
            offset = offset.withoutOffsets() + offset.offsets()[0];
        }
        const auto isRows = [&](const LaneConstants &bytes) { return bytes.isUniform() && bytes[0] % row == 0; };
        return rowBytes.try_emplace(&array, row).first->second == row && isRows(offset.offsets()) &&
                       all_of(offset.terms(), [&](const LaneShape::Term &term) { return isRows(term.coefficient); })
                   ? std::optional(offset)
                   : std::nullopt;
    }

    /// All that the inner loop writes must be in arrays that an iteration of the `foreach` starts afresh.
    bool findArrays() {
        for (BasicBlock *block : inner.blocks())
            for (Instruction &write : *block)
                if (write.mayHaveSideEffects() && (!arrayOf(write) || !addArray(*arrayOf(write))))
                    return false;
        return true;
    }

    bool addArray(AllocaInst &array) {
        if (!arrays.insert(&array))
            return true;
        const std::optional<LocalAddresses> own = addressesIn(array, /*mayEscape=*/false);
        if (!own || none_of(array.users(), [&](User *user) {
                return isLifetimeStart(user) && gangs.contains(cast<Instruction>(user));
            }))
            return false;
        if (any_of(array.users(), [&](User *user) {
                const auto *marker = cast<Instruction>(user);
                return isLifetimeStart(marker) && gangs.contains(marker) && !inner.contains(marker);
            }))
            plan.outerArrays.insert(&array);
        addresses.insert_range(*own);
        for (Value *address : *own) {
            for (User *user : address->users()) {
                auto &access = cast<Instruction>(*user);
                if (!gangs.contains(&access) || own->contains(&access) || isa<LifetimeIntrinsic>(access))
                    continue;
                const std::optional<LaneShape> row = rowOf(access, array);
                if (!row || arrayOf(access) != &array || !(inner.contains(&access) || addSetting(access, array, *row)))
                    return false;
            }
        }
        return true;
    }

    bool addSetting(Instruction &store, AllocaInst &array, const LaneShape &row) {
        Value *mask = accessMask(&store);
        const auto setsRow = [&](const Refilling::Setting &other) {
            return other.array == &array && other.offset == row.offsets()[0];
        };
        if (!store.mayWriteToMemory() || (mask && !isAllOn(mask)) || !row.terms().empty() ||
            any_of(plan.settings, setsRow) ||
            !analyses.getResult<DominatorTreeAnalysis>(function).dominates(&store, inner.getHeader()))
            return false;
        plan.settings.push_back({store.getOperand(mask ? 1 : 0), &array, row.offsets()[0]});
        return true;
    }

    bool isTransparent(const AnyBranch &branch) const {
        const auto mayRun = [](const Instruction &step) {
            return none_of(step.operand_values(), [](const Value *operand) {
                return matchMaskTest(const_cast<Value *>(operand)).has_value();
            });
        };
        return doesNothingWhenEmpty(branch, get<KnownMasks>(function, analyses), loops,
                                    {mayRun, &analyses.getResult<PostDominatorTreeAnalysis>(function)}) &&
               !isBiased(*branch.branch);
    }

    bool findPrologue() {
        SmallSetVector<BasicBlock *, 8> blocks;
        blocks.insert(inner.getLoopPreheader());
        for (size_t next = 0; next < blocks.size(); ++next)
            if (blocks[next] != gangs.getHeader())
                blocks.insert_range(predecessors(blocks[next]));
        for (BasicBlock *block : blocks)
            for (const Instruction &step : *block)
                if (step.mayHaveSideEffects() && !arrays.contains(arrayOf(step)))
                    return false;
        plan.prologue.assign(blocks.rbegin(), blocks.rend());
        return all_of(gangs.getHeader()->phis(), [&](PHINode &carried) {
            return &carried == plan.counter || none_of(carried.users(), [&](User *user) {
                auto *reader = cast<Instruction>(user);
                return blocks.contains(reader->getParent()) || inner.contains(reader);
            });
        });
    }

    bool findScalars() {
        const auto isPerGang = [&](const Value *value) {
            return !value->getType()->isVectorTy() && !gangs.isLoopInvariant(value) && inner.isLoopInvariant(value);
        };
        for (BasicBlock *block : inner.blocks())
            for (Instruction &step : *block)
                if (isa<PHINode>(step) && block == inner.getHeader() ? !step.getType()->isVectorTy()
                                                                     : any_of(step.operand_values(), isPerGang))
                    plan.scalars.insert(&step);
        for (size_t next = 0; next < plan.scalars.size();) {
            Instruction *step = plan.scalars[next++];
            if (isa<InsertElementInst>(step) && isSplatStep(*step) && !step->getType()->isPtrOrPtrVectorTy())
                continue;
            if (!(step->getType()->isIntegerTy() || step->getType()->isFloatingPointTy()) ||
                !isa<PHINode, BinaryOperator, CastInst, CmpInst, SelectInst>(step) || step->isIntDivRem() ||
                any_of(step->operand_values(), [](Value *operand) {
                    return operand->getType()->isVectorTy() || operand->getType()->isPointerTy();
                }))
                return false;
            for (User *user : step->users())
                plan.scalars.insert(cast<Instruction>(user));
        }
        return true;
    }

    bool isOfBusyLanes(Value *mask) const { return get<KnownMasks>(function, analyses).isSubset(mask, plan.lanes); }

    bool hasShape(const Access &access) const {
        return get<LikelyShapes>(function, analyses).of(access.address()).shape.isKnown();
    }

    bool keepsLanesApart(Instruction &step) const {
        const bool isAddress = addresses.contains(&step);
        for (Value *operand : step.operand_values()) {
            const bool namesLanes = isa<Constant>(operand) && !isa<UndefValue>(operand) &&
                                    operand->getType()->isVectorTy() && !getSplatValue(operand);
            const bool isGangsPointer = operand->getType()->isPtrOrPtrVectorTy() && !gangs.isLoopInvariant(operand) &&
                                        inner.isLoopInvariant(operand);
            const bool isFixedVector = operand->getType()->isVectorTy() && !isa<Constant>(operand) &&
                                       gangs.isLoopInvariant(operand) && !getSplatValue(operand);
            const bool starts = isa<PHINode>(step) && step.getParent() == inner.getHeader() &&
                                operand != cast<PHINode>(step).getIncomingValueForBlock(inner.getLoopLatch());
            const bool isShortVector = operand->getType()->isVectorTy() && lanesOf(operand) != lanesOf(plan.lanes);
            if (isGangsPointer || isShortVector ||
                ((namesLanes || isFixedVector) && !isAddress && !starts && !addresses.contains(operand)))
                return false;
        }
        if (isa<PHINode>(step))
            return step.getParent() != inner.getHeader() || !step.getType()->isPtrOrPtrVectorTy();
        if (const std::optional<AnyBranch> branch = matchAnyBranch(&step))
            return isTransparent(*branch);
        if (matchMaskBits(&step))
            return all_of(step.users(), [](User *test) {
                return all_of(test->users(),
                              [](User *user) { return matchAnyBranch(cast<Instruction>(user)).has_value(); });
            });
        // A lane with no iteration holds zeros, which are no index and no divisor.
        if (step.isIntDivRem() && step.getType()->isVectorTy() && !isa<Constant>(step.getOperand(1))) {
            const std::optional<Blend> guard = matchBlend(step.getOperand(1));
            return guard && match(guard->off, m_One()) && isOfBusyLanes(guard->mask);
        }
        if (const std::optional<Access> access = Access::of(&step); access && access->isIndexed()) {
            if (arrays.contains(arrayOf(step)))
                return isOfBusyLanes(access->mask()) || hasShape(*access);
            // One with a shape is cheap only while the lanes are neighbours.
            return !access->isStore() && isOfBusyLanes(access->mask()) && !hasShape(*access);
        }
        if (arrays.contains(arrayOf(step)) || isLaneWise(step) || isSplatStep(step) ||
            builtinOf(&step) == Builtin::OneWhereOff)
            return true;
        return !step.getType()->isVectorTy() && (!step.mayReadOrWriteMemory() || isa<LoadInst>(step)) &&
               none_of(step.operand_values(), [](const Value *operand) { return operand->getType()->isVectorTy(); });
    }

    /// The prologue and the inner loop run ahead of what earlier gangs do after them.
    bool checkMemory() {
        SmallSetVector<Instruction *, 8> privates(from_range, arrays);
        SmallPtrSet<const AllocaInst *, 8> readEarly;
        for (BasicBlock *block : concat<BasicBlock *const>(plan.prologue, inner.blocks()))
            for (const Instruction &access : *block)
                readEarly.insert(arrayOf(access));
        for (BasicBlock *block : gangs.blocks()) {
            for (const Instruction &access : *block) {
                AllocaInst *local = arrayOf(access);
                if (local && !readEarly.contains(local) && addressesIn(*local, /*mayEscape=*/false))
                    privates.insert(local);
                else if (!isa<LifetimeIntrinsic>(access) &&
                         (access.mayReadFromMemory() || access.mayHaveSideEffects()) &&
                         (!accessedMemory(access) || access.isAtomic()))
                    return false;
            }
            if (!inner.contains(block))
                spellOutAddresses(*block, get<ShapeAnalysis>(function, analyses));
        }
        const unsigned width = lanesOf(plan.lanes);
        plan.capacity = std::min(kMostGangs * width, kMostIterations);
        ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
        const auto checks = get<Dependences>(function, analyses)
                                .checksAcross(gangs, plan.capacity / width, privates.getArrayRef(), evolution,
                                              analyses.getResult<DominatorTreeAnalysis>(function));
        Instruction *place = gangs.getLoopPreheader()->getTerminator();
        SCEVExpander expander(evolution, "refill");
        const auto canCompute = [&](const SCEV *margin) { return expander.isSafeToExpandAt(margin, place); };
        if (!checks || !all_of(*checks, [&](const OverlapCheck &check) { return all_of(check, canCompute); }))
            return false;
        SmallVector<SmallVector<Value *>> margins;
        for (const OverlapCheck &check : *checks)
            for (SmallVector<Value *> &numbers = margins.emplace_back(); const SCEV *margin : check)
                numbers.push_back(expander.expandCodeFor(margin, margin->getType(), place));
        IRBuilder<> builder(place);
        plan.areApart = createPassesTest(builder, margins);
        return true;
    }

    Loop &gangs;
    Loop &inner;
    Function &function;
    FunctionAnalysisManager &analyses;
    const LoopInfo &loops;
    Refilling plan;
    /// The local arrays in which each lane has its own elements, and all the addresses in them.
    SmallSetVector<AllocaInst *, 4> arrays;
    SmallPtrSet<const Value *, 16> addresses;
    DenseMap<const AllocaInst *, std::int64_t> rowBytes;
};

} // namespace

SmallSetVector<Instruction *, 16> inputsOf(const Loop &loop) {
    SmallSetVector<Instruction *, 16> inputs;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &step : *block)
            for (Value *operand : step.operand_values())
                if (auto *input = dyn_cast<Instruction>(operand); input && !loop.contains(input) &&
                                                                  loop.getParentLoop()->contains(input) &&
                                                                  !(isa<PHINode>(step) && block == loop.getHeader()))
                    inputs.insert(input);
    return inputs;
}

std::optional<Refilling> planRefilling(Loop &gangs, Loop &inner, FunctionAnalysisManager &analyses) {
    return Planner(gangs, inner, analyses).run();
}

} // namespace weft::transform::loops
