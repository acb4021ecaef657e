// mark-array-loops: asks for the full unrolling of the loops that index a small local array, so that SROA can keep the
// array in registers.
//
//     uniform float sums[4][16];
//     for (k) foreach (j = 0 ... 16) for (uniform int i = 0; i < 4; ++i) sums[i][j] += ...
//
// LLVM's unroller judges each loop by its size, and cannot see that the loops over i and j free `sums` only together.
// Many scalars gain little from that, so their loops stay rolled in the tail of a `foreach`, which runs once.
//
// A vector is such an array too: a small loop that takes its lanes in turn is unrolled, for constant shuffles.
#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// Twice the registers of AVX2, and all those of AVX-512. What does not fit is no worse off than before.
constexpr unsigned kMostRegisters = 32;
constexpr unsigned kMostUnrolledInstructions = 2500;
constexpr unsigned kMostIndexValues = 2000;
constexpr unsigned kMostScalars = 16;
constexpr unsigned kMostLaneLoopInstructions = 500;

using LoopSet = SmallSetVector<Loop *, 8>;

/// The indices of every access to `array`. Fails if its address is used in any other way.
std::optional<SetVector<Value *>> indicesInto(AllocaInst &array) {
    SetVector<Value *> indices;
    SmallSetVector<Value *, 16> addresses;
    addresses.insert(&array);
    for (size_t next = 0; next < addresses.size(); ++next) {
        for (Use &use : addresses[next]->uses()) {
            User *user = use.getUser();
            if (auto *offset = dyn_cast<GetElementPtrInst>(user)) {
                addresses.insert(offset);
                indices.insert(offset->idx_begin(), offset->idx_end());
            } else if (isa<InsertElementInst, ShuffleVectorInst>(user)) {
                addresses.insert(user);
            } else if (isa<StoreInst>(user) ? use.getOperandNo() != 1
                       : accessMask(user)   ? use.getOperandNo() != 0
                                            : !isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user)) {
                return std::nullopt;
            }
        }
    }
    return indices;
}

/// The loops whose unrolling makes all of `values` constant, if there are any such.
std::optional<LoopSet> loopsBehind(SetVector<Value *> values, const LoopInfo &loops, ScalarEvolution &evolution) {
    LoopSet found;
    for (size_t next = 0; next < values.size(); ++next) {
        if (isa<Constant>(values[next]))
            continue;
        auto *step = dyn_cast<Instruction>(values[next]);
        if (!step || step->mayReadOrWriteMemory() || values.size() > kMostIndexValues)
            return std::nullopt;
        if (isa<PHINode>(step)) {
            Loop *loop = loops.getLoopFor(step->getParent());
            const auto *exit = loops.isLoopHeader(step->getParent()) && loop->isRotatedForm()
                                   ? dyn_cast<BranchInst>(loop->getLoopLatch()->getTerminator())
                                   : nullptr;
            if (!exit || evolution.getSmallConstantMaxTripCount(loop) == 0 ||
                hasUnrollTransformation(loop) == TM_SuppressedByUser)
                return std::nullopt;
            // Its count may depend on the loops around it.
            values.insert(exit->getCondition());
            found.insert(loop);
        }
        values.insert(step->value_op_begin(), step->value_op_end());
    }
    return found;
}

std::uint64_t unrolledSize(Loop &loop, const LoopSet &unrolled, const LoopInfo &loops, ScalarEvolution &evolution) {
    std::uint64_t size = 0;
    for (const BasicBlock *block : loop.blocks())
        if (loops.getLoopFor(block) == &loop)
            size += block->size();
    for (Loop *inner : loop)
        size = SaturatingAdd(size, unrolledSize(*inner, unrolled, loops, evolution));
    return SaturatingMultiply<std::uint64_t>(
        size, unrolled.contains(&loop) ? evolution.getSmallConstantMaxTripCount(&loop) : 1);
}

bool holdsAny(const Loop &loop, function_ref<bool(const Instruction &)> isWanted) {
    return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, isWanted); });
}

bool isInTail(const Loop &loop) {
    return holdsAny(loop, [&](const Instruction &instruction) {
        Value *mask = accessMask(&instruction);
        return mask && !isa<Constant>(mask) && loop.isLoopInvariant(mask) && prefixLength(mask);
    });
}

/// Whether `loop` goes through more scalars of `array` than there are registers, in the tail of a `foreach`.
bool isScalarTail(const Loop &loop, const AllocaInst &array, ScalarEvolution &evolution) {
    const auto storesScalar = [&](const Instruction &instruction) {
        const auto *store = dyn_cast<StoreInst>(&instruction);
        return store && !store->getValueOperand()->getType()->isVectorTy() &&
               getUnderlyingObject(store->getPointerOperand()) == &array;
    };
    return evolution.getSmallConstantMaxTripCount(&loop) > kMostScalars && isInTail(loop) &&
           holdsAny(loop, storesScalar);
}

/// The operand by which `instruction` chooses lanes, or null.
Value *laneIndex(Instruction &instruction) {
    if (CallInst *permute = asBuiltinCall(&instruction, Builtin::Permute))
        return permute->getArgOperand(permute->arg_size() - 1);
    return isa<ExtractElementInst, InsertElementInst>(instruction) ? instruction.operands().end()[-1].get() : nullptr;
}

/// Whether `loop` is small, and chooses lanes by an index that its unrolling makes constant.
bool goesThroughLanes(Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution) {
    SetVector<Value *> indices;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block)
            if (Value *index = laneIndex(instruction); index && !loop.isLoopInvariant(index))
                indices.insert(index);
    const std::optional<LoopSet> needed = loopsBehind(std::move(indices), loops, evolution);
    return needed && needed->size() == 1 && needed->front() == &loop && !isInTail(loop) &&
           unrolledSize(loop, *needed, loops, evolution) <= kMostLaneLoopInstructions;
}

} // namespace

bool markArrayLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    if (loops.empty() || function.hasOptSize())
        return false;
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    LoopSet marked;
    for (Instruction &instruction : function.getEntryBlock()) {
        auto *array = dyn_cast<AllocaInst>(&instruction);
        const std::optional<TypeSize> bits =
            array ? array->getAllocationSizeInBits(function.getDataLayout()) : std::nullopt;
        if (!bits || *bits > kMostRegisters * context.target.vectorBits())
            continue;
        std::optional<SetVector<Value *>> indices = indicesInto(*array);
        std::optional<LoopSet> needed = indices ? loopsBehind(std::move(*indices), loops, evolution) : std::nullopt;
        if (!needed)
            continue;
        needed->remove_if([&](Loop *loop) { return isScalarTail(*loop, *array, evolution); });
        LoopSet together = marked;
        together.insert_range(*needed);
        if (all_of(*needed, [&](Loop *loop) {
                return unrolledSize(*loop, together, loops, evolution) <= kMostUnrolledInstructions;
            }))
            marked = std::move(together);
    }
    for (Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost() && goesThroughLanes(*loop, loops, evolution))
            marked.insert(loop);
    for (Loop *loop : marked)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
    return !marked.empty();
}

} // namespace weft::transform::loops
