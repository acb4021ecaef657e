// The members of structs and unions.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(UnsizedMember, Error, "only the last member of a struct can be an array of unknown length");
WEFT_DIAGNOSTIC(PackedMatrix, Error, "member '{0}' cannot be packed, because a matrix must be aligned", StringRef);
WEFT_DIAGNOSTIC(MemberFunction, Error, "a member cannot be a function: there are no methods, so declare '{0}' outside",
                StringRef);
WEFT_DIAGNOSTIC(BitFieldType, Error, "a bit-field must be an integer, a bool or an enum, not '{0}'", const Type *);
WEFT_DIAGNOSTIC(AlignedBitField, Error, "a bit-field cannot have an alignment");
WEFT_DIAGNOSTIC(UnionMemberType, Error,
                "a union cannot hold a reference, a matrix, 'soa' data or an array of unknown length");
WEFT_DIAGNOSTIC(UnionMemberVariability, Error,
                "the members of a union take its variability, so either all that it holds is 'uniform', or nothing has "
                "a variability");
WEFT_DIAGNOSTIC(StructDeclaresNothing, Warning,
                "outside a union, a struct with no name adds no members here, although it does in C; name the member");

bool holdsMatrix(const Type *type) {
    type = innermostElement(type);
    return type->kind == Type::Matrix ||
           (type->kind == Type::Struct &&
            llvm::any_of(type->structDecl->fields, [](const Field &field) { return holdsMatrix(field.type); }));
}

class Members {
public:
    Members(Checker &checker, StructDecl &record, bool isPacked)
        : checker(checker), types(checker.types), record(record), isPacked(isPacked) {}

    void add(const syntax::Declaration &declaration) {
        if (declaration.kind == syntax::Declaration::StaticAssert)
            return checker.checkStaticAssert(declaration);
        if (declaration.kind == syntax::Declaration::Broken)
            return record.fields.push_back({.type = types.error(), .location = declaration.location});
        const syntax::Specifiers &specifiers = declaration.specifiers;
        const Type *base = checker.specifiedType(specifiers);
        for (const syntax::Declarator &declarator : declaration.declarators)
            add(specifiers, declarator, checker.derivedType(base, specifiers, declarator.derivations));

        const syntax::StructSpecifier *inner = specifiers.base.structSpecifier;
        if (!declaration.declarators.empty() || !inner || !inner->name.text.empty())
            return;
        // ISPC accepts an anonymous struct and ignores it, so it is a member only where ISPC has no say.
        if (inner->isUnion || checker.isInUnion)
            add(specifiers, {.name = {"", specifiers.base.location}}, base);
        else
            checker.report(specifiers.base.location, StructDeclaresNothing);
    }

private:
    void add(const syntax::Specifiers &specifiers, const syntax::Declarator &declarator, const Type *type) {
        const syntax::Identifier &name = declarator.name;
        const Attributes attributes =
            checker.checkSpecifiers(specifiers, Declared::Member, type, declarator.attributes);
        Field field{name.text.str(), type, name.location, isPacked || attributes.isPacked, attributes.alignment};
        if (!name.text.empty() && !claim(name))
            return;
        if (name.text.empty() && type->structDecl && !declarator.bitWidth)
            visitNamedMembers(*type->structDecl, [&](const Field &inner) { claim({inner.name, inner.location}); });
        if (!record.fields.empty() && record.fields.back().type->kind == Type::Array &&
            record.fields.back().type->count == 0)
            checker.report(record.fields.back().location, UnsizedMember);
        if (!checkType(field) || (declarator.bitWidth && !checkWidth(field, *declarator.bitWidth)) ||
            (record.isUnion && !checkInUnion(field)))
            field.type = types.error();
        checker.index.addDeclaration(Occurrence::Member, name, name.location, field.type);
        record.fields.push_back(std::move(field));
    }

    bool claim(const syntax::Identifier &name) {
        const auto [earlier, isNew] = seen.try_emplace(name.text, name.location);
        if (!isNew)
            checker.reportRedefinition(name, earlier->second);
        return isNew;
    }

    bool checkType(const Field &field) {
        const Type *type = field.type;
        if (type->kind == Type::Function) {
            checker.report(field.location, MemberFunction, field.name);
            return false;
        }
        const bool isUnsized = type->kind == Type::Array && type->count == 0;
        if (!checker.requireObjectType(isUnsized ? type->element : type, field.location) || !addComplexity(field))
            return false;
        if ((field.isPacked || record.packing != 0) && holdsMatrix(type))
            checker.report(field.location, PackedMatrix, field.name);
        return true;
    }

    /// Adds a member to the complexity of its struct. False if that goes past the limits, which is reported.
    bool addComplexity(const Field &field) {
        Complexity added = checker.structComplexities.lookup(innermostElement(field.type)->structDecl);
        for (const Type *type = field.type; type->kind == Type::Array; type = type->element)
            ++added.depth;
        Complexity &total = checker.structComplexities[&record];
        Complexity grown{std::max(total.depth, added.depth + 1), total.parts + added.parts + 1};
        bool isManageable = checker.requireManageable(grown, field.location);
        // Counting starts afresh after an error, so that the structs around this one are not refused as well.
        total = isManageable ? grown : Complexity{};
        return isManageable;
    }

    bool checkWidth(Field &field, const syntax::Expr &width) {
        if (!isIntegral(field.type))
            checker.report(field.location, BitFieldType, field.type);
        else if (field.alignment != 0)
            checker.report(field.location, AlignedBitField);
        else
            field.bitWidth = checker.integerBetween(width, field.name.empty() ? 0 : 1,
                                                    field.type->isBool() ? 1 : 8 * bytesOf(field.type->scalar),
                                                    "the width of this bit-field");
        return field.bitWidth.has_value();
    }

    bool checkInUnion(const Field &field) {
        const auto holds = [&](auto test) {
            return test(innermostElement(field.type)) || findMember(types, field.type, test);
        };
        if (!isComplete(field.type) || holds([](const Type *part) {
                return part->kind == Type::Reference || part->kind == Type::Matrix || part->isSoa();
            })) {
            checker.report(field.location, UnionMemberType);
            return false;
        }
        if (field.isPadding())
            return true;
        hasUnbound |= holds([](const Type *part) { return part->variability == Variability::Unbound; });
        hasUniform |= holds([](const Type *part) { return part->isUniform(); });
        if (!(hasUnbound && hasUniform) && !holds([](const Type *part) { return part->isVarying(); }))
            return true;
        checker.report(field.location, UnionMemberVariability);
        hasUnbound = hasUniform = false;
        return false;
    }

    Checker &checker;
    TypeTable &types;
    StructDecl &record;
    const bool isPacked;
    llvm::StringMap<SourceLocation> seen;
    /// What the members of a union so far hold.
    bool hasUnbound = false;
    bool hasUniform = false;
};

} // namespace

void Checker::defineMembers(StructDecl &record, const syntax::StructSpecifier &specifier) {
    structTemplates.enterStruct();
    {
        const Attributes attributes = checkAttributes(specifier.attributes, Declared::Struct, nullptr);
        const llvm::SaveAndRestore within(isInUnion, specifier.isUnion || (isInUnion && specifier.name.text.empty()));
        record.isUnion = specifier.isUnion;
        record.packing = specifier.packing;
        Members members(*this, record, attributes.isPacked);
        for (const syntax::Declaration *member : specifier.members)
            members.add(*member);
        record.alignment = attributes.alignment;
        record.isComplete = true;
    }
    structTemplates.leaveStruct();
}

} // namespace weft::checking
