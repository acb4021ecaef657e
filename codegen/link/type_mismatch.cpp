#include "codegen/link/type_mismatch.h"

#include <llvm/ADT/SetVector.h>

namespace weft {
namespace {

/// Types are first compared as they are spelt. The structs and enums that they name are queued, and their definitions
/// are compared afterwards, so a struct may point to itself.
class Comparison {
public:
    bool areSpeltAlike(const Type *first, const Type *second, bool ignoresConst = false) {
        const auto properties = [&](const Type *type) {
            return std::tuple(type->kind, type->variability, type->isConst && !ignoresConst, type->soaWidth,
                              type->scalar, type->isUnmasked, type->isTask, type->usesCAbi, type->rows, type->columns,
                              type->use);
        };
        if (properties(first) != properties(second))
            return false;
        switch (first->kind) {
        case Type::Struct:
            structs.insert({first->structDecl, second->structDecl});
            return first->structDecl->name == second->structDecl->name;
        case Type::Enum:
            enums.insert({first->enumDecl, second->enumDecl});
            return first->enumDecl->name == second->enumDecl->name;
        case Type::Array:
        case Type::Vector:
            return (first->count == second->count || first->count == 0 || second->count == 0) &&
                   areSpeltAlike(first->element, second->element, ignoresConst);
        case Type::Pointer:
        case Type::Reference:
            return areSpeltAlike(first->element, second->element);
        case Type::Function:
            return haveSameSignature(first, second);
        default:
            return true;
        }
    }

    bool haveSameSignature(const Type *first, const Type *second) {
        const auto areSameValue = [&](const Type *a, const Type *b) {
            return areSpeltAlike(a, b, /*ignoresConst=*/true);
        };
        return areSameValue(first->element, second->element) &&
               llvm::equal(first->parameters, second->parameters, areSameValue);
    }

    std::optional<TypeMismatch> compareDefinitions() {
        // NOLINTNEXTLINE(modernize-loop-convert): comparing members adds to the queue.
        for (std::size_t next = 0; next < structs.size(); ++next)
            if (const auto [first, second] = structs[next]; !haveSameMembers(*first, *second))
                return TypeMismatch{tagOf(first->keyword().str(), first->name), first->location, second->location};
        for (const auto &[first, second] : enums)
            if (std::optional<TypeMismatch> mismatch = findMismatch(*first, *second))
                return mismatch;
        return std::nullopt;
    }

    static std::string tagOf(const std::string &keyword, const std::string &name) {
        return keyword + " " + (name.empty() ? "{...}" : name);
    }

    llvm::SetVector<std::pair<const StructDecl *, const StructDecl *>> structs;

private:
    bool haveSameMembers(const StructDecl &first, const StructDecl &second) {
        if (!first.isComplete || !second.isComplete)
            return true;
        return first.alignment == second.alignment && first.isUnion == second.isUnion &&
               first.packing == second.packing &&
               llvm::equal(first.fields, second.fields, [&](const Field &a, const Field &b) {
                   return a.name == b.name && a.isPacked == b.isPacked && a.alignment == b.alignment &&
                          a.bitWidth == b.bitWidth && areSpeltAlike(a.type, b.type);
               });
    }

    llvm::SetVector<std::pair<const EnumDecl *, const EnumDecl *>> enums;
};

} // namespace

std::optional<TypeMismatch> findMismatch(const Type *first, const Type *second) {
    Comparison comparison;
    return comparison.areSpeltAlike(first, second) ? comparison.compareDefinitions() : TypeMismatch{};
}

std::optional<TypeMismatch> findSignatureMismatch(const Type *first, const Type *second) {
    Comparison comparison;
    return comparison.haveSameSignature(first, second) ? comparison.compareDefinitions() : TypeMismatch{};
}

std::optional<TypeMismatch> findMismatch(const StructDecl &first, const StructDecl &second) {
    Comparison comparison;
    comparison.structs.insert({&first, &second});
    return comparison.compareDefinitions();
}

std::optional<TypeMismatch> findMismatch(const EnumDecl &first, const EnumDecl &second) {
    const auto areSame = [](const Enumerator &a, const Enumerator &b) {
        return a.name == b.name && a.value == b.value;
    };
    if (first.scalar == second.scalar && llvm::equal(first.enumerators, second.enumerators, areSame))
        return std::nullopt;
    return TypeMismatch{Comparison::tagOf("enum", first.name), first.location, second.location};
}

} // namespace weft
