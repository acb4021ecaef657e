// guard-windows: gives the gathers that share an index a path for when its lanes lie close together, as they do in a
// small table of unknown size, in sorted keys, and in a resampled row.
//
//     x = gather(p + 4*k);  y = gather(q + 4*k)   =>   if (all(k - min(k) < 32)) {
//                                                          x = permute(load p[min(k) ... max(k)], k - min(k));  ...
//                                                      } else { the gathers }
//
// What is read lies between two elements that the program reads, and so in their pages. The test is made only where it
// is a small part of the work, so scattered indices lose little.
#include "opt/analysis/indexing.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/guards.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/memory/plan.h"
#include "opt/transform/versioning.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(WindowGuarded, Remark, "gathers become permutations whenever their index spans at most {0} values",
                unsigned);

constexpr unsigned kWindowRegisters = 2;
/// The permutations must take no more than this share of what the gathers do.
constexpr double kMostCostShare = 0.4;

/// Gathers of one block under one mask, with one index.
struct Run {
    SmallVector<std::pair<Access, Indexing>, 4> members;

    const Access &first() const { return members.front().first; }
};

unsigned windowBytes(const Target &target) {
    return kWindowRegisters * target.vectorBits() / 8;
}

/// How many values of the index fit the window of `gather`.
unsigned reachOf(const Access &gather, const Indexing &indexing, const Target &target) {
    const std::int64_t room = std::int64_t{windowBytes(target)} - gather.form().spanBytes();
    return room < 0 || indexing.scale % gather.elementBytes() != 0 ? 0 : room / indexing.scale + 1;
}

bool pays(const Run &run, const Loop *loop, const Costs &costs, const Target &target) {
    double gathering = 0, permuting = 0;
    for (const Access &gather : make_first_range(run.members)) {
        const unsigned bytes = gather.elementBytes();
        gathering += costs.of(*gather.call).cost;
        permuting += kWindowRegisters * costs.ofMasked(/*isStore=*/false, bytes) +
                     popcount(gather.form().fields) *
                         costOfPermute(bytes, windowBytes(target) / bytes, gather.lanes(), target).value_or(HUGE_VAL);
    }
    const double test = costs.model.biasedBranch + 2 * Log2_32(run.first().lanes());
    return permuting <= kMostCostShare * gathering && isWorthTesting(*run.first().call, loop, test, gathering, costs);
}

/// What `gather` loads, given the least index of the lanes that are on, and how far each lane and the last are from it.
Value *emitLookup(const Access &gather, const Indexing &indexing, Value *least, Value *distances, Value *extent,
                  const Target &target) {
    IRBuilder<> builder(gather.call);
    const std::uint64_t fields = gather.form().fields;
    const unsigned step = indexing.scale / gather.elementBytes();
    const unsigned lanes = target.vectorBits() / 8 / gather.elementBytes();
    Value *start = emitLaneAddress(builder, indexing, least);
    Value *last =
        builder.CreateAdd(builder.CreateMul(extent, builder.getInt32(step)), builder.getInt32(bit_width(fields) - 1));
    Type *numbers = FixedVectorType::get(builder.getIntNTy(8 * gather.elementBytes()), lanes);
    last = builder.CreateVectorSplat(lanes, builder.CreateZExtOrTrunc(last, numbers->getScalarType()));
    SmallVector<Value *, kWindowRegisters> parts;
    for (const unsigned part : seq(kWindowRegisters)) {
        Value *elements = builder.CreateAdd(builder.CreateStepVector(numbers), ConstantInt::get(numbers, part * lanes));
        parts.push_back(loadLanes(builder, FixedVectorType::get(gather.machineType()->getElementType(), lanes),
                                  offsetBy(builder, start, part * target.vectorBits() / 8),
                                  builder.CreateICmpSLE(elements, last)));
    }
    Value *window = joinLanes(builder, parts);
    Value *places = builder.CreateMul(distances, ConstantInt::get(distances->getType(), step));
    Value *all = PoisonValue::get(gather.call->getType());
    unsigned number = 0;
    for (std::uint64_t rest = fields; rest != 0; rest &= rest - 1) {
        Value *place = builder.CreateAdd(places, ConstantInt::get(places->getType(), countr_zero(rest)));
        Value *field = builder.CreateBitOrPointerCast(emitPermute(builder, window, place), gather.type());
        all = gather.hasFields() ? builder.CreateInsertValue(all, field, number++) : field;
    }
    return all;
}

void version(const Run &run, const PassContext &context) {
    unsigned reach = UINT_MAX;
    for (const auto &[gather, indexing] : run.members)
        reach = std::min(reach, reachOf(gather, indexing, context.target));
    const Access &first = run.first();
    context.remark(*first.call, WindowGuarded, reach);

    IRBuilder<> builder(first.call);
    Value *index = builder.CreateFreeze(run.members.front().second.index);
    Type *type = index->getType();
    Value *least = builder.CreateIntMinReduce(
        builder.CreateSelect(first.mask(), index, ConstantInt::get(type, INT32_MAX)), /*IsSigned=*/true);
    Value *distances = builder.CreateSub(index, builder.CreateVectorSplat(first.lanes(), least));
    Value *isFar = builder.CreateICmpUGE(distances, ConstantInt::get(type, reach));
    Instruction &last = endOfGather(*run.members.back().first.call);
    ValueToValueMapTy copies;
    versionRun(*first.call, last, createAnyTest(builder, builder.CreateAnd(isFar, first.mask())), copies);

    builder.SetInsertPoint(cast<Instruction>(copies[first.call]));
    Value *extent = builder.CreateIntMaxReduce(
        builder.CreateSelect(first.mask(), distances, Constant::getNullValue(type)), /*IsSigned=*/true);
    SmallVector<std::pair<Access, Value *>> results;
    for (auto [gather, indexing] : run.members) {
        if (Value *base = copies.lookup(indexing.base))
            indexing.base = base;
        const Access copy = *Access::of(copies[gather.call]);
        results.emplace_back(copy, emitLookup(copy, indexing, least, distances, extent, context.target));
        gather.markScattered();
    }
    Replacements replacements;
    for (const auto &[copy, result] : results)
        replacements.replace(copy, result);
}

} // namespace

bool guardWindows(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.settings.sanitizeAddress || function.hasOptSize())
        return false;
    const Costs costs(context);
    const SmallVector<Access> accesses = indexedAccessesOf(function);
    SmallVector<WeakTrackingVH> leftovers;
    MapVector<std::tuple<BasicBlock *, Value *, Value *>, Run> runs;
    for (const Access &access : accesses) {
        if (access.isStore() || access.isRare() || prefixLength(access.mask()) ||
            access.elementBytes() < costs.can.maskedElement)
            continue;
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        if (shapes.of(access.address()).shape.isKnown())
            continue;
        IRBuilder<> builder(access.call);
        const Indexing indexing = emitIndexing(builder, access.address(), shapes.ranges, /*machineScale=*/false);
        leftovers.append({indexing.base, indexing.index});
        if (!indexing.isAbsolute && indexing.index->getType()->isIntOrIntVectorTy(32) &&
            4 * reachOf(access, indexing, context.target) >= access.lanes())
            runs[{access.call->getParent(), access.mask(), indexing.index}].members.emplace_back(access, indexing);
    }
    // One to a block, since runs may overlap.
    SmallMapVector<BasicBlock *, const Run *, 4> chosen;
    for (const auto &[key, run] : runs) {
        const auto [block, mask, index] = key;
        if (get<KnownMasks>(function, analyses).factsOf(mask, *run.first().call).anyOn() &&
            pays(run, analyses.getResult<LoopAnalysis>(function).getLoopFor(block), costs, context.target))
            chosen.try_emplace(block, &run);
    }
    // Last first, since the index of one run may be a result of an earlier one, which is to become a phi.
    for (const Run *run : reverse(make_second_range(chosen)))
        version(*run, context);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return !leftovers.empty();
}

} // namespace weft::transform::memory
