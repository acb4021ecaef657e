// The grammar, for Bison. Its actions only make nodes; token_reader.h has the rules that need more than LALR(1).

%require "3.8"
%language "c++"
%expect 0
%define api.namespace {weft::syntax}
%define api.parser.class {Grammar}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%locations
%param {Builder &b}

%code requires {
#include "frontend/syntax/values.h"

namespace weft::syntax {
class Builder;
}
}

%code provides {
namespace weft::syntax {
/// Gives the grammar its next token.
int yylex(Grammar::value_type *value, Span *span, Builder &builder);
}
}

%code {
#include "frontend/syntax/builder.h"

#define YYLLOC_DEFAULT(result, symbols, count) (result) = join(count, [&](int i) { return YYRHSLOC(symbols, i); })

// After an error, goes on from the end of the construct that `skip` has found, if there is one.
#define RESUME(skip) if (!(skip)) YYABORT; yyclearin; yyerrok

// Reads `Point p{1, 2}` as `Point p = {1, 2}`. One token of lookahead cannot tell that brace from a function's.
#define ALLOW_LIST_AFTER(declarator) if (!isFunction(*(declarator)) && b.reader.supplyEqualsBeforeList()) yyclearin

using enum weft::syntax::BinaryOperator;
using enum weft::syntax::UnaryOperator;
}

%token END 0
%token <const Identifier *> NAME TYPE_NAME TEMPLATE_NAME TYPE_TEMPLATE INTRINSIC ALIGNOF
%token <const Token *> STRING
%token <Expr *> INTEGER FLOATING
// The value of each of these is Token::detail.
%token <unsigned> NUMBER_TYPE MODIFIER VARIABILITY LIST_VARIABILITY TYPE_OPERATOR TYPE_PREDICATE TEXT_PREDICATE BOOLEAN
%token <unsigned> COMPOUND SHIFT ORDER EQUALITY IF FOREACH UNROLL '{'
%token VOID STRUCT ENUM MATRIX SOA CONST EXTERN UNMASKED ATTRIBUTE DECLSPEC TEMPLATE TYPENAME TYPES LIKE IS_SAME
%token ELSE FOR WHILE DO FOREACH_ACTIVE FOREACH_UNIQUE IN SWITCH CASE DEFAULT GOTO BREAK CONTINUE RETURN PRINT
%token ASSERT SYNC DELETE UNROLL_BY NULL_POINTER SIZEOF NEW LAUNCH ALLOCA INVOKE_SYCL AND OR INCREMENT
%token DECREMENT ARROW ELLIPSIS OFFSETOF
// With ALIGNOF, these are names or a colon until the token reader finds them where those cannot stand.
%token AUTO CONSTEXPR UNION STATIC_ASSERT ALIGNAS ENUM_BASE

// A phrase marked SHORTEST goes on if it can: `unsigned` takes a type's name, a type takes `<`, and `if` takes `else`.
%precedence SHORTEST
%precedence TYPE_NAME ELSE ATTRIBUTE
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' ORDER
%left SHIFT
%left '+' '-'
%left '*' '/' '%'

%nterm <const Identifier *> name tag
%nterm <List<Token>> strings
%nterm <Names::Scope> scope
%nterm <Expr *> primary postfix unary cast binary conditional assignment expression optional_expression
%nterm <Expr *> initializer value element designated designation member_path attribute_argument condition
%nterm <InitList *> braced
%nterm <If::Form> if_word
%nterm <bool> struct_or_union
%nterm <Foreach *> foreach
%nterm <New *> allocation
%nterm <List<const Expr *>> arguments argument_list initializers elements attribute_arguments launch_counts launch_grid
%nterm <Stmt *> statement substatement label for_start expression_statement declaration_statement
%nterm <Block *> block
%nterm <List<const Stmt *>> statements
%nterm <List<ForeachDimension>> dimensions
%nterm <ForeachDimension *> dimension range
%nterm <UnrollPragma *> unroll
%nterm <Specifiers *> specifiers typed modifiers modifier linkage
%nterm <Qualifiers *> qualifier qualifiers
%nterm <BaseType *> base_type simple_type element_type instance
%nterm <StructSpecifier *> struct_head
%nterm <List<Attribute>> attributes alignment attribute_list struct_attributes
%nterm <Attribute *> attribute
%nterm <List<const Declaration *>> members
%nterm <List<EnumeratorDefinition>> enumerators
%nterm <EnumeratorDefinition *> enumerator
%nterm <TypeName *> type_name enum_base
%nterm <List<const TypeName *>> type_names
%nterm <List<TemplateArgument>> template_arguments template_argument_list
%nterm <TemplateArgument *> template_argument
%nterm <List<TemplateParameter>> template_parameters
%nterm <TemplateParameter *> template_parameter plain_template_parameter
%nterm <OpenDeclarator *> declarator indirect_declarator function_declarator member_declarator
%nterm <Derivation *> indirection suffix
%nterm <List<Derivation>> suffixes optional_suffixes abstract indirect_abstract optional_abstract
%nterm <List<const Parameter *>> parameters
%nterm <Parameter *> parameter plain_parameter
%nterm <OpenDeclaration *> top_level definition declaration declarators declarators_head member_declarators
%nterm <OpenDeclaration *> static_assertion

%%

// Files.

file:
  %empty
| file top_level                                { b.addTopLevel($2, false); }
| file linkage '{' c_declarations '}'
| file ';'
| file error                                    { RESUME(b.abandonTopLevel(@2, false)); }
;

c_declarations:
  %empty
| c_declarations definition                     { b.addTopLevel($2, true); }
| c_declarations ';'
| c_declarations error                          { RESUME(b.abandonTopLevel(@2, true)); }
;

top_level:
  definition
| TEMPLATE '<' scope template_parameters '>' definition
                                                { $$ = b.finishTemplate(@$, Declaration::Template, $3, $6);
                                                  $$->templateParameters = $4; }
| TEMPLATE '<' scope '>' definition             { $$ = b.finishTemplate(@$, Declaration::Specialization, $3, $5); }
| TEMPLATE scope declaration                    { $$ = b.finishTemplate(@$, Declaration::Instantiation, $2, $3); }
| TYPES name '=' type_names ';'                 { $$ = b.typeSet(@$, *$2, $4); }
;

definition:
  declaration
| declarators_head <Names::Scope>{ $$ = b.beginBody(*$1); } block
                                                { b.names.close($2); $$->body = $3; }
;

template_parameters:
  template_parameter                            { $$ = b.listOf<TemplateParameter>(*$1); }
| template_parameters ',' template_parameter    { $$ = b.append($1, *$3); }
;

template_parameter:
  plain_template_parameter
| plain_template_parameter '=' template_argument
                                                { b.dialect.useAddition(@2.begin, "a default template argument");
                                                  $$->defaultArgument = $3; }
;

plain_template_parameter:
  TYPENAME name                                 { $$ = b.templateParameter(*$2, nullptr); }
| specifiers name                               { $$ = b.templateParameter(*$2, b.typeName(@1, *$1, {})); }
;

scope: %empty                                   { $$ = b.names.open(); };

name: NAME | TYPE_NAME | ALIGNOF;

// Declarations.

declaration:
  specifiers ';'                                { $$ = b.declaration(@$, *$1); }
| declarators ';'
| static_assertion
;

static_assertion:
  STATIC_ASSERT '(' conditional ')' ';'         { $$ = b.staticAssertion(@$, $3, ""); }
| STATIC_ASSERT '(' conditional ',' strings ')' ';'
                                                { $$ = b.staticAssertion(@$, $3, b.text($5)); }
;

declarators:
  declarators_head
| declarators_head '=' initializer              { $$->list.data[$$->list.size - 1].initializer = $3; }
;

// A name is in scope in its own initializer, so this ends before it.
declarators_head:
  specifiers declarator                         { $$ = b.declare(b.declaration(@$, *$1), $2); ALLOW_LIST_AFTER($2); }
| specifiers function_declarator                { $$ = b.declare(b.declaration(@$, *$1), $2); }
| declarators ',' declarator                    { $$ = b.declare($1, $3); ALLOW_LIST_AFTER($3); }
| declarators_head attributes                   { $$ = b.addAttributes($1, $2); }
;

initializer:
  assignment
| braced                                        { $$ = $1; }
;

braced:
  '{' '}'                                       { $$ = b.initList(@$, {}); }
| '{' elements optional_comma '}'               { $$ = b.initList(@$, $2); }
;

elements:
  element                                       { $$ = b.listOf<const Expr *>($1); }
| elements ',' element                          { $$ = b.append($1, $3); }
;

element: initializer | designated;

designated:
  '.' NAME designation                          { $$ = b.designated(@$, *$2, nullptr, $3); }
| '[' conditional ']' designation               { $$ = b.designated(@$, {}, $2, $4); }
;

designation:
  '=' initializer                               { $$ = $2; }
| braced                                        { $$ = $1; }
| designated
;

initializers:
  initializer                                   { $$ = b.listOf<const Expr *>($1); }
| initializers ',' initializer                  { $$ = b.append($1, $3); }
;

optional_comma: %empty | ',';

declarator:
  name optional_suffixes                        { $$ = b.declarator(*$1, $2); }
| '(' NAME optional_suffixes ')' optional_suffixes
                                                { $$ = b.declarator(*$2, b.derive($3, $5)); }
| '(' indirect_declarator ')' optional_suffixes { $$ = $2; $$->outwards = b.derive($$->outwards, $4); }
| indirect_declarator
;

indirect_declarator:
  indirection declarator                        { $$ = $2; $$->outwards = b.derive($$->outwards, *$1); }
;

// That of a specialization or an explicit instantiation.
function_declarator:
  TEMPLATE_NAME template_arguments suffixes     { $$ = b.declarator(*$1, $3);
                                                  $$->hasTemplateArguments = true;
                                                  $$->templateArguments = $2; }
| indirection function_declarator               { $$ = $2; $$->outwards = b.derive($$->outwards, *$1); }
;

abstract:
  suffixes
| '(' indirect_abstract ')' optional_suffixes   { $$ = b.derive($2, $4); }
| indirect_abstract
;

indirect_abstract: indirection optional_abstract { $$ = b.derive($2, *$1); };

optional_abstract: %empty { $$ = {}; } | abstract;

indirection:
  '*' qualifiers                                { $$ = b.make<Derivation>({Derivation::Pointer, @1.begin, *$2}); }
| '&' qualifiers                                { $$ = b.make<Derivation>({Derivation::Reference, @1.begin, *$2}); }
;

suffixes:
  suffix                                        { $$ = b.derive({}, *$1); }
| suffixes suffix                               { $$ = b.derive($1, *$2); }
;

optional_suffixes: %empty { $$ = {}; } | suffixes;

suffix:
  '[' ']'                                       { $$ = b.make<Derivation>({Derivation::Array, @1.begin}); }
| '[' conditional ']'                           { $$ = b.make<Derivation>({Derivation::Array, @1.begin, {}, $2}); }
| '(' ')'                                       { $$ = b.function(@$, {}); }
| '(' parameters ')'                            { $$ = b.function(@$, $2); }
;

parameters:
  parameter                                     { $$ = b.listOf<const Parameter *>($1); }
| parameters ',' parameter                      { $$ = b.append($1, $3); }
;

parameter:
  plain_parameter
| plain_parameter '=' initializer               { $$->declarator.initializer = $3; }
;

plain_parameter:
  specifiers declarator                         { $$ = b.parameter(@$, *$1, $2); }
| specifiers optional_abstract                  { $$ = b.parameter(@$, *$1, b.declarator({"", @1.begin}, $2)); }
;

// Types.

type_name: specifiers optional_abstract         { $$ = b.typeName(@$, *$1, $2); };

type_names:
  type_name                                     { $$ = b.listOf<const TypeName *>($1); }
| type_names ',' type_name                      { $$ = b.append($1, $3); }
;

specifiers:
  typed %prec SHORTEST
| modifiers %prec SHORTEST                      { $$->base = *b.baseType(@$, BaseType::Number); }
;

typed:
  base_type                                     { $$ = b.specifiers(*$1); }
| modifiers base_type                           { $$->base = *$2; }
| typed modifier                                { $$ = b.merge($1, *$2); }
;

modifiers:
  modifier
| modifiers modifier                            { $$ = b.merge($1, *$2); }
;

modifier:
  MODIFIER                                      { $$ = b.modifier(@$, Modifier($1)); }
| EXTERN                                        { $$ = b.specifiers(@$); $$->storage = Specifiers::Extern; }
| linkage
| UNMASKED                                      { $$ = b.specifiers(@$); $$->isUnmasked = true; }
| CONSTEXPR                                     { $$ = b.specifiers(@$); $$->isConstexpr = true; }
| qualifier                                     { $$ = b.specifiers(@$); $$->qualifiers = *$1; }
| alignment                                     { $$ = b.specifiers(@$); $$->attributes = $1; }
| attributes                                    { $$ = b.specifiers(@$); $$->attributes = $1; }
| DECLSPEC '(' hints ')'                        { $$ = b.specifiers(@$); }
;

// Such as `safe` and `cost1`, which the optimiser works out for itself.
hints: name {} | hints ',' name;

linkage: EXTERN STRING                          { $$ = b.linkage(@$, b.text(*$2)); };

qualifier:
  CONST                                         { $$ = b.make<Qualifiers>({.isConst = true}); }
| VARIABILITY                                          { $$ = b.make<Qualifiers>({.variability = Variability($1)}); }
| SOA '<' conditional '>'                       { $$ = b.make<Qualifiers>({.variability = Variability::Soa, .soaWidth = $3}); }
;

qualifiers:
  %empty                                        { $$ = b.make<Qualifiers>(); }
| qualifiers qualifier                          { b.merge(*$$, *$2, @2.begin); }
;

attributes: ATTRIBUTE '(' '(' attribute_list ')' ')' { $$ = $4; };

alignment:
  ALIGNAS '(' conditional ')'                   { $$ = b.alignmentSpecifier(@$, $3); }
| ALIGNAS '(' type_name ')'                     { $$ = b.alignmentSpecifier(@$, b.alignmentOf(@3, $3)); }
;

attribute_list:
  attribute                                     { $$ = b.listOf<Attribute>(*$1); }
| attribute_list ',' attribute                  { $$ = b.append($1, *$3); }
;

attribute:
  name                                          { $$ = b.make<Attribute>({*$1}); }
| name '(' ')'                                  { $$ = b.make<Attribute>({*$1}); }
| name '(' attribute_arguments ')'              { $$ = b.make<Attribute>({*$1, $3}); }
;

attribute_arguments:
  attribute_argument                            { $$ = b.listOf<const Expr *>($1); }
| attribute_arguments ',' attribute_argument    { $$ = b.append($1, $3); }
;

attribute_argument:
  conditional
| strings                                       { auto *e = b.node<String>(@$); e->value = b.text($1); $$ = e; }
;

base_type:
  VOID                                          { $$ = b.baseType(@$, BaseType::Void); }
| AUTO                                          { $$ = b.baseType(@$, BaseType::Auto); }
| simple_type
| struct_or_union struct_attributes instance    { $$ = $3; }
| struct_or_union struct_attributes NAME        { b.declareTag(*$3, false);
                                                  $$ = b.structType(@$, {*$3, false, {}, $2, $1}); }
| struct_head '{' members '}'                   { $1->members = $3; $1->packing = $2; $$ = b.structType(@$, *$1); }
| ENUM NAME                                     { b.declareTag(*$2, false); $$ = b.enumType(@$, {*$2}); }
| ENUM tag enum_base '{' enumerators optional_comma '}'
                                                { $$ = b.enumType(@$, {*$2, true, $5, $3}); }
| MATRIX template_arguments                     { $$ = b.baseType(@$, BaseType::Matrix, $2); }
;

// This is what can stand before a list in braces.
simple_type:
  element_type %prec SHORTEST
| element_type '<' conditional '>'              { $$->vectorLength = $3; }
| instance
;

instance: TYPE_TEMPLATE template_arguments      { $$ = b.baseType(@$, BaseType::Instance, $2); $$->name = $1->text; };

enum_base:
  %empty                                        { $$ = nullptr; }
| ENUM_BASE element_type                        { $$ = b.typeName(@2, *b.specifiers(*$2), {}); }
| ENUM_BASE MODIFIER                            { auto *s = b.modifier(@2, Modifier($2));
                                                  s->base = *b.baseType(@2, BaseType::Number);
                                                  $$ = b.typeName(@2, *s, {}); }
| ENUM_BASE MODIFIER element_type               { auto *s = b.modifier(@2, Modifier($2));
                                                  s->base = *$3; $$ = b.typeName(@2, *s, {}); }
;

element_type:
  NUMBER_TYPE                                   { $$ = b.baseType(@$, BaseType::Number); $$->scalar = Scalar($1); }
| TYPE_NAME                                     { $$ = b.baseType(@$, BaseType::Named); $$->name = $1->text; }
| LIKE '(' type_name ',' type_name ')'          { $$ = b.baseType(@$, BaseType::Computed, {{.type = $3}, {.type = $5}}); }
| TYPE_OPERATOR '(' type_name ')'               { $$ = b.baseType(@$, BaseType::Computed, TemplateArgument{$3});
                                                  $$->typeOperator = TypeOperator($1); }
;

// The name, if any, of a struct or an enum that is being defined.
tag:
  %empty                                        { $$ = b.make<Identifier>({"", @$.begin}); }
| NAME                                          { b.declareTag(*$1, true); }
;

struct_or_union: STRUCT { $$ = false; } | UNION { $$ = true; };

struct_head: struct_or_union struct_attributes tag
                                                { b.reader.expectMembers();
                                                  $$ = b.make<StructSpecifier>({*$3, true, {}, $2, $1}); };

struct_attributes:
  %empty                                        { $$ = {}; }
| struct_attributes attributes                  { $$ = b.append($1, $2); }
| struct_attributes alignment                   { $$ = b.append($1, $2); }
;

members:
  %empty                                        { $$ = {}; }
| members member_declarators ';'                { $$ = b.append($1, $2); }
| members specifiers ';'                        { $$ = b.append($1, b.declaration(@2, *$2)); }
| members static_assertion                      { $$ = b.append($1, $2); }
| members ';'
| members error                                 { RESUME(b.abandonMember(@2, $$)); }
;

member_declarators:
  specifiers member_declarator                  { $$ = b.declare(b.declaration(@$, *$1), $2, /*isMember=*/true); }
| member_declarators ',' member_declarator      { $$ = b.declare($1, $3, /*isMember=*/true); }
| member_declarators attributes                 { $$ = b.addAttributes($1, $2); }
;

member_declarator:
  declarator
| declarator ':' conditional                    { $$ = b.bitField($1, $3); }
| ':' conditional                               { $$ = b.bitField(b.declarator({"", @1.begin}), $2); }
;

enumerators:
  enumerator                                    { $$ = b.listOf<EnumeratorDefinition>(*$1); }
| enumerators ',' enumerator                    { $$ = b.append($1, *$3); }
;

enumerator:
  name                                          { $$ = b.enumerator(*$1, nullptr); }
| name '=' conditional                          { $$ = b.enumerator(*$1, $3); }
;

template_arguments:
  '<' '>'                                       { $$ = {}; }
| '<' template_argument_list '>'                { $$ = $2; }
;

template_argument_list:
  template_argument                             { $$ = b.listOf<TemplateArgument>(*$1); }
| template_argument_list ',' template_argument  { $$ = b.append($1, *$3); }
;

template_argument:
  type_name                                     { $$ = b.make<TemplateArgument>({.type = $1}); }
| conditional                                   { $$ = b.make<TemplateArgument>({.value = $1}); }
;

// Statements.

block: '{' scope statements '}'                 { b.names.close($2); $$ = b.block(@$, $3); };

statements:
  %empty                                        { $$ = {}; }
| statements statement                          { $$ = b.append($1, $2); }
| statements label                              { $$ = b.append($1, $2); }
| statements error                              { RESUME(b.abandonStatement(@2, $$)); }
;

substatement:
  statement
| label substatement                            { $$ = b.block(@$, b.append(b.listOf<const Stmt *>($1), $2)); }
;

label:
  name ':'                                      { auto *s = b.node<Label>(@$); s->name = $1->text; $$ = s; }
| CASE conditional ':'                          { auto *s = b.node<Case>(@$); s->value = $2; $$ = s; }
| DEFAULT ':'                                   { $$ = b.node<Case>(@$); }
;

statement:
  ';'                                           { $$ = b.node<Empty>(@$); }
| block                                         { $$ = $1; }
| declaration_statement
| expression_statement
| if_word condition substatement %prec SHORTEST { $$ = b.branch(@$, $1, $2, $3, nullptr); }
| if_word condition substatement ELSE substatement
                                                { $$ = b.branch(@$, $1, $2, $3, $5); }
| SWITCH condition substatement                 { auto *s = b.node<Switch>(@$); s->selector = $2; s->body = $3; $$ = s; }
| WHILE condition substatement                  { $$ = b.loop(@$, $2, $3); }
| DO substatement WHILE condition ';'           { auto *s = b.loop(@$, $4, $2); s->testsFirst = false; $$ = s; }
| FOR '(' scope for_start optional_expression ';' optional_expression ')' substatement
                                                { b.names.close($3);
                                                  auto *s = b.loop(@$, $5, $9); s->init = $4; s->step = $7; $$ = s; }
| foreach                                       { $$ = $1; }
| LAUNCH foreach                                { b.dialect.useAddition(@1.begin, "'launch foreach'");
                                                  $2->isLaunched = true; $2->location = @1.begin; $$ = $2; }
| FOREACH_ACTIVE '(' scope name ')' { b.names.declare($4->text, NameKind::Value); } substatement
                                                { b.names.close($3);
                                                  auto *s = b.node<ForeachActive>(@$);
                                                  s->lane = *$4; s->body = $7; $$ = s; }
| FOREACH_UNIQUE '(' scope name IN expression ')' { b.names.declare($4->text, NameKind::Value); } substatement
                                                { b.names.close($3);
                                                  auto *s = b.node<ForeachUnique>(@$);
                                                  s->value = *$4; s->values = $6; s->body = $9; $$ = s; }
| unroll statement                              { $$ = b.unroll(*$1, $2); }
| UNMASKED block                                { auto *s = b.node<Unmasked>(@$); s->body = $2; $$ = s; }
| GOTO name ';'                                 { auto *s = b.node<Goto>(@$); s->label = *$2; $$ = s; }
| BREAK ';'                                     { $$ = b.node<Break>(@$); }
| CONTINUE ';'                                  { $$ = b.node<Continue>(@$); }
| RETURN optional_expression ';'                { auto *s = b.node<Return>(@$); s->value = $2; $$ = s; }
| RETURN braced ';'                             { auto *s = b.node<Return>(@$); s->value = b.listAsValue($2); $$ = s; }
| PRINT '(' strings ')' ';'                     { auto *s = b.node<Print>(@$); s->format = b.text($3); $$ = s; }
| PRINT '(' strings ',' argument_list ')' ';'   { auto *s = b.node<Print>(@$);
                                                  s->format = b.text($3); s->arguments = $5; $$ = s; }
| ASSERT '(' strings ',' expression ')' ';'     { auto *s = b.node<Assert>(@$);
                                                  s->text = b.text($3); s->condition = $5; $$ = s; }
| SYNC ';'                                      { $$ = b.node<Sync>(@$); }
| DELETE optional_brackets expression ';'       { auto *s = b.node<Delete>(@$); s->pointer = $3; $$ = s; }
;

if_word:
  IF                                            { $$ = $1 ? If::Coherent : If::Plain; }
| IF CONSTEXPR                                  { $$ = If::Constexpr; }
;

foreach: FOREACH '(' scope dimensions ')' substatement
                                                { b.names.close($3);
                                                  $$ = b.node<Foreach>(@$);
                                                  $$->isTiled = $1; $$->dimensions = $4; $$->body = $6; };

declaration_statement: declaration              { auto *s = b.node<Declare>(@$); s->declaration = $1; $$ = s; };

expression_statement: expression ';'            { auto *s = b.node<Evaluate>(@$); s->expr = $1; $$ = s; };

condition: '(' expression ')'                   { $$ = $2; };

for_start: ';' { $$ = nullptr; } | declaration_statement | expression_statement;

optional_expression: %empty { $$ = nullptr; } | expression;

optional_brackets: %empty | '[' ']';

dimensions:
  dimension                                     { $$ = b.listOf<ForeachDimension>(*$1); }
| dimensions ',' dimension                      { $$ = b.append($1, *$3); }
;

dimension:
  range
| specifiers range                              { b.dialect.useAddition(@1.begin, "a type on the index of a foreach");
                                                  $$ = $2; $$->type = b.typeName(@1, *$1, {}); }
;

range: name '=' assignment ELLIPSIS assignment
                                                { b.names.declare($1->text, NameKind::Value);
                                                  $$ = b.make<ForeachDimension>({*$1, $3, $5}); };

unroll:
  UNROLL                                        { $$ = b.make<UnrollPragma>({UnrollPragma::Kind($1), @1.begin}); }
| UNROLL_BY '(' conditional ')'                 { $$ = b.make<UnrollPragma>({UnrollPragma::ByCount, @1.begin, $3}); }
;

strings:
  STRING                                        { $$ = b.listOf<Token>(*$1); }
| strings STRING                                { $$ = b.append($1, *$2); }
;

// Expressions.

expression:
  assignment
| expression ',' assignment                     { $$ = b.binary(@$, @2, Comma, $1, $3); }
;

assignment:
  conditional
| conditional '=' value                         { $$ = b.assign(@$, @2, std::nullopt, $1, $3); }
| conditional COMPOUND value                    { $$ = b.assign(@$, @2, BinaryOperator($2), $1, $3); }
;

// Something that has a type to take, so that it may be a list.
value: initializer                              { $$ = b.listAsValue($1); };

conditional:
  binary
| binary '?' expression ':' conditional         { auto *e = b.node<Conditional>(@$, @2);
                                                  e->condition = $1; e->whenTrue = $3; e->whenFalse = $5; $$ = e; }
;

// A `>` that closes no angle bracket comes as an ORDER.
binary:
  cast
| binary SHIFT binary                           { $$ = b.binary(@$, @2, BinaryOperator($2), $1, $3); }
| binary '<' binary                             { $$ = b.binary(@$, @2, Less, $1, $3); }
| binary ORDER binary                           { $$ = b.binary(@$, @2, BinaryOperator($2), $1, $3); }
| binary EQUALITY binary                        { $$ = b.binary(@$, @2, BinaryOperator($2), $1, $3); }
| binary '&' binary                             { $$ = b.binary(@$, @2, And, $1, $3); }
| binary '^' binary                             { $$ = b.binary(@$, @2, Xor, $1, $3); }
| binary '|' binary                             { $$ = b.binary(@$, @2, Or, $1, $3); }
| binary AND binary                             { $$ = b.binary(@$, @2, LogicalAnd, $1, $3); }
| binary OR binary                              { $$ = b.binary(@$, @2, LogicalOr, $1, $3); }
| binary '+' binary                             { $$ = b.binary(@$, @2, Add, $1, $3); }
| binary '-' binary                             { $$ = b.binary(@$, @2, Subtract, $1, $3); }
| binary '*' binary                             { $$ = b.binary(@$, @2, Multiply, $1, $3); }
| binary '/' binary                             { $$ = b.binary(@$, @2, Divide, $1, $3); }
| binary '%' binary                             { $$ = b.binary(@$, @2, Remainder, $1, $3); }
;

cast:
  unary
| '(' type_name ')' cast                        { auto *e = b.node<Cast>(@$); e->type = $2; e->operand = $4; $$ = e; }
;

unary:
  postfix
| INCREMENT unary                               { $$ = b.unary(@$, @1, PreIncrement, $2); }
| DECREMENT unary                               { $$ = b.unary(@$, @1, PreDecrement, $2); }
| '+' cast                                      { $$ = b.unary(@$, @1, Plus, $2); }
| '-' cast                                      { $$ = b.unary(@$, @1, Negate, $2); }
| '!' cast                                      { $$ = b.unary(@$, @1, Not, $2); }
| '~' cast                                      { $$ = b.unary(@$, @1, Complement, $2); }
| '*' cast                                      { $$ = b.unary(@$, @1, Dereference, $2); }
| '&' cast                                      { $$ = b.unary(@$, @1, AddressOf, $2); }
| SIZEOF unary                                  { auto *e = b.node<Sizeof>(@$); e->operand = $2; $$ = e; }
| SIZEOF '(' type_name ')'                      { auto *e = b.node<Sizeof>(@$); e->type = $3; $$ = e; }
| ALIGNOF '(' type_name ')'                     { b.dialect.useAddition(@1.begin, "'alignof'");
                                                  $$ = b.alignmentOf(@$, $3); }
| allocation                                    { $$ = $1; }
| allocation '[' expression ']'                 { $1->count = $3; $1->range.setEnd(@4.end); ++@$.depth; $$ = $1; }
| allocation '(' initializers ')'               { $1->initializers = b.initList(@$, $3); $1->range.setEnd(@4.end); $$ = $1; }
| LAUNCH launch_counts postfix                  { $$ = b.launch(@$, $2, $3); }
;

allocation:
  NEW specifiers                                { $$ = b.allocation(@$, Variability::Unbound, *$2); }
| VARIABILITY NEW specifiers                    { $$ = b.allocation(@$, Variability($1), *$3); }
;

launch_counts:
  %empty                                        { $$ = {}; }
| '[' assignment ',' argument_list ']'          { $$ = b.append($4, $2); std::rotate($$.data, $$.data + $4.size, $$.data + $$.size); }
| launch_grid                                   { std::reverse($$.data, $$.data + $$.size); }
;

launch_grid:
  '[' assignment ']'                            { $$ = b.listOf<const Expr *>($2); }
| launch_grid '[' assignment ']'                { $$ = b.append($1, $3); }
;

postfix:
  primary
| postfix '[' expression ']'                    { auto *e = b.node<Index>(@$); e->base = $1; e->index = $3; $$ = e; }
| postfix '(' arguments ')'                     { auto *e = b.node<Call>(@$); e->callee = $1; e->arguments = $3; $$ = e; }
| postfix '.' NAME                              { $$ = b.member(@$, @3, $1, *$3, /*isArrow=*/false); }
| postfix ARROW NAME                            { $$ = b.member(@$, @3, $1, *$3, /*isArrow=*/true); }
| postfix INCREMENT                             { $$ = b.unary(@$, @2, PostIncrement, $1); }
| postfix DECREMENT                             { $$ = b.unary(@$, @2, PostDecrement, $1); }
;

arguments: %empty { $$ = {}; } | argument_list;

argument_list:
  value                                         { $$ = b.listOf<const Expr *>($1); }
| argument_list ',' value                       { $$ = b.append($1, $3); }
;

member_path:
  name                                          { $$ = b.member(@$, @1, nullptr, *$1, /*isArrow=*/false); }
| member_path '.' NAME                          { $$ = b.member(@$, @3, $1, *$3, /*isArrow=*/false); }
| member_path '[' expression ']'                { auto *e = b.node<Index>(@$); e->base = $1; e->index = $3; $$ = e; }
;

primary:
  NAME                                          { $$ = b.name(@$, *$1); }
| TEMPLATE_NAME template_arguments              { $$ = b.name(@$, *$1, $2); }
| INTEGER
| FLOATING
| BOOLEAN                                       { auto *e = b.node<Boolean>(@$); e->value = $1; $$ = e; }
| NULL_POINTER                                  { $$ = b.node<Null>(@$); }
| '(' expression ')'                            { $$ = $2; }
| simple_type braced                            { $$ = b.typedList(@$, b.typeName(@1, *b.specifiers(*$1), {}), $2); }
| LIST_VARIABILITY simple_type braced           { auto *s = b.specifiers(*$2); s->qualifiers.variability = Variability($1);
                                                  $$ = b.typedList(@$, b.typeName(@2, *s, {}), $3); }
| '(' type_name ')' braced                      { $$ = b.typedList(@$, $2, $4); }
| OFFSETOF '(' type_name ',' member_path ')'    { auto *e = b.node<Offsetof>(@$); e->type = $3; e->path = $5; $$ = e; }
| ALLOCA '(' assignment ')'                     { auto *e = b.node<Alloca>(@$); e->bytes = $3; $$ = e; }
| INTRINSIC '(' arguments ')'                   { auto *e = b.node<IntrinsicCall>(@$);
                                                  e->name = $1->text.drop_front(); e->arguments = $3; $$ = e; }
| IS_SAME '(' type_name ',' type_name ')'       { $$ = b.predicate(@$, Predicate::IsSame, {$3, $5}); }
| TYPE_PREDICATE '(' type_name ')'              { $$ = b.predicate(@$, Predicate::Which($1), {$3}); }
| TEXT_PREDICATE '(' strings ')'                { $$ = b.predicate(@$, Predicate::Which($1), {}, b.text($3)); }
;
