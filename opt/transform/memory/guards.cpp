#include "opt/transform/memory/guards.h"

#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(GuardedEdge, Remark, "{0} is kept only for the gangs at an edge", StringRef);
WEFT_DIAGNOSTIC(GuardedWrap, Remark, "{0} is kept only in case the index wraps", StringRef);

/// Under a mask, only accesses with about this stride in elements, or less, become anything better.
constexpr std::int64_t kMaxMaskedStride = 8;
/// The budget for the size of a block that is copied.
constexpr unsigned kMostInstructions = 600;
/// The share of an iteration that a test on data may take, and the least that the gathers must.
constexpr double kMostTestShare = 0.03;
constexpr double kLeastGatherShare = 0.25;

bool isAtEdge(const LikelyShape &likely) {
    return any_of(likely.conditions, [](const Condition &test) { return test.kind == Condition::Kind::Interior; });
}

} // namespace

std::optional<LikelyShape> shapeWorthGuarding(const Access &access, ShapeAnalysis &shapes) {
    if (access.isRare())
        return std::nullopt;
    LikelyShape likely = shapes.of(access.address());
    if (likely.conditions.empty() || !likely.shape.isKnown() || !shapes.symbols.pointerOf(likely.shape))
        return std::nullopt;
    // The tail of a `foreach` is at an edge.
    if (isAtEdge(likely) && prefixLength(access.mask()))
        return std::nullopt;
    const std::int64_t span = likely.shape.offsets().max() - likely.shape.offsets().min();
    if (!access.isAllOn() &&
        (!likely.shape.hasUniformBase() || span > kMaxMaskedStride * access.lanes() * access.elementBytes()))
        return std::nullopt;
    return likely;
}

bool mergeConditions(SmallVector<Condition> &conditions, ArrayRef<Condition> more) {
    SmallVector<Condition> merged = conditions;
    for (const Condition &condition : more) {
        Condition *same = find_if(merged, [&](const Condition &held) { return held.value == condition.value; });
        if (same == merged.end())
            same = &merged.emplace_back(condition);
        same->lowest = std::max(same->lowest, condition.lowest);
        same->highest = std::min(same->highest, condition.highest);
        if (same->lowest > same->highest || (same->value == 0 && (same->lowest > 0 || same->highest < 0)))
            return false;
    }
    conditions = std::move(merged);
    return true;
}

Value *emitConditionTest(IRBuilderBase &builder, const Condition &condition, Value *least, Value *greatest) {
    Value *holds = builder.getTrue();
    if (condition.lowest != INT64_MIN)
        holds = builder.CreateICmpSGE(least, builder.getInt64(condition.lowest));
    if (condition.highest != INT64_MAX)
        holds = builder.CreateAnd(builder.CreateICmpSLE(greatest, builder.getInt64(condition.highest)), holds);
    return holds;
}

bool isWorthTesting(const Instruction &first, const Loop *loop, double test, double gathering, const Costs &costs) {
    // Where the test passes half of the time, its branch is mispredicted as often.
    if (gathering < 2 * costs.model.misprediction * costs.model.slotsPerCycle ||
        first.getParent()->size() > kMostInstructions)
        return false;
    double iteration = 0;
    for (const BasicBlock &block : *first.getFunction())
        if ((!loop || loop->contains(&block)) && !isRareBlock(block))
            for (const Instruction &instruction : block)
                iteration += costs.of(instruction).cost;
    return gathering >= kLeastGatherShare * iteration && test <= kMostTestShare * iteration;
}

Instruction &endOfGather(Instruction &gather) {
    Instruction *last = &gather;
    while (isa<ExtractValueInst>(last->getNextNode()))
        last = last->getNextNode();
    return *last;
}

void remarkOnGuard(const Access &access, const LikelyShape &likely, const PassContext &context) {
    context.remark(*access.call, isAtEdge(likely) ? GuardedEdge : GuardedWrap, access.noun());
}

} // namespace weft::transform::memory
