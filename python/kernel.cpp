// A kernel is a built-in function with Python's vectorcall convention. pybind11's dispatcher would put the arguments in
// a tuple and a dict first, and a call that converts no struct makes no object and takes nothing from the heap.
#include "kernel.h"

#include "arrays.h"
#include "gil.h"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <forward_list>
#include <memory_resource>

namespace weft::python {
namespace {

/// The memory of one call.
class Frame {
    std::byte local[2048];

public:
    /// Zeroed.
    std::byte *allocate(const weft_type &type) {
        const size_t size = std::max<size_t>(type.size, 1);
        return static_cast<std::byte *>(std::memset(memory.allocate(size, type.alignment), 0, size));
    }

    std::pmr::monotonic_buffer_resource memory{local, sizeof local};
    std::pmr::forward_list<BorrowedArray> arrays{&memory};
};

bool isPointer(const weft_type &type) {
    return type.kind == WEFT_POINTER || type.kind == WEFT_REFERENCE;
}

/// NumPy's scalars have a buffer too, but no length.
bool isArray(py::handle value) {
    return BorrowedArray::hasMemory(value) && !(PyNumber_Check(value.ptr()) && !py::hasattr(value, "__len__"));
}

class Kernel {
public:
    Kernel(const weft_function &function, py::object owner, Conversions conversions)
        : function(function), parameters(function.parameters, function.parameter_count), owner(std::move(owner)),
          conversions(std::move(conversions)) {
        const py::module_ ctypes = py::module_::import("ctypes");
        addressTypes = {ctypes.attr("c_void_p"), ctypes.attr("_Pointer"), ctypes.attr("_CFuncPtr")};
        // Python takes what is above the dashes for inspect.signature(), and leaves the rest as the docstring.
        documentation = function.name + std::string("($self, /");
        for (const weft_parameter &parameter : parameters) {
            const weft_type &element =
                innermost(isPointer(*parameter.type) ? *parameter.type->element : *parameter.type);
            dtypes.push_back(hasMembers(element) ? this->conversions.dtypeOf(&element) : py::object());
            documentation += ", " + nameOf(parameter) + spellDefault(parameter);
        }
        documentation += std::string(")\n--\n\n") + function.signature;
        definition = {function.name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(enter)),
                      METH_FASTCALL | METH_KEYWORDS, documentation.c_str()};
    }

    PyMethodDef definition;

private:
    static PyObject *enter(PyObject *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords) {
        try {
            const auto &kernel = *static_cast<const Kernel *>(PyCapsule_GetPointer(self, nullptr));
            return kernel.call({given, static_cast<size_t>(count)}, keywords).release().ptr();
        } catch (py::error_already_set &error) {
            error.restore();
        } catch (const py::builtin_exception &error) {
            error.set_error();
        } catch (const std::bad_alloc &) {
            PyErr_NoMemory();
        } catch (const std::exception &error) {
            PyErr_SetString(PyExc_RuntimeError, error.what());
        }
        return nullptr;
    }

    py::object call(std::span<PyObject *const> positional, py::handle keywords) const {
        Frame frame;
        std::pmr::vector<py::handle> values(positional.begin(), positional.end(), &frame.memory);
        if (values.size() != parameters.size() || keywords)
            placeByName(values, keywords, positional.data() + positional.size());
        std::pmr::vector<void *> arguments(parameters.size(), &frame.memory);
        for (size_t index = 0; index < parameters.size(); ++index)
            arguments[index] = convert(values[index], index, frame);

        std::byte *result = frame.allocate(*function.result);
        withoutGil([&] { function.call(arguments.data(), result); });
        py::object value = load(*function.result, result);
        return conversions.wrapResult.is_none() ? value : conversions.wrapResult(value);
    }

    /// Gives `values` one for each parameter, which is null for a default. `named` are those of the tuple of
    /// `keywords`.
    void placeByName(std::pmr::vector<py::handle> &values, py::handle keywords, PyObject *const *named) const {
        const std::string prefix = function.name + std::string("() ");
        if (values.size() > parameters.size())
            throw py::type_error(prefix + "takes " + std::to_string(parameters.size()) + " arguments, but was given " +
                                 std::to_string(values.size()));
        values.resize(parameters.size());
        for (const py::handle keyword : keywords ? py::reinterpret_borrow<py::tuple>(keywords) : py::tuple()) {
            const std::string name = py::str(keyword);
            const auto found = std::ranges::find(parameters, name, [&](const auto &each) { return nameOf(each); });
            if (found == parameters.end())
                throw py::type_error(std::string(prefix).append("has no parameter '").append(name).append("'"));
            if (std::exchange(values[found - parameters.begin()], *named++))
                throw py::type_error(describe(*found) + " was given twice");
        }
        for (size_t index = 0; index < parameters.size(); ++index)
            if (!values[index] && !parameters[index].default_argument)
                throw py::type_error(describe(parameters[index]) + " is missing");
    }

    /// The address of the argument. An exception names the parameter.
    void *convert(py::handle value, size_t index, Frame &frame) const {
        const weft_parameter &parameter = parameters[index];
        std::byte *argument = frame.allocate(*parameter.type);
        if (!value)
            return std::memcpy(argument, parameter.default_argument, parameter.type->size);
        try {
            if (isPointer(*parameter.type))
                new (argument) void *(toPointer(value, *parameter.type, dtypes[index], frame));
            else
                store(value, *parameter.type, argument, conversions.dtypeOf);
            return argument;
        } catch (const Refusal &refusal) {
            PyErr_SetString(refusal.kind, (describe(parameter) + " " + refusal.reason).c_str());
        } catch (py::error_already_set &cause) {
            if (!cause.matches(PyExc_Exception))
                throw;
            const std::string message =
                describe(parameter) + " cannot be passed: " + std::string(py::str(cause.value()));
            py::raise_from(cause, cause.matches(PyExc_TypeError) ? PyExc_TypeError : PyExc_ValueError, message.c_str());
        }
        throw py::error_already_set();
    }

    void *toPointer(py::handle value, const weft_type &type, py::handle dtype, Frame &frame) const {
        const weft_type &pointee = *type.element;
        if (value.is_none() && type.kind == WEFT_POINTER)
            return nullptr;
        for (const py::object &addressType : addressTypes)
            if (PyObject_TypeCheck(value.ptr(), reinterpret_cast<PyTypeObject *>(addressType.ptr())))
                return *static_cast<void **>(py::reinterpret_borrow<py::buffer>(value).request().ptr);
        // As in C++, a reference to const takes a value too.
        if (type.kind == WEFT_REFERENCE && pointee.is_const && !isArray(value)) {
            std::byte *copy = frame.allocate(pointee);
            store(value, pointee, copy, conversions.dtypeOf);
            return copy;
        }
        return frame.arrays.emplace_front().borrow(value, type, dtype);
    }

    /// What follows the parameter's name in the signature. Python takes only literals there, and only for the last
    /// ones.
    std::string spellDefault(const weft_parameter &parameter) const {
        if (!std::ranges::all_of(parameters.subspan(&parameter - parameters.data()), &weft_parameter::default_argument))
            return "";
        const py::object value = load(*parameter.type, static_cast<const std::byte *>(parameter.default_argument));
        if (isPointer(*parameter.type))
            return py::bool_(value) ? "=..." : "=None";
        const bool isLiteral = PyNumber_Check(value.ptr()) && std::isfinite(static_cast<double>(py::float_(value)));
        return isLiteral ? "=" + std::string(py::repr(value)) : "=...";
    }

    std::string nameOf(const weft_parameter &parameter) const {
        return *parameter.name ? parameter.name : "_" + std::to_string(&parameter - parameters.data() + 1);
    }

    std::string describe(const weft_parameter &parameter) const {
        return function.name + ("(): argument '" + nameOf(parameter) + "'");
    }

    const weft_function &function;
    std::span<const weft_parameter> parameters;
    py::object owner;
    Conversions conversions;
    /// For each parameter that points to structs, their dtype.
    std::vector<py::object> dtypes;
    /// The classes of ctypes whose objects stand for an address.
    std::vector<py::object> addressTypes;
    std::string documentation;
};

} // namespace

py::object makeKernel(const weft_function &function, py::object owner, Conversions conversions) {
    auto *kernel = new Kernel(function, std::move(owner), std::move(conversions));
    const py::capsule self(kernel, [](void *owned) { delete static_cast<Kernel *>(owned); });
    auto result = py::reinterpret_steal<py::object>(PyCFunction_New(&kernel->definition, self.ptr()));
    if (!result)
        throw py::error_already_set();
    return result;
}

} // namespace weft::python
