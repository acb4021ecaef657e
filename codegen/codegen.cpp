#include "codegen/codegen.h"

#include "codegen/module/module_emitter.h"

namespace weft {

void emitProgram(Program &program, const Target &target, const Settings &settings, Diagnostics &diagnostics,
                 llvm::Module &module) {
    ModuleEmitter(program, target, settings, diagnostics, module).emit();
}

} // namespace weft
