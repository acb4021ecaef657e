// Loads, implicit conversions, casts and the binding of references.
#include "frontend/check/checker.h"
#include "frontend/check/launched_body.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(CannotConvert, Error, "cannot convert '{0}' to '{1}'{2}", const Type *, const Type *, StringRef);
WEFT_DIAGNOSTIC(DiscardsConst, Warning, "converting '{0}' to '{1}' discards 'const'", const Type *, const Type *);
WEFT_DIAGNOSTIC(PointerTruncated, Warning, "'{0}' is too small to hold a pointer; use 'uintptr_t'", const Type *);
WEFT_DIAGNOSTIC(NarrowArithmetic, Warning,
                "this is computed in {0}, so it wraps before it is widened to {1}; cast an operand first", StringRef,
                StringRef);
WEFT_DIAGNOSTIC(
    UniformMember, Error,
    "lanes cannot each have their own '{0}', because its member '{1}' is uniform; read the other members one by one",
    const Type *, StringRef);
WEFT_DIAGNOSTIC(UniformMemberGathered, Warning,
                "member '{0}' is uniform, so it is read from the first active lane's struct only", StringRef);
WEFT_DIAGNOSTIC(NotPerLane, Error, "lanes cannot each have their own '{0}'", const Type *);
WEFT_DIAGNOSTIC(UnresolvedOverload, Error, "'{0}' names several functions, and nothing here says which is meant",
                StringRef);
WEFT_DIAGNOSTIC(ListWithoutType, Error,
                "nothing here gives this list a type; write one before it, as in 'Point{{1, 2}'");
WEFT_DIAGNOSTIC(NoOverloadOfType, Error, "no function called '{0}' can be pointed to by a '{1}'", StringRef,
                const Type *);
WEFT_DIAGNOSTIC(CannotBind, Error, "'{0}' cannot refer to {1}", const Type *, std::string);
WEFT_DIAGNOSTIC(SoaArrayDecay, Error, "an array inside an 'soa' struct is not contiguous, so it can only be indexed");

/// Whether overload resolution counts a conversion as keeping all information. A change of sign does.
bool isWidening(Scalar from, Scalar to) {
    if (from == Scalar::BFloat16 || to == Scalar::BFloat16)
        return to == Scalar::Float;
    if (to == Scalar::Bool || bytesOf(to) < bytesOf(from))
        return false;
    if (isFloating(from))
        return isFloating(to);
    return !isFloating(to) || bytesOf(from) <= 2;
}

bool isNullConstant(const Expr *expr) {
    const auto *constant = dyn_cast<Constant>(expr);
    if (!constant || constant->lanes.size() != 1 || constant->lanes.front() != 0)
        return false;
    return isPointerTo(expr->type, Type::Void) || (expr->type->kind == Type::Number && isIntegral(expr->type));
}

/// A function that takes no mask can be called as if it did, since the mask comes last.
bool isCallableAs(TypeTable &types, const Type *function, const Type *as) {
    auto isAggregate = [](const Type *type) { return !type->isSimple() && type->kind != Type::Void; };
    bool passesAlike = function->usesCAbi == as->usesCAbi ||
                       (!isAggregate(function->element) && llvm::none_of(function->parameters, isAggregate));
    auto takesMask = [](const Type *type) { return !type->isUnmasked && !type->usesCAbi; };
    return passesAlike && (takesMask(as) || !takesMask(function)) && function->isTask == as->isTask &&
           function->element == as->element && haveSameParameters(types, function, as);
}

Conversion classifyPointees(TypeTable &types, const Type *from, const Type *to) {
    if (from == to)
        return Conversion::Identity;
    if (from->kind == Type::Function && to->kind == Type::Function && isCallableAs(types, from, to))
        return Conversion::AddsConst;
    bool isSame = isSameIgnoringConst(from, to);
    if (!isSame && (to->kind != Type::Void || from->isSoa()))
        return Conversion::Impossible;
    if (from->isConst && !to->isConst)
        return Conversion::DropsConst;
    return isSame ? Conversion::AddsConst : Conversion::Arbitrary;
}

/// The conversion between two types, apart from their variabilities.
Conversion classifyTypes(TypeTable &types, const Type *from, const Type *to) {
    if (from->kind == Type::Pointer && to->kind == Type::Pointer)
        return classifyPointees(types, from->element, to->element);
    if (to->kind != Type::Array && types.withVariability(from, to->variability) == to)
        return Conversion::Identity;
    if (from->kind == Type::Number && to->kind == Type::Number)
        return isWidening(from->scalar, to->scalar) ? Conversion::Widening : Conversion::Arbitrary;
    bool isPossible = to->kind == Type::Number
                          ? from->kind == Type::Enum || (from->kind == Type::Pointer && to->isBool())
                          : to->kind == Type::Vector &&
                                (isArithmetic(from) || (from->kind == Type::Vector && from->count == to->count));
    return isPossible ? Conversion::Arbitrary : Conversion::Impossible;
}

/// Whether a cast can make a conversion that is not implicit.
bool isCastable(const Type *from, const Type *to) {
    if (from->isVarying() && !to->isVarying())
        return false;
    if (from->kind == Type::Pointer && to->kind == Type::Pointer)
        return !from->element->isSoa() || from->element->kind != Type::Struct || to->element->isSoa();
    if (from->kind == Type::Pointer || to->kind == Type::Pointer)
        return isIntegral(from) || isIntegral(to);
    return isArithmetic(from) && to->kind == Type::Enum;
}

/// A cast would compile, but is seldom the cure.
bool differsInPointeeVariability(TypeTable &types, const Type *from, const Type *to) {
    return from->kind == Type::Pointer && to->kind == Type::Pointer && !from->element->isSoa() &&
           !to->element->isSoa() &&
           isSameIgnoringConst(types.withVariability(from->element, to->element->variability), to->element);
}

const Expr *refuseConversion(Checker &checker, const Type *from, const Type *to, SourceLocation location) {
    StringRef reason;
    if (from->kind == Type::Vector && to->isSimple())
        reason = ": a short vector has several elements, so choose one or combine them";
    else if (from->isVarying() && to->isUniform())
        reason = from->isBool() ? ": each lane has its own value, so use 'any', 'all' or 'none'"
                                : ": each lane has its own value, so use a reduction or 'extract'";
    else if (differsInPointeeVariability(checker.types, from, to))
        reason = to->element->isUniform() ? ": what a pointer points to is uniform, unless it is declared 'varying'"
                                          : ": one points to uniform data, and the other to varying data";
    else if (isCastable(from, to))
        reason = " without a cast";
    return checker.fail(location, CannotConvert, from, to, reason);
}

const Expr *bindReference(Checker &checker, const Expr *expr, const Type *reference) {
    const Type *referent = reference->element;
    const auto *place = dyn_cast<Place>(expr);
    bool losesConst = (expr->type->isConst || isa<Constant>(expr)) && !referent->isConst;
    bool isSameType = isSameIgnoringConst(expr->type, referent);
    if (place && !place->hasVaryingAddress && isSameType && !losesConst && Checker::isAddressable(place)) {
        if (checker.body && checker.body->launched && !referent->isConst)
            checker.body->launched->checkWrite(*place, /*isBinding=*/true);
        return checker.addressOf(place, reference);
    }
    if (!referent->isConst) {
        if (checker.untypedList(expr) || (place && !Checker::isAddressable(place)))
            return checker.fail(expr->location, CannotBind, reference,
                                place ? "a bit-field or a swizzle; make it 'const'"
                                      : "a list in braces; make it 'const'");
        if (place && place->hasVaryingAddress)
            return checker.fail(expr->location, CannotBind, reference,
                                "a different object in each lane; use a varying pointer");
        if (losesConst || !isSameType)
            return checker.fail(expr->location, CannotBind, reference,
                                "a '" + checker.types.withConst(expr->type, losesConst)->str() + "'");
    }
    const Expr *held = checker.convert(expr, referent);
    return isError(held) ? held : checker.addressOf(checker.asPlace(held), reference);
}

/// A struct with a uniform member cannot be read at a varying index. ISPC does let other varying addresses read one.
bool checkGather(Checker &checker, const Place &place) {
    const Type *type = checker.valueType(&place);
    if (!checker.requirePerLane(type, place.location))
        return false;
    const Field *shared = findMember(checker.types, type, [](const Type *member) { return member->isUniform(); });
    if (!shared)
        return true;
    const auto *deref = dyn_cast<Deref>(&place);
    bool isIndexed = isa<Index>(place) || (deref && isa<PointerAdd>(deref->pointer));
    if (isIndexed)
        checker.report(place.location, UniformMember, type, shared->name);
    else
        checker.report(place.location, UniformMemberGathered, shared->name);
    return !isIndexed;
}

bool isInsideSoaStruct(const Place *place) {
    while (const auto *element = dyn_cast<Index>(place))
        place = element->base;
    const auto *member = dyn_cast<Member>(place);
    return member && member->base->type->isSoa();
}

} // namespace

const Expr *Checker::value(const Expr *expr) {
    if (const Candidates *overloaded = overloadedName(expr))
        return fail(expr->location, UnresolvedOverload, overloaded->name);
    if (untypedList(expr))
        return fail(expr->location, ListWithoutType);
    const auto *place = dyn_cast<Place>(expr);
    if (!place)
        return expr;
    if (place->type->kind == Type::Array) {
        if (isInsideSoaStruct(place))
            return fail(place->location, SoaArrayDecay);
        return addressOf(place, valueType(place));
    }
    if (!place->type->isSimple() && !requireObjectType(place->type, place->location))
        return invalid();
    if (place->hasVaryingAddress && !checkGather(*this, *place))
        return invalid();
    if (body)
        body->unset.read(*place);
    return fold.load(place);
}

bool Checker::requirePerLane(const Type *type, SourceLocation location) {
    auto isNeverVarying = [](const Type *part) {
        return part->kind == Type::Matrix || part->kind == Type::Reference || part->isSoa();
    };
    if (!isNeverVarying(innermostElement(type)) && !findMember(types, type, isNeverVarying))
        return true;
    report(location, NotPerLane, type);
    return false;
}

void Checker::checkNarrowArithmetic(const Expr *expr, const Type *to) {
    const auto *binary = dyn_cast<Binary>(expr);
    if (!binary || !isArithmeticOrVector(to))
        return;
    using enum BinaryOp;
    Scalar scalar = expr->type->scalar;
    if (!isFloating(scalar) && bytesOf(scalar) < 4 && bytesOf(to->scalar) > bytesOf(scalar) &&
        llvm::is_contained({Add, Subtract, Multiply, ShiftLeft}, binary->op))
        report(expr->location, NarrowArithmetic, nameOf(scalar), nameOf(to->scalar));
}

Conversion Checker::classify(const Expr *expr, const Type *to) {
    to = unqualified(to);
    if (const Candidates *overloaded = overloadedName(expr))
        return overloadFor(*overloaded, to) ? Conversion::Identity : Conversion::Impossible;
    if (const UntypedList *list = untypedList(expr)) {
        llvm::SaveAndRestore trying(mode, Mode::Trying);
        if (isError(checkList(*list, to)))
            return Conversion::Impossible;
        return to->isSimple() ? Conversion::Arbitrary : Conversion::Identity;
    }
    const Type *from = valueType(expr);
    if (from == to)
        return from->kind == Type::Void ? Conversion::Impossible : Conversion::Identity;
    if (to->isSoa() || (from->isVarying() && !to->isVarying()))
        return Conversion::Impossible;
    if (to->kind == Type::Pointer && isNullConstant(expr))
        return Conversion::Arbitrary;
    return classifyTypes(types, from, to);
}

const Expr *Checker::convert(const Expr *expr, const Type *to) {
    if (isError(expr) || isError(to))
        return invalid();
    if (to->kind == Type::Reference)
        return bindReference(*this, expr, to);
    to = unqualified(to);
    if (const Candidates *overloaded = overloadedName(expr)) {
        Callee *callee = overloadFor(*overloaded, to);
        if (!callee)
            return fail(expr->location, NoOverloadOfType, overloaded->name, to);
        return convert(addressOfFunction(*callee, expr->location), to);
    }
    if (const UntypedList *list = untypedList(expr))
        return requireObjectType(to, expr->location) ? checkList(*list, to) : invalid();
    expr = value(expr);
    if (isError(expr))
        return expr;
    Conversion conversion = classify(expr, to);
    if (conversion == Conversion::Impossible)
        return refuseConversion(*this, expr->type, to, expr->location);
    if (conversion == Conversion::DropsConst)
        report(expr->location, DiscardsConst, expr->type, to);
    checkNarrowArithmetic(expr, to);
    return fold.convert(expr, to);
}

const Expr *Checker::convertExplicitly(const Expr *expr, const Type *to, SourceLocation location) {
    if (isError(expr) || isError(to))
        return invalid();
    if (overloadedName(expr) && to->kind != Type::Void)
        return convert(expr, bindVariability(to, Variability::Uniform));
    if (to->kind == Type::Reference) {
        const auto *place = dyn_cast<Place>(expr);
        const bool isItself = place && !place->hasVaryingAddress && isAddressable(place);
        return throughReference(isItself ? addressOf(place, to) : convert(expr, to));
    }
    if (to->kind == Type::Void && isa<Place>(expr)) {
        auto *both = make<Comma>(location, types.voidType());
        both->first = expr;
        both->second = fold.convert(fold.constant(uniformOf(Scalar::Int32), 0, location), both->type);
        return both;
    }
    expr = value(expr);
    if (isError(expr))
        return expr;
    const Type *from = expr->type;
    to = unqualified(bindVariability(to, from->variability));
    if (to->kind != Type::Void && classify(expr, to) == Conversion::Impossible && !isCastable(from, to))
        return refuseConversion(*this, from, to, location);
    if (from->kind == Type::Pointer && isIntegral(to) && !to->isBool() && bytesOf(to->scalar) < 8)
        report(location, PointerTruncated, to);
    return fold.convert(expr, to);
}

const Expr *Checker::convertKeepingVariability(const Expr *expr, Scalar scalar) {
    expr = value(expr);
    return convert(expr, types.number(scalar, expr->type->variability));
}

} // namespace weft::checking
