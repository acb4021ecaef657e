// Unary and binary operators, comparisons among them.

#include "codegen/body/function_emitter.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {
namespace {

using llvm::CmpInst;

struct Predicates {
    CmpInst::Predicate onFloats;
    CmpInst::Predicate onSigned;
    CmpInst::Predicate onUnsigned;
};

const Predicates &predicatesOf(BinaryOp op) {
    // In the order of `BinaryOp`.
    static constexpr Predicates kPredicates[] = {
        {CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ, CmpInst::ICMP_EQ},
        {CmpInst::FCMP_UNE, CmpInst::ICMP_NE, CmpInst::ICMP_NE},
        {CmpInst::FCMP_OLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT},
        {CmpInst::FCMP_OLE, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE},
        {CmpInst::FCMP_OGT, CmpInst::ICMP_SGT, CmpInst::ICMP_UGT},
        {CmpInst::FCMP_OGE, CmpInst::ICMP_SGE, CmpInst::ICMP_UGE},
    };
    return kPredicates[static_cast<unsigned>(op) - static_cast<unsigned>(BinaryOp::Equal)];
}

/// The guide leaves all signed overflow undefined. In 8 and 16 bits, where C has none, it wraps all the same.
bool cannotOverflow(const Type *type, const Settings &settings) {
    return isSigned(type) && bytesOf(type->scalar) >= 4 && !settings.wrapSignedIntegers;
}

} // namespace

llvm::Value *FunctionEmitter::emitUnary(const Unary &unary) {
    const auto apply = [&](llvm::Value *operand) {
        if (unary.op != UnaryOp::Negate)
            return builder.CreateNot(operand);
        return isFloating(unary.type) ? builder.CreateFNeg(operand) : builder.CreateNeg(operand);
    };
    llvm::Value *operand = emitValue(*unary.operand);
    if (!isVaryingShortVector(unary.type))
        return apply(operand);
    return makeShortVector(unary.type, [&](unsigned index) { return apply(shortVectorElement(operand, index)); });
}

llvm::Value *FunctionEmitter::emitBinary(const Binary &binary) {
    llvm::Value *left = emitValue(*binary.left);
    llvm::Value *right = emitValue(*binary.right);
    setPosition(binary.location);
    const Type *type = binary.left->type;
    if (!isVaryingShortVector(type))
        return operate(binary.op, type, left, right);
    return makeShortVector(binary.type, [&](unsigned index) {
        llvm::Value *leftElement = shortVectorElement(left, index);
        return operate(binary.op, type, leftElement, shortVectorElement(right, index));
    });
}

llvm::Value *FunctionEmitter::operate(BinaryOp op, const Type *type, llvm::Value *left, llvm::Value *right) {
    if (isFloating(type))
        return operateOnFloats(op, left, right);
    const bool sign = isSigned(type);
    const bool nsw = cannotOverflow(type, settings);
    switch (op) {
    case BinaryOp::Add:
        return builder.CreateAdd(left, right, "", /*HasNUW=*/false, nsw);
    case BinaryOp::Subtract:
        return builder.CreateSub(left, right, "", /*HasNUW=*/false, nsw);
    case BinaryOp::Multiply:
        return builder.CreateMul(left, right, "", /*HasNUW=*/false, nsw);
    case BinaryOp::Divide:
        return builder.CreateBinOp(sign ? llvm::Instruction::SDiv : llvm::Instruction::UDiv, left,
                                   safeDivisor(type, right));
    case BinaryOp::Remainder:
        return builder.CreateBinOp(sign ? llvm::Instruction::SRem : llvm::Instruction::URem, left,
                                   safeDivisor(type, right));
    case BinaryOp::ShiftLeft:
        return builder.CreateShl(left, right);
    case BinaryOp::ShiftRight:
        return sign ? builder.CreateAShr(left, right) : builder.CreateLShr(left, right);
    case BinaryOp::And:
        return builder.CreateAnd(left, right);
    case BinaryOp::Or:
        return builder.CreateOr(left, right);
    case BinaryOp::Xor:
        return builder.CreateXor(left, right);
    default:
        break;
    }
    if (type->kind == Type::Pointer && type->element->isSoa()) {
        // Pointers into `soa` blocks order by block, and then by position in the block.
        const auto rank = [&](llvm::Value *pointer) {
            const Address element = pointeeOf(pointer, type->element);
            llvm::Value *block = builder.CreatePtrToInt(element.pointer, element.soaLane->getType());
            return builder.CreateAdd(block, element.soaLane);
        };
        left = rank(left);
        right = rank(right);
    }
    return builder.CreateICmp(sign ? predicatesOf(op).onSigned : predicatesOf(op).onUnsigned, left, right);
}

llvm::Value *FunctionEmitter::operateOnFloats(BinaryOp op, llvm::Value *left, llvm::Value *right) {
    switch (op) {
    case BinaryOp::Add:
        return builder.CreateFAdd(left, right);
    case BinaryOp::Subtract:
        return builder.CreateFSub(left, right);
    case BinaryOp::Multiply:
        return builder.CreateFMul(left, right);
    case BinaryOp::Divide:
        return builder.CreateFDiv(left, right);
    default:
        return builder.CreateFCmp(predicatesOf(op).onFloats, left, right);
    }
}

/// Lanes that are off divide by 1, since they may hold a zero, or the least integer and -1.
llvm::Value *FunctionEmitter::safeDivisor(const Type *type, llvm::Value *divisor) {
    if (!type->isVarying())
        return divisor;
    // A divisor that all lanes share is not zero, or a lane that is on would trap anyway.
    if (const llvm::Value *shared = llvm::getSplatValue(divisor)) {
        const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(shared);
        if (!isSigned(type) || (constant && !constant->isMinusOne()))
            return divisor;
    }
    return blend(mask, divisor, llvm::ConstantInt::get(divisor->getType(), 1));
}

} // namespace weft
