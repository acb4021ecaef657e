#include "lsp/declarations.h"

#include "frontend/check/arithmetic.h"

#include <charconv>

namespace weft::lsp {
namespace {

/// `text` on one line, with single spaces.
std::string squeeze(StringRef text) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(text, words);
    llvm::erase_if(words, [](StringRef word) { return word == "\\" || word == "__attribute__((fallback))"; });
    return llvm::join(words, " ");
}

StringRef between(StringRef first, StringRef last) {
    return {first.begin(), static_cast<std::size_t>(last.end() - first.begin())};
}

std::string describeValue(const Constant &constant) {
    const Scalar scalar = constant.type->scalar;
    const std::uint64_t bits = constant.lanes.front();
    if (constant.lanes.size() != 1 || constant.type->kind == Type::Pointer)
        return "";
    if (scalar == Scalar::Bool)
        return bits ? " = true" : " = false";
    if (isFloating(scalar)) {
        const auto wide = llvm::bit_cast<double>(checking::convertBits(bits, scalar, Scalar::Double));
        // The shortest digits that give the same number again.
        char digits[32];
        char *end = scalar == Scalar::Double ? std::to_chars(digits, std::end(digits), wide).ptr
                                             : std::to_chars(digits, std::end(digits), static_cast<float>(wide)).ptr;
        return " = " + std::string(digits, end);
    }
    return " = " + (isSignedInteger(scalar) ? std::to_string(checking::integerOf(bits, scalar)) : std::to_string(bits));
}

std::string describeFunction(const Occurrence &function) {
    const Type &type = *function.type;
    std::vector<std::string> parameters;
    for (const auto [index, parameter] : llvm::enumerate(type.parameters))
        parameters.push_back(
            declare(parameter, index < function.parameterNames.size() ? function.parameterNames[index] : ""));
    return (type.isTask ? "task " : "") +
           declare(type.element, function.name + "(" + llvm::join(parameters, ", ") + ")");
}

std::string describeType(const Occurrence &occurrence) {
    const Type &type = *occurrence.type;
    if (type.kind == Type::Struct && type.structDecl->name == occurrence.name)
        return (type.structDecl->keyword() + " " + occurrence.name).str();
    if (type.kind == Type::Struct && type.structDecl->spelling.starts_with(occurrence.name + "<"))
        return (type.structDecl->keyword() + " " + type.structDecl->spelling).str();
    if (type.kind == Type::Enum && type.enumDecl->name == occurrence.name)
        return "enum " + occurrence.name;
    return "typedef " + declare(&type, occurrence.name);
}

/// The declaration as it is written, up to its body or its initializer.
std::string quote(const Snapshot &snapshot, const Occurrence &occurrence) {
    const Spelling name = declarationOf(snapshot, occurrence);
    if (!name)
        return occurrence.name;
    if (occurrence.kind == Occurrence::Macro)
        return "#define " + squeeze(name.file->restOfDirective(name.token.begin()));
    return squeeze(extentOf(name).take_until([](char c) { return c == '{' || c == ';'; }));
}

} // namespace

std::string declare(const Type *type, StringRef name) {
    std::string text = type->str();
    if (name.empty())
        return text;
    // The name of an array or of a pointer to a function stands inside its type.
    const std::size_t place = std::min(text.find_first_of("[)"), text.size());
    return text.insert(place, (StringRef("*&").contains(text[place - 1]) ? "" : " ") + name.str());
}

std::string describe(const Snapshot &snapshot, const Occurrence &occurrence) {
    if (!hasType(occurrence))
        return asUtf8(quote(snapshot, occurrence));
    if (occurrence.kind == Occurrence::Type)
        return describeType(occurrence);
    if (occurrence.type->kind == Type::Function)
        return describeFunction(occurrence);
    return declare(occurrence.type, occurrence.name) + (occurrence.value ? describeValue(*occurrence.value) : "");
}

StringRef extentOf(const Spelling &name) {
    const ArrayRef<StringRef> tokens = name.file->tokens();
    std::size_t first = name.file->tokensBefore(name.token.begin()), last = first;
    if (first == tokens.size() || tokens[first].begin() != name.token.begin())
        return name.token;
    const auto isOneOf = [](StringRef token, StringRef marks) { return marks.contains(token.front()); };
    // As in `typedef struct {...} Name;`.
    if (first > 0 && tokens[first - 1] == "}")
        first = name.file->partnerOf(first - 1).value_or(first);
    while (first > 0 && !isOneOf(tokens[first - 1], ";{}("))
        first = tokens[first - 1] == ")" ? name.file->partnerOf(first - 1).value_or(first - 1) : first - 1;
    while (last + 1 < tokens.size() && !isOneOf(tokens[last], ";}") && !isOneOf(tokens[last + 1], ")}")) {
        ++last;
        last = isOneOf(tokens[last], "([{") ? name.file->partnerOf(last).value_or(tokens.size() - 1) : last;
    }
    return between(tokens[first], tokens[last]);
}

Spelling declarationOf(const Snapshot &snapshot, const Occurrence &occurrence) {
    const Spelling written = snapshot.spellingOf(occurrence.declaration);
    return written ? written : snapshot.expansionOf(occurrence.declaration);
}

} // namespace weft::lsp
