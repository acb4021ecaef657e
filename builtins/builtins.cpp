#include "builtins/builtins.h"

#include <llvm/ADT/StringSwitch.h>

namespace weft {

const BuiltinInfo &infoOf(Builtin builtin) {
    static constexpr BuiltinInfo kTable[] = {
#define WEFT_BUILTIN(Name, spelling, effects, family) {spelling, Effects::effects, Family::family},
#include "builtins/builtins.def"
    };
    return kTable[static_cast<unsigned>(builtin)];
}

std::optional<Builtin> findBuiltin(llvm::StringRef name) {
    if (!name.consume_front(kBuiltinPrefix))
        return std::nullopt;
    return llvm::StringSwitch<std::optional<Builtin>>(name.split('.').first)
#define WEFT_BUILTIN(Name, spelling, effects, family) .Case(spelling, Builtin::Name)
#include "builtins/builtins.def"
        .Default(std::nullopt);
}

} // namespace weft
