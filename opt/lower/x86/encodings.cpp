#include "opt/lower/x86/encodings.h"

#include "opt/analysis/registry.h"
#include "opt/ir/vectors.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::lower::x86 {

using namespace llvm;

Value *callInstruction(IRBuilderBase &builder, Intrinsic::ID intrinsic, ArrayRef<Value *> operands) {
    constexpr unsigned kCurrentRounding = 4;
    Function *declaration = Intrinsic::getOrInsertDeclaration(builder.GetInsertBlock()->getModule(), intrinsic);
    SmallVector<Value *> arguments;
    for (auto [position, type] : enumerate(declaration->getFunctionType()->params())) {
        if (position < operands.size())
            arguments.push_back(builder.CreateBitCast(operands[position], type));
        else if (type->isVectorTy())
            arguments.push_back(Constant::getNullValue(type));
        else if (type->isIntegerTy(32))
            arguments.push_back(builder.getInt32(kCurrentRounding));
        else
            arguments.push_back(Constant::getAllOnesValue(type));
    }
    return builder.CreateCall(declaration, arguments);
}

Value *applyInstruction(IRBuilderBase &builder, const Target &target, ArrayRef<Encoding> encodings,
                        ArrayRef<Value *> operands) {
    Type *type = operands.front()->getType();
    const unsigned laneBits = type->getScalarSizeInBits();
    const unsigned usefulBits = std::clamp(laneBits * lanesOf(operands.front()), 128U, target.vectorBits());
    const Encoding *best = nullptr;
    for (const Encoding &encoding : encodings)
        if (encoding.laneBits == laneBits && encoding.registerBits <= usefulBits && target.has(encoding.feature))
            best = &encoding;
    if (!best)
        return nullptr;

    // Scalar operands after a vector are immediates.
    const unsigned lanes = best->registerBits / laneBits;
    const ArrayRef<Value *> data = operands.take_while([&](Value *operand) { return operand->getType() == type; });
    const auto apply = [&](ArrayRef<Value *> registers) {
        SmallVector<Value *> arguments(registers);
        append_range(arguments, operands.drop_front(data.size()));
        return builder.CreateBitCast(callInstruction(builder, best->intrinsic, arguments),
                                     registers.front()->getType());
    };
    if (type->isVectorTy())
        return mapRegisters(builder, data, lanes, apply);
    const auto inFirstLane = [&](Value *scalar) {
        return builder.CreateInsertElement(FixedVectorType::get(type, lanes), scalar, std::uint64_t{0});
    };
    return builder.CreateExtractElement(apply(map_to_vector(data, inFirstLane)), std::uint64_t{0});
}

} // namespace weft::lower::x86
