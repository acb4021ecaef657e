// Merges gathers, or scatters, whose addresses are unknown but a constant apart.
//
//   x = gather(p + 16*k);  y = gather(p + 16*k + 4);  z = gather(p + 16*k + 8)
//
// become one load of 12 bytes in each lane, and a transposition. Lanes that are off use a spare stack slot.
#include "opt/memory/indexing.h"
#include "opt/memory/passes.h"
#include "opt/memory/records.h"
#include "opt/memory/remark.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(MergedAccesses, Remark, "{0} {1}s of neighbouring elements share their addresses", std::size_t,
                StringRef);

} // namespace

bool mergeGathers(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Access> accesses = indexedAccessesOf(function);
    erase_if(accesses, [](const Access &access) { return access.isRare() || access.lanes() > kMaxRecordLanes; });
    if (accesses.size() < 2 || context.settings.sanitizeAddress)
        return false;

    Replacements replacements;
    ShapeAnalysis shapes(analyses.getResult<DominatorTreeAnalysis>(function));
    Value *spare = nullptr;
    for (const Group &group : findGroups(accesses, shapes, analyses.getResult<AAManager>(function))) {
        const Access &leader = group.leader();
        if (group.members.size() < 2)
            continue;
        remark(context, *leader.call, MergedAccesses, group.members.size(), leader.noun());
        IRBuilder<> builder(group.place());
        if (!leader.isAllOn() && !spare)
            spare = createSlot(builder, 2 * kMaxGroupDistance + 8);
        const Indexing indexing = emitIndexing(builder, leader.address(), shapes.ranges,
                                               {.machineScale = false, .addressing32 = context.settings.addressing32});
        Value *spareLeader = leader.isAllOn() ? nullptr : offsetBy(builder, spare, kMaxGroupDistance);
        emitRecords(builder, group, emitLaneAddresses(builder, indexing, leader.mask(), spareLeader), replacements);
    }
    return replacements.any();
}

} // namespace weft
