#include "opt/lower/x86/fence.h"

#include "opt/analysis/registry.h"
#include "opt/ir/vectors.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::lower::x86 {
namespace {

using namespace llvm;

/// The first `lanes` lanes of `vector`, and poison for those that it lacks.
Value *resize(IRBuilder<> &builder, Value *vector, unsigned lanes) {
    const unsigned present = lanesOf(vector);
    const unsigned kept = std::min(present, lanes);
    return present == lanes ? vector : builder.CreateShuffleVector(vector, createSequentialMask(0, kept, lanes - kept));
}

Value *fence(IRBuilder<> &builder, Value *vector) {
    return resize(builder, padAndFence(builder, vector), lanesOf(vector));
}

} // namespace

Value *padAndFence(IRBuilder<> &builder, Value *vector, unsigned leastBits) {
    const auto *type = cast<FixedVectorType>(vector->getType());
    const unsigned laneBits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type->getElementType());
    const unsigned lanes = std::max(bit_ceil(type->getNumElements()), leastBits / laneBits);
    Value *padded = resize(builder, vector, lanes);
    if (isa<Constant>(padded))
        return padded;

    // LLVM's fence takes only floating-point types.
    Value *bits = builder.CreateBitOrPointerCast(padded, FixedVectorType::get(builder.getIntNTy(laneBits), lanes));
    Type *floats = FixedVectorType::get(builder.getFloatTy(), lanes * laneBits / 32);
    Value *fenced = builder.CreateArithmeticFence(builder.CreateBitCast(bits, floats), floats);
    return builder.CreateBitOrPointerCast(builder.CreateBitCast(fenced, bits->getType()), padded->getType());
}

void fenceSources(ShuffleVectorInst &shuffle, unsigned leastBits) {
    IRBuilder<> builder(&shuffle);
    Value *first = padAndFence(builder, shuffle.getOperand(0), leastBits);
    Value *second = padAndFence(builder, shuffle.getOperand(1), leastBits);
    const int lanes = static_cast<int>(lanesOf(shuffle.getOperand(0)));
    const int padding = static_cast<int>(lanesOf(first)) - lanes;
    const auto picks =
        map_to_vector(shuffle.getShuffleMask(), [&](int pick) { return pick < lanes ? pick : pick + padding; });
    shuffle.replaceAllUsesWith(builder.CreateShuffleVector(first, second, picks));
    shuffle.eraseFromParent();
}

void fenceOperand(Use &operand) {
    IRBuilder<> builder(cast<Instruction>(operand.getUser()));
    operand.set(fence(builder, operand));
}

void fenceResult(Instruction &instruction) {
    const SmallVector<Use *> uses(make_pointer_range(instruction.uses()));
    IRBuilder<> builder(instruction.getNextNode());
    Value *fenced = fence(builder, &instruction);
    for (Use *use : uses)
        use->set(fenced);
}

} // namespace weft::lower::x86
