// The tokens that weft's additions need. Programs may have the new words as names, so each is a keyword only where a
// name could not stand.
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/keywords.h"
#include "frontend/syntax/token_reader.h"

namespace weft::syntax {
namespace {

using enum Grammar::token::token_kind_type;

/// The most tokens that are looked through for the end of an operand in brackets.
constexpr size_t kLongestOperand = 256;

bool startsType(const Token &token) {
    return token.isOneOf({NUMBER_TYPE, VOID, STRUCT, ENUM, MATRIX, VARIABILITY, CONST, SOA, MODIFIER});
}

/// Whether a declaration can go on with this token after one of its specifiers, and an expression cannot after a name.
bool continuesSpecifiers(const Token &token) {
    return startsType(token) || token.isOneOf({NAME, EXTERN, UNMASKED, ATTRIBUTE, DECLSPEC, LIKE, TYPE_OPERATOR});
}

} // namespace

/// The kind of the current token if it is one of the words and a keyword here, and otherwise `NAME`.
int TokenReader::classifyNewWord() {
    const Keyword *keyword = findKeyword(currentToken.text);
    return keyword && isKeywordHere(keyword->kind) ? keyword->kind : NAME;
}

bool TokenReader::isKeywordHere(int word) {
    if (word == CONSTEXPR && previousToken.kind == IF)
        return true;
    const NameKind kind = kindOf(currentToken.text);
    const bool isTag = previousToken.isOneOf({STRUCT, UNION, ENUM}) && word != ALIGNAS;
    if (namesType(currentToken) || isTag || previousToken.isOneOf({'.', ARROW}))
        return false;
    const bool isFreeCall = kind == NameKind::Undeclared && peek().kind == '(';
    switch (word) {
    case AUTO:
        return continuesSpecifiers(peek()) || (kind == NameKind::Undeclared && peek().isOneOf({'*', '&'}) &&
                                               (followsSpecifier() || startsConstruct()));
    case CONSTEXPR:
        return continuesSpecifiers(peek());
    case UNION:
        return peek().isOneOf({NAME, '{', ATTRIBUTE});
    case STATIC_ASSERT:
        return isFreeCall && startsConstruct();
    case ALIGNAS: {
        if (!isFreeCall)
            return false;
        const Token next = afterParentheses();
        return continuesSpecifiers(next) || (next.kind == '{' && previousToken.isOneOf({STRUCT, UNION}));
    }
    default:
        // The grammar also takes this one as the name of a function that is being declared.
        return isFreeCall && (startsType(peek(1)) || namesType(peek(1)));
    }
}

bool TokenReader::namesType(const Token &token) const {
    return token.kind == NAME && llvm::is_contained({NameKind::Type, NameKind::TypeTemplate}, kindOf(token.text));
}

/// The token after the parenthesis that closes the next token, or the end of the input if that is far away.
Token TokenReader::afterParentheses() {
    int open = 0;
    for (size_t distance = 0; distance < kLongestOperand; ++distance) {
        open += (peek(distance).kind == '(') - (peek(distance).kind == ')');
        if (open == 0)
            return peek(distance + 1);
    }
    return {};
}

/// Whether the current `:` follows `enum` or its name and comes before a type, rather than in `?:` or a bit-field.
bool TokenReader::startsEnumBase() {
    return isInEnumHead && (peek().isOneOf({NUMBER_TYPE, MODIFIER}) || kindOf(peek().text) == NameKind::Type ||
                            (peek().kind == NAME && peek(1).kind == '{'));
}

/// Whether a type and a brace follow the current `uniform` or `varying`, which in a declaration they cannot.
bool TokenReader::startsTypedList() {
    if (peek().kind != NUMBER_TYPE && !namesType(peek()))
        return false;
    size_t distance = 1;
    for (int open = 0; distance < kLongestOperand && (open > 0 || (distance == 1 && peek(1).kind == '<')); ++distance) {
        if (peek(distance).isOneOf({';', '{', END}))
            return false;
        open += (peek(distance).text == "<") - (peek(distance).text == ">") - 2 * (peek(distance).text == ">>");
    }
    return peek(distance).kind == '{';
}

bool TokenReader::supplyEqualsBeforeList() {
    if (currentToken.kind != '{')
        return false;
    // A body whose function lacks its parentheses has a better message as it is.
    size_t distance = 0;
    for (int open = 1; open != 0 && distance < kLongestOperand; ++distance) {
        if (peek(distance).isOneOf({';', END}))
            return false;
        open += (peek(distance).kind == '{') - (peek(distance).kind == '}');
    }
    if (distance < kLongestOperand && !peek(distance).isOneOf({';', ','}))
        return false;
    input.dialect.useAddition(currentToken.location, "an initializer with no '='");
    const Token equals{.kind = '=', .location = currentToken.location, .text = "="};
    ahead.insert(ahead.begin(), {equals, std::exchange(currentToken, equals)});
    return true;
}

} // namespace weft::syntax
