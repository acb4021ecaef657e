#include "arrays.h"

#include <dlpack/dlpack.h>
#include <pybind11/pybind11.h>

namespace weft::python {
namespace {

/// `format` is in the syntax of Python's `struct` module.
weft_kind kindOf(std::string_view format) {
    if (format.find_first_of("@=<") == 0)
        format.remove_prefix(1);
    constexpr std::pair<std::string_view, weft_kind> kLetters[] = {
        {"efd", WEFT_FLOAT}, {"bhilqn", WEFT_INT}, {"BHILQNPc", WEFT_UINT}, {"?", WEFT_BOOL}};
    for (const auto &[letters, kind] : kLetters)
        if (format.size() == 1 && letters.find(format[0]) != std::string_view::npos)
            return kind;
    return WEFT_OPAQUE;
}

weft_kind kindOf(DLDataType type) {
    // By DLPack's codes. Its header names the last only from version 0.8.
    constexpr weft_kind kKinds[] = {WEFT_INT, WEFT_UINT, WEFT_FLOAT, WEFT_OPAQUE, WEFT_BFLOAT, WEFT_OPAQUE, WEFT_BOOL};
    return type.lanes == 1 && type.code < std::size(kKinds) ? kKinds[type.code] : WEFT_OPAQUE;
}

[[noreturn]] void refuseElements(const std::string &wanted, py::handle array) {
    const py::object dtype = py::getattr(array, "dtype", py::none());
    if (dtype.is_none())
        refuse("an array of " + wanted, array);
    throw Refusal{PyExc_TypeError, "must be an array of " + wanted + ", not of " + std::string(py::str(dtype))};
}

} // namespace

bool BorrowedArray::hasMemory(py::handle value) {
    return PyObject_CheckBuffer(value.ptr()) || py::hasattr(value, "__dlpack__");
}

void BorrowedArray::takeBuffer(py::handle array, bool withFormat) {
    if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_STRIDES | (withFormat ? PyBUF_FORMAT : 0)) != 0)
        throw py::error_already_set();
    data = static_cast<std::byte *>(buffer.buf);
    shape = {buffer.shape, static_cast<size_t>(buffer.ndim)};
    bytes = buffer.len;
    kind = kindOf(buffer.format ? buffer.format : "B");
    elementSize = buffer.itemsize;
    isContiguous = PyBuffer_IsContiguous(&buffer, 'C');
}

void BorrowedArray::takeTensor(py::handle array) {
    // A capsule that nobody has renamed frees its tensor itself.
    tensorCapsule = array.attr("__dlpack__")();
    const auto *managed = static_cast<DLManagedTensor *>(PyCapsule_GetPointer(tensorCapsule.ptr(), "dltensor"));
    if (!managed)
        throw py::error_already_set();
    const DLTensor &tensor = managed->dl_tensor;
    if (tensor.device.device_type != kDLCPU && tensor.device.device_type != kDLCUDAHost)
        throw Refusal{PyExc_ValueError, "must be in the CPU's memory"};
    data = static_cast<std::byte *>(tensor.data) + tensor.byte_offset;
    shape = {tensor.shape, static_cast<size_t>(tensor.ndim)};
    kind = kindOf(tensor.dtype);
    elementSize = tensor.dtype.bits / 8 * tensor.dtype.lanes;
    std::int64_t count = 1;
    for (size_t axis = shape.size(); axis-- > 0; count *= shape[axis])
        isContiguous &= !tensor.strides || shape[axis] == 1 || tensor.strides[axis] == count;
    isContiguous |= count == 0;
    bytes = count * elementSize;
}

void BorrowedArray::checkNumbers(py::handle array, const weft_type &wanted) const {
    // NumPy has no bfloat16, and an enum or an address is held in either kind of integer.
    const bool isInteger = kind == WEFT_INT || kind == WEFT_UINT;
    const bool isHeldAsInteger = wanted.kind == WEFT_ENUM || wanted.kind == WEFT_POINTER;
    if (elementSize == wanted.size &&
        (kind == wanted.kind || (isHeldAsInteger && isInteger) || (wanted.kind == WEFT_BFLOAT && kind == WEFT_UINT)))
        return;
    const std::string name = nameOfNumber(wanted.kind == WEFT_ENUM ? wanted.element->kind : wanted.kind, wanted.size);
    if (kind == WEFT_OPAQUE)
        refuseElements(name, array);
    throw Refusal{PyExc_TypeError, "must be an array of " + name + ", not of " + nameOfNumber(kind, elementSize)};
}

void BorrowedArray::checkShape(const weft_type &pointer) const {
    const weft_type &pointee = *pointer.element;
    if (pointer.kind == WEFT_REFERENCE && bytes < pointee.size)
        throw Refusal{PyExc_ValueError, "is too small to hold a '" + std::string(pointee.spelling) + "'"};
    if (bytes == 0)
        return;
    if (reinterpret_cast<std::uintptr_t>(data) % pointee.alignment != 0)
        throw Refusal{PyExc_ValueError, "must be aligned to " + std::to_string(pointee.alignment) + " bytes"};
    if (pointee.kind != WEFT_ARRAY || pointee.size == 0 || elementSize == 0)
        return;

    // The array is flat, or its last axes make up one pointee.
    const size_t perPointee = pointee.size / elementSize;
    size_t trailing = 1;
    for (size_t axis = shape.size(); axis > 0 && trailing < perPointee; --axis)
        trailing *= shape[axis - 1];
    if (shape.size() == 1 ? trailing % perPointee != 0 : trailing != perPointee)
        throw Refusal{PyExc_ValueError, "must have " + std::to_string(perPointee) + " elements for each '" +
                                            pointee.spelling + "', in its last axes"};
}

void *BorrowedArray::borrow(py::handle array, const weft_type &pointer, py::handle dtype) {
    const weft_type &element = innermost(*pointer.element);
    const bool isUntyped = element.kind == WEFT_VOID || element.kind == WEFT_OPAQUE;
    const bool holdsNumbers = !isUntyped && !hasMembers(element);
    if (hasMembers(element) && !py::getattr(array, "dtype", py::none()).equal(dtype))
        refuseElements("the dtype '" + std::string(element.name) + "'", array);

    if (PyObject_CheckBuffer(array.ptr()))
        takeBuffer(array, holdsNumbers);
    else if (hasMemory(array))
        takeTensor(array);
    else
        refuse(holdsNumbers ? "an array" : "an array or a ctypes pointer", array);

    if (holdsNumbers)
        checkNumbers(array, element);
    if (!isContiguous)
        throw Refusal{PyExc_ValueError, "must be contiguous in C order, not strided"};
    if (buffer.readonly && !pointer.element->is_const)
        throw Refusal{PyExc_ValueError, "is read-only, but its parameter does not point to const"};
    checkShape(pointer);
    return data;
}

} // namespace weft::python
