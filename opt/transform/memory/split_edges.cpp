// split-edges: runs the gangs of a `foreach` that are clear of the edges in a loop of their own, with no tests.
//
//   for (; i < end; i += 8)                     while (i < end) {
//       gather(p + 4*clamp(i - 1 + <0..7>))         for (; i >= 1 && i < min(end, last - 5); i += 8)
//                                         =>            gather(p + 4*i + <-4..24>)
//                                                   one gang as it was, marked rare
//                                               }
//
// That loop has one block, so it can be widened and interleaved. Conditions that do not move in step with the counter
// are left to guard-accesses.
#include "builtins/calls.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/memory/guards.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

using namespace llvm::PatternMatch;

/// A loop of one block, `do ... while ((counter += step) < end)`.
struct Candidate {
    Loop *loop;
    PHINode *counter;
    ICmpInst *goesOn;
    SmallVector<Access> accesses;
};

std::optional<Candidate> matchLoop(Loop *loop, ShapeAnalysis &shapes) {
    if (!loop || loop->getNumBlocks() != 1 || !getBooleanLoopAttribute(loop, kForeachLoop) || !canVersion(*loop))
        return std::nullopt;
    BasicBlock *body = loop->getHeader();
    Value *counter = nullptr;
    Value *end = nullptr;
    if (!match(body->getTerminator(),
               m_Br(m_OneUse(m_SpecificICmp(ICmpInst::ICMP_SLT, m_NSWAdd(m_Value(counter), m_StrictlyPositive()),
                                            m_Value(end))),
                    m_SpecificBB(body), m_BasicBlock())) ||
        !loop->isLoopInvariant(end) || !isa<PHINode>(counter) || !loop->contains(cast<PHINode>(counter)))
        return std::nullopt;
    Candidate candidate{loop, cast<PHINode>(counter), cast<ICmpInst>(body->getTerminator()->getOperand(0))};
    for (Instruction &instruction : *body)
        if (const std::optional<Access> access = Access::of(&instruction);
            access && access->isIndexed() && shapeWorthGuarding(*access, shapes))
            candidate.accesses.push_back(*access);
    if (candidate.accesses.empty() ||
        candidate.counter->getIncomingValueForBlock(body) != candidate.goesOn->getOperand(0))
        return std::nullopt;
    return candidate;
}

/// How much `value` grows with each unit of the counter, if it depends on nothing else in the loop.
std::optional<std::int64_t> slopeOf(const LaneShape &value, PHINode &counter, ShapeAnalysis &shapes) {
    const LaneShape position = shapes.of(&counter).shape;
    std::int64_t slope = 0;
    for (const LaneShape::Term &term : value.terms())
        if (term.product == position.terms()[0].product)
            slope = term.coefficient[0];
    if (!isInt<32>(slope) || !shapes.symbols.isAvailableAt(value - position * slope, &counter))
        return std::nullopt;
    return slope;
}

/// Whether the gang at `start` meets `conditions`, and the end of the gangs from there on that do.
std::pair<Value *, Value *> emitInterior(IRBuilderBase &builder, const Candidate &candidate, Value *start,
                                         ArrayRef<Condition> conditions, ShapeAnalysis &shapes) {
    Value *position = builder.CreateSExt(start, builder.getInt64Ty());
    Value *end = builder.CreateSExt(candidate.goesOn->getOperand(1), builder.getInt64Ty());
    Value *holds = builder.CreateICmpSLT(position, end);
    // How much further the last of those gangs may start.
    Value *further = builder.CreateSub(builder.CreateSub(end, builder.getInt64(1)), position);
    for (const Condition &condition : conditions) {
        const std::int64_t slope = *slopeOf(condition.value, *candidate.counter, shapes);
        Value *value = builder.CreateAdd(
            shapes.symbols.emit(builder, condition.value - shapes.of(candidate.counter).shape * slope),
            builder.CreateMul(position, builder.getInt64(slope)));
        value = builder.CreateFreeze(value);
        holds = builder.CreateAnd(holds, emitConditionTest(builder, condition, value, value));
        if (slope > 0 ? condition.highest == INT64_MAX : slope == 0 || condition.lowest == INT64_MIN)
            continue;
        Value *room = slope > 0 ? builder.CreateSub(builder.getInt64(condition.highest), value)
                                : builder.CreateSub(value, builder.getInt64(condition.lowest));
        further = builder.CreateBinaryIntrinsic(Intrinsic::umin, further,
                                                builder.CreateUDiv(room, builder.getInt64(std::abs(slope))));
    }
    return {holds, builder.CreateTrunc(builder.CreateAdd(position, builder.CreateAdd(further, builder.getInt64(1))),
                                       start->getType())};
}

void split(Candidate &candidate, ShapeAnalysis &shapes, LoopInfo &loops, DominatorTree &dominators,
           const PassContext &context) {
    SmallVector<Condition> conditions;
    SmallVector<std::pair<Access, Value *>> interior;
    for (const Access &access : candidate.accesses) {
        const LikelyShape likely = shapes.of(access.address());
        const auto isLinear = [&](const Condition &test) {
            return slopeOf(test.value, *candidate.counter, shapes).has_value();
        };
        if (!likely.shape.isKnown() || !all_of(likely.conditions, isLinear) ||
            !mergeConditions(conditions, likely.conditions))
            continue;
        remarkOnGuard(access, likely, context);
        IRBuilder<> builder(access.call);
        interior.emplace_back(access, shapes.symbols.emitAddresses(builder, likely.shape, access.lanes()));
    }
    if (interior.empty())
        return;

    // The loop starts again from `head` after each gang at an edge.
    Loop &loop = *candidate.loop;
    BasicBlock *body = loop.getHeader();
    BasicBlock *before = loop.getLoopPreheader();
    BasicBlock *head = SplitBlock(before, before->getTerminator(), &dominators, &loops, nullptr, "edge");
    IRBuilder<> builder(head->getTerminator());
    SmallVector<std::pair<PHINode *, PHINode *>> restarts;
    for (PHINode &phi : body->phis()) {
        PHINode *restart = restarts.emplace_back(&phi, builder.CreatePHI(phi.getType(), 2)).second;
        restart->addIncoming(phi.getIncomingValueForBlock(head), before);
        phi.setIncomingValueForBlock(head, restart);
    }
    const auto [holds, limit] =
        emitInterior(builder, candidate, candidate.counter->getIncomingValueForBlock(head), conditions, shapes);

    ValueToValueMapTy copies;
    versionLoop(loop, holds, copies, loops, dominators);
    auto *backEdge = cast<BranchInst>(body->getTerminator());
    builder.SetInsertPoint(backEdge);
    backEdge->setCondition(builder.CreateICmpSLT(candidate.goesOn->getOperand(0), limit));
    resumeInCopy(loop, {body, backEdge->getSuccessor(1)}, candidate.goesOn, copies, loops, dominators);
    for (const auto &[access, addresses] : interior) {
        Access::of(copies[access.call])->markRare();
        access.call->setArgOperand(0, addresses);
    }

    auto *edge = cast<BasicBlock>(copies[body]);
    for (const auto &[phi, restart] : restarts)
        restart->addIncoming(cast<PHINode>(copies[phi])->removeIncomingValue(edge), edge);
    edge->getTerminator()->replaceSuccessorWith(edge, head);
    keepLoopSmall(*edge->getTerminator());
}

} // namespace

bool splitEdges(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    bool changed = false;
    for (BasicBlock *body : SmallVector<BasicBlock *>(make_pointer_range(function))) {
        if (!is_contained(successors(body), body) || function.hasOptSize())
            continue;
        LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
        DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        std::optional<Candidate> candidate = matchLoop(loops.getLoopFor(body), get<LikelyShapes>(function, analyses));
        if (!candidate)
            continue;
        prepareForVersioning(*candidate->loop, loops, dominators);
        // The conditions must be made of values from before the loop.
        for (Instruction &instruction : make_early_inc_range(*body))
            if (!instruction.getType()->isVectorTy())
                candidate->loop->makeLoopInvariant(&instruction, changed);
        LikelyShapes shapes(dominators);
        split(*candidate, shapes, loops, dominators, context);
        analyses.invalidate(function, PreservedAnalyses::none());
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::memory
