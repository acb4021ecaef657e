// The tokens as the grammar wants them.
#include "frontend/syntax/token_reader.h"

#include "frontend/syntax/foreign_words.h"
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/limits.h"

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

WEFT_DIAGNOSTIC(NestedTooDeeply, Error, "brackets are nested more than {0} deep", unsigned);

bool isQualifier(const Token &token) {
    return token.isOneOf({VARIABILITY, CONST});
}

bool isLibraryKeyword(const Token &token) {
    return token.isOneOf({TYPES, LIKE, TYPE_OPERATOR, IS_SAME, TYPE_PREDICATE, TEXT_PREDICATE});
}

bool canBeOverloaded(const Token &token) {
    return token.isOneOf({'+', '-', '*',   '/',   '%',      '&', '|', '^',       '~',       '!',     '<',
                          '>', '=', SHIFT, ORDER, EQUALITY, AND, OR,  INCREMENT, DECREMENT, COMPOUND});
}

} // namespace

const Token &TokenReader::advance() {
    followBrackets();
    if (currentToken.isOneOf({';', '{'}) && (brackets.empty() || brackets.back().holdsList))
        namesInConstruct.clear();
    earlierToken = std::exchange(previousToken, currentToken);
    currentToken = take();
    if (brackets.size() > kMaxNesting) {
        input.diagnostics.report(previousToken.location, NestedTooDeeply, kMaxNesting);
        input.diagnostics.giveUp();
    }
    if (input.diagnostics.hasGivenUp())
        currentToken = {};

    if (openBracket() && openBracket()->kind == '<')
        splitClosingAngle();
    else if (currentToken.kind == '>')
        currentToken = {ORDER, static_cast<std::uint8_t>(BinaryOperator::Greater), currentToken.location,
                        currentToken.text};
    if (currentToken.kind == NAME) {
        joinOperator();
        currentToken.kind = classifyName();
        if (currentToken.isOneOf({AUTO, CONSTEXPR, UNION, STATIC_ASSERT, ALIGNAS}))
            input.dialect.useAddition(currentToken.location, "'" + currentToken.text + "'");
    } else if (currentToken.kind == VARIABILITY && startsTypedList()) {
        currentToken.kind = LIST_VARIABILITY;
    } else if (currentToken.kind == ':' && startsEnumBase()) {
        currentToken.kind = ENUM_BASE;
        input.dialect.useAddition(currentToken.location, "the underlying type of an enum");
    }
    return currentToken;
}

bool TokenReader::isInForeachHead() const {
    return !brackets.empty() && brackets.back().owner == FOREACH;
}

bool TokenReader::isInForHead() const {
    return !brackets.empty() && brackets.back().owner == FOR;
}

bool TokenReader::isInConstructorHead() const {
    return brackets.size() >= 2 && brackets.end()[-2].holdsMembers && brackets.back().owner == TYPE_NAME &&
           previousToken.kind == '(';
}

NameKind TokenReader::kindOf(llvm::StringRef name) const {
    if (const NameKind kind = names.kindOf(name); kind != NameKind::Undeclared)
        return kind;
    const NameKind kind = input.library.kindOf(name);
    return kind == NameKind::TypeSet && !input.isLibraryCode ? NameKind::Undeclared : kind;
}

bool TokenReader::skipConstruct() {
    opensMembers = false;
    size_t braces = 0;
    size_t parenthesesOfFor = 0;
    for (size_t parentheses = 0; !brackets.empty() && !brackets.back().holdsList; brackets.pop_back()) {
        braces += brackets.back().token.kind == '{';
        parentheses += brackets.back().token.kind == '(';
        if (brackets.back().owner == FOR || brackets.back().owner == FOREACH)
            parenthesesOfFor = parentheses;
    }

    Token token = std::exchange(currentToken, Token{.kind = ';'});
    for (; token.kind != END; token = take()) {
        if (token.kind == '}' && braces == 0 && !brackets.empty()) {
            ahead.insert(ahead.begin(), token);
            return true;
        }
        if (parenthesesOfFor != 0 && token.isOneOf({'(', ')'}))
            parenthesesOfFor += token.kind == '(' ? 1 : -1;
        if (token.kind == '{') {
            ++braces;
            parenthesesOfFor = 0;
        }
        if (token.kind == '}' && braces != 0)
            --braces;
        const bool mayEnd = braces == 0 && parenthesesOfFor == 0 && token.isOneOf({';', '}'});
        if (mayEnd && !peek().isOneOf({ELSE, ';', ',', ')', ':', '.'}))
            return true;
    }
    return closeLists();
}

/// Makes up the tokens that end every open list, so that the function or struct at the end of the input is kept.
bool TokenReader::closeLists() {
    if (brackets.empty() || input.diagnostics.hasGivenUp() || std::exchange(hasClosedLists, true))
        return false;
    ahead.clear();
    for (size_t open = brackets.size(); open != 0; --open)
        ahead.append({Token{.kind = '}'}, Token{.kind = ';'}});
    return true;
}

const Token &TokenReader::peek(size_t distance) {
    while (ahead.size() <= distance) {
        Token &token = ahead.emplace_back(input.nextToken());
        if (!input.isLibraryCode && isLibraryKeyword(token))
            token.kind = NAME;
    }
    return ahead[distance];
}

Token TokenReader::take() {
    const Token token = peek();
    ahead.erase(ahead.begin());
    if (token.kind == NAME)
        namesInConstruct.push_back(token.text);
    return token;
}

/// Accounts for the current token, which the parser has accepted.
void TokenReader::followBrackets() {
    switch (currentToken.kind) {
    case '{': {
        const bool holdsMembers = std::exchange(opensMembers, false);
        brackets.push_back({.token = currentToken,
                            .holdsList = holdsMembers || (!isInEnumHead && !opensInitializer()),
                            .holdsMembers = holdsMembers});
        break;
    }
    case '(':
    case '[':
        brackets.push_back({.token = currentToken, .owner = previousToken.kind});
        break;
    case '<':
        if (previousToken.isOneOf({NUMBER_TYPE, TYPE_NAME, TEMPLATE_NAME, TYPE_TEMPLATE, MATRIX, SOA, TEMPLATE}) ||
            (previousToken.kind == ')' && (lastClosed.owner == LIKE || lastClosed.owner == TYPE_OPERATOR)))
            brackets.push_back({.token = currentToken});
        break;
    case '>':
        if (openBracket() && openBracket()->kind == '<')
            brackets.pop_back();
        break;
    case '}':
    case ')':
    case ']':
        lastClosed = brackets.back();
        brackets.pop_back();
        break;
    default:
        break;
    }
    isInEnumHead = currentToken.kind == ENUM || (previousToken.kind == ENUM && currentToken.kind == NAME);
}

/// Whether the current `{` starts a list of values.
bool TokenReader::opensInitializer() const {
    if (previousToken.kind == ')')
        return !followsStatementHead() &&
               !llvm::is_contained<int>({NAME, TYPE_NAME, ATTRIBUTE, ')', '>'}, lastClosed.owner);
    return previousToken.isOneOf({'=', '(', ',', '>', RETURN, COMPOUND, NUMBER_TYPE, TYPE_NAME, MODIFIER}) ||
           (openBracket() && openBracket()->kind == '{' && !brackets.back().holdsList);
}

/// Whether the last token ends the parentheses of an `if`, a `switch` or a loop.
bool TokenReader::followsStatementHead() const {
    return previousToken.kind == ')' &&
           llvm::is_contained<int>({IF, CONSTEXPR, SWITCH, WHILE, FOR, FOREACH, FOREACH_ACTIVE, FOREACH_UNIQUE},
                                   lastClosed.owner);
}

bool TokenReader::followsSpecifier() const {
    return isQualifier(previousToken) || previousToken.isOneOf({MODIFIER, EXTERN, UNMASKED, CONSTEXPR});
}

/// Whether the current token is the first of a statement or a declaration.
bool TokenReader::startsConstruct() const {
    if (previousToken.kind == '}')
        return lastClosed.holdsList && !lastClosed.holdsMembers;
    return previousToken.isOneOf({END, ';', '{', ':', ELSE, DO}) || followsStatementHead() ||
           (previousToken.kind == '(' && isInForHead());
}

void TokenReader::splitClosingAngle() {
    if (currentToken.kind == '>' || !currentToken.text.starts_with(">"))
        return;
    llvm::StringRef rest = currentToken.text.drop_front();
    ahead.insert(ahead.begin(), scan(rest))->location = currentToken.location;
    currentToken.kind = '>';
    currentToken.text = ">";
}

void TokenReader::joinOperator() {
    if (currentToken.text == "operator" && canBeOverloaded(peek()) && peek(1).isOneOf({'(', '<'}) &&
        kindOf("operator") != NameKind::Value)
        currentToken.text = llvm::StringSaver(input.arena).save("operator" + take().text);
}

int TokenReader::classifyName() {
    if (const int word = classifyNewWord(); word != NAME)
        return word;
    // C++'s scoped enum would be taken for a variable with a body, and get the wrong message.
    if (previousToken.kind == ENUM && currentToken.text == "class" && peek().kind == NAME &&
        peek(1).isOneOf({'{', ':'}))
        return STRUCT;
    if (previousToken.isOneOf({'.', ARROW, ENUM, GOTO, TYPENAME}))
        return NAME;
    const NameKind kind = kindOf(currentToken.text);
    if (kind == NameKind::TypeTemplate && peek().kind == '<')
        return TYPE_TEMPLATE;
    if (previousToken.isOneOf({STRUCT, UNION}))
        return NAME;
    if (kind == NameKind::Type || kind == NameKind::TypeTemplate || kind == NameKind::TypeSet ||
        previousToken.kind == ENUM_BASE)
        return TYPE_NAME;
    if (peek().kind == '<' && kind != NameKind::Value) {
        if (kind == NameKind::Undeclared && currentToken.text == "matrix" && input.library.isEnabled("matrix"))
            return MATRIX;
        if (kind == NameKind::Function || peek(1).isOneOf({NUMBER_TYPE, VARIABILITY, CONST, MODIFIER}))
            return TEMPLATE_NAME;
    }
    return standsWhereOnlyTypesCan(kind) ? TYPE_NAME : NAME;
}

/// Such a name is handed on as that of a type, since the checker can suggest what was meant.
bool TokenReader::standsWhereOnlyTypesCan(NameKind kind) {
    if (!followsSpecifier() && !previousToken.isOneOf({END, ';', '{', '}', '(', ','}))
        return false;
    // What follows these is best skipped whole, as a syntax error is.
    if (kind == NameKind::Undeclared && startsForeignConstruct(currentToken.text))
        return false;
    // `f(a b)` lacks a comma.
    if (kind != NameKind::Undeclared && previousToken.isOneOf({'(', ','}))
        return false;
    if (peek().kind == NAME || isQualifier(peek()))
        return true;
    return kind == NameKind::Undeclared && peek().isOneOf({'*', '&'}) && (followsSpecifier() || isQualifier(peek(1)));
}

} // namespace weft::syntax
