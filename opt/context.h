// What every pass knows about the compilation that it is part of.
#pragma once

#include "diagnostics/diagnostics.h"
#include "target/settings.h"
#include "target/target.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/PassManager.h>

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

    /// The same, under `--remarks` alone.
    template <typename... Args>
    void remark(const llvm::Instruction &where, const Diagnostic<Args...> &kind,
                const std::type_identity_t<Args> &...args) const {
        if (settings.remarks)
            report(where, kind, args...);
    }
};

/// A pass returns whether it changed anything. Each is described at the head of its file.
using FunctionPass = bool(llvm::Function &, llvm::FunctionAnalysisManager &, const PassContext &);
using ModulePass = bool(llvm::Module &, llvm::ModuleAnalysisManager &, const PassContext &);

// Each folder has a namespace, which sees those of the layers below it.
namespace ir {}
namespace analysis {
using namespace ir;
}
namespace transform {
using namespace analysis;
}
namespace lower {
using namespace analysis;
}

} // namespace weft
