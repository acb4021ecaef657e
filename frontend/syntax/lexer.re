// The lexer, for re2c. It reads the library's text directly, and a program one preprocessor token at a time.
#include "frontend/syntax/grammar.h"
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
    const bool coherent = true;
    const bool tiled = true;

    for (;;) {
        start = cursor;
        /*!re2c
        $                   { return token(END); }
        space+ | comment    { continue; }

        "bool"              { return token(NUMBER_TYPE, Scalar::Bool); }
        "int8"              { return token(NUMBER_TYPE, Scalar::Int8); }
        "uint8"             { return token(NUMBER_TYPE, Scalar::UInt8); }
        "int16"             { return token(NUMBER_TYPE, Scalar::Int16); }
        "uint16"            { return token(NUMBER_TYPE, Scalar::UInt16); }
        "int" | "int32"     { return token(NUMBER_TYPE, Scalar::Int32); }
        "uint" | "uint32"   { return token(NUMBER_TYPE, Scalar::UInt32); }
        "int64"             { return token(NUMBER_TYPE, Scalar::Int64); }
        "uint64"            { return token(NUMBER_TYPE, Scalar::UInt64); }
        "float16"           { return token(NUMBER_TYPE, Scalar::Float16); }
        "__bfloat16"        { return token(NUMBER_TYPE, Scalar::BFloat16); }
        "float"             { return token(NUMBER_TYPE, Scalar::Float); }
        "double"            { return token(NUMBER_TYPE, Scalar::Double); }
        "void"              { return token(VOID); }
        "struct"            { return token(STRUCT); }
        "enum"              { return token(ENUM); }
        "__matrix"          { return token(MATRIX); }

        "typedef"           { return token(MODIFIER, Modifier::Typedef); }
        "static"            { return token(MODIFIER, Modifier::Static); }
        "signed"            { return token(MODIFIER, Modifier::Signed); }
        "unsigned"          { return token(MODIFIER, Modifier::Unsigned); }
        "export"            { return token(MODIFIER, Modifier::Export); }
        "inline"            { return token(MODIFIER, Modifier::Inline); }
        "noinline"          { return token(MODIFIER, Modifier::Noinline); }
        "task"              { return token(MODIFIER, Modifier::Task); }
        "__vectorcall"      { return token(MODIFIER, Modifier::Vectorcall); }
        "__regcall"         { return token(MODIFIER, Modifier::Regcall); }
        "uniform"           { return token(VARIABILITY, Variability::Uniform); }
        "varying"           { return token(VARIABILITY, Variability::Varying); }
        "soa"               { return token(SOA); }
        "const"             { return token(CONST); }
        "extern"            { return token(EXTERN); }
        "unmasked"          { return token(UNMASKED); }
        "__attribute__"     { return token(ATTRIBUTE); }
        "__declspec"        { return token(DECLSPEC); }
        "template"          { return token(TEMPLATE); }
        "typename"          { return token(TYPENAME); }

        "if"                { return token(IF); }
        "cif"               { return token(IF, coherent); }
        "else"              { return token(ELSE); }
        "for"               { return token(FOR); }
        "cfor"              { return token(FOR); }
        "while"             { return token(WHILE); }
        "cwhile"            { return token(WHILE); }
        "do"                { return token(DO); }
        "cdo"               { return token(DO); }
        "foreach"           { return token(FOREACH); }
        "foreach_tiled"     { return token(FOREACH, tiled); }
        "foreach_active"    { return token(FOREACH_ACTIVE); }
        "foreach_unique"    { return token(FOREACH_UNIQUE); }
        "in"                { return token(IN); }
        "switch"            { return token(SWITCH); }
        "case"              { return token(CASE); }
        "default"           { return token(DEFAULT); }
        "goto"              { return token(GOTO); }
        "break"             { return token(BREAK); }
        "cbreak"            { return token(BREAK); }
        "continue"          { return token(CONTINUE); }
        "ccontinue"         { return token(CONTINUE); }
        "return"            { return token(RETURN); }
        "creturn"           { return token(RETURN); }
        "print"             { return token(PRINT); }
        "__assert"          { return token(ASSERT); }
        "sync"              { return token(SYNC); }
        "delete"            { return token(DELETE); }
        "#pragma unroll"    { return token(UNROLL, UnrollPragma::Fully); }
        "#pragma nounroll"  { return token(UNROLL, UnrollPragma::Never); }
        "#pragma unroll("   { --cursor; return token(UNROLL_BY); }

        "true"              { return token(BOOLEAN, true); }
        "false"             { return token(BOOLEAN, false); }
        "NULL"              { return token(NULL_POINTER); }
        "sizeof"            { return token(SIZEOF); }
        "new"               { return token(NEW); }
        "launch"            { return token(LAUNCH); }
        "__alloca"          { return token(ALLOCA); }
        "__offsetof"        { return token(OFFSETOF); }
        "invoke_sycl"       { return token(INVOKE_SYCL); }

        "__types"           { return token(TYPES); }
        "__like"            { return token(LIKE); }
        "__int_of"          { return token(TYPE_OPERATOR, TypeOperator::IntOf); }
        "__uint_of"         { return token(TYPE_OPERATOR, TypeOperator::UintOf); }
        "__float_of"        { return token(TYPE_OPERATOR, TypeOperator::FloatOf); }
        "__wider"           { return token(TYPE_OPERATOR, TypeOperator::Wider); }
        "__is_same"         { return token(IS_SAME); }
        "__is_varying"      { return token(TYPE_PREDICATE, Predicate::IsVarying); }
        "__is_signed"       { return token(TYPE_PREDICATE, Predicate::IsSigned); }
        "__is_floating"     { return token(TYPE_PREDICATE, Predicate::IsFloating); }
        "__has_feature_x86" { return token(TEXT_PREDICATE, Predicate::HasFeature); }
        "__option"          { return token(TEXT_PREDICATE, Predicate::Option); }

        name                { return token(NAME); }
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
