// Reshapes the gathers and scatters in which every lane's address follows from scalars: constant strides, the fields of
// an array of structs, reversed order, i / 2, the rows of a tile, uniform strides.
//
//   x = gather(p + <0,8,16,24>)          a = load p;  b = load p + 16
//   y = gather(p + <4,12,20,28>)         x = shuffle a, b, <0,2,4,6>;  y = shuffle a, b, <1,3,5,7>
//
// A group becomes vector accesses with shuffles (windows.h) if that is cheaper than an access for each lane, which is
// left to `mergeGathers`.
#include "opt/memory/passes.h"
#include "opt/memory/records.h"
#include "opt/memory/remark.h"
#include "opt/memory/windows.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ShuffledAccess, Remark, "{0} became vector accesses with shuffles", StringRef);

/// What a gather or scatter costs for each lane, in the simple instructions that would take as long.
constexpr unsigned kIndexedLaneCost = 4;
/// What it costs to send a lane that is off to a spare slot.
constexpr unsigned kMaskedAddressCost = 3;

class Shaper {
public:
    Shaper(ShapeAnalysis &shapes, const PassContext &context) : shapes(shapes), context(context) {}

    void shape(const Group &group) {
        const Access &leader = group.leader();
        if (!group.shape().isKnown() || !shapes.symbols.pointerOf(group.shape()))
            return countFromLeader(group);
        if (const std::optional<WindowPlan> plan = planWindows(group, context);
            plan && plan->cost <= costByLanes(group)) {
            for (const GroupMember &member : group.members)
                remark(context, *member.access.call, ShuffledAccess, leader.noun());
            emitWindows(group, *plan, shapes.symbols, replacements);
        } else {
            if (leader.isAllOn())
                restate(leader, group.shape());
            countFromLeader(group);
        }
    }

    /// A shape that only the test of `guardAccesses` has made consecutive promises no alignment.
    void foldConsecutive(const Access &access, const LaneShape &shape) {
        IRBuilder<> builder(access.call);
        Value *first = shapes.symbols.emit(builder, shape.lane(0));
        replacements.replace(access, emitConsecutive(builder, access, first, Align(access.elementBytes())));
    }

    bool changed() const { return hasRestated || replacements.any(); }

private:
    // LLVM drops `nsw` when it reorders a sum. These two write addresses in forms whose shapes do not depend on it, for
    // `mergeGathers` to find.
    void restate(const Access &access, const LaneShape &shape) {
        IRBuilder<> builder(access.call);
        access.call->setArgOperand(0, shapes.symbols.emitAddresses(builder, shape, access.lanes()));
        hasRestated = true;
    }

    void countFromLeader(const Group &group) {
        for (const GroupMember &member : drop_begin(group.members)) {
            IRBuilder<> builder(member.access.call);
            member.access.call->setArgOperand(
                0, offsetBy(builder, group.leader().address(), (member.shape - group.shape()).offsets()[0]));
            hasRestated = true;
        }
    }

    bool takesRecords(const Group &group) const {
        return group.leader().lanes() <= kMaxRecordLanes && !context.settings.sanitizeAddress;
    }

    unsigned costByLanes(const Group &group) const {
        const unsigned lanes = group.leader().lanes();
        const unsigned asItIs = kIndexedLaneCost * lanes * group.members.size();
        if (!takesRecords(group))
            return asItIs;
        return std::min(asItIs, recordsCost(group) + (group.leader().isAllOn() ? 0 : kMaskedAddressCost * lanes));
    }

    ShapeAnalysis &shapes;
    const PassContext &context;
    Replacements replacements;
    bool hasRestated = false;
};

} // namespace

bool shapeAccesses(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    ShapeAnalysis shapes(analyses.getResult<DominatorTreeAnalysis>(function));
    SmallVector<Access> scattered;
    SmallVector<GroupMember> consecutive;
    for (const Access &access : accesses) {
        const LaneShape shape = shapes.of(access.address()).shape;
        if (shape.isUniform() || access.isRare())
            continue;
        if (shape.stride() == access.elementBytes() && shapes.symbols.pointerOf(shape))
            consecutive.push_back({access, shape});
        else
            scattered.push_back(access);
    }
    const std::vector<Group> groups = findGroups(scattered, shapes, analyses.getResult<AAManager>(function));
    Shaper shaper(shapes, context);
    for (const GroupMember &member : consecutive)
        shaper.foldConsecutive(member.access, member.shape);
    for (const Group &group : groups)
        shaper.shape(group);
    return shaper.changed();
}

} // namespace weft
