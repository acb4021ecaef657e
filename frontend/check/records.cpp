// The names of structs, unions and enums, and the values of enumerators.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(WrongKindOfTag, Error, "'{0}' is not {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(UnderlyingType, Error, "the underlying type of an enum must be an integer, not '{0}'", const Type *);
WEFT_DIAGNOSTIC(EnumeratorOutOfRange, Error, "the value of '{0}' does not fit in {1}", StringRef, StringRef);

StringRef describe(const syntax::StructSpecifier &specifier) {
    return specifier.isUnion ? "a union" : "a struct";
}

StructDecl &newStruct(Checker &checker, const syntax::StructSpecifier &specifier) {
    std::string name = specifier.name.text.str();
    // Each instance of a template has its own form of a struct that is defined among its members.
    if (const StructInstance *outer = checker.structTemplates.current();
        outer && specifier.isDefinition && !name.empty())
        name = outer->record->name + "_" + name;
    return checker.program->structs.emplace_back(
        StructDecl{.name = name, .isUnion = specifier.isUnion, .location = specifier.name.location});
}

SourceLocation locationOfTag(const Binding &binding) {
    if (binding.structTemplate)
        return binding.tagLocation;
    return binding.structTag ? binding.structTag->location : binding.enumTag->location;
}

/// The struct that a definition completes.
StructDecl &structToDefine(Checker &checker, const syntax::StructSpecifier &specifier) {
    const syntax::Identifier &name = specifier.name;
    if (name.text.empty())
        return newStruct(checker, specifier);
    Binding &binding = checker.names.local(name.text);
    if (std::exchange(binding.isAwaitingDefinition, false)) {
        if (binding.structTag->isUnion != specifier.isUnion)
            checker.report(name.location, WrongKindOfTag, name.text, describe(specifier));
        binding.structTag->location = name.location;
        return *binding.structTag;
    }
    if (binding.isTag() || binding.structTemplate) {
        checker.reportRedefinition(name, locationOfTag(binding));
        return newStruct(checker, specifier);
    }
    binding.structTag = &newStruct(checker, specifier);
    binding.tagLocation = name.location;
    return *binding.structTag;
}

/// What `struct name` or `enum name` refers to, or null. A typedef's name serves too.
const Type *findTagged(Checker &checker, const syntax::Identifier &name, Type::Kind kind) {
    const Type *type = nullptr;
    if (const Binding *tag = checker.names.lookup(name.text, &Binding::isTag)) {
        type = checker.tagType(*tag);
        checker.index.add(Occurrence::Type, name, tag->tagLocation, type);
    } else if (const Binding *alias = checker.names.lookup(name.text, &Binding::isType);
               alias && alias->alias && alias->alias->kind == kind) {
        type = alias->alias;
        checker.index.add(Occurrence::Type, name, alias->aliasLocation, type);
    }
    if (type && type->kind != kind)
        return checker.fail(name.location, WrongKindOfTag, name.text, kind == Type::Enum ? "an enum" : "a struct")
            ->type;
    return type;
}

Scalar underlyingScalar(Checker &checker, const syntax::TypeName &written) {
    const Type *type = checker.resolveType(written);
    checker.checkSpecifiers(written.specifiers, Declared::Type, type);
    if (type->kind == Type::Number && isIntegral(type) && !type->isBool())
        return type->scalar;
    if (!isError(type))
        checker.report(written.specifiers.location, UnderlyingType, type);
    return Scalar::Int64;
}

/// The bits of an enumerator. Without an underlying type it may be an int32 or a uint32.
std::uint64_t valueOf(Checker &checker, const EnumDecl &enumeration, const syntax::EnumeratorDefinition &definition) {
    const Scalar scalar = enumeration.scalar;
    const bool isFirst = enumeration.enumerators.empty();
    const std::uint64_t last = isFirst ? 0 : enumeration.enumerators.back().value;
    const std::uint64_t next = isFirst ? 0 : *computeBinary(BinaryOp::Add, scalar, last, 1);
    if (!enumeration.hasUnderlyingType)
        return definition.value
                   ? llvm::Lo_32(checker.integerBetween(*definition.value, INT32_MIN, UINT32_MAX, "an enumerator")
                                     .value_or(next))
                   : next;
    const Constant *given = definition.value ? checker.integralConstant(*definition.value, "an enumerator") : nullptr;
    const auto isNegative = [](std::uint64_t bits, Scalar own) {
        return isSignedInteger(own) && integerOf(bits, own) < 0;
    };
    const std::uint64_t value = given ? convertBits(given->lanes.front(), given->type->scalar, scalar) : next;
    const bool fits = given ? fitsIn(*given, scalar) &&
                                  isNegative(value, scalar) == isNegative(given->lanes.front(), given->type->scalar)
                            : isFirst || definition.value || computeBinary(BinaryOp::Less, scalar, last, next) == 1;
    if (!fits)
        checker.report(definition.name.location, EnumeratorOutOfRange, definition.name.text, nameOf(scalar));
    return value;
}

void defineEnumerators(Checker &checker, EnumDecl &enumeration, const Type *type,
                       ArrayRef<syntax::EnumeratorDefinition> definitions) {
    for (const syntax::EnumeratorDefinition &definition : definitions) {
        const std::uint64_t value = valueOf(checker, enumeration, definition);
        enumeration.enumerators.push_back({definition.name.text.str(), value, definition.name.location});
        if (Binding *binding = checker.bindValue(definition.name)) {
            binding->constant = checker.fold.constant(type, value, definition.name.location);
            checker.index.addConstant(definition.name, binding->constant);
        }
    }
}

} // namespace

const Type *Checker::tagType(const Binding &binding) {
    if (binding.structTag)
        return types.intern(
            {.kind = Type::Struct, .variability = Variability::Unbound, .structDecl = binding.structTag});
    return types.intern({.kind = Type::Enum,
                         .variability = Variability::Unbound,
                         .scalar = binding.enumTag->scalar,
                         .enumDecl = binding.enumTag});
}

const Type *Checker::structType(const syntax::StructSpecifier &specifier) {
    if (specifier.isDefinition) {
        StructDecl &record = structToDefine(*this, specifier);
        index.addTag(specifier.name, tagType({.structTag = &record}));
        defineMembers(record, specifier);
        return tagType({.structTag = &record});
    }
    checkAttributes(specifier.attributes, Declared::Type, nullptr);
    if (const Type *known = findTagged(*this, specifier.name, Type::Struct)) {
        if (!isError(known) && isUnion(known) != specifier.isUnion)
            report(specifier.name.location, WrongKindOfTag, specifier.name.text, describe(specifier));
        return known;
    }
    if (names.outermostScope().names.lookup(specifier.name.text).structTemplate)
        return fail(specifier.name.location, WrongKindOfTag, specifier.name.text, "a type without its arguments")->type;
    Binding &binding = names.outermostScope().names[specifier.name.text];
    binding.structTag = &newStruct(*this, specifier);
    binding.isAwaitingDefinition = true;
    binding.tagLocation = specifier.name.location;
    index.addDeclaration(Occurrence::Type, specifier.name, binding.tagLocation, tagType(binding));
    return tagType(binding);
}

const Type *Checker::enumType(const syntax::EnumSpecifier &specifier) {
    const syntax::Identifier &name = specifier.name;
    if (!specifier.isDefinition) {
        if (const Type *known = findTagged(*this, name, Type::Enum))
            return known;
        reportUnknownType(name.text, name.location);
        return types.error();
    }
    EnumDecl &enumeration = program->enums.emplace_back(EnumDecl{.name = name.text.str(), .location = name.location});
    enumeration.hasUnderlyingType = specifier.underlying != nullptr;
    if (specifier.underlying)
        enumeration.scalar = underlyingScalar(*this, *specifier.underlying);
    if (!name.text.empty()) {
        Binding &binding = names.local(name.text);
        if (binding.isTag() || binding.structTemplate) {
            reportRedefinition(name, locationOfTag(binding));
        } else {
            binding.enumTag = &enumeration;
            binding.tagLocation = name.location;
        }
    }
    const Type *type = tagType({.enumTag = &enumeration});
    index.addTag(name, type);
    defineEnumerators(*this, enumeration, types.withVariability(type, Variability::Uniform), specifier.enumerators);
    return type;
}

} // namespace weft::checking
