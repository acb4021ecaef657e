// The tokens as the grammar wants them.
#include "frontend/syntax/token_reader.h"

#include "frontend/syntax/grammar.h"
#include "frontend/syntax/limits.h"

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

WEFT_DIAGNOSTIC(NestedTooDeeply, Error, "brackets are nested more than {0} deep", unsigned);

bool isOneOf(const Token &token, std::initializer_list<int> kinds) {
    return llvm::is_contained(kinds, token.kind);
}

bool isQualifier(const Token &token) {
    return isOneOf(token, {VARIABILITY, CONST});
}

bool isLibraryKeyword(const Token &token) {
    return isOneOf(token, {TYPES, LIKE, TYPE_OPERATOR, IS_SAME, TYPE_PREDICATE, TEXT_PREDICATE});
}

bool canBeOverloaded(const Token &token) {
    return isOneOf(token, {'+', '-', '*',   '/',   '%',      '&', '|', '^',       '~',       '!',     '<',
                           '>', '=', SHIFT, ORDER, EQUALITY, AND, OR,  INCREMENT, DECREMENT, COMPOUND});
}

} // namespace

const Token &TokenReader::advance() {
    followBrackets();
    if (isOneOf(currentToken, {';', '{'}) && (brackets.empty() || brackets.back().holdsList))
        namesInConstruct.clear();
    previousToken = currentToken;
    currentToken = take();
    if (brackets.size() > kMaxNesting) {
        input.diagnostics.report(previousToken.location, NestedTooDeeply, kMaxNesting);
        input.diagnostics.giveUp();
    }
    if (input.diagnostics.hasGivenUp())
        currentToken = {};

    if (openBracket() && openBracket()->kind == '<')
        splitClosingAngle();
    if (currentToken.kind == NAME) {
        joinOperator();
        currentToken.kind = classifyName();
    }
    return currentToken;
}

bool TokenReader::isInForeachHead() const {
    return !brackets.empty() && brackets.back().owner == FOREACH;
}

NameKind TokenReader::kindOf(llvm::StringRef name) const {
    if (const NameKind kind = names.kindOf(name); kind != NameKind::Undeclared)
        return kind;
    const NameKind kind = input.library.kindOf(name);
    return kind == NameKind::TypeSet && !input.isLibraryCode ? NameKind::Undeclared : kind;
}

bool TokenReader::skipConstruct() {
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
        if (parenthesesOfFor != 0 && isOneOf(token, {'(', ')'}))
            parenthesesOfFor += token.kind == '(' ? 1 : -1;
        if (token.kind == '{') {
            ++braces;
            parenthesesOfFor = 0;
        }
        if (token.kind == '}' && braces != 0)
            --braces;
        const bool mayEnd = braces == 0 && parenthesesOfFor == 0 && isOneOf(token, {';', '}'});
        if (mayEnd && !isOneOf(peek(), {ELSE, ';', ',', ')'}))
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
        const bool isInInitializer = openBracket() && openBracket()->kind == '{' && !brackets.back().holdsList;
        brackets.push_back(
            {.token = currentToken,
             .holdsList = !isOneOf(previousToken, {'=', '(', ','}) && !isInEnumHead && !isInInitializer});
        break;
    }
    case '(':
    case '[':
        brackets.push_back({.token = currentToken, .owner = previousToken.kind});
        break;
    case '<':
        if (isOneOf(previousToken, {NUMBER_TYPE, TYPE_NAME, TEMPLATE_NAME, MATRIX, SOA, TEMPLATE}))
            brackets.push_back({.token = currentToken});
        break;
    case '>':
        if (openBracket() && openBracket()->kind == '<')
            brackets.pop_back();
        break;
    case '}':
    case ')':
    case ']':
        brackets.pop_back();
        break;
    default:
        break;
    }
    isInEnumHead = currentToken.kind == ENUM || (previousToken.kind == ENUM && currentToken.kind == NAME);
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
    if (currentToken.text == "operator" && canBeOverloaded(peek()) && isOneOf(peek(1), {'(', '<'}) &&
        kindOf("operator") != NameKind::Value)
        currentToken.text = llvm::StringSaver(input.arena).save("operator" + take().text);
}

int TokenReader::classifyName() {
    if (isOneOf(previousToken, {'.', ARROW, STRUCT, ENUM, GOTO, TYPENAME}))
        return NAME;
    const NameKind kind = kindOf(currentToken.text);
    if (kind == NameKind::Type || kind == NameKind::TypeSet)
        return TYPE_NAME;
    if (peek().kind == '<' && kind != NameKind::Value) {
        if (kind == NameKind::Undeclared && currentToken.text == "matrix" && input.library.isEnabled("matrix"))
            return MATRIX;
        if (kind == NameKind::Function || isOneOf(peek(1), {NUMBER_TYPE, VARIABILITY, CONST, MODIFIER}))
            return TEMPLATE_NAME;
    }
    return standsWhereOnlyTypesCan(kind) ? TYPE_NAME : NAME;
}

/// Such a name is handed on as that of a type, since the checker can suggest what was meant.
bool TokenReader::standsWhereOnlyTypesCan(NameKind kind) {
    const bool followsSpecifier = isQualifier(previousToken) || isOneOf(previousToken, {MODIFIER, EXTERN, UNMASKED});
    if (!followsSpecifier && !isOneOf(previousToken, {END, ';', '{', '}', '(', ','}))
        return false;
    // `f(a b)` lacks a comma.
    if (kind != NameKind::Undeclared && isOneOf(previousToken, {'(', ','}))
        return false;
    if (peek().kind == NAME || isQualifier(peek()))
        return true;
    return kind == NameKind::Undeclared && isOneOf(peek(), {'*', '&'}) && (followsSpecifier || isQualifier(peek(1)));
}

} // namespace weft::syntax
