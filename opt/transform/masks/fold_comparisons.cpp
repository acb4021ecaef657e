// fold-comparisons: compares once two varying integers that are the same distance apart in all lanes.
//
//   k = n * <0,1,2,3> + iteration;  k < n * <1,2,3,4>       splat(iteration - n < 0)
//
// A loop that gives each lane a strip of the same length then keeps the mask that it started with. The distance is
// exact in 64 bits, and a lane in which it does not hold has overflowed.
//
// The low bits of a `foreach` index are the same in every gang, so `i & 7` becomes a constant here too.
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/vectors.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(UniformComparison, Remark, "this comparison has one result for all lanes, and is made once");

/// Whether shapes, which extend the sign, decide `comparison`. One with a splat is left to scalarise-uniforms.
bool isCandidate(const ICmpInst &comparison) {
    const Type *type = comparison.getOperand(0)->getType();
    return type->isVectorTy() && type->isIntOrIntVectorTy() && type->getScalarSizeInBits() >= 8 &&
           type->getScalarSizeInBits() <= 32 && !comparison.isUnsigned() &&
           none_of(comparison.operand_values(), getSplatValue);
}

bool takesLowBits(Instruction &instruction) {
    return is_contained({Instruction::And, Instruction::URem, Instruction::SRem}, instruction.getOpcode()) &&
           instruction.getType()->isVectorTy() && isa<Constant>(instruction.getOperand(1)) &&
           instruction.getType()->getScalarSizeInBits() == 32;
}

Constant *asConstant(const LaneShape &shape, Type *type) {
    if (!shape.terms().empty())
        return nullptr;
    return ConstantVector::get(map_to_vector(seq(lanesOf(type)), [&](unsigned lane) {
        return ConstantInt::getSigned(type->getScalarType(), shape.offsets()[lane], /*ImplicitTrunc=*/true);
    }));
}

} // namespace

bool foldComparisons(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
    SmallVector<std::pair<Instruction *, Value *>> folded;
    SmallVector<ICmpInst *> candidates;
    for (Instruction &instruction : instructions(function)) {
        if (!dominators.isReachableFromEntry(instruction.getParent()))
            continue;
        if (auto *comparison = dyn_cast<ICmpInst>(&instruction); comparison && isCandidate(*comparison))
            candidates.push_back(comparison);
        else if (takesLowBits(instruction))
            if (Constant *constant = asConstant(shapes.of(&instruction).shape, instruction.getType()))
                folded.emplace_back(&instruction, constant);
    }
    for (ICmpInst *comparison : candidates) {
        const LaneShape left = shapes.of(comparison->getOperand(0)).shape;
        const LaneShape distance = left - shapes.of(comparison->getOperand(1)).shape;
        if (!distance.isUniform())
            continue;
        context.remark(*comparison, UniformComparison);
        IRBuilder<> builder(comparison);
        Value *result =
            builder.CreateICmp(comparison->getPredicate(), shapes.symbols.emit(builder, distance), builder.getInt64(0));
        const ElementCount lanes = cast<VectorType>(comparison->getType())->getElementCount();
        folded.emplace_back(comparison, builder.CreateVectorSplat(lanes, builder.CreateFreeze(result)));
    }
    for (const auto &[instruction, result] : folded) {
        instruction->replaceAllUsesWith(result);
        instruction->eraseFromParent();
    }
    return !folded.empty();
}

} // namespace weft::transform::masks
