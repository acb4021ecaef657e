// A call stub takes the addresses of the arguments and of the result, and calls the export as C would:
//
//     define void @scale.call(ptr %arguments, ptr %result)
//
// So a caller such as Python needs to know nothing of the calling convention.
#include "libweft/exports.h"

#include "codegen/module/outside_abi.h"
#include "codegen/module/symbols.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::library {
namespace {

class StubEmitter {
public:
    StubEmitter(const Export &exported, Variant &variant)
        : source(*exported.function), types(*exported.types), module(*variant.module), builder(variant.context),
          representation(variant.context, types, variant.target),
          signature(outsideSignature(source.type, /*hasMask=*/false, Convention::SystemV, representation, types)) {}

    void emit() {
        llvm::Type *pointer = builder.getPtrTy();
        llvm::Function *stub =
            llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer}, /*isVarArg=*/false),
                                   llvm::GlobalValue::ExternalLinkage, stubSymbol(cSymbol(source)), module);
        builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", stub));
        llvm::Value *arguments = stub->getArg(0), *result = stub->getArg(1);

        if (signature.result.kind == Passing::Memory)
            operands.push_back(result);
        for (auto [index, type, passing] : llvm::enumerate(source.type->parameters, signature.parameters))
            addOperands(builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, arguments, index)), type,
                        passing);
        llvm::Function *entry = module.getFunction(cSymbol(source));
        llvm::CallInst *call = builder.CreateCall(signature.type, entry, operands);
        call->setAttributes(signature.callerAttributes);
        call->setCallingConv(entry->getCallingConv());
        storeResult(call, result);
        builder.CreateRetVoid();
    }

private:
    /// Room for a value that travels in registers, which are read and written in whole eightbytes.
    llvm::Value *registerImage() { return builder.CreateAlloca(llvm::ArrayType::get(builder.getInt64Ty(), 2)); }

    llvm::Value *addressOf(const Passing::Piece &part, llvm::Value *image) {
        return builder.CreatePtrAdd(image, builder.getInt64(part.offset));
    }

    void copy(llvm::Value *to, llvm::Value *from, const Type *type) {
        builder.CreateMemCpy(to, llvm::Align(), from, llvm::Align(), types.sizeOf(type));
    }

    void addOperands(llvm::Value *address, const Type *type, const Passing &passing) {
        if (passing.kind == Passing::Memory) {
            operands.push_back(address);
        } else if (passing.kind == Passing::Registers) {
            llvm::Value *image = registerImage();
            copy(image, address, type);
            for (const Passing::Piece &part : passing.pieces)
                operands.push_back(builder.CreateLoad(part.type, addressOf(part, image)));
        } else {
            llvm::Value *value =
                builder.CreateLoad(Representation::storedType(representation.valueType(type)), address);
            operands.push_back(type->isBool() ? builder.CreateIsNotNull(value) : value);
        }
    }

    void storeResult(llvm::Value *value, llvm::Value *address) {
        if (signature.result.kind == Passing::Registers) {
            llvm::Value *image = registerImage();
            for (auto [index, part] : llvm::enumerate(signature.result.pieces))
                builder.CreateStore(builder.CreateExtractValue(value, index), addressOf(part, image));
            copy(address, image, source.type->element);
        } else if (!value->getType()->isVoidTy()) {
            builder.CreateStore(builder.CreateZExt(value, Representation::storedType(value->getType())), address);
        }
    }

    const Function &source;
    TypeTable &types;
    llvm::Module &module;
    llvm::IRBuilder<> builder;
    Representation representation;
    OutsideSignature signature;
    llvm::SmallVector<llvm::Value *> operands;
};

} // namespace

std::vector<Export> exportsOf(const Variant &variant) {
    std::vector<Export> exports;
    llvm::StringSet<> seen;
    for (const TranslationUnit &unit : variant.units)
        for (const Function *function : unit.program->functions)
            if (function->linkage == Function::Export && function->body && seen.insert(cSymbol(*function)).second)
                exports.push_back({function, &unit.program->types});
    return exports;
}

std::string stubSymbol(llvm::StringRef name) {
    return (name + ".call").str();
}

void addCallStubs(Variant &variant) {
    for (const Export &exported : exportsOf(variant))
        StubEmitter(exported, variant).emit();
}

} // namespace weft::library
