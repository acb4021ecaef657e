// guard-accesses: tests once for each gang whether a clamp, an edge test or a wrap-around matters, and skips it where
// it does not.
//
//   v = gather(p + 4*min(i + <1,2,3,4>, last))        if (i + 4 <= last)  v = gather(p + 4*i + <4,8,12,16>)
//                                                     else                v = gather(p + 4*min(...)), marked rare
//
// Accesses that stand close together share one test: the instructions from the first to the last are duplicated.
// Under the test the old and new addresses are equal in every lane that is on.
#include "opt/analysis/registry.h"
#include "opt/transform/memory/guards.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

struct Region {
    SmallVector<std::pair<Access, LaneShape>> members;
    SmallVector<Condition> conditions;
    Value *test = nullptr;
    SmallVector<Value *> fastAddresses;

    Instruction *first() const { return members.front().first.call; }
    Instruction *last() const { return members.back().first.call; }
};

bool join(Region &region, const Access &access, const LikelyShape &likely, const Symbols &symbols) {
    const auto isAvailable = [&](const Condition &test) { return symbols.isAvailableAt(test.value, region.first()); };
    return region.last()->getParent() == access.call->getParent() && canExtendRun(region.last(), access.call) &&
           all_of(likely.conditions, isAvailable) && mergeConditions(region.conditions, likely.conditions);
}

std::vector<Region> findRegions(ArrayRef<Access> accesses, ShapeAnalysis &shapes, const PassContext &context) {
    std::vector<Region> regions;
    for (const Access &access : accesses) {
        const std::optional<LikelyShape> found = shapeWorthGuarding(access, shapes);
        if (!found)
            continue;
        const LikelyShape &likely = *found;
        if (regions.empty() || !join(regions.back(), access, likely, shapes.symbols)) {
            Region region;
            if (!mergeConditions(region.conditions, likely.conditions))
                continue;
            regions.push_back(std::move(region));
        }
        regions.back().members.emplace_back(access, likely.shape);
        remarkOnGuard(access, likely, context);
    }
    return regions;
}

void emitTestAndAddresses(Region &region, Symbols &symbols) {
    IRBuilder<> builder(region.first());
    Value *holds = builder.getTrue();
    for (const Condition &condition : region.conditions) {
        Value *value = symbols.emit(builder, condition.value);
        holds = builder.CreateAnd(emitConditionTest(builder, condition, value, value), holds);
    }
    // With no lane on, the scalars may be poison.
    region.test = region.members.front().first.isAllOn() ? holds : builder.CreateFreeze(holds);

    for (const auto &[access, shape] : region.members) {
        builder.SetInsertPoint(access.call);
        region.fastAddresses.push_back(symbols.emitAddresses(builder, shape, access.lanes()));
    }
}

void duplicate(const Region &region) {
    versionAccesses(to_vector(make_first_range(region.members)), region.test);
    for (const auto &[member, address] : zip(region.members, region.fastAddresses))
        member.first.call->setArgOperand(0, address);
}

} // namespace

bool guardAccesses(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    ShapeAnalysis &shapes = get<LikelyShapes>(function, analyses);
    std::vector<Region> regions = findRegions(accesses, shapes, context);
    for (Region &region : regions)
        emitTestAndAddresses(region, shapes.symbols);
    for (const Region &region : reverse(regions))
        duplicate(region);
    return !regions.empty();
}

} // namespace weft::transform::memory
