// An exported function as a Python function.
#pragma once

#include "values.h"

namespace weft::python {

struct Conversions {
    /// From a weft_type to its NumPy dtype.
    py::object dtypeOf;
    /// Applied to what `load` makes of the result, unless it is None.
    py::object wrapResult;
};

/// The result keeps `owner` alive, which must keep `function` loaded.
py::object makeKernel(const weft_function &function, py::object owner, Conversions conversions);

} // namespace weft::python
