// Whether a program may use what weft adds to ISPC's language.
#pragma once

#include "diagnostics/diagnostics.h"

namespace weft::syntax {

class Dialect {
public:
    /// It allows everything.
    Dialect() = default;
    Dialect(bool allowsAdditions, Diagnostics &diagnostics) : refusals(allowsAdditions ? nullptr : &diagnostics) {}

    /// Reports the use of an addition, such as "'auto'", if the program may have none.
    void useAddition(SourceLocation location, const llvm::Twine &what) const;

private:
    Diagnostics *refusals = nullptr;
};

} // namespace weft::syntax
