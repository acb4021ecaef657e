// Questions about types that need no context.
#include "frontend/check/type_traits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace weft::checking {

const Field *bitFieldOf(const Expr *expr) {
    const auto *member = llvm::dyn_cast<Member>(expr);
    const Field *field = member ? &member->base->type->structDecl->fields[member->field] : nullptr;
    return field && field->bitWidth ? field : nullptr;
}

llvm::SmallVector<unsigned, 2> pathToMember(const StructDecl &record, llvm::StringRef name) {
    for (const auto [index, field] : llvm::enumerate(record.fields)) {
        llvm::SmallVector<unsigned, 2> path;
        if (field.name.empty() && field.type->structDecl)
            path = pathToMember(*field.type->structDecl, name);
        if (field.name == name || !path.empty()) {
            path.insert(path.begin(), index);
            return path;
        }
    }
    return {};
}

void visitNamedMembers(const StructDecl &record, llvm::function_ref<void(const Field &)> visit) {
    for (const Field &field : record.fields)
        if (!field.name.empty())
            visit(field);
        else if (field.type->structDecl)
            visitNamedMembers(*field.type->structDecl, visit);
}

const Type *withScalar(TypeTable &types, const Type *type, Scalar scalar) {
    const Type *number = types.withConst(types.number(scalar, type->variability), type->isConst);
    return type->kind == Type::Vector ? types.vectorOf(number, type->count) : number;
}

const Type *valueType(TypeTable &types, const Expr *expr) {
    const auto *place = llvm::dyn_cast<Place>(expr);
    if (!place)
        return expr->type;
    Variability addressVariability = place->hasVaryingAddress ? Variability::Varying : Variability::Uniform;
    if (place->type->kind == Type::Array)
        return types.pointerTo(place->type->element, addressVariability);
    const Type *type = types.withConst(place->type, false);
    return place->hasVaryingAddress || type->isSoa() ? types.withVariability(type, addressVariability) : type;
}

bool isComplete(const Type *type) {
    switch (type->kind) {
    case Type::Void:
    case Type::Function:
        return false;
    case Type::Struct:
        return type->structDecl->isComplete;
    case Type::Array:
        return type->count != 0 && isComplete(type->element);
    default:
        return true;
    }
}

bool isSameIgnoringConst(const Type *a, const Type *b) {
    if (a == b)
        return true;
    auto outline = [](const Type *type) {
        return std::tie(type->kind, type->variability, type->soaWidth, type->scalar, type->count, type->structDecl,
                        type->enumDecl, type->isUnmasked, type->isTask, type->usesCAbi, type->rows, type->columns,
                        type->use);
    };
    return outline(a) == outline(b) && (!a->element || isSameIgnoringConst(a->element, b->element)) &&
           llvm::equal(a->parameters, b->parameters, isSameIgnoringConst);
}

bool haveSameParameters(TypeTable &types, const Type *a, const Type *b) {
    return llvm::equal(a->parameters, b->parameters, [&](const Type *left, const Type *right) {
        return left == right || (left->isConst != right->isConst && types.withConst(left, right->isConst) == right);
    });
}

const Field *findMember(TypeTable &types, const Type *type, llvm::function_ref<bool(const Type *)> test) {
    llvm::SmallSetVector<const Type *, 8> structs;
    if (type = innermostElement(type); type->kind == Type::Struct)
        structs.insert(type);
    for (std::size_t next = 0; next < structs.size(); ++next) {
        const Type *outer = structs[next];
        for (auto [index, field] : llvm::enumerate(outer->structDecl->fields)) {
            const Type *member = innermostElement(types.fieldType(outer, index));
            if (!isError(member) && test(member))
                return &field;
            if (member->kind == Type::Struct)
                structs.insert(member);
        }
    }
    return nullptr;
}

} // namespace weft::checking
