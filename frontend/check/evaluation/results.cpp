// Turns the object that an evaluation ends with back into a tree of constants. What was never set becomes zero.
#include "frontend/check/evaluation/interpreter.h"

namespace weft::checking {

namespace {

/// A node takes far more memory than its bytes did, and this bounds the total.
constexpr unsigned kStepsPerNode = 16;

WEFT_DIAGNOSTIC(AddressDoesNotLast, Note, "the result refers to an object that does not outlast the evaluation");

} // namespace

const Expr *Interpreter::constantAt(const Location &location) {
    const Type *type = location.type;
    if (!spend(kStepsPerNode))
        return nullptr;
    if (isArithmetic(type))
        return fold.constant(type, loadSimple(location, /*mayBeUnset=*/true), position);
    if (type->isSimple())
        return constantPointer(loadSimple(location, /*mayBeUnset=*/true), types.withConst(type, false));
    if (type->isSoa() || type->kind == Type::Matrix)
        refuse("the use of a matrix or an 'soa' type");
    if (isUnion(type))
        return unionAt(location);

    auto *list = fold.make<InitList>(position, types.withConst(type, false));
    if (type->kind != Type::Struct) {
        for (std::uint64_t index = 0; index < type->count && !failure; ++index)
            list->elements.push_back(constantAt(partOf(location, index)));
        return list;
    }
    for (const auto [index, field] : llvm::enumerate(type->structDecl->fields))
        if (field.isPadding())
            list->elements.push_back(fold.zero(types.fieldType(type, index), position));
        else if (isComplete(field.type))
            list->elements.push_back(constantAt(partOf(location, index)));
    return list;
}

/// It takes the first member whose value gives back all the bytes that are set.
const Expr *Interpreter::unionAt(const Location &location) {
    const Type *type = types.withConst(location.type, false);
    const std::uint64_t size = types.sizeOf(type);
    const auto agrees = [](const Byte &wanted, const Byte &given) {
        return wanted.kind == Byte::Unset || (wanted.kind == given.kind && wanted.bits == given.bits);
    };
    auto *list = fold.make<InitList>(position, type);
    for (const auto [index, field] : llvm::enumerate(type->structDecl->fields)) {
        if (field.isPadding() || failure)
            continue;
        list->unionMember = index;
        // In a union with a copy for each lane, the member that was read is uniform.
        const Expr *member = constantAt(partOf(location, index));
        if (!failure) {
            list->elements = {fold.staticValue(fold.convert(member, types.fieldType(type, index)))};
            const Location trial = allocate(type);
            initialise(trial, *list);
            const bool isWhole = llvm::equal(bytesAt(location.pointer, size, /*isWritten=*/false),
                                             bytesAt(trial.pointer, size, /*isWritten=*/false), agrees);
            release(trial.pointer);
            if (isWhole && !failure)
                return list;
        }
        failure.reset();
    }
    if (!type->structDecl->fields.empty())
        refuse("a union that holds parts of several members");
    return list;
}

const Expr *Interpreter::constantPointer(Pointer pointer, const Type *type) {
    if (pointer == 0 && type->kind == Type::Pointer)
        return fold.constant(type, 0, position);
    const auto found = objects.find(llvm::Hi_32(pointer));
    const Object *object = found == objects.end() || type->kind != Type::Pointer ? nullptr : found->second.get();
    if (object && object->function) {
        auto *address =
            fold.make<FunctionAddress>(position, types.pointerTo(object->function->type, Variability::Uniform));
        address->function = object->function;
        return fold.convert(address, type);
    }
    if (!object || !object->variable || object->variable->storage == Variable::Automatic) {
        fail(AddressDoesNotLast);
        return nullptr;
    }
    // Lanes that point into a union with a copy for each would all point into the first.
    const auto hasLaneCopies = [&](const Type *part) { return types.hasLaneCopies(part); };
    if (const Type *whole = innermostElement(object->variable->type);
        type->isVarying() && (hasLaneCopies(whole) || findMember(types, whole, hasLaneCopies)))
        refuse("casting a pointer to or from varying data");
    auto *variable = fold.make<VariableRef>(position, object->variable->type);
    variable->variable = object->variable;
    auto *start = fold.make<AddressOf>(position, types.pointerTo(variable->type, Variability::Uniform));
    start->place = variable;
    const Type *bytes = types.pointerTo(types.number(Scalar::Int8, Variability::Uniform), Variability::Uniform);
    const Expr *offset =
        fold.constant(types.number(Scalar::Int64, Variability::Uniform), llvm::Lo_32(pointer), position);
    return fold.convert(fold.pointerAdd(fold.convert(start, bytes), offset, /*subtracts=*/false, position), type);
}

} // namespace weft::checking
