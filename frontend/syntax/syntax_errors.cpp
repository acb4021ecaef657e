// Words a syntax error, from the tokens around it and those that the grammar would have taken.
#include "frontend/syntax/builder.h"
#include "frontend/syntax/foreign_words.h"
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
WEFT_DIAGNOSTIC(UnknownType, Error, "unknown type name '{0}'{1}", llvm::StringRef, llvm::StringRef);
WEFT_DIAGNOSTIC(TypeAsValue, Error, "'{0}' is a type, not a value; a cast is written '({0})x'", llvm::StringRef);
WEFT_DIAGNOSTIC(StringAsValue, Error, R"(a string can only be the format of 'print', as in print("x = %\n", x))");
WEFT_DIAGNOSTIC(ListAsOperand, Error, "a list in braces needs its type here, as in 'Point{{1, 2}'");
WEFT_DIAGNOSTIC(NoNamespaces, Error, "this language has no namespaces or scoped names; write the name without '::'");
WEFT_DIAGNOSTIC(NoMethods, Error,
                "this language has no methods or constructors; write a function that takes or returns the struct");
WEFT_DIAGNOSTIC(NoLambdas, Error, "this language has no lambdas; write a function, and pass a pointer to it");
WEFT_DIAGNOSTIC(NoRangeFor, Error, "this language has no range-based 'for'; loop over the indices");
WEFT_DIAGNOSTIC(NoInheritance, Error, "this language has no inheritance; make the base a member");
WEFT_DIAGNOSTIC(NoMemberInitializers, Error,
                "a member cannot have a default value; give it one where the struct is initialized");
WEFT_DIAGNOSTIC(NoScopedEnums, Error, "this language has no scoped enums; write 'enum', and a prefix on the names");
WEFT_DIAGNOSTIC(NoStructSpecializations, Error,
                "a struct template cannot be specialized; choose with 'if constexpr' in the functions that use it");
WEFT_DIAGNOSTIC(ForeignWord, Error, "'{0}' is not part of this language{1}", llvm::StringRef, llvm::StringRef);
WEFT_DIAGNOSTIC(ForeachForm, Note, "a range is written 'foreach (i = 0 ... count)'");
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

bool isWord(const Token &token) {
    return !token.text.empty() && (llvm::isAlpha(token.text.front()) || token.text.front() == '_');
}

bool isKeyword(const Token &token) {
    return isWord(token) && !token.isOneOf({NAME, TYPE_NAME, TEMPLATE_NAME, TYPE_TEMPLATE, AUTO, CONSTEXPR, UNION,
                                            STATIC_ASSERT, ALIGNAS, ALIGNOF});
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

/// Whether the current token is a keyword that was meant as the name of something.
bool isKeywordAsName(const Expectation &expected, const TokenReader &reader) {
    const Token &found = reader.current();
    // A parameter's name may be left out, so the grammar has already taken it to be.
    const bool endsParameter =
        expected.has(')') && found.kind != NUMBER_TYPE &&
        llvm::is_contained<int>({NUMBER_TYPE, TYPE_NAME, VARIABILITY, CONST, '*', '&'}, reader.previous().kind);
    const bool wantsName = expected.has(NAME) && reader.previous().kind != '}' && !reader.isInForeachHead();
    return isKeyword(found) && !expected.has(INTEGER) && (wantsName || endsParameter);
}

/// The message for a construct of C++ that the language lacks, if this looks like one; or null.
const Diagnostic<> *foreignConstruct(const Expectation &expected, TokenReader &reader) {
    const Token &found = reader.current();
    const Token &previous = reader.previous();
    if (found.text == "::" || (found.kind == ':' && (previous.kind == ':' || reader.peek().kind == ':')))
        return &NoNamespaces;
    if (found.kind == '[' && reader.peek().isOneOf({']', '&', '=', NAME}) && previous.isOneOf({'=', '(', ',', RETURN}))
        return &NoLambdas;
    if (found.kind == ':' && reader.isInForHead())
        return &NoRangeFor;
    if (previous.kind == ENUM && found.kind == STRUCT)
        return &NoScopedEnums;
    if (found.kind == ':' && reader.beforePrevious().kind == STRUCT)
        return &NoInheritance;
    if (found.kind == '{' && previous.kind == '>' && !reader.openBracket())
        return &NoStructSpecializations;
    if (reader.isInConstructorHead() ||
        (reader.isAmongMembers() && (found.kind == '~' || (previous.kind == ')' && found.isOneOf({'{', CONST})))))
        return &NoMethods;
    if (reader.isAmongMembers() && found.isOneOf({'=', '{'}) && expected.has(';') && expected.has(','))
        return &NoMemberInitializers;
    return nullptr;
}

/// Reports the mistakes that deserve words of their own. Returns false if this is none of them.
bool reportKnownMistake(const Expectation &expected, TokenReader &reader, Diagnostics &diagnostics) {
    const Token &found = reader.current();
    const Token &previous = reader.previous();
    // Where a value may be left out, as in `f()`, the grammar has already taken it to be, and wants only what follows.
    const bool mayOmitValue =
        expected.phrase().empty() && llvm::is_contained<int>({'(', '[', ';', RETURN}, previous.kind);
    const bool wantsValue = expected.has(INTEGER) || mayOmitValue;
    const bool wantsOnlyValue = wantsValue && !expected.has(VOID);
    // In an expression, a type can only be followed by its list in braces.
    const bool followsTypeAsValue = previous.isOneOf({NUMBER_TYPE, TYPE_NAME}) && expected.has('{') &&
                                    !expected.has(NAME) && reader.beforePrevious().kind != ENUM_BASE;
    if (const Diagnostic<> *lacking = foreignConstruct(expected, reader))
        diagnostics.report(found.location, *lacking);
    else if (found.kind == YYUNDEF)
        reportBadToken(found, diagnostics);
    else if (found.kind == INVOKE_SYCL)
        diagnostics.report(found.location, NoSycl);
    else if (found.kind == '}' && !reader.openBracket() && expected.has(TEMPLATE))
        diagnostics.report(found.location, UnmatchedBrace);
    else if (const llvm::StringRef advice = adviceOnForeignWord(previous.text); !advice.empty() && isWord(found))
        diagnostics.report(previous.location, ForeignWord, previous.text, advice);
    else if (found.kind == NAME && expected.has(VOID) && startsForeignConstruct(found.text))
        diagnostics.report(found.location, ForeignWord, found.text, adviceOnForeignWord(found.text));
    else if (found.kind == '{' && wantsOnlyValue && previous.kind != ';')
        diagnostics.report(found.location, ListAsOperand);
    else if (found.kind == '{' && previous.kind == ')' && expected.has(';') && expected.has(','))
        diagnostics.report(found.location, NestedFunction);
    else if (found.kind == STRING && wantsValue)
        diagnostics.report(found.location, StringAsValue);
    else if (followsTypeAsValue)
        diagnostics.report(previous.location, TypeAsValue, previous.text);
    else if (found.kind == NAME && (expected.has(NUMBER_TYPE) || previous.kind == VARIABILITY))
        diagnostics.report(found.location, UnknownType, found.text, adviceOnForeignWord(found.text));
    else if (isKeywordAsName(expected, reader))
        diagnostics.report(found.location, ReservedWord, found.text);
    else if (found.kind == '=' && expected.has(NAME) && llvm::is_contained<int>({MODIFIER, UNMASKED}, previous.kind))
        diagnostics.report(previous.location, ReservedWord, previous.text);
    else
        return false;
    return true;
}

void reportUnexpected(const Expectation &expected, const TokenReader &reader, Diagnostics &diagnostics) {
    const Token &found = reader.current();
    // After a struct's closing brace a name may follow, but it is the semicolon that people forget.
    const bool endsDefinition = reader.previous().kind == '}' && expected.has(';') && !expected.has(NUMBER_TYPE);
    if (found.kind == END && expected.has('}'))
        reportMissing('}', reader, diagnostics);
    else if (expected.phrase().empty() || endsDefinition)
        reportMissing(expected.punctuation(), reader, diagnostics);
    else
        diagnostics.report(found.kind == END ? reader.previous().location : found.location, Expected, expected.phrase(),
                           describe(found));
}

} // namespace

void Grammar::report_syntax_error(const context &yyctx) const {
    if (b.reader.isPastEnd())
        return;
    const Expectation expected(yyctx);
    if (!reportKnownMistake(expected, b.reader, b.diagnostics))
        reportUnexpected(expected, b.reader, b.diagnostics);
    if (b.reader.isInForeachHead())
        b.diagnostics.report(b.reader.openBracket()->location, ForeachForm);
}

void Grammar::error(const Span & /*loc*/, const std::string & /*msg*/) {
    llvm_unreachable("only thrown errors come here, and nothing throws");
}

} // namespace weft::syntax
