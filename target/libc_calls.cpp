#include "target/libc_calls.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

namespace weft {
namespace {

using namespace llvm;

FunctionCallee declare(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments,
                       bool isVariadic) {
    const auto parameters = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
    return builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        name, FunctionType::get(result, parameters, isVariadic));
}

} // namespace

CallInst *callC(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
    return builder.CreateCall(declare(builder, name, result, arguments, /*isVariadic=*/false), arguments);
}

CallInst *callVariadicC(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> fixed,
                        ArrayRef<Value *> rest) {
    SmallVector<Value *> arguments(fixed);
    append_range(arguments, rest);
    return builder.CreateCall(declare(builder, name, result, fixed, /*isVariadic=*/true), arguments);
}

void emitAbort(IRBuilderBase &builder, const Twine &format, ArrayRef<Value *> arguments) {
    constexpr unsigned kStandardError = 2;
    callVariadicC(builder, "dprintf", builder.getInt32Ty(),
                  {builder.getInt32(kStandardError), builder.CreateGlobalString((format + "\n").str())}, arguments);
    callC(builder, "abort", builder.getVoidTy(), {})->setDoesNotReturn();
}

Value *emitTileRequest(IRBuilderBase &builder) {
    constexpr unsigned kArchPrctl = 158, kRequestPermission = 0x1023, kTileData = 18;
    return builder.CreateIsNull(callVariadicC(builder, "syscall", builder.getInt64Ty(), {builder.getInt64(kArchPrctl)},
                                              {builder.getInt64(kRequestPermission), builder.getInt64(kTileData)}));
}

} // namespace weft
