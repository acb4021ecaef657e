// The lexer, for re2c. It reads the library's text directly, and a program one preprocessor token at a time.
#include "frontend/syntax/grammar.h"
#include "frontend/syntax/keywords.h"
#include "frontend/syntax/token.h"

namespace weft::syntax {

/*!re2c
    re2c:api = custom;
    re2c:api:style = free-form;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYPEEK = "cursor < limit ? *cursor : 0";
    re2c:define:YYSKIP = "++cursor;";
    re2c:define:YYLESSTHAN = "cursor >= limit";
    re2c:define:YYBACKUP = "marker = cursor;";
    re2c:define:YYRESTORE = "cursor = marker;";

    space = [ \t\r\n\f\v];
    comment = "//" [^\n]* | "/*" ([^*] | "*"+ [^*/])* "*"+ "/";
    string = ["] ([^"\\\n] | [\\] [^\n])* ["];
    name = [a-zA-Z_] [a-zA-Z_0-9]*;

    digits = [0-9]+;
    hex = [0-9a-fA-F];
    long = "l" | "L" | "ll" | "LL";
    integer = (digits | '0x' hex+ | '0b' [01]+) [kMG]? ('u' long? | long 'u'?)?;

    power = [+-]? digits;
    fraction = digits "." [0-9]* | "." digits;
    width = 'f16' | 'f' | 'd';
    floating = (fraction ('e' power)? | digits 'e' power | '0x' (hex+ ("." hex*)? | "." hex+) 'p' power) width?
             | digits width
             | (fraction | digits) 'd' power;
*/

Token scan(llvm::StringRef &text) {
    using enum Grammar::token::token_kind_type;
    const char *cursor = text.begin();
    const char *const limit = text.end();
    const char *marker = nullptr;
    const char *start = nullptr;

    const auto token = [&]<typename Detail = int>(int kind, Detail detail = {}) {
        text = llvm::StringRef(cursor, limit - cursor);
        return Token{kind, static_cast<std::uint8_t>(detail), {}, llvm::StringRef(start, cursor - start)};
    };
    const auto word = [&] {
        const Keyword *keyword = findKeyword({start, static_cast<size_t>(cursor - start)});
        return keyword && !isContextual(*keyword) ? token(keyword->kind, keyword->detail) : token(NAME);
    };

    for (;;) {
        start = cursor;
        /*!re2c
        $                   { return token(END); }
        space+ | comment    { continue; }

        "#pragma unroll"    { return token(UNROLL, UnrollPragma::Fully); }
        "#pragma nounroll"  { return token(UNROLL, UnrollPragma::Never); }
        "#pragma unroll("   { --cursor; return token(UNROLL_BY); }

        name                { return word(); }
        "@" [a-zA-Z_0-9.]+  { return token(INTRINSIC); }
        string              { return token(STRING); }
        integer             { return token(INTEGER); }
        digits "..."        { cursor -= 3; return token(INTEGER); }
        floating            { return token(FLOATING); }

        "+="                { return token(COMPOUND, BinaryOperator::Add); }
        "-="                { return token(COMPOUND, BinaryOperator::Subtract); }
        "*="                { return token(COMPOUND, BinaryOperator::Multiply); }
        "/="                { return token(COMPOUND, BinaryOperator::Divide); }
        "%="                { return token(COMPOUND, BinaryOperator::Remainder); }
        "<<="               { return token(COMPOUND, BinaryOperator::ShiftLeft); }
        ">>="               { return token(COMPOUND, BinaryOperator::ShiftRight); }
        "&="                { return token(COMPOUND, BinaryOperator::And); }
        "|="                { return token(COMPOUND, BinaryOperator::Or); }
        "^="                { return token(COMPOUND, BinaryOperator::Xor); }
        "<<"                { return token(SHIFT, BinaryOperator::ShiftLeft); }
        ">>"                { return token(SHIFT, BinaryOperator::ShiftRight); }
        "<="                { return token(ORDER, BinaryOperator::LessEqual); }
        ">="                { return token(ORDER, BinaryOperator::GreaterEqual); }
        "=="                { return token(EQUALITY, BinaryOperator::Equal); }
        "!="                { return token(EQUALITY, BinaryOperator::NotEqual); }
        "&&"                { return token(AND); }
        "||"                { return token(OR); }
        "++"                { return token(INCREMENT); }
        "--"                { return token(DECREMENT); }
        "->"                { return token(ARROW); }
        "..."               { return token(ELLIPSIS); }
        [-+*/%&|^~!<>=?:;,.(){}[\]] { return token(*start); }
        *                   { return token(YYUNDEF); }
        */
    }
}

void skipBlock(llvm::StringRef &text) {
    const char *cursor = text.begin();
    const char *const limit = text.end();
    const char *marker = nullptr;
    for (unsigned open = 1; open != 0;) {
        /*!re2c
        $                                { break; }
        "{"                              { ++open; continue; }
        "}"                              { --open; continue; }
        [^{}"/]+ | comment | string | ["/] { continue; }
        */
    }
    text = llvm::StringRef(cursor, limit - cursor);
}

} // namespace weft::syntax
