// Makes the nodes of expressions and statements.
#include "frontend/syntax/builder.h"
#include "frontend/syntax/keywords.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/literals.h"

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(TreeTooDeep, Error,
                "operators and statements are chained or nested more than {0} deep; split this code", unsigned);
WEFT_DIAGNOSTIC(LaunchWithoutCall, Error, "'launch' needs a call to a task, as in 'launch f(x)'");
WEFT_DIAGNOSTIC(TooManyLaunchCounts, Error, "'launch' takes at most three counts");
WEFT_DIAGNOSTIC(UnrollWithoutLoop, Error, "a loop must follow this pragma");
WEFT_DIAGNOSTIC(UnrollTwice, Error, "this loop already has a pragma on unrolling");
WEFT_DIAGNOSTIC(UnrollIgnored, Warning,
                "'foreach_active' and 'foreach_unique' are not unrolled; this pragma is ignored");

} // namespace

Builder::Builder(const Input &input)
    : reader(input, names), diagnostics(input.diagnostics), dialect(input.dialect), arena(input.arena) {
    for (const llvm::StringRef name : kPredefinedTypes)
        names.declare(name, NameKind::Type);
    fileScope = names.open();
}

void Builder::deepen(Span &span, SourceLocation where) {
    if (++span.depth <= kMaxTreeDepth)
        return;
    diagnostics.report(where, TreeTooDeep, kMaxTreeDepth);
    diagnostics.giveUp();
    span.depth = 0;
}

Expr *Builder::integer(const Token &token) {
    Span span{token.location, token.location};
    auto *result = node<Integer>(span);
    readInteger(token, *result, diagnostics);
    return result;
}

Expr *Builder::floating(const Token &token) {
    Span span{token.location, token.location};
    auto *result = node<Floating>(span);
    readFloating(token, *result);
    return result;
}

llvm::StringRef Builder::text(llvm::ArrayRef<Token> strings) {
    std::string result;
    for (const Token &string : strings)
        result += readString(string, diagnostics);
    return llvm::StringSaver(arena).save(result);
}

Expr *Builder::name(Span &span, const Identifier &name, std::optional<llvm::ArrayRef<TemplateArgument>> arguments) {
    auto *result = node<Name>(span);
    result->text = name.text;
    result->hasTemplateArguments = arguments.has_value();
    if (arguments)
        result->templateArguments = *arguments;
    return result;
}

Expr *Builder::unary(Span &span, const Span &caret, UnaryOperator op, const Expr *operand) {
    auto *result = node<Unary>(span, caret);
    result->op = op;
    result->operand = operand;
    return result;
}

Expr *Builder::binary(Span &span, const Span &caret, BinaryOperator op, const Expr *left, const Expr *right) {
    auto *result = node<Binary>(span, caret);
    result->op = op;
    result->left = left;
    result->right = right;
    return result;
}

Expr *Builder::assign(Span &span, const Span &caret, std::optional<BinaryOperator> op, const Expr *target,
                      const Expr *value) {
    auto *result = node<Assign>(span, caret);
    result->isCompound = op.has_value();
    result->op = op.value_or(BinaryOperator::Add);
    result->target = target;
    result->value = value;
    return result;
}

Expr *Builder::member(Span &span, const Span &caret, const Expr *base, const Identifier &name, bool isArrow) {
    auto *result = node<Member>(span, caret);
    result->base = base;
    result->name = name.text;
    result->isArrow = isArrow;
    return result;
}

InitList *Builder::initList(Span &span, llvm::ArrayRef<const Expr *> elements) {
    auto *result = node<InitList>(span);
    result->elements = elements;
    return result;
}

Expr *Builder::listAsValue(Expr *value) {
    if (llvm::isa<InitList>(value))
        dialect.useAddition(value->location, "a list in braces as a value");
    return value;
}

Expr *Builder::designated(Span &span, const Identifier &member, const Expr *index, const Expr *value) {
    dialect.useAddition(span.begin, "a designator");
    auto *result = node<Designated>(span);
    result->member = member;
    result->index = index;
    result->value = value;
    return result;
}

Expr *Builder::typedList(Span &span, const TypeName *type, const InitList *list) {
    dialect.useAddition(list->location, "a list in braces as a value");
    auto *result = node<TypedList>(span);
    result->type = type;
    result->list = list;
    return result;
}

Expr *Builder::alignmentOf(Span &span, const TypeName *type) {
    auto *result = node<Sizeof>(span);
    result->type = type;
    result->isAlignment = true;
    return result;
}

New *Builder::allocation(Span &span, Variability variability, const Specifiers &type) {
    auto *result = node<New>(span);
    result->variability = variability;
    result->type = make<TypeName>({.specifiers = type});
    return result;
}

Expr *Builder::launch(Span &span, llvm::ArrayRef<const Expr *> counts, const Expr *call) {
    auto *result = node<Launch>(span);
    result->counts = counts;
    result->call = llvm::dyn_cast<Call>(call);
    if (!result->call)
        diagnostics.report({call->location, call->range}, LaunchWithoutCall);
    else if (counts.size() > 3)
        diagnostics.report(span.begin, TooManyLaunchCounts);
    else
        return result;
    return node<Broken>(span);
}

Expr *Builder::predicate(Span &span, Predicate::Which which, llvm::ArrayRef<const TypeName *> types,
                         llvm::StringRef text) {
    auto *result = node<Predicate>(span);
    result->which = which;
    result->types = types.copy(arena);
    result->text = text;
    return result;
}

Block *Builder::block(Span &span, llvm::ArrayRef<const Stmt *> statements) {
    auto *result = node<Block>(span);
    result->statements = statements;
    result->end = span.end;
    return result;
}

Stmt *Builder::branch(Span &span, If::Form form, const Expr *condition, const Stmt *whenTrue, const Stmt *whenFalse) {
    auto *result = node<If>(span);
    result->form = form;
    result->condition = condition;
    result->whenTrue = whenTrue;
    result->whenFalse = whenFalse;
    return result;
}

Loop *Builder::loop(Span &span, const Expr *condition, const Stmt *body) {
    auto *result = node<Loop>(span);
    result->condition = condition;
    result->body = body;
    return result;
}

Stmt *Builder::unroll(const UnrollPragma &pragma, Stmt *statement) {
    UnrollPragma *slot = nullptr;
    if (auto *loop = llvm::dyn_cast<Loop>(statement))
        slot = &loop->unroll;
    else if (auto *foreach = llvm::dyn_cast<Foreach>(statement))
        slot = &foreach->unroll;

    if (llvm::isa<ForeachActive, ForeachUnique>(statement))
        diagnostics.report(pragma.location, UnrollIgnored);
    else if (!slot)
        diagnostics.report(pragma.location, UnrollWithoutLoop);
    else if (slot->kind != UnrollPragma::Absent)
        diagnostics.report(slot->location, UnrollTwice);
    else
        *slot = pragma;
    return statement;
}

} // namespace weft::syntax
