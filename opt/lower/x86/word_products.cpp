// fence-word-products: hides a 64-bit product of 16-bit numbers from the shift that follows it.
//
//     trunc (lshr (mul (sext a), (sext b)), 20)   =>   trunc (lshr (fence (mul (sext a), (sext b))), 20)
//
// LLVM 22 computes this with `pmulhw` and a logical shift by the remaining 4 bits. That suits a 32-bit product, but a
// 64-bit one has copies of its sign where the shift puts zeros (llvm/llvm-project#218844). The back end merges shifts
// and moves truncations, so the product is fenced whatever uses it.
#include "opt/lower/x86/fence.h"
#include "opt/lower/x86/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

constexpr unsigned kWordBits = 16;

bool isWordProduct(const Instruction &instruction) {
    const Type *type = instruction.getType();
    if (instruction.getOpcode() != Instruction::Mul || !type->isVectorTy() || type->getScalarSizeInBits() <= 32)
        return false;
    return all_of(instruction.operands(), [&](const Value *factor) {
        // A constant whose lanes differ may be small in one of the registers that the vector is split into.
        const auto *constant = dyn_cast<Constant>(factor);
        return (constant && !constant->getSplatValue()) ||
               ComputeMaxSignificantBits(factor, instruction.getDataLayout()) <= kWordBits;
    });
}

} // namespace

bool fenceWordProducts(Function &function, FunctionAnalysisManager &, const PassContext &) {
    const SmallVector<Instruction *> products(
        make_pointer_range(make_filter_range(instructions(function), isWordProduct)));
    for (Instruction *product : products)
        fenceResult(*product);
    return !products.empty();
}

} // namespace weft::lower::x86
