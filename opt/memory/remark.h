// The lines of `--remarks`.
#pragma once

#include "opt/context.h"

namespace weft {

template <typename... Args>
void remark(const PassContext &context, const llvm::Instruction &where, const Diagnostic<Args...> &kind,
            const std::type_identity_t<Args> &...args) {
    if (context.settings.remarks)
        context.report(where, kind, args...);
}

} // namespace weft
