// Small pieces of IR that the lowerings of tile code share.
#include "opt/matrix/tiles/helpers.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/tiles/config.h"
#include "target/libc_calls.h"

#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;

Value *loadField(IRBuilderBase &builder, Value *config, unsigned offset, Type *type, Value *index) {
    Value *address = builder.CreateGEP(type, ir::offsetBy(builder, config, offset), index);
    return builder.CreateZExt(builder.CreateAlignedLoad(type, address, Align(1)), builder.getInt64Ty());
}

} // namespace

GlobalVariable *sharedVariable(Module &module, StringRef name, Type *type) {
    return module.getOrInsertGlobal(name, type, [&] {
        auto *variable = new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::LinkOnceODRLinkage,
                                            Constant::getNullValue(type), name);
        variable->setComdat(module.getOrInsertComdat(name));
        return variable;
    });
}

void stopIf(IRBuilderBase &builder, Value *condition, const Twine &format, ArrayRef<Value *> arguments) {
    emitIf(builder, condition, [&] { emitAbort(builder, format, arguments); });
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

} // namespace weft::matrix
