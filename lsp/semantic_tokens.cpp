// Colours by meaning: what each name is, and whether its value is uniform or varying.
#include "lsp/declarations.h"
#include "lsp/features.h"

namespace weft::lsp {
namespace {

// Each enum is in the order of the names after it.
enum class TokenType : std::uint8_t { Variable, Parameter, EnumMember, Function, Property, Type, Macro, Comment };
constexpr StringRef kTypes[] = {"variable", "parameter", "enumMember", "function",
                                "property", "type",      "macro",      "comment"};
enum Modifier : std::uint8_t { Declaration = 1, ReadOnly = 2, DefaultLibrary = 4, Uniform = 8, Varying = 16 };
constexpr StringRef kModifiers[] = {"declaration", "readonly", "defaultLibrary", "uniform", "varying"};

struct Token {
    StringRef text;
    TokenType type;
    int modifiers = 0;
};

TokenType typeOf(const Occurrence &occurrence) {
    switch (occurrence.kind) {
    case Occurrence::Parameter:
        return TokenType::Parameter;
    case Occurrence::Constant:
        return occurrence.type->kind == Type::Enum ? TokenType::EnumMember : TokenType::Variable;
    case Occurrence::Function:
        return TokenType::Function;
    case Occurrence::Member:
        return TokenType::Property;
    case Occurrence::Type:
        return TokenType::Type;
    case Occurrence::Macro:
        return TokenType::Macro;
    default:
        return TokenType::Variable;
    }
}

int modifiersOf(const Snapshot &snapshot, const Occurrence &occurrence) {
    const Spelling declared = declarationOf(snapshot, occurrence);
    int modifiers =
        (occurrence.isDeclaration ? Declaration : 0) | (!declared || declared.file->isBuiltIn() ? DefaultLibrary : 0);
    if (!llvm::is_contained({TokenType::Variable, TokenType::Parameter, TokenType::Property}, typeOf(occurrence)) ||
        !hasType(occurrence))
        return modifiers;
    const Type *value = occurrence.type->kind == Type::Reference ? occurrence.type->element : occurrence.type;
    if (value->isConst || occurrence.kind == Occurrence::Constant)
        modifiers |= ReadOnly;
    return modifiers | (value->isUniform() ? Uniform : 0) | (value->isVarying() ? Varying : 0);
}

/// The lines that `#if` leaves out, without the directives at either end.
void addSkippedLines(const Snapshot &snapshot, const SourceFile &file, std::vector<Token> &tokens) {
    for (const SourceRange &range : snapshot.index().skipped) {
        const Spelling first = snapshot.expansionOf(range.getBegin()), last = snapshot.expansionOf(range.getEnd());
        if (first.file != &file || last.file != &file)
            continue;
        const int end = file.positionOf(last.token.begin()).line;
        for (int line = file.positionOf(file.restOfDirective(first.token.begin()).end()).line + 1; line < end; ++line)
            if (const StringRef text = file.lineAround(file.at({line, 0})); !text.empty())
                tokens.push_back({text, TokenType::Comment});
    }
}

} // namespace

json::Object semanticTokenLegend() {
    return json::Object{{"tokenTypes", json::Array(kTypes)}, {"tokenModifiers", json::Array(kModifiers)}};
}

std::vector<int> semanticTokens(const Snapshot &snapshot, const SourceFile &file) {
    std::vector<Token> tokens;
    for (const Name &name : snapshot.namesIn(file)) {
        if (name.token != name.meanings.front()->name)
            continue;
        // A name in a template has only what all the instances have in common.
        Token &token = tokens.emplace_back(name.token, typeOf(*name.meanings.front()), -1);
        for (const Occurrence *meaning : name.meanings)
            token.modifiers &= modifiersOf(snapshot, *meaning);
    }
    addSkippedLines(snapshot, file, tokens);
    std::ranges::sort(tokens, {}, [](const Token &token) { return token.text.begin(); });

    // Each token is five numbers, of which the first two count from the token before it.
    std::vector<int> data;
    protocol::Range previous;
    for (const Token &token : tokens) {
        const protocol::Range range = file.rangeOf(token.text);
        if (range.start < previous.end)
            continue;
        const int lines = range.start.line - previous.start.line;
        llvm::append_values(data, lines, range.start.character - (lines == 0 ? previous.start.character : 0),
                            range.end.character - range.start.character, static_cast<int>(token.type), token.modifiers);
        previous = range;
    }
    return data;
}

} // namespace weft::lsp
