// What the grammar's actions call to make nodes.
#pragma once

#include "frontend/syntax/token_reader.h"
#include "frontend/syntax/values.h"

#include <memory>

namespace weft::syntax {

class Builder {
public:
    explicit Builder(const Input &input);

    Names names;
    TokenReader reader;
    Diagnostics &diagnostics;
    const Dialect dialect;
    /// The top-level declarations so far.
    List<const Declaration *> declarations{};
    List<llvm::StringRef> skippedNames{};

    template <typename T> T *make(T value = {}) {
        static_assert(std::is_trivially_destructible_v<T>);
        return new (arena.Allocate<T>()) T(value);
    }

    template <typename T> List<T> append(List<T> list, const std::type_identity_t<T> &item) {
        if (list.size == list.capacity) {
            list.capacity = std::max(2U, list.capacity * 2);
            T *grown = arena.Allocate<T>(list.capacity);
            std::uninitialized_copy_n(list.data, list.size, grown);
            list.data = grown;
        }
        std::construct_at(list.data + list.size++, item);
        return list;
    }

    template <typename T> List<T> append(List<T> list, List<T> more) {
        for (const T &item : llvm::ArrayRef<T>(more))
            list = append(list, item);
        return list;
    }

    template <typename T> List<T> listOf(const std::type_identity_t<T> &item) { return append(List<T>{}, item); }

    /// A node that covers `span`, which it makes one level deeper.
    template <typename T> T *node(Span &span) { return node<T>(span, span); }
    template <typename T> T *node(Span &span, const Span &caret) {
        deepen(span, caret.begin);
        T *result = make<T>();
        result->location = caret.begin;
        if constexpr (std::is_base_of_v<Expr, T>)
            result->range = {span.begin, span.end};
        return result;
    }

    // Expressions.
    Expr *integer(const Token &token);
    Expr *floating(const Token &token);
    /// The value of adjacent string literals.
    llvm::StringRef text(llvm::ArrayRef<Token> strings);
    Expr *name(Span &span, const Identifier &name, std::optional<llvm::ArrayRef<TemplateArgument>> arguments = {});
    Expr *unary(Span &span, const Span &caret, UnaryOperator op, const Expr *operand);
    Expr *binary(Span &span, const Span &caret, BinaryOperator op, const Expr *left, const Expr *right);
    Expr *assign(Span &span, const Span &caret, std::optional<BinaryOperator> op, const Expr *target,
                 const Expr *value);
    Expr *member(Span &span, const Span &caret, const Expr *base, const Identifier &name, bool isArrow);
    InitList *initList(Span &span, llvm::ArrayRef<const Expr *> elements);
    /// A list that does not initialize a variable.
    Expr *listAsValue(Expr *value);
    Expr *designated(Span &span, const Identifier &member, const Expr *index, const Expr *value);
    Expr *typedList(Span &span, const TypeName *type, const InitList *list);
    Expr *alignmentOf(Span &span, const TypeName *type);
    New *allocation(Span &span, Variability variability, const Specifiers &type);
    Expr *launch(Span &span, llvm::ArrayRef<const Expr *> counts, const Expr *call);
    Expr *predicate(Span &span, Predicate::Which which, llvm::ArrayRef<const TypeName *> types,
                    llvm::StringRef text = {});

    // Statements.
    Block *block(Span &span, llvm::ArrayRef<const Stmt *> statements);
    Stmt *branch(Span &span, If::Form form, const Expr *condition, const Stmt *whenTrue, const Stmt *whenFalse);
    Loop *loop(Span &span, const Expr *condition, const Stmt *body);
    Stmt *unroll(const UnrollPragma &pragma, Stmt *statement);

    // Types.
    BaseType *baseType(const Span &span, BaseType::Kind kind, llvm::ArrayRef<TemplateArgument> arguments = {});
    BaseType *structType(const Span &span, const StructSpecifier &specifier);
    BaseType *enumType(const Span &span, const EnumSpecifier &specifier);
    /// Declares the name after `struct` or `enum`, unless this only mentions one that is known.
    void declareTag(const Identifier &name, bool isDefinition);
    EnumeratorDefinition *enumerator(const Identifier &name, const Expr *value);
    Specifiers *modifier(const Span &span, Modifier which);
    Specifiers *linkage(const Span &span, llvm::StringRef language);
    Specifiers *specifiers(const Span &span);
    Specifiers *specifiers(const BaseType &type);
    List<Attribute> alignmentSpecifier(const Span &span, const Expr *bytes);
    /// Adds one specifier to those before it.
    Specifiers *merge(Specifiers *list, const Specifiers &next);
    void merge(Qualifiers &list, const Qualifiers &next, SourceLocation where);
    TypeName *typeName(Span &span, const Specifiers &specifiers, List<Derivation> outwards);

    // Declarations.
    OpenDeclarator *declarator(const Identifier &name, List<Derivation> outwards = {});
    List<Derivation> derive(List<Derivation> inner, llvm::ArrayRef<Derivation> outer);
    Parameter *parameter(Span &span, const Specifiers &specifiers, OpenDeclarator *declarator);
    Derivation *function(const Span &span, llvm::ArrayRef<const Parameter *> parameters);
    OpenDeclaration *declaration(Span &span, const Specifiers &specifiers);
    /// Adds a declarator. All but a member's come into scope.
    OpenDeclaration *declare(OpenDeclaration *declaration, OpenDeclarator *declarator, bool isMember = false);
    /// Gives the last declarator the attributes that follow it.
    OpenDeclaration *addAttributes(OpenDeclaration *declaration, llvm::ArrayRef<Attribute> attributes);
    OpenDeclarator *bitField(OpenDeclarator *declarator, const Expr *width);
    OpenDeclaration *staticAssertion(Span &span, const Expr *condition, llvm::StringRef message);
    /// Opens the scope of a function's parameters.
    Names::Scope beginBody(const Declaration &function);
    TemplateParameter *templateParameter(const Identifier &name, const TypeName *type);
    /// Closes the scope of a template's parameters, and leaves the function or the struct declared.
    OpenDeclaration *finishTemplate(const Span &span, Declaration::Kind kind, Names::Scope scope,
                                    OpenDeclaration *declaration);
    OpenDeclaration *typeSet(const Span &span, const Identifier &name, llvm::ArrayRef<const TypeName *> members);
    void addTopLevel(OpenDeclaration *declaration, bool hasCLinkage);

    // Recovery from errors. `span` is what the parser has discarded. These skip the rest of the construct, add what can
    // be kept of it to a list, and return false at the end of the input.
    bool abandonTopLevel(const Span &span, bool hasCLinkage);
    bool abandonMember(const Span &span, List<const Declaration *> &members);
    bool abandonStatement(Span &span, List<const Stmt *> &statements);

private:
    bool skipConstruct();
    OpenDeclaration *salvage(const Span &span);
    void skipName(llvm::StringRef name);
    void deepen(Span &span, SourceLocation where);
    llvm::ArrayRef<Derivation> inwards(List<Derivation> outwards);

    llvm::BumpPtrAllocator &arena;
    /// What was in scope after the last whole top-level declaration.
    Names::Scope fileScope = 0;
    bool isInTemplate = false;
    /// The last declaration to be given a declarator.
    OpenDeclaration *latest = nullptr;
};

} // namespace weft::syntax
