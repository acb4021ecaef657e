// C's declarators for types and functions.
#include "codegen/header/describer.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::header {
namespace {

bool pointsToVarying(const Type *type) {
    while (type->kind == Type::Pointer || type->kind == Type::Reference) {
        type = innermostElement(type->element);
        if (type->isVarying())
            return true;
    }
    return false;
}

/// `inner` followed by `suffix`, which binds more tightly than a `*` or `&` at the start of `inner`.
std::string append(const std::string &inner, const std::string &suffix) {
    const bool isIndirect = inner.starts_with('*') || inner.starts_with('&');
    return (isIndirect && !suffix.empty() ? "(" + inner + ")" : inner) + suffix;
}

std::string leaf(const Type *type, const std::string &name, const std::string &inner) {
    return (type->isConst ? "const " : "") + name + (inner.empty() ? "" : " ") + inner;
}

} // namespace

std::string Describer::lanesOf(const Type *type) const {
    if (type->isSoa())
        return formatv("[{0}]", type->soaWidth);
    return type->isVarying() ? formatv("[{0}]", target.width).str() : "";
}

std::string Describer::declare(const Type *type, const std::string &inner, Language language) {
    switch (type->kind) {
    case Type::Error:
    case Type::Void:
        return leaf(type, "void", inner);
    case Type::Number:
        return leaf(type, scalarName(type->scalar), append(inner, lanesOf(type)));
    case Type::Enum:
        return leaf(type, isHostType(type) ? hostEnumName(*type->enumDecl) : enumName(*type->enumDecl),
                    append(inner, lanesOf(type)));
    case Type::Struct:
        defineStruct(type);
        return leaf(type, cNames.structSpelling(type), inner);
    case Type::Matrix:
        return leaf(type, "uint8_t", append(inner, formatv("[{0}]", types.sizeOf(type))));
    case Type::Vector:
        if (type->isUniform())
            return leaf(type, vectorName(type), inner);
        [[fallthrough]];
    case Type::Array:
        return declare(type->element, append(inner, "[" + (type->count ? std::to_string(type->count) : "") + "]"),
                       language);
    case Type::Pointer:
        return declarePointee(type->element, (type->isConst ? "*const " : "*") + append(inner, lanesOf(type)),
                              language);
    case Type::Reference:
        return declarePointee(type->element, (language == Language::Cpp ? "&" : "*") + inner, language);
    case Type::Function:
        return declareSignature(type, type->parameters, {}, inner, language);
    }
    llvm_unreachable("unknown kind of type");
}

std::string Describer::declarePointee(const Type *type, const std::string &inner, Language language) {
    const llvm::SaveAndRestore form(isInRegisters, false);
    // C has no way to write a function that returns an array.
    if (type->kind == Type::Function && needsAlignment(type->element))
        return "void " + inner;
    if (type->kind != Type::Struct)
        return declare(type, inner, language);
    // A struct that is only pointed to may hold the one that is being defined, so it waits.
    pointedTo.push_back(type);
    return leaf(type, cNames.structSpelling(type), inner);
}

std::string Describer::declarePassed(const Type *type, const std::string &inner, Language language) {
    const llvm::SaveAndRestore form(isInRegisters, type->kind == Type::Number && type->isUniform());
    return declare(type, inner, language);
}

std::string Describer::declareSignature(const Type *type, llvm::ArrayRef<const Type *> parameters,
                                        llvm::ArrayRef<StringRef> names, const std::string &inner, Language language) {
    std::vector<std::string> list;
    for (const auto [index, parameter] : llvm::enumerate(parameters))
        list.push_back(declarePassed(parameter, index < names.size() ? cNames.legalName(names[index].str(), names) : "",
                                     language));
    const std::string suffix = "(" + (list.empty() ? "void" : llvm::join(list, ", ")) + ")";
    return declarePassed(types.withConst(type->element, false), append(inner, suffix), language);
}

std::string Describer::declareFunction(const Function &function, bool isPortable) {
    std::vector<const Type *> parameters = function.type->parameters;
    for (const Type *&parameter : parameters) {
        if (isPortable && parameter->kind == Type::Pointer && pointsToVarying(parameter)) {
            const Type *pointee = types.withConst(types.voidType(), parameter->element->isConst);
            parameter = types.pointerTo(pointee, Variability::Uniform);
        }
    }
    const auto names =
        llvm::map_to_vector(function.parameters, [](const Variable *variable) { return StringRef(variable->name); });
    const std::string name = cNames.legalName(function.name);
    const std::string symbol = name == function.name ? "" : " __asm__(\"" + function.name + "\")";
    const auto line = [&](Language language) {
        return "extern " + declareSignature(function.type, parameters, names, name, language) + symbol + ";\n";
    };
    std::string c = line(Language::C);
    const std::string cpp = line(Language::Cpp);
    return c == cpp ? c : "#ifdef __cplusplus\n" + cpp + "#else\n" + c + "#endif\n";
}

} // namespace weft::header
