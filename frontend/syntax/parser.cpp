// Runs the grammar: gives it tokens with their values, and words its syntax errors.
#include "frontend/syntax/parser.h"

#include "frontend/syntax/builder.h"
#include "frontend/syntax/grammar.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <bitset>

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

WEFT_DIAGNOSTIC(Expected, Error, "expected {0}, but found {1}", llvm::StringRef, llvm::StringRef);
WEFT_DIAGNOSTIC(MissingPunctuation, Error, "expected '{0}'", char);
WEFT_DIAGNOSTIC(OpenedHere, Note, "to match this '{0}'", llvm::StringRef);
WEFT_DIAGNOSTIC(UnmatchedBrace, Error, "this '}' closes nothing");
WEFT_DIAGNOSTIC(NestedFunction, Error, "a function cannot be defined here; is a '}' missing above?");
WEFT_DIAGNOSTIC(ReservedWord, Error, "'{0}' is a keyword and cannot be a name", llvm::StringRef);
WEFT_DIAGNOSTIC(UnknownType, Error, "unknown type name '{0}'", llvm::StringRef);
WEFT_DIAGNOSTIC(TypeAsValue, Error, "'{0}' is a type, not a value; a cast is written '({0})x'", llvm::StringRef);
WEFT_DIAGNOSTIC(StringAsValue, Error, R"(a string can only be the format of 'print', as in print("x = %\n", x))");
WEFT_DIAGNOSTIC(CharacterConstant, Error, "there are no character constants; write the character's code as a number");
WEFT_DIAGNOSTIC(UnclosedString, Error, "this string has no closing quote");
WEFT_DIAGNOSTIC(BadNumber, Error, "'{0}' is not a valid number", llvm::StringRef);
WEFT_DIAGNOSTIC(BadCharacter, Error,
                "unexpected character in the program; names are made of ASCII letters, digits and '_'");
WEFT_DIAGNOSTIC(NoSycl, Error, "'invoke_sycl' is for GPUs, and weft compiles for x86-64");

/// The tokens that the grammar would have taken.
class Expectation {
public:
    explicit Expectation(const Grammar::context &context) {
        Grammar::symbol_kind_type symbols[Grammar::YYNTOKENS];
        for (const auto symbol : llvm::ArrayRef(symbols, context.expected_tokens(symbols, Grammar::YYNTOKENS)))
            allowed.set(symbol);
    }

    bool has(int kind) const { return allowed[Grammar::by_kind(Grammar::token_kind_type(kind)).kind()]; }

    /// What was wanted, if it is the start of a phrase and not just punctuation.
    llvm::StringRef phrase() const {
        static constexpr std::pair<int, llvm::StringLiteral> kPhrases[] = {
            {RETURN, "a statement"}, {INTEGER, "an expression"}, {TEMPLATE, "a declaration"}, {NUMBER_TYPE, "a type"},
            {NAME, "a name"},        {ELLIPSIS, "'...'"},        {WHILE, "'while'"},          {IN, "'in'"},
            {NEW, "'new'"},
        };
        for (const auto &[kind, words] : kPhrases)
            if (has(kind))
                return words;
        return has(STRING) && !has(')') ? "a string" : "";
    }

    /// The likeliest punctuation to have been left out, or 0.
    char punctuation() const {
        for (const char kind : {';', ')', ']', '}', ':', '>', '=', '{', '(', '<', ','})
            if (has(kind))
                return kind;
        return 0;
    }

private:
    std::bitset<Grammar::YYNTOKENS> allowed;
};

bool isKeyword(const Token &token) {
    return token.kind != NAME && token.kind != TYPE_NAME && token.kind != TEMPLATE_NAME && !token.text.empty() &&
           (llvm::isAlpha(token.text.front()) || token.text.front() == '_');
}

std::string describe(const Token &token) {
    if (token.kind == END)
        return "the end of the file";
    if (token.kind == UNROLL || token.kind == UNROLL_BY)
        return "a pragma";
    return ("'" + (token.kind == ASSERT ? "assert" : token.text) + "'").str();
}

void reportBadToken(const Token &token, Diagnostics &diagnostics) {
    const llvm::StringRef text = token.text;
    if (text.starts_with("'"))
        diagnostics.report(token.location, CharacterConstant);
    else if (text.starts_with("\""))
        diagnostics.report(token.location, UnclosedString);
    else if (!text.empty() && (llvm::isDigit(text.front()) || text.front() == '.'))
        diagnostics.report(token.location, BadNumber, text);
    else
        diagnostics.report(token.location, BadCharacter);
}

/// Points just after the last good token, as that is where `missing` belongs.
void reportMissing(char missing, const TokenReader &reader, Diagnostics &diagnostics) {
    const SourceLocation last = diagnostics.sources().getExpansionRange(reader.previous().location).getEnd();
    const bool isInOneMacro = reader.current().location.isMacroID() &&
                              diagnostics.sources().getExpansionRange(reader.current().location).getEnd() == last;
    const SourceLocation where =
        isInOneMacro ? reader.current().location
                     : clang::Lexer::getLocForEndOfToken(last, 0, diagnostics.sources(), clang::LangOptions());
    diagnostics.report({where, {}, llvm::StringRef(&missing, 1)}, MissingPunctuation, missing);
    if (llvm::StringRef(")]}>").contains(missing) && reader.openBracket())
        diagnostics.report(reader.openBracket()->location, OpenedHere, reader.openBracket()->text);
}

/// Reports the mistakes that deserve words of their own. Returns false if this is none of them.
bool reportKnownMistake(const Expectation &expected, const TokenReader &reader, Diagnostics &diagnostics) {
    const Token &found = reader.current();
    // Where a value may be left out, as in `f()`, the grammar has already taken it to be, and wants only what follows.
    const bool mayOmitValue =
        expected.phrase().empty() && llvm::is_contained<int>({'(', '[', ';', RETURN}, reader.previous().kind);
    const bool wantsValue = expected.has(INTEGER) || mayOmitValue;
    const bool wantsOnlyValue = wantsValue && !expected.has(NUMBER_TYPE);
    if (found.kind == YYUNDEF)
        reportBadToken(found, diagnostics);
    else if (found.kind == INVOKE_SYCL)
        diagnostics.report(found.location, NoSycl);
    else if (found.kind == '}' && !reader.openBracket() && expected.has(TEMPLATE))
        diagnostics.report(found.location, UnmatchedBrace);
    else if (found.kind == '{' && reader.previous().kind == ')' && expected.has(';') && expected.has(','))
        diagnostics.report(found.location, NestedFunction);
    else if (found.kind == STRING && wantsValue)
        diagnostics.report(found.location, StringAsValue);
    else if ((found.kind == NUMBER_TYPE || reader.kindOf(found.text) == NameKind::Type) && wantsOnlyValue)
        diagnostics.report(found.location, TypeAsValue, found.text);
    else if (found.kind == NAME && (expected.has(NUMBER_TYPE) || reader.previous().kind == RATE))
        diagnostics.report(found.location, UnknownType, found.text);
    else if (isKeyword(found) && expected.has(NAME) && !expected.has(INTEGER) && reader.previous().kind != '}')
        diagnostics.report(found.location, ReservedWord, found.text);
    else
        return false;
    return true;
}

} // namespace

int yylex(Grammar::value_type *value, Span *span, Builder &builder) {
    const Token &token = builder.reader.advance();
    *span = {token.location, token.location};
    switch (token.kind) {
    case NAME:
    case TYPE_NAME:
    case TEMPLATE_NAME:
    case INTRINSIC:
        value->NAME = builder.make<Identifier>({token.text, token.location});
        break;
    case STRING:
        value->STRING = builder.make(token);
        break;
    case INTEGER:
        value->INTEGER = builder.integer(token);
        break;
    case FLOATING:
        value->FLOATING = builder.floating(token);
        break;
    default:
        value->MODIFIER = token.detail;
    }
    return token.kind;
}

void Grammar::report_syntax_error(const context &yyctx) const {
    const Expectation expected(yyctx);
    const Token &found = b.reader.current();
    if (reportKnownMistake(expected, b.reader, b.diagnostics))
        return;
    // After a struct's closing brace a name may follow, but it is the semicolon that people forget.
    const bool endsDefinition = b.reader.previous().kind == '}' && expected.has(';') && !expected.has(NUMBER_TYPE);
    if (found.kind == END && expected.has('}'))
        reportMissing('}', b.reader, b.diagnostics);
    else if (expected.phrase().empty() || endsDefinition)
        reportMissing(expected.punctuation(), b.reader, b.diagnostics);
    else
        b.diagnostics.report(found.kind == END ? b.reader.previous().location : found.location, Expected,
                             expected.phrase(), describe(found));
}

void Grammar::error(const Span & /*loc*/, const std::string & /*msg*/) {
    llvm_unreachable("only thrown errors come here, and nothing throws");
}

llvm::ArrayRef<const Declaration *> parse(const Input &input) {
    Builder builder(input);
    Grammar(builder).parse();
    return builder.declarations;
}

} // namespace weft::syntax
