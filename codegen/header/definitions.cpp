// Guarded definitions, and those of numbers, enums and short vectors.
#include "codegen/header/describer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::header {
namespace {

/// Clang has long had `__fp16`, and ISPC's headers use it, but GCC lacks it. It cannot be passed by value, and Clang
/// passes a struct that holds one in memory, where System V uses registers.
constexpr llvm::StringLiteral kStoredFloat16 = R"(#ifdef __clang__
typedef __fp16 float16_storage;
#else
__extension__ typedef _Float16 float16_storage;
#endif
)";
constexpr llvm::StringLiteral kPassedFloat16 = "__extension__ typedef _Float16 float16_value;\n";
constexpr char kPassedTooLate[] = R"(#ifdef __clang__
#error "this header passes struct {0} by value, so include it before other headers that define that struct"
#endif
)";

/// C has no underlying types before C23, so there the name is that of the integer.
constexpr char kEnumWithUnderlyingType[] = R"(#ifdef __cplusplus
enum {0} : {1} {{
#else
typedef {1} {0};
__extension__ enum {{
#endif
{2}
};
)";
constexpr char kUsingHostType[] = "#ifdef __cplusplus\nusing ::{0};\n#endif\n";

/// In the order of `Scalar`.
constexpr llvm::StringLiteral kScalarNames[] = {
    "bool",    "int8_t",   "uint8_t", "int16_t", "uint16_t", "float16_storage", "uint16_t",
    "int32_t", "uint32_t", "float",   "int64_t", "uint64_t", "double"};

} // namespace

bool holdsFloat16(const Type *type) {
    type = innermostElement(type);
    return (type->kind == Type::Number || type->kind == Type::Vector) && type->scalar == Scalar::Float16;
}

std::string valueOf(const Enumerator &enumerator, const EnumDecl &decl) {
    if (decl.hasUnderlyingType && !isSignedInteger(decl.scalar))
        return std::to_string(enumerator.value) + (enumerator.value > INT64_MAX ? "u" : "");
    const std::int64_t value = llvm::SignExtend64(enumerator.value, 8 * bytesOf(decl.scalar));
    return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

void Describer::define(StringRef kind, StringRef name, CInterface::Definition definition) {
    definition.guard = formatv("__ISPC_{0}_{1}__", kind, name);
    if (definition.structDecl)
        definition.structName = name;
    if (!definition.hostHeader.empty())
        definition.announcement = formatv(kUsingHostType, name);
    if (definition.layout.empty())
        definition.layout = definition.text;
    if (guards.insert(definition.guard).second)
        interface.types.push_back(std::move(definition));
}

void Describer::defineAggregate(StringRef kind, StringRef name, CInterface::Definition definition) {
    if (definition.passesFloat16)
        definition.text += formatv("#define __ISPC_PASSED_{0}__\n", name);
    define(kind, name, definition);
    if (definition.passesFloat16)
        define("PASSED", name, {.text = formatv(kPassedTooLate, name)});
}

std::string Describer::scalarName(Scalar scalar) {
    if (scalar != Scalar::Float16)
        return kScalarNames[static_cast<unsigned>(scalar)].str();
    const StringRef name = isInRegisters ? "float16_value" : "float16_storage";
    define("TYPE", name, {.text = (isInRegisters ? kPassedFloat16 : kStoredFloat16).str(), .isTypedef = true});
    return name.str();
}

std::string Describer::enumName(const EnumDecl &decl) {
    if (decl.enumerators.empty())
        return scalarName(decl.scalar);
    const std::string name =
        cNames.legalName(decl.name.empty() ? madeUpName(decl.enumerators.front().name) : decl.name);
    llvm::SmallVector<std::string> lines;
    for (const Enumerator &enumerator : decl.enumerators)
        lines.push_back(formatv("    {0} = {1}", cNames.legalName(enumerator.name), valueOf(enumerator, decl)));
    const std::string list = llvm::join(lines, ",\n");
    define("ENUM", name,
           {.text = decl.hasUnderlyingType ? formatv(kEnumWithUnderlyingType, name, scalarName(decl.scalar), list).str()
                                           : formatv("enum {0} {{\n{1}\n};\n", name, list).str(),
            .location = decl.location,
            .enumDecl = &decl});
    return decl.hasUnderlyingType ? name : "enum " + name;
}

std::string Describer::vectorName(const Type *type) {
    const llvm::SaveAndRestore form(isInRegisters, typesInRegisters.contains(types.withConst(type, false)));
    const std::string name = formatv("{0}{1}", kScalarNames[static_cast<unsigned>(type->scalar)], type->count);
    defineAggregate("VECTOR", name,
                    {.text = formatv("struct {0} {{\n    {1} v[{2}];\n}{3};\n", name, scalarName(type->scalar),
                                     type->count, alignedTo(types.alignmentOf(type))),
                     .passesFloat16 = isInRegisters && holdsFloat16(type)});
    return "struct " + name;
}

} // namespace weft::header
