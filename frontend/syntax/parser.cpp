// Runs the grammar, and gives it tokens with their values.
#include "frontend/syntax/parser.h"

#include "frontend/syntax/builder.h"
#include "frontend/syntax/grammar.h"

namespace weft::syntax {

int yylex(Grammar::value_type *value, Span *span, Builder &builder) {
    using enum Grammar::token::token_kind_type;
    const Token &token = builder.reader.advance();
    *span = {token.location, token.location};
    switch (token.kind) {
    case NAME:
    case TYPE_NAME:
    case TEMPLATE_NAME:
    case TYPE_TEMPLATE:
    case ALIGNOF:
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

TranslationUnit parse(const Input &input) {
    Builder builder(input);
    Grammar(builder).parse();
    return {builder.declarations, builder.skippedNames};
}

} // namespace weft::syntax
