// plan-accesses: groups the gathers and scatters of each block, prices every strategy, and emits the cheapest.
//
//   gather(p + <0,4,8,12>, m)                       masked_load(p, m)
//   gather(p + <0,0,0,0>, m)                        splat(load p), from spare memory if no lane may be on
//   gather(p + 16*k, m); gather(p + 16*k + 4, m)    one gather of two fields, if no strategy of plan.h is cheaper
//
// Lane 0 of a shape may be off, but the new access touches only what the lanes that are on did.
//
// fold-accesses makes only the first two rewrites, which nothing can beat, for the passes that come before the choice.
#include "opt/transform/memory/plan.h"

#include "opt/analysis/registry.h"
#include "opt/ir/access_log.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ConsecutiveAccess, Remark, "{0} of consecutive elements became one vector access", StringRef);
WEFT_DIAGNOSTIC(UniformAccess, Remark, "{0} with one address became a scalar access", StringRef);
WEFT_DIAGNOSTIC(MergedAccesses, Remark, "{0} {1}s of neighbouring elements share their addresses", std::size_t,
                StringRef);

Value *highestLane(IRBuilderBase &builder, Value *mask) {
    Value *bits = builder.CreateOr(builder.CreateZExt(maskBits(builder, mask), builder.getInt64Ty()), 1);
    return builder.CreateXor(builder.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder.getTrue()), 63);
}

Value *emitScalar(IRBuilderBase &builder, const Access &access, Value *address, Planning &planning) {
    const MaskFacts facts = planning.known.factsOf(access.mask(), *access.call);
    const Align alignment(access.elementBytes());
    if (!facts.anyOn())
        address = builder.CreateSelect(createAnyTest(builder, access.mask()), address,
                                       planning.scratch.forLanesOff(builder, access));
    if (access.isStore()) {
        Value *lane = facts.allOn() ? builder.getInt32(access.lanes() - 1) : highestLane(builder, access.mask());
        return builder.CreateAlignedStore(builder.CreateExtractElement(access.stored(), lane), address, alignment);
    }
    Value *element = builder.CreateAlignedLoad(access.type()->getElementType(), address, alignment);
    return builder.CreateVectorSplat(access.lanes(), facts.anyOn() ? element : builder.CreateFreeze(element));
}

/// Replaces `access` if its lanes have one address or consecutive ones.
bool fold(const Access &access, Planning &planning, bool isAligned) {
    const LaneShape shape = planning.shapes.of(access.address()).shape;
    if (!planning.shapes.symbols.pointerOf(shape) || (!shape.isUniform() && shape.stride() != access.elementBytes()))
        return false;
    planning.context.remark(*access.call, shape.isUniform() ? UniformAccess : ConsecutiveAccess, access.noun());
    logAccess(access, shape.isUniform() ? (access.isStore() ? "scalar store" : "scalar load")
                                        : (access.isStore() ? "vector store" : "vector load"));
    IRBuilder<> builder(access.call);
    Value *first = planning.shapes.symbols.emit(builder, shape.lane(0));
    const Align alignment(access.elementBytes() * (isAligned ? access.lanes() : 1));
    planning.replacements.replace(access, shape.isUniform() ? emitScalar(builder, access, first, planning)
                                                            : emitConsecutive(builder, access, first, alignment));
    return true;
}

/// Takes apart what an earlier run has joined, since more may be known of it now.
void splitFields(Function &function) {
    Replacements replacements;
    SmallVector<WeakTrackingVH> leftovers;
    for (const Access &access : indexedAccessesOf(function)) {
        if (!access.hasFields())
            continue;
        IRBuilder<> builder(access.call);
        Value *all = PoisonValue::get(accessType(*access.call));
        unsigned number = 0;
        for (std::uint64_t rest = access.form().fields; rest != 0; rest &= rest - 1, ++number) {
            Value *address = offsetBy(builder, access.address(), countr_zero(rest) * access.elementBytes());
            CallInst *single = nullptr;
            if (access.isStore()) {
                Value *field = FindInsertedValue(access.stored(), number);
                field = field ? field : builder.CreateExtractValue(access.stored(), number);
                single = callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {address, field, access.mask()});
            } else {
                single = callBuiltin(builder, Builtin::Gather, access.type(), {address, access.mask()});
                all = builder.CreateInsertValue(all, single, number);
            }
            single->setAAMetadata(access.call->getAAMetadata());
        }
        for (User *user : make_early_inc_range(access.call->users())) {
            if (auto *field = dyn_cast<ExtractValueInst>(user)) {
                field->replaceAllUsesWith(FindInsertedValue(all, field->getIndices()));
                field->eraseFromParent();
            }
        }
        replacements.replace(access, all);
        leftovers.push_back(all);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
}

/// One gather or scatter, with a field for each member.
Plan planIndexed(const Group &group, Planning &planning) {
    const Access &leader = group.leader();
    const auto offsetOf = [](const Member &member) { return member.shape.offsets()[0]; };
    const Member &lowest =
        *min_element(group.members, [&](const Member &a, const Member &b) { return offsetOf(a) < offsetOf(b); });
    const auto bitOf = [=, start = offsetOf(lowest), bytes = leader.elementBytes()](const Member &member) {
        return std::uint64_t{1} << (offsetOf(member) - start) / bytes;
    };
    IndexedForm form = leader.form();
    for (const Member &member : group.members)
        form.fields |= bitOf(member);
    form.hasScalarAddresses =
        leader.isAllOn() && group.shape().isKnown() && planning.shapes.symbols.pointerOf(group.shape());

    return {
        planning.costs.cheapest(form).cost, [=, &planning] {
            IRBuilder<> builder(group.place());
            // LLVM drops `nsw` when it reorders a sum. The shape of this form does not depend on that.
            Value *addresses = form.hasScalarAddresses
                                   ? planning.shapes.symbols.emitAddresses(builder, lowest.shape, form.lanes)
                                   : offsetBy(builder, leader.address(), offsetOf(lowest) - group.shape().offsets()[0]);
            planning.leftovers.push_back(leader.address());
            if (group.members.size() == 1)
                return leader.call->setArgOperand(0, addresses);

            planning.context.remark(*leader.call, MergedAccesses, group.members.size(), leader.noun());
            Type *type = ArrayType::get(group.type(), popcount(form.fields));
            Value *fields = builder.getInt64(form.fields);
            Value *all = form.isStore ? PoisonValue::get(type)
                                      : static_cast<Value *>(callBuiltin(builder, Builtin::Gather, type,
                                                                         {addresses, leader.mask(), fields}));
            for (const Member &member : group.members) {
                const Access &access = member.access;
                logMerge(access, builder.getCurrentDebugLocation());
                const unsigned number = popcount(form.fields & (bitOf(member) - 1));
                if (form.isStore)
                    all = builder.CreateInsertValue(all, builder.CreateBitOrPointerCast(access.stored(), group.type()),
                                                    number);
                planning.replacements.replace(
                    access, form.isStore ? nullptr
                                         : builder.CreateBitOrPointerCast(builder.CreateExtractValue(all, number),
                                                                          access.type()));
            }
            if (form.isStore)
                callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {addresses, all, leader.mask(), fields});
        }};
}

/// Returns whether `other` was kept.
bool keepCheaper(Plan &best, std::optional<Plan> other) {
    if (!other || other->cost > best.cost)
        return false;
    best = std::move(*other);
    return true;
}

Plan planGroup(const Group &group, Planning &planning) {
    double cost = 0;
    std::vector<Plan> separate;
    for (const Member &member : group.members) {
        Plan &best = separate.emplace_back(planIndexed({{member}}, planning));
        // A table is read whole, and would keep in memory the rows that blends can leave in registers.
        if (!keepCheaper(best, planRows(member, planning)))
            for (Strategy *strategy : {planRisingIndex, planTable})
                keepCheaper(best, strategy(member, planning));
        cost += best.cost;
    }
    Plan best{cost, [separate] {
                  for (const Plan &plan : separate)
                      plan.carryOut();
              }};
    if (group.leader().isRare())
        return best;
    if (group.members.size() > 1 && !planning.context.settings.sanitizeAddress)
        keepCheaper(best, planIndexed(group, planning));
    keepCheaper(best, planShuffles(group, planning));
    return best;
}

} // namespace

bool foldAccesses(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    if (accesses.empty())
        return false;
    Planning planning{get<ShapeAnalysis>(function, analyses), get<KnownMasks>(function, analyses), context};
    for (const Access &access : accesses)
        fold(access, planning, context.settings.forceAlignedMemory);
    return planning.replacements.any();
}

bool planAccesses(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (indexedAccessesOf(function).empty())
        return false;
    splitFields(function);
    analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    if (!context.settings.sanitizeAddress &&
        widenNarrowFields(indexedAccessesOf(function), get<ShapeAnalysis>(function, analyses)))
        analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
    SmallVector<WeakTrackingVH> leftovers;
    {
        Planning planning{get<ShapeAnalysis>(function, analyses), get<KnownMasks>(function, analyses), context};
        SmallVector<Access> accesses = indexedAccessesOf(function);
        // A shape that only a test has made consecutive promises no alignment.
        erase_if(accesses, [&](const Access &access) { return fold(access, planning, /*isAligned=*/false); });
        for (const Group &group : findGroups(accesses, get<Dependences>(function, analyses)))
            planGroup(group, planning).carryOut();
        for (const auto &step : reverse(planning.lastSteps))
            step();
        leftovers = std::move(planning.leftovers);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return true;
}

} // namespace weft::transform::memory
