// Makes the nodes of types and declarations, and keeps the table of names up to date.
#include "frontend/syntax/builder.h"
#include "frontend/syntax/limits.h"

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(TwoVariabilities, Error, "a type can have only one of 'uniform', 'varying' and 'soa'");
WEFT_DIAGNOSTIC(TwoStorageClasses, Error,
                "a declaration can have only one of 'static', 'extern', 'extern \"C\"' and 'typedef'");
WEFT_DIAGNOSTIC(SignedAndUnsigned, Error, "a type cannot be both 'signed' and 'unsigned'");
WEFT_DIAGNOSTIC(UnknownLinkage, Error, "unsupported linkage \"{0}\"; the only one is \"C\"", llvm::StringRef);
WEFT_DIAGNOSTIC(TooManyDerivations, Error, "a declarator has more than {0} pointers, arrays and functions", unsigned);
WEFT_DIAGNOSTIC(BodyWithoutFunction, Error, "only a function can have a body; expected '(', '=' or ';' after '{0}'",
                llvm::StringRef);
WEFT_DIAGNOSTIC(TemplateOfNoFunction, Error, "only a function, a struct or a union can be a template");
WEFT_DIAGNOSTIC(StructInstantiated, Error, "a struct template needs no explicit instantiation or 'template <>'");
WEFT_DIAGNOSTIC(StrayTemplateArguments, Error, "template arguments in a declaration need 'template <>' before it");

bool declaresOneFunction(const Declaration &declaration) {
    return declaration.declarators.size() == 1 && isFunction(declaration.declarators.front());
}

bool declaresOnlyStruct(const Declaration &declaration) {
    const StructSpecifier *specifier = declaration.specifiers.base.structSpecifier;
    return declaration.declarators.empty() && specifier && !specifier->name.text.empty();
}

/// Whether this is the `void` of `f(void)`.
bool standsForNothing(const Parameter &parameter) {
    return parameter.specifiers.base.kind == BaseType::Void && parameter.declarator.name.text.empty() &&
           parameter.declarator.derivations.empty();
}

/// The list that `items` were built in, whose capacity is a power of two.
List<Attribute> reopen(llvm::ArrayRef<Attribute> items) {
    const unsigned size = items.size();
    return {const_cast<Attribute *>(items.data()), size, size == 0 ? 0 : llvm::bit_ceil(size)};
}

/// Sets `choice`, whose zero means that none has been made. Returns false if another has.
template <typename T> bool choose(T &choice, T next) {
    if (next == T{} || next == choice)
        return true;
    return std::exchange(choice, next) == T{};
}

} // namespace

BaseType *Builder::baseType(const Span &span, BaseType::Kind kind, llvm::ArrayRef<TemplateArgument> arguments) {
    return make<BaseType>({.kind = kind, .location = span.begin, .arguments = arguments.copy(arena)});
}

BaseType *Builder::structType(const Span &span, const StructSpecifier &specifier) {
    return make<BaseType>({.kind = BaseType::Struct, .location = span.begin, .structSpecifier = make(specifier)});
}

BaseType *Builder::enumType(const Span &span, const EnumSpecifier &specifier) {
    return make<BaseType>({.kind = BaseType::Enum, .location = span.begin, .enumSpecifier = make(specifier)});
}

void Builder::declareTag(const Identifier &name, bool isDefinition) {
    if (isDefinition || names.kindOf(name.text) == NameKind::Undeclared)
        names.declare(name.text, isInTemplate && !reader.openBracket() ? NameKind::TypeTemplate : NameKind::Type);
}

EnumeratorDefinition *Builder::enumerator(const Identifier &name, const Expr *value) {
    names.declare(name.text, NameKind::Value);
    return make<EnumeratorDefinition>({name, value});
}

Specifiers *Builder::specifiers(const Span &span) {
    auto *result = make<Specifiers>();
    result->location = span.begin;
    return result;
}

Specifiers *Builder::specifiers(const BaseType &type) {
    Specifiers *result = specifiers(Span{type.location});
    result->base = type;
    return result;
}

Specifiers *Builder::modifier(const Span &span, Modifier which) {
    Specifiers *result = specifiers(span);
    if (which == Modifier::Typedef || which == Modifier::Static)
        result->storage = which == Modifier::Typedef ? Specifiers::Typedef : Specifiers::Static;
    if (which == Modifier::Signed || which == Modifier::Unsigned)
        result->signedness = which == Modifier::Signed ? Specifiers::Signed : Specifiers::Unsigned;
    result->isExport = which == Modifier::Export;
    result->isInline = which == Modifier::Inline;
    result->isNoinline = which == Modifier::Noinline;
    result->isTask = which == Modifier::Task;
    result->isVectorcall = which == Modifier::Vectorcall;
    result->isRegcall = which == Modifier::Regcall;
    return result;
}

Specifiers *Builder::linkage(const Span &span, llvm::StringRef language) {
    if (language != "C")
        diagnostics.report(span.end, UnknownLinkage, language);
    Specifiers *result = specifiers(span);
    result->storage = Specifiers::ExternC;
    return result;
}

List<Attribute> Builder::alignmentSpecifier(const Span &span, const Expr *bytes) {
    return listOf<Attribute>({{"alignas", span.begin}, listOf<const Expr *>(bytes), /*isAlignas=*/true});
}

void Builder::merge(Qualifiers &list, const Qualifiers &next, SourceLocation where) {
    if (!choose(list.soaWidth, next.soaWidth) || !choose(list.variability, next.variability))
        diagnostics.report(where, TwoVariabilities);
    list.isConst |= next.isConst;
}

Specifiers *Builder::merge(Specifiers *list, const Specifiers &next) {
    merge(list->qualifiers, next.qualifiers, next.location);
    if (!choose(list->storage, next.storage))
        diagnostics.report(next.location, TwoStorageClasses);
    if (!choose(list->signedness, next.signedness))
        diagnostics.report(next.location, SignedAndUnsigned);
    for (bool Specifiers::*flag :
         {&Specifiers::isExport, &Specifiers::isConstexpr, &Specifiers::isInline, &Specifiers::isNoinline,
          &Specifiers::isTask, &Specifiers::isUnmasked, &Specifiers::isVectorcall, &Specifiers::isRegcall})
        list->*flag |= next.*flag;

    if (!next.attributes.empty()) {
        llvm::ArrayRef<Attribute> *owner = &list->attributes;
        if (list->base.structSpecifier && list->base.structSpecifier->isDefinition) {
            StructSpecifier *definition = make(*list->base.structSpecifier);
            list->base.structSpecifier = definition;
            owner = &definition->attributes;
        }
        List<Attribute> all = reopen(*owner);
        for (const Attribute &attribute : next.attributes)
            all = append(all, attribute);
        *owner = all;
    }
    return list;
}

List<Derivation> Builder::derive(List<Derivation> inner, llvm::ArrayRef<Derivation> outer) {
    for (const Derivation &derivation : outer) {
        if (inner.size == kMaxDerivations) {
            diagnostics.report(derivation.location, TooManyDerivations, kMaxDerivations);
            diagnostics.giveUp();
            return {};
        }
        inner = append(inner, derivation);
    }
    return inner;
}

llvm::ArrayRef<Derivation> Builder::inwards(List<Derivation> outwards) {
    std::reverse(outwards.data, outwards.data + outwards.size);
    return outwards;
}

TypeName *Builder::typeName(Span &span, const Specifiers &specifiers, List<Derivation> outwards) {
    deepen(span, span.begin);
    return make<TypeName>({specifiers, inwards(outwards)});
}

OpenDeclarator *Builder::declarator(const Identifier &name, List<Derivation> outwards) {
    auto *result = make<OpenDeclarator>();
    result->name = name;
    result->outwards = outwards;
    return result;
}

Parameter *Builder::parameter(Span &span, const Specifiers &specifiers, OpenDeclarator *declarator) {
    deepen(span, span.begin);
    declarator->derivations = inwards(declarator->outwards);
    return make<Parameter>({specifiers, *declarator});
}

Derivation *Builder::function(const Span &span, llvm::ArrayRef<const Parameter *> parameters) {
    if (parameters.size() == 1 && standsForNothing(*parameters.front()))
        parameters = {};
    return make<Derivation>({.kind = Derivation::Function, .location = span.begin, .parameters = parameters});
}

OpenDeclaration *Builder::declaration(Span &span, const Specifiers &specifiers) {
    auto *result = node<OpenDeclaration>(span);
    result->specifiers = specifiers;
    return result;
}

OpenDeclaration *Builder::declare(OpenDeclaration *declaration, OpenDeclarator *declarator, bool isMember) {
    declarator->derivations = inwards(declarator->outwards);
    declaration->list = append(declaration->list, *declarator);
    declaration->declarators = declaration->list;
    latest = declaration;
    if (isMember)
        return declaration;
    const bool isType = declaration->specifiers.storage == Specifiers::Typedef;
    names.declare(declarator->name.text, isType                    ? NameKind::Type
                                         : isFunction(*declarator) ? NameKind::Function
                                                                   : NameKind::Value);
    return declaration;
}

OpenDeclaration *Builder::addAttributes(OpenDeclaration *declaration, llvm::ArrayRef<Attribute> attributes) {
    dialect.useAddition(attributes.front().name.location, "an attribute after a declarator");
    Declarator &last = declaration->list.data[declaration->list.size - 1];
    llvm::ArrayRef<Attribute> &owner = isFunction(last) ? declaration->specifiers.attributes : last.attributes;
    List<Attribute> all = reopen(owner);
    for (const Attribute &attribute : attributes)
        all = append(all, attribute);
    owner = all;
    return declaration;
}

OpenDeclarator *Builder::bitField(OpenDeclarator *declarator, const Expr *width) {
    dialect.useAddition(declarator->name.location, "a bit-field");
    declarator->bitWidth = width;
    return declarator;
}

OpenDeclaration *Builder::staticAssertion(Span &span, const Expr *condition, llvm::StringRef message) {
    auto *result = node<OpenDeclaration>(span);
    result->kind = Declaration::StaticAssert;
    result->condition = condition;
    result->message = message;
    return result;
}

Names::Scope Builder::beginBody(const Declaration &function) {
    const Names::Scope scope = names.open();
    const Declarator &last = function.declarators.back();
    if (!declaresOneFunction(function)) {
        diagnostics.report(reader.current().location, BodyWithoutFunction, last.name.text);
        return scope;
    }
    for (const Parameter *parameter : last.derivations.back().parameters)
        names.declare(parameter->declarator.name.text, NameKind::Value);
    return scope;
}

TemplateParameter *Builder::templateParameter(const Identifier &name, const TypeName *type) {
    const bool isType = !type || reader.kindOf(type->specifiers.base.name) == NameKind::TypeSet;
    names.declare(name.text, isType ? NameKind::Type : NameKind::Value);
    isInTemplate = true;
    return make<TemplateParameter>({name, type});
}

OpenDeclaration *Builder::finishTemplate(const Span &span, Declaration::Kind kind, Names::Scope scope,
                                         OpenDeclaration *declaration) {
    names.close(scope);
    isInTemplate = false;
    if (declaresOneFunction(*declaration)) {
        names.declare(declaration->declarators.front().name.text, NameKind::Function);
        if (declaration->specifiers.isTask)
            dialect.useAddition(span.begin, "a 'task' template");
    } else if (kind == Declaration::Template && declaresOnlyStruct(*declaration)) {
        kind = Declaration::StructTemplate;
        names.declare(declaration->specifiers.base.structSpecifier->name.text, NameKind::TypeTemplate);
        dialect.useAddition(span.begin, "a struct template");
    } else if (declaresOnlyStruct(*declaration) || declaration->specifiers.base.kind == BaseType::Instance) {
        diagnostics.report(span.begin, kind == Declaration::Template ? TemplateOfNoFunction : StructInstantiated);
    } else if (!declaration->body) {
        diagnostics.report(declaration->location, TemplateOfNoFunction);
    }
    declaration->kind = kind;
    declaration->location = span.begin;
    return declaration;
}

OpenDeclaration *Builder::typeSet(const Span &span, const Identifier &name, llvm::ArrayRef<const TypeName *> members) {
    auto *result = make<OpenDeclaration>();
    result->kind = Declaration::TypeSet;
    result->location = span.begin;
    result->declarators = listOf<Declarator>({.name = name});
    result->setMembers = members;
    return result;
}

void Builder::addTopLevel(OpenDeclaration *declaration, bool hasCLinkage) {
    const bool isStray = declaration->kind == Declaration::Plain && !declaration->declarators.empty() &&
                         declaration->declarators.front().hasTemplateArguments;
    if (isStray)
        diagnostics.report(declaration->declarators.front().name.location, StrayTemplateArguments);
    Specifiers::Storage &storage = declaration->specifiers.storage;
    if (hasCLinkage && (storage == Specifiers::None || storage == Specifiers::Extern) &&
        llvm::any_of(declaration->declarators, isFunction))
        storage = Specifiers::ExternC;
    const bool needsFunction =
        declaration->body ||
        llvm::is_contained({Declaration::Template, Declaration::Specialization, Declaration::Instantiation},
                           declaration->kind);
    if (isStray || (needsFunction && !declaresOneFunction(*declaration)))
        for (const Declarator &declarator : declaration->declarators)
            skipName(declarator.name.text);
    else
        declarations = append(declarations, declaration);
    fileScope = names.open();
}

} // namespace weft::syntax
