// version-loops: tests before a loop the conditions of the likely shapes in it, for all its iterations at once.
//
//   for (n...) gather(p + 4*zext(u + n + <0,1,2,3>))        if (u + iterations + 3 < 2^32)  the loop, with offsets
//                                                           else  the loop as it was, marked rare
//
// A test for 32-bit overflow hardly ever fails, so it leaves any loop. One for an edge fails for some gang of every
// range, so it leaves only the loops that move the index by less than a gang, such as those over the taps of a filter.
#include "opt/analysis/loop_bounds.h"
#include "opt/analysis/registry.h"
#include "opt/ir/control_flow.h"
#include "opt/transform/memory/guards.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

struct Candidate {
    Access access;
    LikelyShape likely;
    /// One for each condition.
    SmallVector<const SCEV *, 2> values;
};

struct Version {
    Loop *loop;
    Value *test;
    /// Each access, with its addresses under the test.
    SmallVector<std::pair<Access, Value *>> members;
};

class Planner {
public:
    Planner(ShapeAnalysis &shapes, ScalarEvolution &evolution, const PassContext &context)
        : shapes(shapes), evolution(evolution), context(context) {}

    void addCandidate(const Access &access, Loop &innermost) {
        const std::optional<LikelyShape> likely = shapeWorthGuarding(access, shapes);
        if (!likely)
            return;
        Candidate &candidate = candidates.emplace_back(Candidate{access, *likely});
        for (const Condition &condition : likely->conditions)
            candidate.values.push_back(evolutionOf(condition.value, *access.call));
        for (Loop *loop = &innermost; loop; loop = loop->getParentLoop())
            inside[loop].push_back(&candidate);
    }

    /// Takes the outermost loops for which one test will do.
    void choose(Loop &loop) {
        SmallVector<const Candidate *> members = inside.lookup(&loop);
        if (members.empty())
            return;
        if (canVersion(loop) && loop.isLoopSimplifyForm()) {
            LoopBounds bounds(loop, evolution);
            erase_if(members, [&](const Candidate *candidate) { return !canBound(*candidate, bounds); });
            if (members.size() == inside[&loop].size() || (loop.isInnermost() && !members.empty()))
                return plan(loop, members, bounds);
        }
        for (Loop *inner : loop)
            choose(*inner);
    }

    SmallVector<Version, 0> versions;

private:
    const SCEV *evolutionOf(const LaneShape &shape, Instruction &place) {
        IRBuilder<> builder(&place);
        return evolution.getSCEV(shapes.symbols.emit(builder, shape));
    }

    bool canBound(const Candidate &candidate, LoopBounds &bounds) const {
        return all_of(zip(candidate.likely.conditions, candidate.values), [&](const auto &pair) {
            const auto &[condition, value] = pair;
            return bounds.canBound(value, condition.kind == Condition::Kind::NoOverflow
                                              ? std::nullopt
                                              : std::optional<std::int64_t>(context.target.width - 1));
        });
    }

    void plan(Loop &loop, ArrayRef<const Candidate *> members, LoopBounds &bounds) {
        SmallVector<Condition> conditions;
        SmallVector<const SCEV *> values;
        for (const Candidate *candidate : members) {
            for (const auto &[condition, value] : zip(candidate->likely.conditions, candidate->values)) {
                if (!mergeConditions(conditions, condition))
                    return;
                values.resize(conditions.size(), value);
            }
        }
        IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
        Value *holds = builder.getTrue();
        for (const auto &[condition, value] : zip(conditions, values)) {
            const LoopBounds::Interval interval = bounds.emit(value);
            holds = builder.CreateAnd(emitConditionTest(builder, condition, interval.least, interval.greatest), holds);
        }
        Version &version =
            versions.emplace_back(Version{&loop, builder.CreateFreeze(builder.CreateAnd(holds, bounds.assumptions()))});
        for (const Candidate *candidate : members) {
            const Access &access = candidate->access;
            remarkOnGuard(access, candidate->likely, context);
            builder.SetInsertPoint(access.call);
            version.members.emplace_back(
                access, shapes.symbols.emitAddresses(builder, candidate->likely.shape, access.lanes()));
        }
    }

    ShapeAnalysis &shapes;
    ScalarEvolution &evolution;
    const PassContext &context;
    std::deque<Candidate> candidates;
    DenseMap<const Loop *, SmallVector<const Candidate *>> inside;
};

void duplicate(const Version &version, LoopInfo &loops, DominatorTree &dominators) {
    Loop &loop = *version.loop;
    prepareForVersioning(loop, loops, dominators);
    ValueToValueMapTy copies;
    versionLoop(loop, version.test, copies, loops, dominators)
        ->setMetadata(LLVMContext::MD_prof, likelyWeights(version.test->getContext()));
    for (const Loop *original : loop.getLoopsInPreorder())
        if (BasicBlock *latch = original->getLoopLatch())
            keepLoopSmall(*cast<BasicBlock>(copies[latch])->getTerminator());
    for (const auto &[access, addresses] : version.members) {
        Access::of(copies[access.call])->markRare();
        access.call->setArgOperand(0, addresses);
    }
}

} // namespace

bool versionLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    erase_if(accesses, [&](const Access &access) {
        return !loops.getLoopFor(access.call->getParent()) ||
               !shapeWorthGuarding(access, get<LikelyShapes>(function, analyses));
    });
    if (accesses.empty())
        return false;

    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop *loop : loops)
        simplifyLoop(loop, &dominators, &loops, &evolution, nullptr, nullptr, /*PreserveLCSSA=*/false);
    // The phis have changed.
    LikelyShapes shapes(dominators);
    Planner planner(shapes, evolution, context);
    for (const Access &access : accesses)
        planner.addCandidate(access, *loops.getLoopFor(access.call->getParent()));
    for (Loop *loop : loops)
        planner.choose(*loop);

    for (const Version &version : planner.versions)
        duplicate(version, loops, dominators);
    return true;
}

} // namespace weft::transform::memory
