// mark-array-loops: asks for the full unrolling of the loops that index a small local array, so that SROA can keep the
// array in registers.
//
//     uniform float sums[4][16];
//     for (k) foreach (j = 0 ... 16) for (uniform int i = 0; i < 4; ++i) sums[i][j] += ...
//
// LLVM's unroller judges each loop by its size, and cannot see that the loops over i and j free `sums` only together.
// Many scalars gain little from that, so their loops stay rolled in the tail of a `foreach`, which runs once.
//
// A loop whose count is known only at run time is unrolled too, if the array that it runs through is short. It gets
// another exit at the array's end, which a correct program never takes early.
//
// A vector is such an array too: a small loop that takes its lanes in turn is unrolled, for constant shuffles.
//
// mark-folding-loops asks the same for short inner loops whose counter decides a branch or reads a constant table.
#include "builtins/calls.h"
#include "opt/ir/access.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionPatternMatch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::loops {

using namespace llvm;
using namespace llvm::SCEVPatternMatch;

namespace {

/// Twice the registers of AVX2, and all those of AVX-512. What does not fit is no worse off than before.
constexpr unsigned kMostRegisters = 32;
constexpr unsigned kMostUnrolledInstructions = 2500;
constexpr unsigned kMostIndexValues = 2000;
constexpr unsigned kMostBoundedIterations = 8;
constexpr unsigned kMostScalars = 16;
constexpr unsigned kMostLaneLoopInstructions = 500;
constexpr unsigned kMostFoldingInstructions = 600;

using LoopSet = SmallSetVector<Loop *, 8>;

struct Analyses {
    LoopInfo &loops;
    DominatorTree &dominators;
    ScalarEvolution &evolution;
};

/// A few iterations that `loop` never exceeds, if its count is known only at run time. Otherwise 0.
unsigned shortBoundOf(const Loop &loop, const Analyses &analyses) {
    ScalarEvolution &evolution = analyses.evolution;
    const SCEV *count = evolution.getBackedgeTakenCount(&loop);
    if (!loop.getLoopLatch() || loop.getExitingBlock() != loop.getLoopLatch() ||
        !(isa<SCEVCouldNotCompute>(count) || SCEVExprContains(count, IsaPred<SCEVUnknown>)))
        return 0;
    const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
    std::uint64_t bound = most == 0 ? UINT64_MAX : most;
    for (BasicBlock *block : loop.blocks()) {
        for (Instruction &instruction : *block) {
            if (!instruction.willReturn())
                return 0;
            Value *address = getLoadStorePointerOperand(&instruction);
            auto *array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
            const std::optional<std::uint64_t> bytes = variableBytes(array);
            const APInt *step = nullptr;
            if (bytes && analyses.dominators.dominates(block, loop.getLoopLatch()) &&
                match(evolution.getSCEV(address),
                      m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(step), m_SpecificLoop(&loop))))
                bound = std::min(bound, divideCeil(*bytes, step->abs().getZExtValue()));
        }
    }
    return bound <= kMostBoundedIterations ? bound : 0;
}

unsigned mostIterations(const Loop &loop, const Analyses &analyses) {
    const unsigned bound = shortBoundOf(loop, analyses);
    return bound != 0 ? bound : analyses.evolution.getSmallConstantMaxTripCount(&loop);
}

/// Makes `loop` leave after `iterations` at the latest, by an exit whose count LLVM's unroller can see.
void addExit(Loop &loop, unsigned iterations, const Analyses &analyses) {
    BasicBlock *latch = loop.getLoopLatch();
    BasicBlock *header = loop.getHeader();
    Instruction *old = latch->getTerminator();
    BasicBlock *exit = old->getSuccessor(old->getSuccessor(0) == header ? 1 : 0);
    MDNode *attributes = loop.getLoopID();
    BasicBlock *added = SplitEdge(latch, header, &analyses.dominators, &analyses.loops);
    old->setMetadata(LLVMContext::MD_loop, nullptr);
    IRBuilder<> builder(&header->front());
    PHINode *done = builder.CreatePHI(builder.getInt32Ty(), 2, "done");
    builder.SetInsertPoint(added->getTerminator());
    Value *next = builder.CreateAdd(done, builder.getInt32(1));
    for (BasicBlock *from : predecessors(header))
        done->addIncoming(from == added ? next : builder.getInt32(0), from);
    builder.CreateCondBr(builder.CreateICmpEQ(next, builder.getInt32(iterations)), exit, header);
    added->getTerminator()->eraseFromParent();
    for (PHINode &phi : exit->phis())
        phi.addIncoming(phi.getIncomingValueForBlock(latch), added);
    analyses.dominators.insertEdge(added, exit);
    loop.setLoopID(attributes);
}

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
std::optional<LoopSet> loopsBehind(SetVector<Value *> values, const Analyses &analyses) {
    LoopSet found;
    for (size_t next = 0; next < values.size(); ++next) {
        if (isa<Constant>(values[next]))
            continue;
        auto *step = dyn_cast<Instruction>(values[next]);
        if (!step || step->mayReadOrWriteMemory() || values.size() > kMostIndexValues)
            return std::nullopt;
        if (isa<PHINode>(step)) {
            const LoopInfo &loops = analyses.loops;
            Loop *loop = loops.getLoopFor(step->getParent());
            const auto *exit = loops.isLoopHeader(step->getParent()) && loop->isRotatedForm()
                                   ? dyn_cast<BranchInst>(loop->getLoopLatch()->getTerminator())
                                   : nullptr;
            if (!exit || mostIterations(*loop, analyses) == 0 || hasUnrollTransformation(loop) == TM_SuppressedByUser)
                return std::nullopt;
            // Its count may depend on the loops around it.
            if (shortBoundOf(*loop, analyses) == 0)
                values.insert(exit->getCondition());
            found.insert(loop);
        }
        values.insert(step->value_op_begin(), step->value_op_end());
    }
    return found;
}

std::uint64_t unrolledSize(Loop &loop, const LoopSet &unrolled, const Analyses &analyses) {
    std::uint64_t size = 0;
    for (const BasicBlock *block : loop.blocks())
        if (analyses.loops.getLoopFor(block) == &loop)
            size += block->size();
    for (Loop *inner : loop)
        size = SaturatingAdd(size, unrolledSize(*inner, unrolled, analyses));
    return SaturatingMultiply<std::uint64_t>(size, unrolled.contains(&loop) ? mostIterations(loop, analyses) : 1);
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
bool goesThroughLanes(Loop &loop, const Analyses &analyses) {
    SetVector<Value *> indices;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block)
            if (Value *index = laneIndex(instruction); index && !loop.isLoopInvariant(index))
                indices.insert(index);
    const std::optional<LoopSet> needed = loopsBehind(std::move(indices), analyses);
    return needed && needed->size() == 1 && needed->front() == &loop && !isInTail(loop) &&
           unrolledSize(loop, *needed, analyses) <= kMostLaneLoopInstructions;
}

/// Whether `loop` is short, runs often, and has branches or constant tables that its unrolling would fold.
bool foldsWhenUnrolled(Loop &loop, const Analyses &analyses) {
    const unsigned count = analyses.evolution.getSmallConstantTripCount(&loop);
    if (!loop.isInnermost() || loop.isOutermost() || count == 0 || count > kMostBoundedIterations ||
        count * sizeOf(loop) > kMostFoldingInstructions || hasUnrollTransformation(&loop) != TM_Unspecified ||
        isUniformLoop(loop) || isInTail(loop))
        return false;
    const auto becomesConstant = [&](auto values) {
        const std::optional<LoopSet> needed = loopsBehind({values.begin(), values.end()}, analyses);
        return needed && needed->size() == 1 && needed->front() == &loop;
    };
    return holdsAny(loop, [&](const Instruction &step) {
        if (const auto *load = dyn_cast<LoadInst>(&step)) {
            const auto *table = dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand()));
            return table && table->isConstant() && becomesConstant(ArrayRef<Value *>(step.getOperand(0)));
        }
        return step.isTerminator() && step.getNumSuccessors() > 1 && step.getParent() != loop.getLoopLatch() &&
               becomesConstant(ArrayRef<Value *>(step.getOperand(0)));
    });
}

} // namespace

bool markFoldingLoops(Function &function, FunctionAnalysisManager &manager, const PassContext &) {
    LoopInfo &loops = manager.getResult<LoopAnalysis>(function);
    if (loops.empty() || function.hasOptSize())
        return false;
    const Analyses analyses{loops, manager.getResult<DominatorTreeAnalysis>(function),
                            manager.getResult<ScalarEvolutionAnalysis>(function)};
    SmallVector<Loop *, 4> marked = loops.getLoopsInPreorder();
    erase_if(marked, [&](Loop *loop) { return !foldsWhenUnrolled(*loop, analyses); });
    for (Loop *loop : marked)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
    return !marked.empty();
}

bool markArrayLoops(Function &function, FunctionAnalysisManager &manager, const PassContext &context) {
    LoopInfo &loops = manager.getResult<LoopAnalysis>(function);
    if (loops.empty() || function.hasOptSize())
        return false;
    const Analyses analyses{loops, manager.getResult<DominatorTreeAnalysis>(function),
                            manager.getResult<ScalarEvolutionAnalysis>(function)};
    LoopSet marked;
    for (Instruction &instruction : function.getEntryBlock()) {
        auto *array = dyn_cast<AllocaInst>(&instruction);
        const std::optional<TypeSize> bits =
            array ? array->getAllocationSizeInBits(function.getDataLayout()) : std::nullopt;
        if (!bits || *bits > kMostRegisters * context.target.vectorBits())
            continue;
        std::optional<SetVector<Value *>> indices = indicesInto(*array);
        std::optional<LoopSet> needed = indices ? loopsBehind(std::move(*indices), analyses) : std::nullopt;
        if (!needed)
            continue;
        needed->remove_if([&](Loop *loop) { return isScalarTail(*loop, *array, analyses.evolution); });
        LoopSet together = marked;
        together.insert_range(*needed);
        if (all_of(*needed,
                   [&](Loop *loop) { return unrolledSize(*loop, together, analyses) <= kMostUnrolledInstructions; }))
            marked = std::move(together);
    }
    for (Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost() && goesThroughLanes(*loop, analyses))
            marked.insert(loop);
    SmallVector<std::pair<Loop *, unsigned>> bounded;
    for (Loop *loop : marked) {
        addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
        if (const unsigned most = shortBoundOf(*loop, analyses))
            bounded.emplace_back(loop, most);
    }
    for (const auto &[loop, most] : bounded)
        addExit(*loop, most, analyses);
    return !marked.empty();
}

} // namespace weft::transform::loops
