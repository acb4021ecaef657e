// The memory of a Python array, through the buffer protocol or DLPack, with no copy.
#pragma once

#include "values.h"

#include <span>

namespace weft::python {

/// `type` without the arrays around it.
inline const weft_type &innermost(const weft_type &type) {
    const weft_type *element = &type;
    while (element->kind == WEFT_ARRAY)
        element = element->element;
    return *element;
}

/// While it lives, the array's owner keeps the memory where it is.
class BorrowedArray {
public:
    BorrowedArray() = default;
    BorrowedArray(const BorrowedArray &) = delete;
    BorrowedArray &operator=(const BorrowedArray &) = delete;
    ~BorrowedArray() { PyBuffer_Release(&buffer); }

    static bool hasMemory(py::handle value);

    /// The address of `array`, for a parameter of the type `pointer`. It throws a Refusal unless the kernel would read
    /// the elements as they are meant. `dtype` is that of the struct that the parameter points to, if it does.
    void *borrow(py::handle array, const weft_type &pointer, py::handle dtype);

private:
    void takeBuffer(py::handle array, bool withFormat);
    void takeTensor(py::handle array);
    void checkNumbers(py::handle array, const weft_type &wanted) const;
    void checkShape(const weft_type &pointer) const;

    Py_buffer buffer{};
    py::object tensorCapsule;

    std::byte *data = nullptr;
    std::span<const std::int64_t> shape;
    size_t bytes = 0;
    /// WEFT_OPAQUE unless the elements are numbers of a kind that the language has.
    weft_kind kind = WEFT_OPAQUE;
    size_t elementSize = 0;
    bool isContiguous = true;
};

} // namespace weft::python
