// Structs and enums.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(WrongKindOfTag, Error, "'{0}' is not {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(UnsizedMember, Error, "only the last member of a struct can be an array of unknown length");
WEFT_DIAGNOSTIC(PackedMatrix, Error, "member '{0}' cannot be packed, because a matrix must be aligned", StringRef);

/// Adds a member to the complexity of its struct. False if that goes past the limits, which is reported.
bool addComplexity(Checker &checker, const StructDecl &record, const Type *member, SourceLocation location) {
    Complexity added = checker.structComplexities.lookup(innermostElement(member)->structDecl);
    for (; member->kind == Type::Array; member = member->element)
        ++added.depth;
    Complexity &total = checker.structComplexities[&record];
    Complexity grown{std::max(total.depth, added.depth + 1), total.parts + added.parts + 1};
    bool isManageable = checker.requireManageable(grown, location);
    // Counting starts afresh after an error, so that the structs around this one are not refused as well.
    total = isManageable ? grown : Complexity{};
    return isManageable;
}

bool holdsMatrix(const Type *type) {
    type = innermostElement(type);
    return type->kind == Type::Matrix ||
           (type->kind == Type::Struct &&
            llvm::any_of(type->structDecl->fields, [](const Field &field) { return holdsMatrix(field.type); }));
}

void addField(Checker &checker, StructDecl &record, const Type *type, const syntax::Identifier &name, bool isPacked) {
    if (!record.fields.empty() && record.fields.back().type->kind == Type::Array &&
        record.fields.back().type->count == 0)
        checker.report(record.fields.back().location, UnsizedMember);
    bool isUnsized = type->kind == Type::Array && type->count == 0;
    if (!checker.requireObjectType(isUnsized ? type->element : type, name.location) ||
        !addComplexity(checker, record, type, name.location))
        type = checker.types.error();
    if (isPacked && holdsMatrix(type))
        checker.report(name.location, PackedMatrix, name.text);
    record.fields.push_back({name.text.str(), type, name.location, isPacked});
    checker.index.addDeclaration(Occurrence::Member, name, name.location, type);
}

void defineMembers(Checker &checker, StructDecl &record, const syntax::StructSpecifier &specifier) {
    const Attributes attributes = checker.checkAttributes(specifier.attributes, Declared::Struct, nullptr);
    llvm::DenseMap<StringRef, SourceLocation> seen;
    for (const syntax::Declaration *member : specifier.members) {
        if (member->kind == syntax::Declaration::Broken) {
            record.fields.push_back({.type = checker.types.error(), .location = member->location});
            continue;
        }
        const Type *base = checker.specifiedType(member->specifiers);
        for (const syntax::Declarator &declarator : member->declarators) {
            const Type *type = checker.derivedType(base, member->specifiers, declarator.derivations);
            const bool isPacked = checker.checkSpecifiers(member->specifiers, Declared::Member, type).isPacked;
            if (auto [earlier, isNew] = seen.try_emplace(declarator.name.text, declarator.name.location); isNew)
                addField(checker, record, type, declarator.name, isPacked || attributes.isPacked);
            else
                checker.reportRedefinition(declarator.name, earlier->second);
        }
    }
    record.alignment = attributes.alignment;
    record.isComplete = true;
}

StructDecl &newStruct(Checker &checker, const syntax::Identifier &name) {
    return checker.program->structs.emplace_back(StructDecl{.name = name.text.str(), .location = name.location});
}

SourceLocation locationOfTag(const Binding &binding) {
    return binding.structTag ? binding.structTag->location : binding.enumTag->location;
}

/// The struct that a definition completes.
StructDecl &structToDefine(Checker &checker, const syntax::Identifier &name) {
    if (name.text.empty())
        return newStruct(checker, name);
    Binding &binding = checker.names.local(name.text);
    if (std::exchange(binding.isAwaitingDefinition, false)) {
        binding.structTag->location = name.location;
        return *binding.structTag;
    }
    if (binding.isTag()) {
        checker.reportRedefinition(name, locationOfTag(binding));
        return newStruct(checker, name);
    }
    binding.structTag = &newStruct(checker, name);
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

void defineEnumerators(Checker &checker, EnumDecl &enumeration, const Type *type,
                       ArrayRef<syntax::EnumeratorDefinition> definitions) {
    std::uint32_t next = 0;
    for (const syntax::EnumeratorDefinition &definition : definitions) {
        if (definition.value)
            next = checker.integerBetween(*definition.value, INT32_MIN, UINT32_MAX, "an enumerator").value_or(next);
        enumeration.enumerators.push_back({definition.name.text.str(), next, definition.name.location});
        if (Binding *binding = checker.bindValue(definition.name)) {
            binding->constant = checker.fold.constant(type, next, definition.name.location);
            checker.index.addConstant(definition.name, binding->constant);
        }
        ++next;
    }
}

} // namespace

const Type *Checker::tagType(const Binding &binding) {
    if (binding.structTag)
        return types.intern(
            {.kind = Type::Struct, .variability = Variability::Unbound, .structDecl = binding.structTag});
    return types.intern({.kind = Type::Enum,
                         .variability = Variability::Unbound,
                         .scalar = Scalar::UInt32,
                         .enumDecl = binding.enumTag});
}

const Type *Checker::structType(const syntax::StructSpecifier &specifier) {
    if (specifier.isDefinition) {
        StructDecl &record = structToDefine(*this, specifier.name);
        index.addTag(specifier.name, tagType({.structTag = &record}));
        defineMembers(*this, record, specifier);
        return tagType({.structTag = &record});
    }
    checkAttributes(specifier.attributes, Declared::Type, nullptr);
    if (const Type *known = findTagged(*this, specifier.name, Type::Struct))
        return known;
    Binding &binding = names.outermostScope().names[specifier.name.text];
    binding.structTag = &newStruct(*this, specifier.name);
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
    if (!name.text.empty()) {
        Binding &binding = names.local(name.text);
        if (binding.isTag()) {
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
