// What every pass knows about the compilation that it is part of.
#pragma once

#include "builtins/settings.h"
#include "builtins/target.h"
#include "diagnostics/diagnostics.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

namespace weft {

struct PassContext {
    const Target &target;
    const Settings &settings;
    Diagnostics &diagnostics;

    /// Reports at the source position of `where`. Code from the library has the position of the user's call.
    template <typename... Args>
    void report(const llvm::Instruction &where, const Diagnostic<Args...> &kind,
                const std::type_identity_t<Args> &...args) const {
        const llvm::DILocation *position = where.getDebugLoc();
        diagnostics.report(position
                               ? diagnostics.locate(position->getFilename(), position->getLine(), position->getColumn())
                               : SourceLocation(),
                           kind, args...);
    }
};

} // namespace weft
