#include "opt/matrix/values/arrays.h"

#include "builtins/calls.h"
#include "opt/matrix/ir/operands.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include <map>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A loop's header runs once more than its body.
constexpr unsigned kMostTrips = 8 + 1;
constexpr unsigned kMostUnrolledInstructions = 2000;

/// Whether `use` is of a matrix inside a local aggregate: by an operation, or by a copy of an operation's result.
bool isInLocalAggregate(const Use &use) {
    if (!isa<GetElementPtrInst>(use) || !isa<AllocaInst>(getUnderlyingObject(use)))
        return false;
    const auto *copy = dyn_cast<MemCpyInst>(use.getUser());
    if (!copy)
        return matrixAt(use).has_value();
    return use.getOperandNo() == 0 && isa<AllocaInst>(copy->getRawSource()) &&
           any_of(copy->getRawSource()->uses(), [](const Use &other) { return matrixAt(other).has_value(); });
}

bool isWorthUnrolling(Loop &loop, unsigned trips, ScalarEvolution &evolution) {
    unsigned size = 0;
    bool stepsThroughMatrices = false;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block) {
            ++size;
            stepsThroughMatrices |= any_of(instruction.operands(), [&](const Use &use) {
                return isInLocalAggregate(use) && !evolution.isLoopInvariant(evolution.getSCEV(use), &loop);
            });
        }
    return stepsThroughMatrices && size * trips <= kMostUnrolledInstructions;
}

/// The uses of one local aggregate.
struct Aggregate {
    struct Part {
        std::uint64_t bytes = 0;
        SmallVector<Use *> uses;
    };
    /// By offset.
    std::map<std::int64_t, Part> parts;
    SmallVector<Instruction *> lifetimeMarkers;

    /// False if `address` has any other kind of use.
    bool collect(Instruction &address, std::int64_t offset) {
        return all_of(address.uses(), [&](Use &use) {
            auto *user = cast<Instruction>(use.getUser());
            if (auto *step = dyn_cast<GetElementPtrInst>(user)) {
                APInt distance(64, 0);
                return step->accumulateConstantOffset(step->getDataLayout(), distance) &&
                       collect(*step, offset + distance.getSExtValue());
            }
            if (user->isLifetimeStartOrEnd()) {
                lifetimeMarkers.push_back(user);
                return true;
            }
            const std::optional<Matrix> matrix = matrixAt(use);
            const auto *copy = dyn_cast<MemCpyInst>(user);
            if (!matrix && !(copy && copy->getLengthInBytes()))
                return false;
            const std::uint64_t bytes = matrix ? matrix->shape.paddedBytes() : copy->getLengthInBytes()->getZExtValue();
            parts[offset].bytes = std::max(parts[offset].bytes, bytes);
            parts[offset].uses.push_back(&use);
            return true;
        });
    }

    bool hasSeparateParts() const {
        const auto overlaps = [](const auto &part, const auto &next) {
            return part.first + static_cast<std::int64_t>(part.second.bytes) > next.first;
        };
        return std::ranges::adjacent_find(parts, overlaps) == parts.end();
    }
};

void split(AllocaInst &local) {
    Aggregate aggregate;
    if (!aggregate.collect(local, 0) || !aggregate.hasSeparateParts())
        return;
    IRBuilder<> builder(&local);
    for (const auto &[offset, part] : aggregate.parts) {
        AllocaInst *home =
            builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), part.bytes), nullptr, local.getName());
        home->setAlignment(local.getAlign());
        for (Use *use : part.uses)
            use->set(home);
        for (Instruction *marker : aggregate.lifetimeMarkers)
            IRBuilder<>(marker).Insert(marker->clone())->setOperand(0, home);
    }
}

} // namespace

void unrollLoopsOverMatrices(Function &function, FunctionAnalysisManager &analyses) {
    if (none_of(instructions(function), [](Instruction &user) { return any_of(user.operands(), isInLocalAggregate); }))
        return;
    auto &loops = analyses.getResult<LoopAnalysis>(function);
    auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    auto &assumptions = analyses.getResult<AssumptionAnalysis>(function);
    OptimizationRemarkEmitter remarks(&function);
    for (Loop *outermost : SmallVector<Loop *>(loops.begin(), loops.end()))
        simplifyLoop(outermost, &dominators, &loops, &evolution, &assumptions, nullptr, /*PreserveLCSSA=*/false);
    for (Loop *outermost : loops)
        formLCSSARecursively(*outermost, dominators, &loops, &evolution);

    // Inner loops go first, since unrolling a loop replaces those inside it.
    const SmallVector<Loop *> all = loops.getLoopsInPreorder();
    for (Loop *loop : reverse(all)) {
        const unsigned trips = evolution.getSmallConstantTripCount(loop);
        if (trips == 0 || trips > kMostTrips || (hasUnrollTransformation(loop) & TM_Disable) ||
            !isWorthUnrolling(*loop, trips, evolution))
            continue;
        UnrollLoop(loop, {.Count = trips}, &loops, &evolution, &dominators, &assumptions,
                   &analyses.getResult<TargetIRAnalysis>(function), &remarks, /*PreserveLCSSA=*/true);
    }
    analyses.invalidate(function, PreservedAnalyses::none());
    analyses.invalidate(function, SimplifyCFGPass().run(function, analyses));
}

void splitAggregatesOfMatrices(Function &function) {
    SetVector<AllocaInst *> locals;
    for (Instruction &user : instructions(function))
        for (const Use &use : make_filter_range(user.operands(), isInLocalAggregate))
            locals.insert(cast<AllocaInst>(getUnderlyingObject(use)));
    for (AllocaInst *local : locals)
        if (local->isStaticAlloca())
            split(*local);
}

} // namespace weft::matrix
