#include "opt/lower/fence.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {
namespace {

using namespace llvm;

constexpr unsigned kSmallestRegisterBits = 128;

/// The first `lanes` lanes of `vector`, and poison for those that it lacks.
Value *resize(IRBuilder<> &builder, Value *vector, unsigned lanes) {
    const unsigned present = cast<FixedVectorType>(vector->getType())->getNumElements();
    const unsigned kept = std::min(present, lanes);
    return present == lanes ? vector : builder.CreateShuffleVector(vector, createSequentialMask(0, kept, lanes - kept));
}

Value *fence(IRBuilder<> &builder, Value *vector) {
    return resize(builder, padAndFence(builder, vector), cast<FixedVectorType>(vector->getType())->getNumElements());
}

} // namespace

Value *padAndFence(IRBuilder<> &builder, Value *vector) {
    const auto *type = cast<FixedVectorType>(vector->getType());
    const unsigned laneBits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type->getElementType());
    const unsigned lanes = std::max(bit_ceil(type->getNumElements()), kSmallestRegisterBits / laneBits);
    Value *padded = resize(builder, vector, lanes);

    // LLVM's fence takes only floating-point types.
    Value *bits = builder.CreateBitOrPointerCast(padded, FixedVectorType::get(builder.getIntNTy(laneBits), lanes));
    Type *floats = FixedVectorType::get(builder.getFloatTy(), lanes * laneBits / 32);
    Value *fenced = builder.CreateArithmeticFence(builder.CreateBitCast(bits, floats), floats);
    return builder.CreateBitOrPointerCast(builder.CreateBitCast(fenced, bits->getType()), padded->getType());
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

} // namespace weft
