#include "opt/analysis/cost.h"

#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::analysis {

using namespace llvm;

namespace {

constexpr Timing kFree{0, 0};
constexpr Timing kShuffle{2, 1};
/// Giving the lanes that are off the index of one that is on. Much of that is a wait, which the loads cannot hide.
constexpr double kReplacingLanes = 14;

} // namespace

Timing Costs::of(Builtin builtin) const {
    const auto ofFloatSteps = [&](double inChain, double inAll) { return Timing{inChain * model.floatLatency, inAll}; };
    switch (builtin) {
    case Builtin::Blend:
    case Builtin::FirstLanes:
        return kShuffle;
    case Builtin::Permute:
        return {model.floatLatency, model.permutation};
    case Builtin::PackedLoad:
    case Builtin::PackedStore:
        return {2 * model.loadLatency, model.permutation + ofMasked(builtin == Builtin::PackedStore, 4)};
    case Builtin::Exp:
    case Builtin::Log:
    case Builtin::Log10:
        return ofFloatSteps(11, 16);
    case Builtin::ReduceAngle:
        return ofFloatSteps(5, 8);
    case Builtin::Pow:
        return ofFloatSteps(27, 55);
    default:
        return infoOf(builtin).effects == Effects::Pure ? ofFloatSteps(1, 1) : Timing{model.call, model.call};
    }
}

Timing Costs::ofOneRegister(const Instruction &instruction) const {
    const Timing simple{instruction.getType()->isVectorTy() ? model.simpleLatency : 1, 1};
    const Timing floating{model.floatLatency, 1};
    const Timing division{model.divisionLatency, model.division};
    if (const std::optional<Builtin> builtin = builtinOf(&instruction))
        return of(*builtin);
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
        if (intrinsic->isAssumeLikeIntrinsic())
            return kFree;
        if (intrinsic->getIntrinsicID() == Intrinsic::sqrt)
            return division;
        return intrinsic->getType()->isFPOrFPVectorTy() || intrinsic->getCalledFunction()->isTargetIntrinsic()
                   ? floating
                   : simple;
    }
    switch (instruction.getOpcode()) {
    case Instruction::PHI:
    case Instruction::Br:
    case Instruction::Freeze:
    case Instruction::FNeg:
    case Instruction::GetElementPtr:
    case Instruction::InsertElement:
    case Instruction::InsertValue:
    case Instruction::ExtractValue:
        return kFree;
    case Instruction::BitCast:
        return isMaskType(instruction.getOperand(0)->getType()) ? Timing{3, 1} : kFree;
    case Instruction::Load:
        return {model.loadLatency, 1};
    case Instruction::FDiv:
        return division;
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
        // The multiplications that take their place.
        if (isa<Constant>(instruction.getOperand(1)))
            return {10, 6};
        return instruction.getType()->getScalarSizeInBits() == 64 ? Timing{80, 60} : Timing{30, 24};
    case Instruction::Call:
    case Instruction::FRem:
        return {model.call, model.call};
    case Instruction::ShuffleVector:
        // A load can broadcast.
        return isa_and_nonnull<LoadInst>(getSplatValue(&instruction)) ? kFree : kShuffle;
    case Instruction::Select:
        return kShuffle;
    case Instruction::ICmp:
        return instruction.getType()->isVectorTy() && context.target.hasMaskRegisters() ? floating : simple;
    case Instruction::FMul:
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FCmp:
    case Instruction::Mul:
    case Instruction::FPExt:
    case Instruction::FPTrunc:
        return floating;
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI: {
        // Before AVX-512, 64-bit integers are converted one by one.
        const bool isWide = instruction.getType()->isIntOrIntVectorTy(64) ||
                            instruction.getOperand(0)->getType()->isIntOrIntVectorTy(64);
        return isWide && instruction.getType()->isVectorTy() && !context.target.hasMaskRegisters()
                   ? Timing{3 * model.floatLatency, 3.0 * context.target.vectorBits() / 64}
                   : floating;
    }
    default:
        return simple;
    }
}

Timing Costs::of(const Instruction &instruction) const {
    if (const std::optional<Access> access = Access::of(const_cast<Instruction *>(&instruction))) {
        if (access->isIndexed())
            return {(access->isStore() && !access->hasFields() ? 1 : 5) * model.loadLatency,
                    cheapest(access->form()).cost};
        return {model.loadLatency + 2,
                registersFor(access->type()) * ofMasked(access->isStore(), access->elementBytes())};
    }
    Timing timing = ofOneRegister(instruction);
    timing.cost *= std::max(1U, registersFor(instruction.getType()));
    return timing;
}

double Costs::ofSpeculating(const Instruction &instruction) const {
    const double cost = of(instruction).cost;
    const std::optional<Access> access = Access::of(const_cast<Instruction *>(&instruction));
    if (!access || access->isIndexed())
        return cost;
    // Without an instruction, a store would branch on its mask anyway.
    if (access->elementBytes() < can.maskedElement)
        return access->isStore() ? HUGE_VAL : cost;
    // Once its branch has gone, a store often joins that of the `else`, and loses its mask.
    return std::min(cost, model.branch / 2 - 0.5);
}

double Costs::ofMasked(bool isStore, unsigned elementBytes) const {
    // Without an instruction, it is a plain access behind tests, or at worst an access for each lane.
    if (elementBytes < can.maskedElement)
        return isStore ? model.branch + model.scalarGather / 2 : 2 * model.biasedBranch;
    return isStore && !context.target.hasMaskRegisters() ? model.maskedStore : model.maskedLoad;
}

unsigned bytesMoved(const IndexedForm &form, FieldRun run, bool readsPast) {
    const unsigned exact = run.count * form.elementBytes;
    const unsigned rounded = std::max(4U, bit_ceil(exact));
    return !form.isStore && (readsPast || run.first * form.elementBytes + rounded <= form.spanBytes()) ? rounded
                                                                                                       : exact;
}

double Costs::byInstruction(const IndexedForm &form, bool readsPast) const {
    const bool isAllowed = form.isStore ? context.settings.scatterInstructions : context.settings.gatherInstructions;
    const unsigned smallest = form.isStore ? can.scatteredElement : can.gatheredElement;
    // Setting one up costs about as much as two of its lanes.
    const auto ofElements = [&](unsigned bytes) {
        const unsigned instructions = divideCeil(8 * bytes * form.lanes, context.target.vectorBits());
        return (form.isStore ? model.scatter : model.gather) * (form.lanes + 2 * instructions) / 10;
    };
    // Each register of wide indices is extended and scaled, and may take an instruction of its own.
    double cost = form.needsWideIndices ? 4 * divideCeil(64 * form.lanes, context.target.vectorBits()) : 0;
    for (const FieldRun run : form.runs()) {
        const unsigned bytes = bytesMoved(form, run, readsPast);
        const bool isWhole = bytes == 4 || bytes == 8;
        if (!isAllowed || (isWhole ? bytes : form.elementBytes) < smallest)
            return HUGE_VAL;
        cost += isWhole ? ofElements(bytes) + (bytes == form.elementBytes ? 0 : 2 * run.count)
                        : ofElements(form.elementBytes) * popcount(form.fields >> run.first & ((1U << run.count) - 1));
    }
    return cost;
}

double Costs::byScalars(const IndexedForm &form, bool readsPast) const {
    // Half of a scalar gather is finding the addresses. Two thirds of that take the indices out of their vector.
    const double each = model.scalarGather / 16 * form.lanes;
    double cost = form.hasScalarAddresses ? each / 3 : each / 3 + each * 2 / 3 / form.sharers;
    // More than eight addresses no longer fit the general registers beside the work on the mask.
    if (form.isMasked)
        cost += (form.isStore ? each : kReplacingLanes / form.sharers) * (form.lanes > 8 ? 2 : 1);
    for (const FieldRun run : form.runs()) {
        const unsigned bytes = bytesMoved(form, run, readsPast);
        const unsigned transposing = run.count == 1 ? 0 : run.count * Log2_32_Ceil(run.count);
        cost += each * popcount(bytes) + transposing * divideCeil(32 * form.lanes, context.target.vectorBits());
    }
    return cost;
}

IndexedMethod Costs::cheapest(const IndexedForm &form) const {
    IndexedMethod best{.cost = HUGE_VAL};
    for (const bool readsPast : {false, true}) {
        if (readsPast && (form.isStore || form.hasScalarAddresses || context.settings.sanitizeAddress))
            break;
        const double test =
            readsPast ? model.biasedBranch + 3 * divideCeil(32 * form.lanes, context.target.vectorBits()) : 0;
        for (const IndexedMethod method : {IndexedMethod{true, readsPast, test + byInstruction(form, readsPast)},
                                           IndexedMethod{false, readsPast, test + byScalars(form, readsPast)}})
            if (method.cost < best.cost)
                best = method;
    }
    return best;
}

double Costs::ofShuffle(unsigned elementBytes, unsigned spanBytes, unsigned sources) const {
    const bool isInBlock = spanBytes <= kShuffleBlockBytes;
    if (elementBytes >= can.twoRegisterElement || (isInBlock && elementBytes >= 4))
        return std::max(sources - 1, 1U);
    // Each source is shuffled by itself, and blended with the others.
    const unsigned each = isInBlock || elementBytes >= can.permutedElement ? 1 : 1 + spanBytes / kShuffleBlockBytes;
    return (each + 1) * sources - 1;
}

unsigned Costs::registersFor(Type *type) const {
    if (type->isArrayTy())
        return type->getArrayNumElements() * registersFor(type->getArrayElementType());
    if (!type->isVectorTy())
        return type->isFloatingPointTy() ? 1 : 0;
    const Target &target = context.target;
    if (isMaskType(type) && target.hasMaskRegisters())
        return 0;
    const unsigned bits = isMaskType(type)             ? target.maskBits
                          : type->isPtrOrPtrVectorTy() ? 64
                                                       : type->getScalarSizeInBits();
    return divideCeil(bits * lanesOf(type), target.vectorBits());
}

} // namespace weft::analysis
