// The calls to the C library that both tile code and the dispatcher make.
#include "builtins/libc_calls.h"

#include <llvm/IR/Module.h>

namespace weft {

using namespace llvm;

void emitAbort(IRBuilderBase &builder, const Twine &format, ArrayRef<Value *> arguments) {
    constexpr unsigned kStandardError = 2;
    Module &module = *builder.GetInsertBlock()->getModule();
    SmallVector<Value *> operands = {builder.getInt32(kStandardError),
                                     builder.CreateGlobalString((format + "\n").str())};
    append_range(operands, arguments);
    auto *type = FunctionType::get(builder.getInt32Ty(), {builder.getInt32Ty(), builder.getPtrTy()}, /*isVarArg=*/true);
    builder.CreateCall(module.getOrInsertFunction("dprintf", type), operands);
    builder.CreateCall(module.getOrInsertFunction("abort", builder.getVoidTy()))->setDoesNotReturn();
}

Value *emitTileRequest(IRBuilderBase &builder) {
    constexpr unsigned kArchPrctl = 158, kRequestPermission = 0x1023, kTileData = 18;
    auto *type = FunctionType::get(builder.getInt64Ty(), {builder.getInt64Ty()}, /*isVarArg=*/true);
    return builder.CreateIsNull(builder.CreateCall(
        builder.GetInsertBlock()->getModule()->getOrInsertFunction("syscall", type),
        {builder.getInt64(kArchPrctl), builder.getInt64(kRequestPermission), builder.getInt64(kTileData)}));
}

} // namespace weft
