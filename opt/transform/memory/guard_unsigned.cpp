// guard-unsigned: tests that an unsigned index is far from wrapping, so that `plan-accesses` can join the accesses that
// are constants from it.
//
//     gather(p + zext(k), m)                 if (k < 2^31 in all the lanes of m)
//     gather(p + zext(k + 1), m)      =>         gather(p + k, m); gather(p + k + 1, m)
//                                            else  the two gathers, marked rare
#include "opt/analysis/cost.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(UnsignedGuarded, Remark, "{0} shares its unsigned index with its neighbours, unless that may wrap",
                StringRef);

constexpr std::int64_t kMostSteps = 16;

/// An access at `offset` bytes from `element`, whose index is the zero extension of `index`.
struct Member {
    Access access;
    GetElementPtrInst *element;
    std::int64_t offset;
    Value *index;
    /// What the index exceeds that of the run's first member by, modulo 2^32.
    std::int64_t steps = 0;
};

using Run = SmallVector<Member, 4>;

std::optional<Member> asMember(const Access &access) {
    APInt offset(64, 0);
    auto *element = dyn_cast<GetElementPtrInst>(access.address()->stripAndAccumulateConstantOffsets(
        access.call->getDataLayout(), offset, /*AllowNonInbounds=*/true));
    auto *extended = element && element->getNumIndices() == 1 ? dyn_cast<ZExtInst>(element->getOperand(1)) : nullptr;
    if (!extended || !extended->getType()->isVectorTy() || !extended->getSrcTy()->isIntOrIntVectorTy(32))
        return std::nullopt;
    return Member{access, element, offset.getSExtValue(), extended->getOperand(0)};
}

bool join(Run &run, Member member, ShapeAnalysis &shapes) {
    const Member &first = run.front();
    const Access &last = run.back().access;
    if (member.access.mask() != last.mask() || member.access.isStore() != last.isStore() ||
        member.access.call->getParent() != last.call->getParent() || !canExtendRun(last.call, member.access.call) ||
        member.element->getSourceElementType() != first.element->getSourceElementType() ||
        shapes.of(member.element->getPointerOperand()).shape != shapes.of(first.element->getPointerOperand()).shape)
        return false;
    const LaneShape distance = (shapes.wrappingOf(member.index) - shapes.wrappingOf(first.index)).truncated(32);
    member.steps = distance.offsets()[0];
    if (distance != member.steps || std::abs(member.steps) > kMostSteps)
        return false;
    run.push_back(member);
    return true;
}

/// Whether the planner cannot see the distances by itself.
bool gains(const Run &run, ShapeAnalysis &shapes) {
    const LaneShape first = shapes.of(run.front().access.address()).shape;
    return any_of(
        run, [&](const Member &member) { return !(shapes.of(member.access.address()).shape - first).isUniform(); });
}

void version(const Run &run) {
    const Member &first = run.front();
    const std::int64_t least =
        min_element(run, [](const Member &a, const Member &b) { return a.steps < b.steps; })->steps;
    IRBuilder<> builder(first.access.call);
    Value *lowest =
        builder.CreateFreeze(builder.CreateAdd(first.index, ConstantInt::getSigned(first.index->getType(), least)));
    Value *mayWrap = createAnyTest(builder, builder.CreateAnd(first.access.mask(), builder.CreateIsNeg(lowest)));
    Type *type = first.element->getSourceElementType();
    Value *start = builder.CreateGEP(type, first.element->getPointerOperand(),
                                     builder.CreateSExt(lowest, lowest->getType()->getWithNewBitWidth(64)));
    const std::int64_t stride = first.element->getDataLayout().getTypeAllocSize(type);
    versionAccesses(map_to_vector(run, [](const Member &member) { return member.access; }), builder.CreateNot(mayWrap));
    for (const Member &member : run) {
        builder.SetInsertPoint(member.access.call);
        member.access.call->setArgOperand(0, offsetBy(builder, start, (member.steps - least) * stride + member.offset));
    }
}

} // namespace

bool guardUnsigned(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    std::vector<Run> runs;
    for (const Access &access : indexedAccessesOf(function)) {
        std::optional<Member> member = access.isRare() ? std::nullopt : asMember(access);
        if (!member)
            continue;
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        if (shapes.wrappingOf(member->index).isKnown())
            continue;
        if (runs.empty() || !join(runs.back(), *member, shapes))
            runs.push_back({*member});
    }
    erase_if(runs, [&](const Run &run) { return !gains(run, get<ShapeAnalysis>(function, analyses)); });
    // Last first, since an index may be a result of an earlier run, which is to become a phi.
    for (const Run &run : reverse(runs)) {
        context.remark(*run.front().access.call, UnsignedGuarded, run.front().access.noun());
        version(run);
    }
    return !runs.empty();
}

} // namespace weft::transform::memory
