// From specifiers and declarators to types.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

/// Half of what x86-64 gives a process.
constexpr std::uint64_t kLargestObject = std::uint64_t{1} << 46;
constexpr std::int64_t kLongestVector = 4096;
constexpr std::int64_t kWidestSoa = 4096;
constexpr unsigned kDeepestType = 256;
constexpr unsigned kMostTypeParts = 65536;

WEFT_DIAGNOSTIC(SignOfNonInteger, Error, "'{0}' applies only to integer types, not to '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(VectorOfNonNumber, Error, "a short vector holds numbers or bools, not '{0}'", const Type *);
WEFT_DIAGNOSTIC(SoaOfNonStruct, Error, "'soa' applies only to a struct that has been defined, not to '{0}'",
                const Type *);
WEFT_DIAGNOSTIC(SoaWidth, Error, "the width of an 'soa' type must be a power of two");
WEFT_DIAGNOSTIC(SoaBoundMember, Error, "'soa' cannot apply to '{0}', whose member '{1}' has a variability of its own",
                const Type *, StringRef);
WEFT_DIAGNOSTIC(SoaOfUnion, Error, "'soa' cannot apply to '{0}', which is or holds a union", const Type *);
WEFT_DIAGNOSTIC(MisplacedAuto, Error, "'auto' can only declare a variable, and takes the type of its initializer");
WEFT_DIAGNOSTIC(TemplateWithoutArguments, Error, "'{0}' is a template, so it needs arguments in angle brackets",
                StringRef);
WEFT_DIAGNOSTIC(SoaByValue, Error, "an 'soa' value cannot be passed or returned; use a pointer");
WEFT_DIAGNOSTIC(VariabilityOfVoid, Error, "'void' cannot be varying; put the variability of a pointer after its '*'");
WEFT_DIAGNOSTIC(VaryingMatrix, Error, "a matrix belongs to the whole gang, so it cannot be varying");
WEFT_DIAGNOSTIC(InvalidDerivation, Error, "there is no such type as {0} '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(IncompleteType, Error, "type '{0}' has no size{1}", const Type *, StringRef);
WEFT_DIAGNOSTIC(TypeTooLarge, Error, "type '{0}' is too large to fit in memory", const Type *);
WEFT_DIAGNOSTIC(TypeTooComplex, Error, "this type has more than {0} {1}", unsigned, StringRef);
WEFT_DIAGNOSTIC(NoSuchRelatedType, Error, "this operator gives no type for '{0}'", const Type *);

template <typename... Args>
const Type *refuse(Checker &checker, SourceLocation location, const Diagnostic<Args...> &kind,
                   const std::type_identity_t<Args> &...args) {
    return checker.fail(location, kind, args...)->type;
}

enum class Family : std::uint8_t { Signed, Unsigned, Floating };

Family familyOf(Scalar scalar) {
    return isFloating(scalar) ? Family::Floating : isSignedInteger(scalar) ? Family::Signed : Family::Unsigned;
}

std::optional<Scalar> scalarOf(Family family, unsigned bytes) {
    using enum Scalar;
    for (Scalar scalar : {Int8, UInt8, Int16, UInt16, Float16, Int32, UInt32, Float, Int64, UInt64, Double})
        if (familyOf(scalar) == family && bytesOf(scalar) == bytes)
            return scalar;
    return std::nullopt;
}

const Type *computedType(Checker &checker, const syntax::BaseType &base) {
    const Type *type = checker.resolveType(*base.arguments.front().type);
    if (base.typeOperator == syntax::TypeOperator::Like)
        return checker.types.withVariability(type, checker.resolveType(*base.arguments.back().type)->variability);
    if (isError(type))
        return type;
    unsigned bytes = bytesOf(type->scalar);
    std::optional<Scalar> scalar;
    if (base.typeOperator == syntax::TypeOperator::Wider)
        scalar = scalarOf(familyOf(type->scalar), 2 * bytes);
    else if (base.typeOperator == syntax::TypeOperator::FloatOf)
        scalar = scalarOf(Family::Floating, bytes);
    else
        scalar = scalarOf(base.typeOperator == syntax::TypeOperator::IntOf ? Family::Signed : Family::Unsigned, bytes);
    if (!scalar || !isArithmeticOrVector(type))
        return refuse(checker, base.location, NoSuchRelatedType, type);
    return withScalar(checker.types, checker.unqualified(type), *scalar);
}

const Type *namedType(Checker &checker, const syntax::BaseType &base) {
    const Binding *binding = checker.names.lookup(base.name, &Binding::isType);
    if (binding && binding->structTemplate && !binding->alias)
        return refuse(checker, base.location, TemplateWithoutArguments, base.name);
    if (binding && !binding->typeSet) {
        const Type *type = binding->alias ? binding->alias : checker.tagType(*binding);
        checker.index.add(Occurrence::Type, {base.name, base.location},
                          binding->alias ? binding->aliasLocation : binding->tagLocation, type);
        return type;
    }
    checker.reportUnknownType(base.name, base.location);
    return checker.types.error();
}

const Type *baseType(Checker &checker, const syntax::BaseType &base) {
    switch (base.kind) {
    case syntax::BaseType::Void:
        return checker.types.voidType();
    case syntax::BaseType::Number:
        return checker.types.number(base.scalar, Variability::Unbound);
    case syntax::BaseType::Named:
        return namedType(checker, base);
    case syntax::BaseType::Instance:
        return checker.structTemplates.typeOf(base);
    case syntax::BaseType::Auto:
        return refuse(checker, base.location, MisplacedAuto);
    case syntax::BaseType::Struct:
        return checker.structType(*base.structSpecifier);
    case syntax::BaseType::Enum:
        return checker.enumType(*base.enumSpecifier);
    case syntax::BaseType::Matrix:
        return checker.matrixType(base);
    case syntax::BaseType::Computed:
        return computedType(checker, base);
    }
    llvm_unreachable("unknown kind of base type");
}

const Type *vectorType(Checker &checker, const Type *element, const syntax::BaseType &base) {
    auto length = checker.integerBetween(*base.vectorLength, 1, kLongestVector, "the length of a short vector");
    if (!length || isError(element))
        return checker.types.error();
    if (element->kind != Type::Number)
        return refuse(checker, base.location, VectorOfNonNumber, element);
    return checker.types.vectorOf(element, *length);
}

const Type *withSignedness(Checker &checker, const Type *type, const syntax::Specifiers &specifiers) {
    bool isSigned = specifiers.signedness == syntax::Specifiers::Signed;
    bool isNumeric = type->kind == Type::Number || type->kind == Type::Vector;
    if (!isNumeric || type->scalar == Scalar::Bool || isFloating(type->scalar))
        return refuse(checker, specifiers.location, SignOfNonInteger, isSigned ? "signed" : "unsigned", type);
    Family family = isSigned ? Family::Signed : Family::Unsigned;
    return withScalar(checker.types, type, *scalarOf(family, bytesOf(type->scalar)));
}

const Type *soaType(Checker &checker, const Type *type, const syntax::Expr &widthExpr, SourceLocation location) {
    auto width = checker.integerBetween(widthExpr, 1, kWidestSoa, "the width of an 'soa' type");
    if (!width)
        return checker.types.error();
    if (!llvm::isPowerOf2_64(*width))
        return refuse(checker, widthExpr.location, SoaWidth);
    checker.structTemplates.complete(type);
    if (type->kind != Type::Struct || !isComplete(type))
        return refuse(checker, location, SoaOfNonStruct, type);
    if (isUnion(type) || findMember(checker.types, type, isUnion))
        return refuse(checker, location, SoaOfUnion, type);
    const Type *unbound = checker.types.withVariability(type, Variability::Unbound);
    if (const Field *bound = findMember(checker.types, unbound,
                                        [](const Type *member) { return member->variability != Variability::Unbound; }))
        return refuse(checker, location, SoaBoundMember, type, bound->name);
    return checker.types.withVariability(type, Variability::Soa, *width);
}

const Type *qualify(Checker &checker, const Type *type, const syntax::Qualifiers &qualifiers, SourceLocation location) {
    if (qualifiers.isConst)
        type = checker.types.withConst(type, true);
    if (qualifiers.variability == Variability::Unbound || isError(type))
        return type;
    if (qualifiers.variability == Variability::Soa)
        return soaType(checker, type, *qualifiers.soaWidth, location);
    if (type->kind == Type::Matrix && qualifiers.variability == Variability::Varying)
        return refuse(checker, location, VaryingMatrix);
    return checker.types.withVariability(type, qualifiers.variability);
}

const Type *arrayType(Checker &checker, const Type *element, const syntax::Derivation &derivation) {
    std::optional<std::int64_t> length = 0;
    if (derivation.length)
        length = checker.integerBetween(*derivation.length, 0, kLargestObject, "the length of an array");
    if (!length)
        return checker.types.error();
    if (llvm::is_contained({Type::Void, Type::Function, Type::Reference}, element->kind))
        return refuse(checker, derivation.location, InvalidDerivation, "an array of", element);
    return checker.types.arrayOf(element, *length);
}

const Type *functionType(Checker &checker, const Type *result, const syntax::Derivation &derivation) {
    if (result->kind == Type::Array || result->kind == Type::Function)
        return refuse(checker, derivation.location, InvalidDerivation, "a function that returns", result);
    if (result->isSoa())
        return refuse(checker, derivation.location, SoaByValue);
    Type function{.kind = Type::Function, .element = checker.unqualified(checker.bindVariability(result))};
    for (const syntax::Parameter *parameter : derivation.parameters)
        function.parameters.push_back(checker.parameterType(*parameter));
    if (llvm::is_contained(function.parameters, checker.types.error()))
        return checker.types.error();
    return checker.types.intern(function);
}

const Type *derive(Checker &checker, const Type *type, const syntax::Derivation &derivation) {
    switch (derivation.kind) {
    case syntax::Derivation::Pointer:
        if (type->kind == Type::Reference)
            return refuse(checker, derivation.location, InvalidDerivation, "a pointer to", type);
        type = checker.types.pointerTo(checker.bindVariability(type, Variability::Uniform), Variability::Unbound);
        return qualify(checker, type, derivation.qualifiers, derivation.location);
    case syntax::Derivation::Reference:
        if (llvm::is_contained({Type::Void, Type::Function, Type::Reference}, type->kind))
            return refuse(checker, derivation.location, InvalidDerivation, "a reference to", type);
        return checker.types.referenceTo(checker.bindVariability(type));
    case syntax::Derivation::Array:
        return arrayType(checker, type, derivation);
    case syntax::Derivation::Function:
        return functionType(checker, type, derivation);
    }
    llvm_unreachable("unknown kind of derivation");
}

Complexity complexityOf(Checker &checker, const Type *type) {
    if (!type->element)
        return {};
    if (auto known = checker.typeComplexities.find(type); known != checker.typeComplexities.end())
        return known->second;
    Complexity result = complexityOf(checker, type->element);
    for (const Type *parameter : type->parameters) {
        Complexity inner = complexityOf(checker, parameter);
        result = {std::max(result.depth, inner.depth), llvm::SaturatingAdd(result.parts, inner.parts, 1u)};
    }
    return checker.typeComplexities[type] = {result.depth + 1, llvm::SaturatingAdd(result.parts, 1u)};
}

} // namespace

const Type *Checker::specifiedType(const syntax::Specifiers &specifiers, const Type *deduced) {
    const syntax::BaseType &base = specifiers.base;
    const Type *type = deduced ? deduced : baseType(*this, base);
    if (base.vectorLength)
        type = vectorType(*this, type, base);
    if (specifiers.signedness != syntax::Specifiers::Unspecified && !isError(type))
        type = withSignedness(*this, type, specifiers);
    if (base.kind == syntax::BaseType::Void && specifiers.qualifiers.variability == Variability::Varying)
        return refuse(*this, specifiers.location, VariabilityOfVoid);
    return qualify(*this, type, specifiers.qualifiers, specifiers.location);
}

const Type *Checker::derivedType(const Type *type, const syntax::Specifiers &specifiers,
                                 ArrayRef<syntax::Derivation> derivations) {
    // `task` and `unmasked` describe the function nearest to the name, also when the name is a pointer to it.
    const syntax::Derivation *described = nullptr;
    for (const syntax::Derivation &derivation : derivations)
        if (derivation.kind == syntax::Derivation::Function)
            described = &derivation;

    for (const syntax::Derivation &derivation : derivations) {
        if (isError(type))
            break;
        type = derive(*this, type, derivation);
        if (&derivation == described && !isError(type) && (specifiers.isTask || specifiers.isUnmasked)) {
            Type function = *type;
            function.isTask = specifiers.isTask;
            function.isUnmasked = specifiers.isUnmasked;
            type = types.intern(function);
        }
    }
    if (!derivations.empty() && !requireManageable(complexityOf(*this, type), derivations.back().location))
        return types.error();
    return type;
}

const Type *Checker::resolveType(const syntax::TypeName &name) {
    return derivedType(specifiedType(name.specifiers), name.specifiers, name.derivations);
}

const Type *Checker::parameterType(const syntax::Parameter &parameter) {
    const syntax::Specifiers &specifiers = parameter.specifiers;
    const Type *type =
        bindVariability(derivedType(specifiedType(specifiers), specifiers, parameter.declarator.derivations));
    SourceLocation location = parameter.declarator.name.location;
    if (type->kind == Type::Array) {
        if (type->element->kind == Type::Array && !requireObjectType(type->element, location))
            return types.error();
        type = types.pointerTo(type->element, Variability::Uniform);
    } else if (type->kind == Type::Function) {
        type = types.pointerTo(type, Variability::Varying);
    } else if (type->kind == Type::Void) {
        return refuse(*this, location, InvalidDerivation, "a function that takes", type);
    } else if (type->isSoa()) {
        return refuse(*this, location, SoaByValue);
    }
    checkSpecifiers(specifiers, Declared::Parameter, type);
    return type;
}

const Type *Checker::bindVariability(const Type *type, Variability variability) {
    return type->variability == Variability::Unbound ? types.withVariability(type, variability) : type;
}

bool Checker::requireObjectType(const Type *type, SourceLocation location) {
    if (isError(type))
        return false;
    structTemplates.complete(type);
    if (!isComplete(type)) {
        const Type *element = innermostElement(type);
        if (hasRunaway && element->structDecl && element->structDecl->isInstance())
            return false;
        StringRef reason = element->kind == Type::Struct && !isComplete(element)
                               ? ": the struct is incomplete until the end of its definition"
                           : type->kind == Type::Array ? ": the array's length is not known"
                                                       : "";
        report(location, IncompleteType, type, reason);
        return false;
    }
    if (types.sizeOf(type) > kLargestObject) {
        report(location, TypeTooLarge, type);
        return false;
    }
    return true;
}

bool Checker::requireManageable(Complexity complexity, SourceLocation location) {
    if (complexity.depth > kDeepestType)
        report(location, TypeTooComplex, kDeepestType, "levels of types inside each other");
    else if (complexity.parts > kMostTypeParts)
        report(location, TypeTooComplex, kMostTypeParts, "parts, counting those of the types inside it");
    else
        return true;
    return false;
}

const Type *Checker::sizeType() {
    return uniformOf(settings.addressing64 ? Scalar::UInt64 : Scalar::UInt32);
}

} // namespace weft::checking
