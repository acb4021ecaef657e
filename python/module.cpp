// weft._native: libweft's structs and weft_load, for the package's Python code. weft/_native.pyi lists them.
#include "gil.h"
#include "kernel.h"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <span>

namespace weft::python {
namespace {

struct Unload {
    void operator()(weft_program *program) const { weft_free(program); }
};
using Program = std::unique_ptr<weft_program, Unload>;
/// A path, and the text unless it is on the disk.
using File = std::pair<std::string, std::optional<std::string>>;

const char *cString(const std::string &text) {
    if (text.find('\0') != std::string::npos)
        throw py::value_error("a source, a path or an option has a null character");
    return text.c_str();
}

std::vector<weft_file> toFiles(const std::vector<File> &files) {
    std::vector<weft_file> result;
    result.reserve(files.size());
    for (const auto &[path, text] : files)
        result.push_back({cString(path), text ? cString(*text) : nullptr});
    return result;
}

Program loadProgram(const std::vector<File> &sources, const std::vector<File> &headers,
                    const std::vector<std::string> &options, const std::map<std::string, py::int_> &symbols) {
    const std::vector<weft_file> sourceFiles = toFiles(sources), headerFiles = toFiles(headers);
    std::vector<const char *> words(options.size());
    std::ranges::transform(options, words.begin(), cString);
    std::vector<weft_symbol> addresses;
    addresses.reserve(symbols.size());
    for (const auto &[name, address] : symbols)
        addresses.push_back({cString(name), PyLong_AsVoidPtr(address.ptr())});
    if (PyErr_Occurred())
        throw py::error_already_set();

    const weft_input input{sourceFiles.data(), sourceFiles.size(), headerFiles.data(), headerFiles.size(),
                           words.data(),       words.size(),       addresses.data(),   addresses.size()};
    Program program;
    withoutGil([&] { program.reset(const_cast<weft_program *>(weft_load(&input))); });
    return program;
}

/// The getter of a string that may quote a path, which need not be UTF-8.
template <typename Owner> auto text(const char *Owner::*field) {
    return [field](const Owner &owner) { return py::bytes(owner.*field).attr("decode")("utf-8", "replace"); };
}

/// The getter of an array, as a list of copies. What they point to belongs to the program.
template <typename Owner, typename Item> auto list(const Item *Owner::*items, size_t Owner::*count) {
    return [items, count](const Owner &owner) {
        py::list result;
        for (const Item &item : std::span(owner.*items, owner.*items ? owner.*count : 0))
            result.append(py::cast(item, std::is_pointer_v<Item> ? py::return_value_policy::reference
                                                                 : py::return_value_policy::copy));
        return result;
    };
}

void bindTypes(py::module_ &module) {
    py::enum_<weft_kind>(module, "Kind")
        .value("VOID", WEFT_VOID)
        .value("BOOL", WEFT_BOOL)
        .value("INT", WEFT_INT)
        .value("UINT", WEFT_UINT)
        .value("FLOAT", WEFT_FLOAT)
        .value("BFLOAT", WEFT_BFLOAT)
        .value("ENUM", WEFT_ENUM)
        .value("POINTER", WEFT_POINTER)
        .value("REFERENCE", WEFT_REFERENCE)
        .value("ARRAY", WEFT_ARRAY)
        .value("STRUCT", WEFT_STRUCT)
        .value("UNION", WEFT_UNION)
        .value("OPAQUE", WEFT_OPAQUE);
    py::class_<weft_member>(module, "Member")
        .def_readonly("name", &weft_member::name)
        .def_readonly("type", &weft_member::type)
        .def_readonly("offset", &weft_member::offset)
        .def_readonly("bit_count", &weft_member::bit_count)
        .def_readonly("first_bit", &weft_member::first_bit);
    py::class_<weft_enumerator>(module, "Enumerator")
        .def_readonly("name", &weft_enumerator::name)
        .def_readonly("value", &weft_enumerator::value);
    py::class_<weft_type>(module, "Type")
        .def_readonly("kind", &weft_type::kind)
        .def_readonly("name", &weft_type::name)
        .def_readonly("size", &weft_type::size)
        .def_readonly("element", &weft_type::element)
        .def_readonly("count", &weft_type::count)
        .def_property_readonly("members", list(&weft_type::members, &weft_type::count))
        .def_property_readonly("enumerators", list(&weft_type::enumerators, &weft_type::count));
}

void bindPrograms(py::module_ &module) {
    py::class_<weft_diagnostic>(module, "Diagnostic")
        .def_property_readonly("severity",
                               [](const weft_diagnostic &diagnostic) {
                                   constexpr const char *kNames[] = {"note", "remark", "performance", "warning",
                                                                     "error"};
                                   return kNames[diagnostic.severity];
                               })
        .def_property_readonly("message", text(&weft_diagnostic::message))
        .def_property_readonly("path", text(&weft_diagnostic::path))
        .def_readonly("line", &weft_diagnostic::line)
        .def_readonly("column", &weft_diagnostic::column)
        .def_property_readonly("rendered", text(&weft_diagnostic::rendered));
    py::class_<weft_function>(module, "Function")
        .def_readonly("name", &weft_function::name)
        .def_readonly("result", &weft_function::result);
    py::class_<weft_program, Program>(module, "Program")
        .def_readonly("succeeded", &weft_program::succeeded)
        .def_readonly("target", &weft_program::target)
        .def_readonly("program_count", &weft_program::program_count)
        .def_property_readonly("diagnostics", list(&weft_program::diagnostics, &weft_program::diagnostic_count))
        .def_property_readonly("functions", list(&weft_program::functions, &weft_program::function_count))
        .def_property_readonly("types", list(&weft_program::types, &weft_program::type_count))
        .def("bind", [](py::handle self, size_t index, py::handle kept, py::object dtypeOf, py::object wrapResult) {
            return makeKernel(self.cast<const weft_program &>().functions[index], py::make_tuple(self, kept),
                              {std::move(dtypeOf), std::move(wrapResult)});
        });
    module.def("load", loadProgram);
    module.attr("version") = weft_version();
}

} // namespace
} // namespace weft::python

PYBIND11_MODULE(_native, module) {
    weft::python::bindTypes(module);
    weft::python::bindPrograms(module);
}
