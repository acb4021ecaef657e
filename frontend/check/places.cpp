// Expressions that name objects: variables, elements, members and what pointers point to.
#include "frontend/check/checker.h"
#include "frontend/check/launched_body.h"
#include "frontend/check/spelling.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAPointer, Error, "'{0}' needs a pointer, not a '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(DereferenceOfVoid, Error, "a '{0}' must be cast to another pointer before it is followed",
                const Type *);
WEFT_DIAGNOSTIC(NotIndexable, Error, "only an array, a pointer or a short vector can be indexed, not a '{0}'",
                const Type *);
WEFT_DIAGNOSTIC(HasNoMembers, Error, "a '{0}' has no members{1}", const Type *, StringRef);
WEFT_DIAGNOSTIC(UnknownMember, Error, "'{0}' has no member '{1}'{2}", const Type *, StringRef, std::string);
WEFT_DIAGNOSTIC(NoAddress, Error, "this is a temporary value, which has no address");
WEFT_DIAGNOSTIC(AddressOfBitField, Error, "a bit-field has no address");

/// A part of an `soa` struct that is one value is an ordinary uniform one.
const Type *asStored(TypeTable &types, const Type *type) {
    return type->isSoa() && type->isSimple() ? types.withVariability(type, Variability::Uniform) : type;
}

const Expr *elementOf(Checker &checker, const Place *base, const Expr *index, SourceLocation location) {
    if (isError(index))
        return index;
    auto *element = checker.make<Index>(location, asStored(checker.types, base->type->element));
    element->base = base;
    element->index = index;
    element->hasVaryingAddress = base->hasVaryingAddress || index->type->isVarying();
    return element;
}

/// Whether indexing `array` counts the structs within its `soa` blocks, as a pointer does, and not the blocks.
bool indexesSoaLanes(const Expr *array) {
    if (!array->type->isSoa() || array->type->element->kind != Type::Struct)
        return false;
    while (const auto *element = dyn_cast<Index>(array))
        array = element->base;
    const auto *member = dyn_cast<Member>(array);
    return !member || !member->base->type->isSoa();
}

const Expr *vectorMember(Checker &checker, const Expr *vector, const syntax::Member &written, bool isTarget) {
    llvm::SmallVector<unsigned, 4> elements;
    for (char letter : written.name) {
        const std::optional<unsigned> element = elementNamed(letter, vector->type);
        if (!element)
            return checker.fail(written.location, UnknownMember, vector->type, written.name, "");
        elements.push_back(*element);
    }
    if (const auto *outer = dyn_cast<Elements>(vector)) {
        for (unsigned &element : elements)
            element = outer->elements[element];
        vector = outer->base;
    }
    if (const auto *place = dyn_cast<Place>(vector); place && isTarget && elements.size() > 1) {
        auto *target =
            checker.make<Elements>(written.location, checker.types.vectorOf(place->type->element, elements.size()));
        target->base = place;
        target->elements = std::move(elements);
        target->hasVaryingAddress = place->hasVaryingAddress;
        return target;
    }
    if (elements.size() == 1)
        return elementOf(checker, checker.asPlace(vector),
                         checker.fold.constant(checker.uniformOf(Scalar::Int32), elements.front(), written.location),
                         written.location);
    const Expr *operand = checker.value(vector);
    if (isError(operand))
        return operand;
    auto *swizzle =
        checker.make<Swizzle>(written.location, checker.types.vectorOf(operand->type->element, elements.size()));
    swizzle->operand = operand;
    swizzle->elements = std::move(elements);
    return swizzle;
}

const Expr *memberOf(Checker &checker, const Place *base, unsigned field, SourceLocation location) {
    TypeTable &types = checker.types;
    const bool hasLaneCopies = types.hasLaneCopies(base->type);
    const Type *whole = hasLaneCopies ? types.withVariability(base->type, Variability::Uniform) : base->type;
    auto *member = checker.make<Member>(location, asStored(types, types.fieldType(whole, field)));
    member->base = base;
    member->field = field;
    member->hasVaryingAddress = base->hasVaryingAddress || hasLaneCopies;
    return member;
}

const Expr *structMember(Checker &checker, const Expr *object, const syntax::Member &written) {
    const auto *place = dyn_cast<Place>(object);
    const Type *type = place && place->hasVaryingAddress ? checker.valueType(place) : object->type;
    const auto path = checker.findMemberPath(type, {written.name, written.location});
    for (const unsigned field : path)
        object = memberOf(checker, checker.asPlace(object), field, written.location);
    return path.empty() || isError(object) ? checker.invalid() : checker.throughReference(object);
}

const Expr *follow(Checker &checker, const Expr *pointer, SourceLocation location) {
    auto *deref = checker.make<Deref>(location, pointer->type->element);
    deref->pointer = pointer;
    deref->hasVaryingAddress = pointer->type->isVarying();
    return deref;
}

} // namespace

llvm::SmallVector<unsigned, 2> Checker::findMemberPath(const Type *type, const syntax::Identifier &name) {
    if (!isComplete(type) && !requireObjectType(type, name.location))
        return {};
    llvm::SmallVector<unsigned, 2> path = pathToMember(*type->structDecl, name.text);
    if (path.empty() && !names.wasSkipped(name.text)) {
        Spelling spelling(name.text);
        visitNamedMembers(*type->structDecl, [&](const Field &field) { spelling.consider(field.name); });
        report(spelling.caret(name.location), UnknownMember, type, name.text, spelling.advice());
    } else if (!path.empty() && index.isOn()) {
        for (const unsigned field : ArrayRef(path).drop_back())
            type = types.fieldType(type, field);
        index.add(Occurrence::Member, name, type->structDecl->fields[path.back()].location,
                  types.fieldType(type, path.back()));
    }
    return path;
}

const Expr *Checker::variableRef(const Variable &variable, SourceLocation location) {
    const Variable *seen = body && body->launched ? body->launched->reach(variable, location) : &variable;
    if (!seen || isError(seen->type))
        return invalid();
    auto *reference = make<VariableRef>(location, seen->type);
    reference->variable = seen;
    return throughReference(reference);
}

const Expr *Checker::throughReference(const Expr *expr) {
    if (expr->type->kind != Type::Reference)
        return expr;
    const Expr *address = value(expr);
    return isError(address) ? address : follow(*this, address, expr->location);
}

const Place *Checker::asPlace(const Expr *expr) {
    if (const auto *place = dyn_cast<Place>(expr))
        return place;
    auto *temporary = make<Temporary>(expr->location, expr->type);
    temporary->value = expr;
    return temporary;
}

const Expr *Checker::dereference(const Expr *pointer, SourceLocation location) {
    if (overloadedName(pointer))
        return pointer;
    pointer = value(pointer);
    if (isError(pointer) || isPointerTo(pointer->type, Type::Function))
        return pointer;
    if (pointer->type->kind != Type::Pointer)
        return fail(location, NotAPointer, "*", pointer->type);
    if (isPointerTo(pointer->type, Type::Void))
        return fail(location, DereferenceOfVoid, pointer->type);
    return follow(*this, pointer, location);
}

const Expr *Checker::checkIndex(const syntax::Index &written) {
    const Expr *base = checkExpr(*written.base);
    const Expr *index = checkValue(*written.index);
    if (isError(base) || isError(index))
        return invalid();
    if (index->type->kind == Type::Pointer && isIntegral(base->type))
        std::swap(base, index);

    const Type *type = base->type;
    if (type->kind == Type::Vector || (type->kind == Type::Array && !indexesSoaLanes(base))) {
        if (!isComplete(type->element) && !requireObjectType(type->element, written.location))
            return invalid();
        return elementOf(*this, asPlace(base), asIndex(index), written.location);
    }
    if (type->kind != Type::Pointer && type->kind != Type::Array)
        return fail({written.location, written.base->range}, NotIndexable, type);
    if (isPointerTo(type, Type::Void))
        return fail(written.location, DereferenceOfVoid, type);
    return dereference(pointerAdd(value(base), index, false, written.location), written.location);
}

const Expr *Checker::checkMember(const syntax::Member &written, bool isTarget) {
    const auto *outer = dyn_cast<syntax::Member>(written.base);
    const Expr *object = outer ? checkMember(*outer, isTarget) : checkExpr(*written.base);
    if (written.isArrow && !isError(object)) {
        if (object->type->kind != Type::Pointer && object->type->kind != Type::Array)
            return fail({written.location, written.base->range}, NotAPointer, "->", object->type);
        object = dereference(object, written.location);
    }
    if (object = discard(object); isError(object))
        return object;
    index.addMemberAccess(written.location, object->type);
    if (object->type->kind == Type::Struct)
        return structMember(*this, object, written);
    if (object->type->kind == Type::Vector) {
        const Expr *elements = vectorMember(*this, object, written, isTarget);
        if (index.isOn())
            index.add(Occurrence::Member, {written.name, written.location}, {}, valueType(elements));
        return elements;
    }
    return fail({written.location, written.base->range}, HasNoMembers, object->type,
                !written.isArrow && isPointerTo(object->type, Type::Struct) ? "; did you mean '->'?" : "");
}

const Expr *Checker::checkAddressOf(const syntax::Unary &unary) {
    const Expr *operand = checkExpr(*unary.operand);
    const auto *place = dyn_cast<Place>(operand);
    if (isError(operand) || overloadedName(operand) || (!place && isPointerTo(operand->type, Type::Function)))
        return operand;
    // `programIndex`, `__mask` and their like are not in memory, so a copy stands for them.
    if (!place && isa<syntax::Name>(unary.operand) && operand->type->kind == Type::Number)
        return addressOf(asPlace(operand), types.pointerTo(types.withConst(operand->type, true), Variability::Uniform));
    if (!place || isa<Temporary>(wholeObject(*place)))
        return fail({unary.location, unary.operand->range}, NoAddress);
    if (bitFieldOf(place))
        return fail({unary.location, unary.operand->range}, AddressOfBitField);
    return addressOf(
        place, types.pointerTo(place->type, place->hasVaryingAddress ? Variability::Varying : Variability::Uniform));
}

const Expr *Checker::addressOf(const Place *place, const Type *type) {
    if (body && body->launched && !(type->kind == Type::Reference && type->element->isConst))
        place = body->launched->originalOf(place);
    if (body)
        body->unset.write(*place);
    auto *address = make<AddressOf>(place->location, type);
    address->place = place;
    return address;
}

} // namespace weft::checking
