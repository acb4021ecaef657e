// Checks that the application's own definition of a type agrees with the program's.
#include "codegen/header/describer.h"

namespace weft::header {

std::string Describer::hostEnumName(const EnumDecl &decl) {
    const std::string spelling = decl.isNamedByTypedef ? decl.name : "enum " + decl.name;
    std::string checks = layoutCheck("sizeof(" + spelling + ")", llvm::Twine(bytesOf(decl.scalar)));
    const std::string cast = "(" + scalarName(decl.scalar) + ")";
    for (const Enumerator &enumerator : decl.enumerators)
        checks += layoutCheck(cast + enumerator.name, cast + valueOf(enumerator, decl));
    define("HOST", decl.name,
           {.text = checks, .hostHeader = decl.hostHeader, .location = decl.location, .enumDecl = &decl});
    return spelling;
}

std::string Describer::checkHostMembers(const Type *type, const std::string &path, std::uint64_t offset,
                                        const std::string &whole) {
    if (type->kind == Type::Array && type->count != 0)
        return checkHostMembers(type->element, path + "[0]", offset, whole);
    if (type->kind == Type::Enum && isHostType(type))
        hostEnumName(*type->enumDecl);
    if (type->kind == Type::Pointer && type->element->kind == Type::Struct && isHostType(type->element))
        pointedTo.push_back(type->element);
    if (type->kind != Type::Struct || !type->isUniform())
        return "";
    std::string checks;
    for (const auto [index, declared] : llvm::enumerate(type->structDecl->fields)) {
        if (declared.bitWidth)
            continue;
        const Type *field = types.fieldType(type, index);
        const std::uint64_t place = offset + types.offsetOf(type, index);
        const std::string member = path + (path.empty() || declared.name.empty() ? "" : ".") + declared.name;
        if (!declared.name.empty())
            checks += layoutCheck(formatv("offsetof({0}, {1})", whole, member), llvm::Twine(place));
        if (!declared.name.empty() && types.sizeOf(field) != 0)
            checks += layoutCheck(formatv("sizeof((({0} *)0)->{1})", whole, member), llvm::Twine(types.sizeOf(field)));
        checks += checkHostMembers(field, member, place, whole);
    }
    return checks;
}

} // namespace weft::header
