// The figures are round ones, between those of recent Intel and AMD cores.
#include "opt/masks/timing.h"

#include "opt/masks/mask_ir.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

namespace weft {

using namespace llvm;

namespace {

constexpr Timing kFree{0, 0};
constexpr Timing kSimple{1, 1};
constexpr Timing kFloating{4, 1};
constexpr Timing kDivision{14, 12};
constexpr Timing kCall{40, 60};

Timing timingOfOneRegister(const Instruction &instruction, const Target &target) {
    if (const std::optional<Builtin> builtin = builtinOf(&instruction))
        return timingOf(*builtin, target);
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
        if (intrinsic->isAssumeLikeIntrinsic())
            return kFree;
        if (intrinsic->getIntrinsicID() == Intrinsic::sqrt)
            return kDivision;
        return intrinsic->getType()->isFPOrFPVectorTy() || intrinsic->getCalledFunction()->isTargetIntrinsic()
                   ? kFloating
                   : kSimple;
    }
    switch (instruction.getOpcode()) {
    case Instruction::PHI:
    case Instruction::Br:
    case Instruction::Freeze:
    case Instruction::FNeg:
    case Instruction::GetElementPtr:
    case Instruction::InsertElement:
        return kFree;
    case Instruction::BitCast:
        return isMaskType(instruction.getOperand(0)->getType()) ? Timing{3, 1} : kFree;
    case Instruction::Load:
        return {6, 1};
    case Instruction::FDiv:
        return kDivision;
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
        return isa<Constant>(instruction.getOperand(1)) ? Timing{10, 6} : Timing{30, 24};
    case Instruction::Call:
    case Instruction::FRem:
        return kCall;
    case Instruction::ShuffleVector:
        // A load can broadcast.
        return isa_and_nonnull<LoadInst>(getSplatValue(&instruction)) ? kFree : Timing{2, 1};
    case Instruction::Select:
        return {2, 1};
    case Instruction::FMul:
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FCmp:
    case Instruction::Mul:
    case Instruction::SIToFP:
    case Instruction::UIToFP:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::FPExt:
    case Instruction::FPTrunc:
        return kFloating;
    default:
        return kSimple;
    }
}

} // namespace

Timing timingOf(Builtin builtin, const Target &target) {
    switch (builtin) {
    case Builtin::Blend:
        return {2, 1};
    case Builtin::MaskedLoad:
        return {8, 2};
    case Builtin::MaskedStore:
    case Builtin::PackedStore:
    case Builtin::PackedLoad:
        return {8, target.maskBits == 1 ? 2U : 5U};
    case Builtin::Gather:
    case Builtin::Scatter:
        return {30, 24};
    case Builtin::Exp:
    case Builtin::Log:
    case Builtin::Log10:
        return {45, 16};
    case Builtin::Pow:
        return {110, 55};
    default:
        return infoOf(builtin).effects == Effects::Pure ? kFloating : kCall;
    }
}

Timing timingOf(const Instruction &instruction, const Target &target) {
    Timing timing = timingOfOneRegister(instruction, target);
    timing.slots *= std::max(1U, vectorRegistersFor(instruction.getType(), target));
    return timing;
}

unsigned vectorRegistersFor(Type *type, const Target &target) {
    const auto *vector = dyn_cast<FixedVectorType>(type);
    if (!vector)
        return type->isFloatingPointTy() ? 1 : 0;
    if (isMaskType(type) && target.maskBits == 1)
        return 0;
    const unsigned bits = isMaskType(type)             ? target.maskBits
                          : type->isPtrOrPtrVectorTy() ? 64
                                                       : type->getScalarSizeInBits();
    return divideCeil(bits * vector->getNumElements(), target.vectorBits());
}

bool isLopsided(const Instruction &branch) {
    constexpr std::uint64_t kOdds = 50;
    SmallVector<std::uint32_t, 2> weights;
    return extractBranchWeights(branch, weights) && weights.size() == 2 &&
           std::max(weights[0], weights[1]) >= kOdds * std::min(weights[0], weights[1]);
}

bool isRareBlock(const BasicBlock &block) {
    const BasicBlock *above = block.getSinglePredecessor();
    SmallVector<std::uint32_t, 2> weights;
    return above && isLopsided(*above->getTerminator()) && extractBranchWeights(*above->getTerminator(), weights) &&
           above->getTerminator()->getSuccessor(weights[0] < weights[1] ? 0 : 1) == &block;
}

} // namespace weft
