// The message for an addition under --std=ispc-1.31.
#include "frontend/syntax/dialect.h"

#include <llvm/ADT/Twine.h>

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(NotInIspc, Error, "{0} is one of weft's additions, which --std=ispc-1.31 refuses", std::string);

} // namespace

void Dialect::useAddition(SourceLocation location, const llvm::Twine &what) const {
    if (refusals)
        refusals->report(location, NotInIspc, what.str());
}

} // namespace weft::syntax
