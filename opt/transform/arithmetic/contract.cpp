// contract: decides which products are fused with their sums, once and before any code is copied.
//
//     fadd contract (fmul contract a, b), c   =>   llvm.fma(a, b, c)
//     any other `contract` operation          =>   the same without `contract`
//
// The back end would fuse whatever it found in one block, and that differs between the copies of a loop's body. Equal
// inputs would then give different bits in different parts of an array.
#include "opt/transform/arithmetic/contract.h"

#include "opt/analysis/demanded_lanes.h"
#include "opt/analysis/registry.h"
#include "opt/ir/masks.h"
#include "opt/transform/arithmetic/passes.h"

namespace weft::transform::arithmetic {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool canFuse(const Type *type, const PassContext &context) {
    const Capabilities can = context.target.capabilities();
    return context.settings.fusedMultiplyAdd && (type->getScalarType()->isHalfTy() ? can.fusesHalves : can.fusesFloats);
}

/// Under the fast-math options that reorder sums, LLVM still chooses.
bool isToBeDecided(const Instruction &instruction) {
    return isa<FPMathOperator>(instruction) && instruction.hasAllowContract() && !instruction.hasAllowReassoc();
}

struct Product {
    Instruction *multiplication;
    bool isNegated;
};

class Contractor {
public:
    Contractor(Function &function, FunctionAnalysisManager &analyses)
        : loops(analyses.getResult<LoopAnalysis>(function)), demanded(get<DemandedLanes>(function, analyses)) {}

    /// The fused form of `sum`, or null.
    Value *fuse(Instruction &sum) {
        const bool subtracts = sum.getOpcode() == Instruction::FSub;
        for (const unsigned side : {0, 1}) {
            const std::optional<Product> product = productBehind(sum.getOperandUse(side));
            if (!product)
                continue;
            IRBuilder<> builder(&sum);
            const auto negatedIf = [&](bool negates, Value *value) {
                return negates ? builder.CreateFNeg(value) : value;
            };
            Value *left =
                negatedIf(product->isNegated != (subtracts && side == 1), product->multiplication->getOperand(0));
            Value *addend = negatedIf(subtracts && side == 0, sum.getOperand(1 - side));
            return builder.CreateFMA(left, product->multiplication->getOperand(1), addend);
        }
        return nullptr;
    }

private:
    /// The product that `use` reads, if nothing else does and it is not computed less often, outside a loop.
    std::optional<Product> productBehind(Use &use) {
        bool isNegated = false;
        for (auto *term = dyn_cast<Instruction>(use.get()); term && term->hasOneUse();) {
            if (loops.getLoopFor(term->getParent()) != loops.getLoopFor(cast<Instruction>(use.getUser())->getParent()))
                break;
            if (term->getOpcode() == Instruction::FMul && isToBeDecided(*term))
                return Product{term, isNegated};
            const std::optional<Blend> blend = matchBlend(term);
            if (blend ? !demanded.areOnlyIn(use, blend->mask) : term->getOpcode() != Instruction::FNeg)
                break;
            isNegated ^= !blend;
            term = dyn_cast<Instruction>(blend ? blend->on : term->getOperand(0));
        }
        return std::nullopt;
    }

    const LoopInfo &loops;
    DemandedLanes &demanded;
};

} // namespace

Value *createMultiplyAdd(IRBuilderBase &builder, Value *left, Value *right, Value *addend, const PassContext &context) {
    return canFuse(addend->getType(), context) ? builder.CreateFMA(left, right, addend)
                                               : builder.CreateFAdd(builder.CreateFMul(left, right), addend);
}

bool contractProducts(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<Instruction *> undecided;
    for (Instruction &instruction : instructions(function))
        if (isToBeDecided(instruction))
            undecided.push_back(&instruction);
    if (undecided.empty())
        return false;

    Contractor contractor(function, analyses);
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction *sum : undecided) {
        const bool isSum = sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub;
        if (Value *fused = isSum && canFuse(sum->getType(), context) ? contractor.fuse(*sum) : nullptr) {
            sum->replaceAllUsesWith(fused);
            replaced.emplace_back(sum);
            // Its operands must not seem to have one more use.
            for (Use &operand : sum->operands()) {
                replaced.emplace_back(operand.get());
                operand = PoisonValue::get(sum->getType());
            }
        }
    }
    for (Instruction *instruction : undecided)
        instruction->setHasAllowContract(false);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return true;
}

} // namespace weft::transform::arithmetic
