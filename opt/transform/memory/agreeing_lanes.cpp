// guard-agreement: gives a run of gathers a scalar path, for when the few values behind all their indices are the same
// in every lane, as the cell of a lattice or a volume often is.
//
//     a = gather(t + x); b = gather(t + a + y)   =>   if (all(x == x[0] && y == y[0])) { a = t[x[0]]; b = t[a + y[0]] }
//                                                     else { the gathers }
//
// One test serves the whole run, and is made only where it is a small part of the work, so scattered indices lose
// little.
#include "opt/analysis/cost.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/guards.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(AgreementGuarded, Remark, "these {0} gathers become scalar loads whenever the lanes agree",
                std::size_t);

/// Budgets for compile time and size.
constexpr unsigned kMostRoots = 4;
constexpr unsigned kDeepest = 24;

/// Whether lanes that agree in the operands of `step` are as likely to agree in it. A quotient is more likely to.
bool isFollowed(const Instruction &step) {
    const auto isInteger = [](const Value *operand) { return !operand->getType()->isFPOrFPVectorTy(); };
    return hasScalarForm(step) && !isa<PHINode, FreezeInst>(step) && !step.isIntDivRem() &&
           (!step.isShift() || step.getOpcode() == Instruction::Shl) && all_of(step.operand_values(), isInteger);
}

/// Whether `value` is, or can be, computed before `place`.
bool canPrecede(Value *value, Instruction &place, unsigned depth) {
    auto *step = dyn_cast<Instruction>(value);
    return !step || step->getParent() != place.getParent() || step->comesBefore(&place) ||
           (depth < kDeepest / 3 && !step->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(step) &&
            all_of(step->operand_values(), [&](Value *operand) { return canPrecede(operand, place, depth + 1); }));
}

void moveBefore(Value *value, Instruction &place) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step || step->getParent() != place.getParent() || step->comesBefore(&place))
        return;
    for (Value *operand : step->operand_values())
        moveBefore(operand, place);
    step->moveBefore(place.getIterator());
}

/// Gathers of one block under one mask, whose addresses follow from the `roots` and from each other.
struct Run {
    SetVector<Value *> gathers;
    SmallSetVector<Value *, kMostRoots> roots;

    Instruction *first() const { return cast<Instruction>(gathers.front()); }

    void add(const Access &gather, ShapeAnalysis &shapes) {
        auto more = roots;
        SmallPtrSet<Value *, 32> seen;
        Instruction &start = gathers.empty() ? *gather.call : *first();
        if (findRoots(gather.address(), more, seen, 0) && more.size() <= kMostRoots && all_of(more, [&](Value *root) {
                return root->getType()->isIntOrIntVectorTy() && !isMaskType(root->getType()) &&
                       !shapes.of(root).shape.isKnown() && canPrecede(root, start, 0);
            })) {
            roots = std::move(more);
            gathers.insert(gather.call);
        }
    }

    bool findRoots(Value *value, SmallSetVector<Value *, kMostRoots> &found, SmallPtrSetImpl<Value *> &seen,
                   unsigned depth) const {
        const auto *field = dyn_cast<ExtractValueInst>(value);
        if (!value->getType()->isVectorTy() || getSplatValue(value) || !seen.insert(value).second ||
            gathers.contains(field ? field->getOperand(0) : value))
            return true;
        auto *step = dyn_cast<Instruction>(value);
        if (step && isFollowed(*step) && depth < kDeepest)
            return all_of(step->operand_values(),
                          [&](Value *operand) { return findRoots(operand, found, seen, depth + 1); });
        found.insert(value);
        return !isa<Constant>(value);
    }
};

bool pays(const Run &run, const Loop *loop, const Costs &costs) {
    if (run.roots.empty())
        return false;
    double test = costs.model.biasedBranch + (Access::of(run.first())->isAllOn() ? 0 : 2 * costs.model.permutation);
    for (const Value *root : run.roots)
        test += costs.ofChoice(root->getType());
    double gathering = 0;
    for (const Value *gather : run.gathers)
        gathering += costs.of(*cast<Instruction>(gather)).cost;
    return isWorthTesting(*run.first(), loop, test, gathering, costs);
}

/// Computes for one lane what the addresses of a run are made from.
class OneLane {
public:
    OneLane(IRBuilderBase &builder, ValueToValueMapTy &copies) : builder(builder), copies(copies) {}

    Value *of(Value *vector) {
        if (Value *scalar = vector->getType()->isVectorTy() ? getSplatValue(vector) : vector)
            return copies.count(scalar) != 0 ? static_cast<Value *>(copies[scalar]) : scalar;
        if (Value *known = scalars.lookup(vector))
            return known;
        auto *field = dyn_cast<ExtractValueInst>(vector);
        Value *scalar =
            field ? fields[field->getAggregateOperand()][field->getIndices()[0]]
                  : createScalarForm(builder, *cast<Instruction>(vector), [&](Value *operand) { return of(operand); });
        return scalars[vector] = scalar;
    }

    /// Returns what `gather` loads, in every lane.
    Value *load(const Access &gather) {
        Value *address = of(gather.address());
        Value *all = PoisonValue::get(gather.call->getType());
        SmallVector<Value *, 4> loaded;
        for (std::uint64_t rest = gather.form().fields; rest != 0; rest &= rest - 1) {
            loaded.push_back(builder.CreateAlignedLoad(
                gather.type()->getElementType(), offsetBy(builder, address, countr_zero(rest) * gather.elementBytes()),
                Align(1)));
            Value *splat = builder.CreateVectorSplat(gather.lanes(), loaded.back());
            all = gather.hasFields() ? builder.CreateInsertValue(all, splat, loaded.size() - 1) : splat;
        }
        scalars[gather.call] = loaded.front();
        fields[gather.call] = std::move(loaded);
        return all;
    }

    DenseMap<Value *, Value *> scalars;

private:
    IRBuilderBase &builder;
    ValueToValueMapTy &copies;
    DenseMap<Value *, SmallVector<Value *, 4>> fields;
};

void version(const Run &run) {
    const Access first = *Access::of(run.first());
    for (Value *root : run.roots)
        moveBefore(root, *first.call);
    IRBuilder<> builder(first.call);
    ValueToValueMapTy copies;
    OneLane lane(builder, copies);
    Value *number = first.isAllOn() ? builder.getInt32(0)
                                    : builder.CreateBinaryIntrinsic(Intrinsic::cttz, maskBits(builder, first.mask()),
                                                                    builder.getTrue());
    Value *differs = Constant::getNullValue(first.mask()->getType());
    for (Value *root : run.roots) {
        Value *frozen = builder.CreateFreeze(root);
        Value *scalar = lane.scalars[root] = builder.CreateExtractElement(frozen, number);
        differs =
            builder.CreateOr(builder.CreateICmpNE(frozen, builder.CreateVectorSplat(first.lanes(), scalar)), differs);
    }
    Instruction &last = endOfGather(*cast<Instruction>(run.gathers.back()));
    versionRun(*first.call, last, createAnyTest(builder, builder.CreateAnd(differs, first.mask())), copies);

    Replacements replacements;
    for (Value *gather : run.gathers) {
        const Access copy = *Access::of(copies[gather]);
        builder.SetInsertPoint(copy.call);
        replacements.replace(copy, lane.load(*Access::of(gather)));
    }
}

} // namespace

bool guardAgreement(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    MapVector<std::pair<BasicBlock *, Value *>, SmallVector<Access>> candidates;
    for (const Access &access : indexedAccessesOf(function))
        if (!access.isStore() && !access.isRare() && !access.isScattered() && !prefixLength(access.mask()))
            candidates[{access.call->getParent(), access.mask()}].push_back(access);
    const Costs costs(context);
    std::vector<Run> runs;
    for (const auto &[place, gathers] : candidates) {
        BasicBlock *block = place.first;
        const Loop *loop = analyses.getResult<LoopAnalysis>(function).getLoopFor(block);
        if (gathers.size() < 2 || (!runs.empty() && runs.back().first()->getParent() == block) ||
            !get<KnownMasks>(function, analyses).factsOf(place.second, *gathers.front().call).anyOn())
            continue;
        Run run;
        for (const Access &gather : gathers)
            run.add(gather, get<ShapeAnalysis>(function, analyses));
        if (pays(run, loop, costs))
            runs.push_back(std::move(run));
    }
    // Last first, since the root of one run may be a result of an earlier one, which is to become a phi.
    for (const Run &run : reverse(runs)) {
        context.remark(*run.first(), AgreementGuarded, run.gathers.size());
        version(run);
    }
    return !runs.empty();
}

} // namespace weft::transform::memory
