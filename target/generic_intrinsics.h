// Which of LLVM's target-independent intrinsics a program may call, and in which forms. Many exist only for one of
// LLVM's own passes or for another language's runtime, and the back end stops on those, as it does on odd operands.
#pragma once

#include "target/intrinsics.h"

namespace weft {

struct IntrinsicForm {
    MachineType result;
    llvm::ArrayRef<IntrinsicArgument> arguments;
};

/// What LLVM needs of a call beyond the types in the intrinsic's declaration.
struct IntrinsicRule {
    bool (*holds)(const IntrinsicForm &form);
    /// Completes "'@llvm.name' needs ...".
    llvm::StringLiteral needs;
};

/// The rule for "llvm.`name`", or null if it cannot be called.
const IntrinsicRule *ruleForGenericIntrinsic(llvm::StringRef name);

} // namespace weft
