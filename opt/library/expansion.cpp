// Replacing builtins, and fitting a gang of any width to the machine's registers.
#include "opt/library/expansion.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

bool replaceBuiltinCalls(Function &function, const PassContext &context, Expansion expansion) {
    bool changed = false;
    IRBuilder<> builder(function.getContext());
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *call = dyn_cast<CallInst>(&instruction);
        const std::optional<Builtin> builtin = call ? builtinOf(call) : std::nullopt;
        if (!builtin)
            continue;
        builder.SetInsertPoint(call);
        Value *replacement = expansion(builder, *call, *builtin, context);
        if (!replacement)
            continue;
        if (!call->getType()->isVoidTy())
            call->replaceAllUsesWith(replacement);
        call->eraseFromParent();
        changed = true;
    }
    return changed;
}

unsigned laneCount(const Value *value) {
    const auto *vector = dyn_cast<FixedVectorType>(value->getType());
    return vector ? vector->getNumElements() : 1;
}

Value *sliceLanes(IRBuilderBase &builder, Value *vector, unsigned first, unsigned count) {
    const unsigned lanes = laneCount(vector);
    if (first == 0 && count == lanes)
        return vector;
    SmallVector<int, 64> picks;
    for (unsigned lane = 0; lane < count; ++lane)
        picks.push_back((first + lane) % lanes);
    return builder.CreateShuffleVector(vector, picks);
}

Value *mapPieces(IRBuilderBase &builder, ArrayRef<Value *> operands, unsigned lanes,
                 function_ref<Value *(ArrayRef<Value *>)> apply) {
    const unsigned total = laneCount(operands.front());
    SmallVector<Value *> results;
    for (unsigned first = 0; first < total; first += lanes)
        results.push_back(
            apply(map_to_vector(operands, [&](Value *operand) { return sliceLanes(builder, operand, first, lanes); })));
    return sliceLanes(builder, results.size() == 1 ? results.front() : concatenateVectors(builder, results), 0, total);
}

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
    const unsigned usefulBits = std::clamp(laneBits * laneCount(operands.front()), 128U, target.vectorBits());
    const Encoding *best = nullptr;
    for (const Encoding &encoding : encodings)
        if (encoding.laneBits == laneBits && encoding.registerBits <= usefulBits && target.has(encoding.feature))
            best = &encoding;
    if (!best)
        return nullptr;

    // Scalar operands after a vector are immediates.
    const unsigned lanes = best->registerBits / laneBits;
    const ArrayRef<Value *> data = operands.take_while([&](Value *operand) { return operand->getType() == type; });
    const auto apply = [&](ArrayRef<Value *> pieces) {
        SmallVector<Value *> arguments(pieces);
        append_range(arguments, operands.drop_front(data.size()));
        return callInstruction(builder, best->intrinsic, arguments);
    };
    if (type->isVectorTy())
        return mapPieces(builder, data, lanes, apply);
    const auto inFirstLane = [&](Value *scalar) {
        return builder.CreateInsertElement(FixedVectorType::get(type, lanes), scalar, std::uint64_t{0});
    };
    return builder.CreateExtractElement(apply(map_to_vector(data, inFirstLane)), std::uint64_t{0});
}

} // namespace weft
