// Python's objects as values in memory, and back.
#pragma once

#include <pybind11/pytypes.h>
#include <weft.h>

#include <string>

namespace weft::python {

namespace py = pybind11;

/// An argument that does not suit its parameter.
struct Refusal {
    /// TypeError or ValueError.
    PyObject *kind;
    /// It goes after the parameter's name, as in "must be an integer, not float".
    std::string reason;
};

/// A TypeError.
[[noreturn]] void refuse(const std::string &wanted, py::handle given);

/// For a number, an enum or a pointer, NumPy's name for the type, such as "float32".
std::string nameOfNumber(weft_kind kind, size_t size);

inline bool hasMembers(const weft_type &type) {
    return type.kind == WEFT_STRUCT || type.kind == WEFT_UNION;
}

/// Writes a number, or a struct or an array from a sequence of its parts, into memory that is zero. It throws a
/// Refusal. A struct may also be a NumPy scalar of the dtype that `dtypeOf` gives for it.
void store(py::handle value, const weft_type &type, std::byte *memory, py::handle dtypeOf);

/// A Python number, or for a struct, a bytearray.
py::object load(const weft_type &type, const std::byte *memory);

} // namespace weft::python
