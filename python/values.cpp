#include "values.h"

#include <pybind11/pybind11.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <span>

namespace weft::python {
namespace {

template <typename T> T read(const std::byte *memory) {
    T value;
    std::memcpy(&value, memory, sizeof value);
    return value;
}

template <typename T> void write(std::byte *memory, T value) {
    std::memcpy(memory, &value, sizeof value);
}

/// The two's complement of `value`, which must fit in so many `bits` of `type`.
std::uint64_t toInteger(py::handle value, const weft_type &type, unsigned bits, bool isSigned) {
    if (type.kind == WEFT_BOOL && std::string_view(Py_TYPE(value.ptr())->tp_name).starts_with("numpy.bool"))
        return value.cast<bool>();
    const auto integer = py::reinterpret_steal<py::object>(PyNumber_Index(value.ptr()));
    if (!integer) {
        PyErr_Clear();
        refuse(type.kind == WEFT_BOOL ? "a bool" : "an integer", value);
    }

    const std::uint64_t most = type.kind == WEFT_BOOL ? 1 : ~std::uint64_t{0} >> (64 - bits + isSigned);
    const std::int64_t least = isSigned ? ~most : 0;
    const std::uint64_t result = isSigned ? PyLong_AsLongLong(integer.ptr()) : PyLong_AsUnsignedLongLong(integer.ptr());
    if (!PyErr_Occurred() && result - least <= most - least)
        return result;
    PyErr_Clear();
    throw Refusal{PyExc_ValueError, "must be from " + std::to_string(least) + " to " + std::to_string(most) + ", not " +
                                        std::string(py::repr(integer))};
}

/// To the nearest, with ties to even.
std::uint16_t toBfloat(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

void storeFloat(py::handle value, const weft_type &type, std::byte *memory) {
    const double number = PyFloat_AsDouble(value.ptr());
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        refuse("a real number", value);
    }
    if (type.kind == WEFT_BFLOAT)
        write(memory, toBfloat(static_cast<float>(number)));
    else if (type.size == sizeof(double))
        write(memory, number);
    else if (type.size == sizeof(float))
        write(memory, static_cast<float>(number));
    else
        PyFloat_Pack2(number, reinterpret_cast<char *>(memory), /*le=*/1);
    if (PyErr_Occurred())
        throw py::error_already_set();
}

/// As in C's braces, a union takes its first member.
py::tuple toParts(py::handle value, const weft_type &type) {
    const size_t count = type.kind == WEFT_UNION ? std::min<size_t>(type.count, 1) : type.count;
    const std::string wanted = "a sequence of " + std::to_string(count) + (count == 1 ? " value" : " values");
    if (!py::isinstance<py::sequence>(value))
        refuse(*type.name ? "a '" + std::string(type.name) + "' or " + wanted : wanted, value);
    py::tuple parts(py::reinterpret_borrow<py::object>(value));
    if (parts.size() != count)
        throw Refusal{PyExc_ValueError, "must be " + wanted + ", not of " + std::to_string(parts.size())};
    return parts;
}

void storeMember(py::handle value, const weft_member &member, std::byte *memory, py::handle dtypeOf) {
    if (member.bit_count == 0)
        return store(value, *member.type, memory, dtypeOf);
    const std::uint64_t bits = toInteger(value, *member.type, member.bit_count, member.has_sign_bit);
    for (unsigned bit = 0, at = member.first_bit; bit < member.bit_count; ++bit, ++at)
        memory[at / 8] |= static_cast<std::byte>((bits >> bit & 1) << at % 8);
}

void storeStruct(py::handle value, const weft_type &type, std::byte *memory, py::handle dtypeOf) {
    const py::object dtype = py::getattr(value, "dtype", py::none());
    if (!py::getattr(dtype, "names", py::none()).is_none()) {
        if (!dtype.equal(dtypeOf(&type)) || value.attr("size").cast<size_t>() != 1)
            refuse("one value of the dtype '" + std::string(type.name) + "'", value);
        std::memcpy(memory, std::string(py::bytes(value.attr("tobytes")())).data(), type.size);
        return;
    }
    const py::tuple parts = toParts(value, type);
    for (size_t index = 0; index < parts.size(); ++index) {
        const weft_member &member = type.members[index];
        try {
            storeMember(py::object(parts[index]), member, memory + member.offset, dtypeOf);
        } catch (Refusal &refusal) {
            refusal.reason = "has a member '" + std::string(member.name) + "' that " + refusal.reason;
            throw;
        }
    }
}

} // namespace

void refuse(const std::string &wanted, py::handle given) {
    throw Refusal{PyExc_TypeError, "must be " + wanted + ", not " + Py_TYPE(given.ptr())->tp_name};
}

std::string nameOfNumber(weft_kind kind, size_t size) {
    if (kind == WEFT_BOOL)
        return "bool";
    const char *family = kind == WEFT_FLOAT    ? "float"
                         : kind == WEFT_BFLOAT ? "bfloat"
                         : kind == WEFT_INT    ? "int"
                                               : "uint";
    return family + std::to_string(8 * size);
}

void store(py::handle value, const weft_type &type, std::byte *memory, py::handle dtypeOf) {
    if (hasMembers(type)) {
        storeStruct(value, type, memory, dtypeOf);
    } else if (type.kind == WEFT_ARRAY) {
        const py::tuple parts = toParts(value, type);
        for (size_t index = 0; index < type.count; ++index)
            store(py::object(parts[index]), *type.element, memory + index * type.element->size, dtypeOf);
    } else if (type.kind == WEFT_FLOAT || type.kind == WEFT_BFLOAT) {
        storeFloat(value, type, memory);
    } else if (type.kind == WEFT_OPAQUE) {
        throw Refusal{PyExc_TypeError, "has the type '" + std::string(type.spelling) + "', which Python cannot pass"};
    } else {
        const bool isSigned = (type.kind == WEFT_ENUM ? type.element->kind : type.kind) == WEFT_INT;
        const std::uint64_t bits = toInteger(value, type, 8 * type.size, isSigned);
        std::memcpy(memory, &bits, type.size);
    }
}

py::object load(const weft_type &type, const std::byte *memory) {
    switch (type.kind) {
    case WEFT_VOID:
        return py::none();
    case WEFT_BOOL:
        return py::bool_(*memory != std::byte{0});
    case WEFT_ENUM:
        return load(*type.element, memory);
    case WEFT_BFLOAT:
        return py::float_(std::bit_cast<float>(std::uint32_t{read<std::uint16_t>(memory)} << 16));
    case WEFT_FLOAT:
        if (type.size == sizeof(std::uint16_t))
            return py::float_(PyFloat_Unpack2(reinterpret_cast<const char *>(memory), /*le=*/1));
        return py::float_(type.size == sizeof(float) ? read<float>(memory) : read<double>(memory));
    case WEFT_INT:
    case WEFT_UINT:
    case WEFT_POINTER:
    case WEFT_REFERENCE: {
        std::uint64_t bits = 0;
        std::memcpy(&bits, memory, type.size);
        const unsigned unused = 64 - 8 * type.size;
        return type.kind == WEFT_INT ? py::int_(static_cast<std::int64_t>(bits << unused) >> unused) : py::int_(bits);
    }
    default:
        return py::bytearray(reinterpret_cast<const char *>(memory), type.size);
    }
}

} // namespace weft::python
