// Gives gathers and scatters scalar addresses where that beats the instruction: when neighbouring ones can share them,
// or when they follow from scalars and need not be taken out of a vector.
//
//   x = gather(p + 16*k);  y = gather(p + 16*k + 4);  z = gather(p + 16*k + 8)
//
// become one load of 12 bytes in each lane, and a transposition. Lanes that are off use spare memory. This makes
// many instructions, so it comes after LLVM's optimisation.
#include "opt/masks/known_mask.h"
#include "opt/memory/abilities.h"
#include "opt/memory/indexing.h"
#include "opt/memory/passes.h"
#include "opt/memory/records.h"
#include "opt/memory/remark.h"

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(MergedAccesses, Remark, "{0} {1}s of neighbouring elements share their addresses", std::size_t,
                StringRef);

/// The most lone accesses in a function that are written out lane by lane. Each gains little and is slow to compile.
constexpr unsigned kMaxLoneAccesses = 12;

class Merger {
public:
    Merger(ShapeAnalysis &shapes, const PassContext &context) : shapes(shapes), context(context) {}

    void merge(const Group &group) {
        const Access &leader = group.leader();
        const bool isKnown = leader.isAllOn() && group.shape().isKnown() && shapes.symbols.pointerOf(group.shape());
        if (group.members.size() > 1)
            remark(context, *leader.call, MergedAccesses, group.members.size(), leader.noun());
        else if (!isKnown || ++loneAccesses > kMaxLoneAccesses)
            return;
        IRBuilder<> builder(group.place());
        emitRecords(builder, group, isKnown ? stepThrough(builder, group) : takeApart(builder, leader), replacements);
    }

    Replacements replacements;

private:
    SmallVector<Value *> stepThrough(IRBuilderBase &builder, const Group &group) {
        SmallVector<Value *> addresses{shapes.symbols.emit(builder, group.shape().lane(0))};
        for (const unsigned lane : seq(1U, group.leader().lanes())) {
            const LaneShape step = group.shape().lane(lane) - group.shape().lane(lane - 1);
            addresses.push_back(builder.CreatePtrAdd(addresses.back(), shapes.symbols.emit(builder, step)));
        }
        return addresses;
    }

    SmallVector<Value *> takeApart(IRBuilderBase &builder, const Access &leader) {
        const Indexing indexing = emitIndexing(builder, leader.address(), shapes.ranges, /*machineScale=*/false);
        return emitLaneAddresses(builder, indexing, leader.mask(), spare.addressFor(builder, leader));
    }

    ShapeAnalysis &shapes;
    const PassContext &context;
    SpareMemory spare;
    unsigned loneAccesses = 0;
};

} // namespace

bool mergeGathers(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const MemoryAbilities abilities = memoryAbilities(context);
    SmallVector<Access> accesses = indexedAccessesOf(function);
    erase_if(accesses, [&](const Access &access) {
        // The tail of a `foreach` runs once, and the instruction is smaller.
        return access.isRare() || access.lanes() > kMaxRecordLanes ||
               (prefixLength(access.mask()) && abilities.hasInstructionFor(access));
    });
    if (accesses.empty() || context.settings.sanitizeAddress)
        return false;

    ShapeAnalysis shapes(analyses.getResult<DominatorTreeAnalysis>(function));
    Merger merger(shapes, context);
    for (const Group &group : findGroups(accesses, shapes, analyses.getResult<AAManager>(function)))
        merger.merge(group);
    return merger.replacements.any();
}

} // namespace weft
