// Building the small internal functions that lowered tile code calls.
#include "opt/tiles/helpers.h"

#include "opt/products/control_flow.h"
#include "opt/tiles/config.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {
namespace {

using namespace llvm;

Value *loadField(IRBuilderBase &builder, Value *config, unsigned offset, Type *type, Value *index) {
    Value *address = builder.CreateGEP(type, byteOffset(builder, config, offset), index);
    return builder.CreateZExt(builder.CreateAlignedLoad(type, address, Align(1)), builder.getInt64Ty());
}

} // namespace

Function *defineHelper(Module &module, const Twine &name, ArrayRef<Type *> parameters, HelperBody body) {
    IRBuilder<> builder(module.getContext());
    Function *function =
        Function::createWithDefaultAttr(FunctionType::get(builder.getVoidTy(), parameters, /*isVarArg=*/false),
                                        Function::InternalLinkage, /*AddrSpace=*/0, name, &module);
    function->setDoesNotThrow();
    function->setUWTableKind(UWTableKind::Default);
    function->addFnAttr(Attribute::NoInline);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", function));
    builder.SetInsertPoint(builder.CreateRetVoid());
    body(builder, SmallVector<Value *>(make_pointer_range(function->args())));
    // This also ends the paths that abort.
    removeUnreachableBlocks(*function);
    return function;
}

void callHelper(IRBuilderBase &builder, const Twine &name, ArrayRef<Value *> arguments, HelperBody body) {
    Module &module = *builder.GetInsertBlock()->getModule();
    Function *function = module.getFunction(name.str());
    if (!function)
        function =
            defineHelper(module, name, map_to_vector(arguments, [](Value *value) { return value->getType(); }), body);
    builder.CreateCall(function, arguments);
}

GlobalVariable *sharedVariable(Module &module, StringRef name, Type *type) {
    return module.getOrInsertGlobal(name, type, [&] {
        auto *variable = new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::LinkOnceODRLinkage,
                                            Constant::getNullValue(type), name);
        variable->setComdat(module.getOrInsertComdat(name));
        return variable;
    });
}

void stopIf(IRBuilderBase &builder, Value *condition, const Twine &format, ArrayRef<Value *> arguments) {
    constexpr unsigned kStandardError = 2;
    Module &module = *builder.GetInsertBlock()->getModule();
    emitIf(builder, condition, [&] {
        SmallVector<Value *> operands = {builder.getInt32(kStandardError),
                                         builder.CreateGlobalString((format + "\n").str())};
        append_range(operands, arguments);
        auto *type =
            FunctionType::get(builder.getInt32Ty(), {builder.getInt32Ty(), builder.getPtrTy()}, /*isVarArg=*/true);
        builder.CreateCall(module.getOrInsertFunction("dprintf", type), operands);
        builder.CreateCall(module.getOrInsertFunction("abort", builder.getVoidTy()))->setDoesNotReturn();
    });
}

AllocaInst *allocateBytes(IRBuilderBase &builder, std::uint64_t bytes, const Twine &name) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return new AllocaInst(ArrayType::get(builder.getInt8Ty(), bytes), /*AddrSpace=*/0, nullptr, Align(64), name,
                          entry.begin());
}

Value *byteOffset(IRBuilderBase &builder, Value *address, std::uint64_t bytes) {
    return bytes == 0 ? address : builder.CreatePtrAdd(address, builder.getInt64(bytes));
}

Value *loadPalette(IRBuilderBase &builder, Value *config) {
    return loadField(builder, config, TileConfig::kPaletteAt, builder.getInt8Ty(), builder.getInt64(0));
}

Value *loadStartRow(IRBuilderBase &builder, Value *config) {
    return loadField(builder, config, TileConfig::kStartRowAt, builder.getInt8Ty(), builder.getInt64(0));
}

Value *loadRows(IRBuilderBase &builder, Value *config, Value *tile) {
    return loadField(builder, config, TileConfig::kRowsAt, builder.getInt8Ty(), tile);
}

Value *loadRowBytes(IRBuilderBase &builder, Value *config, Value *tile) {
    return loadField(builder, config, TileConfig::kRowBytesAt, builder.getInt16Ty(), tile);
}

} // namespace weft
