// Assignments, compound assignments, `++` and `--`.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"
#include "frontend/check/launched_body.h"
#include "frontend/check/matrix_values.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAssignable, Error, "cannot assign to {0}", StringRef);
WEFT_DIAGNOSTIC(AssignmentToGangValue, Error, "'{0}' is read-only; copy it to a variable of your own", StringRef);
WEFT_DIAGNOSTIC(NoStructOperator, Error, "'{0}' has no meaning for '{1}' until a function 'operator{0}' is declared",
                StringRef, const Type *);
WEFT_DIAGNOSTIC(AssignmentToConst, Error, "cannot assign to {0}, because it is a '{1}'", std::string, const Type *);
WEFT_DIAGNOSTIC(AssignmentToConstMember, Error, "cannot assign to a '{0}', because its member '{1}' is const",
                const Type *, StringRef);
WEFT_DIAGNOSTIC(RepeatedElement, Error, "cannot assign to a swizzle that names an element twice");

Argument checkAssigned(Checker &checker, const syntax::Expr &target) {
    const auto *member = dyn_cast<syntax::Member>(&target);
    return member ? Argument{checker.checkMember(*member, /*isTarget=*/true)} : checker.checkArgument(target);
}

bool repeatsElement(const Place *place) {
    const auto *swizzle = dyn_cast<Elements>(place);
    return swizzle && llvm::any_of(swizzle->elements,
                                   [&](unsigned element) { return llvm::count(swizzle->elements, element) > 1; });
}

/// `value` as `target` would hold it.
const Expr *fitTo(Checker &checker, const Place *target, const Expr *value) {
    const Field *field = bitFieldOf(target);
    return field ? checker.fold.fitTo(*field, value) : value;
}

std::string describe(const syntax::Expr &target) {
    if (const auto *name = dyn_cast<syntax::Name>(&target))
        return ("'" + name->text + "'").str();
    if (const auto *member = dyn_cast<syntax::Member>(&target))
        return ("member '" + member->name + "'").str();
    return isa<syntax::Index>(target) ? "this element" : "this object";
}

/// `expr` as a place that can be written, or null, which is reported.
const Place *writablePlace(Checker &checker, const Expr *expr, const syntax::Expr &written, SourceLocation location) {
    Caret caret(location, written.range);
    const auto *place = dyn_cast<Place>(expr);
    const Type *type = expr->type;
    if (const auto *name = dyn_cast<syntax::Name>(&written);
        name && !place && !isa<Constant, FunctionAddress, InvalidExpr>(expr))
        checker.report(caret, AssignmentToGangValue, name->text);
    else if (!place || isa<Temporary>(wholeObject(*place)))
        checker.report(caret, NotAssignable, isa<Constant>(expr) ? "a constant" : "a temporary value");
    else if (repeatsElement(place))
        checker.report(caret, RepeatedElement);
    else if (type->kind == Type::Array)
        checker.report(caret, NotAssignable, "an array; assign to its elements");
    else if (type->isConst)
        checker.report(caret, AssignmentToConst, describe(written), type);
    else if (const Field *fixed = findMember(checker.types, type, [](const Type *member) { return member->isConst; }))
        checker.report(caret, AssignmentToConstMember, type, fixed->name);
    else if (checker.requireObjectType(type, location) &&
             (!place->hasVaryingAddress || checker.requirePerLane(checker.valueType(place), location)))
        return place;
    return nullptr;
}

void noteWrite(Checker &checker, const Place &place) {
    if (isa<Elements>(place))
        checker.useAddition(place.location, "assignment to a swizzle");
    if (checker.body)
        checker.body->unset.write(place);
    if (checker.body && checker.body->launched)
        checker.body->launched->checkWrite(place, /*isBinding=*/false);
}

/// The scalar that a floating-point `operand` takes to update an integer. A factor or a divisor keeps its fraction.
Scalar scalarForFloating(BinaryOp op, Scalar target, const Expr *operand) {
    Scalar whole = bytesOf(target) == 8 ? target : target == Scalar::UInt32 ? Scalar::Int64 : Scalar::Int32;
    const auto *known = dyn_cast<Constant>(operand);
    bool scales = op == BinaryOp::Multiply || op == BinaryOp::Divide;
    if (!scales || (known && fitsIn(*known, whole)))
        return whole;
    return bytesOf(target) == 8 || operand->type->scalar == Scalar::Double ? Scalar::Double : Scalar::Float;
}

/// The scalar that an integer `operand` takes to update an integer or a bool. A divisor keeps its high bits.
Scalar scalarForInteger(BinaryOp op, Scalar target, Scalar operand) {
    if (isShift(op) || (target == Scalar::Bool && !isBitwise(op)))
        return operand;
    bool divides = op == BinaryOp::Divide || op == BinaryOp::Remainder;
    if (!divides || bytesOf(operand) <= bytesOf(target))
        return target;
    if (!isSignedInteger(target))
        return operand;
    return bytesOf(operand) == 8 ? Scalar::Int64 : Scalar::Int32;
}

/// The right side of `target op= operand` takes the target's type, as programs written for ISPC expect, except where
/// that would ruin a product or a quotient, as in `count *= 0.5`.
const Expr *adaptOperand(Checker &checker, BinaryOp op, Scalar target, const Expr *operand) {
    auto as = [&](Scalar scalar) {
        return checker.fold.convert(operand, withScalar(checker.types, operand->type, scalar));
    };
    if (isFloating(target))
        return as(target == Scalar::BFloat16 ? Scalar::Float : target);
    if (isFloating(operand->type->scalar) && target != Scalar::Bool) {
        operand = as(scalarForFloating(op, target, operand));
        if (isFloating(operand->type->scalar))
            return operand;
    }
    return as(scalarForInteger(op, target, operand->type->scalar));
}

const Expr *newValueOf(Checker &checker, BinaryOp op, const Expr *old, const Expr *operand, SourceLocation location) {
    const Type *type = old->type;
    if (type->isBool() && operand->type->kind == Type::Pointer)
        operand = checker.condition(operand);
    if (isArithmeticOrVector(type) && isArithmeticOrVector(operand->type))
        operand = adaptOperand(checker, op, type->scalar, operand);
    const Expr *result = checker.applyBinary(op, old, operand, location);
    if (type->kind == Type::Enum && isArithmetic(result->type))
        return checker.convertExplicitly(result, type, location);
    return checker.convert(result, type);
}

const Expr *update(Checker &checker, BinaryOp op, const Place *target, const Expr *operand, bool yieldsOldValue,
                   SourceLocation location) {
    if (isError(operand))
        return operand;
    auto *result = checker.make<Update>(location, checker.valueType(target));
    checker.checkNarrowArithmetic(operand, result->type);
    result->target = target;
    result->yieldsOldValue = yieldsOldValue;
    if (!isa<Constant>(operand)) {
        result->operand = operand;
        auto *input = checker.make<UpdateInput>(operand->location, operand->type);
        input->isOldValue = false;
        operand = input;
    }
    const Expr *old = checker.make<UpdateInput>(location, result->type);
    result->newValue = fitTo(checker, target, newValueOf(checker, op, old, operand, location));
    if (checker.body)
        checker.body->unset.read(*target);
    noteWrite(checker, *target);
    return isError(result->newValue) ? result->newValue : result;
}

} // namespace

const Expr *Checker::checkAssign(const syntax::Assign &written) {
    std::array operands{checkAssigned(*this, *written.target), checkArgument(*written.value)};
    std::string spelling = (written.isCompound ? syntax::spelling(written.op).str() : "") + "=";
    if (const Expr *overloaded = overloadedOperator(spelling, operands, written.location))
        return overloaded;
    const Place *place = writablePlace(*this, operands[0].expr, *written.target, written.location);
    if (!place)
        return invalid();
    if (written.isCompound && place->type->kind == Type::Struct)
        return fail(written.location, NoStructOperator, spelling, place->type);
    if (written.isCompound)
        return update(*this, static_cast<BinaryOp>(written.op), place, value(operands[1].expr), false,
                      written.location);

    auto *assign = make<Assign>(written.location, valueType(place));
    assign->target = place;
    assign->value = fitTo(*this, place, convert(operands[1].expr, assign->type));
    noteWrite(*this, *place);
    return isError(assign->value) ? assign->value : assign;
}

const Expr *Checker::checkIncrement(const syntax::Unary &written) {
    using enum syntax::UnaryOperator;
    bool isPostfix = written.op == PostIncrement || written.op == PostDecrement;
    const Expr *one = fold.constant(uniformOf(Scalar::Int32), 1, written.location);
    Arguments operands{checkAssigned(*this, *written.operand)};
    if (isPostfix)
        operands.push_back({fold.constant(one->type, 0, written.location), true});
    if (const Expr *overloaded = overloadedOperator(syntax::spelling(written.op), operands, written.location))
        return overloaded;
    const Place *place = writablePlace(*this, operands.front().expr, *written.operand, written.location);
    if (!place)
        return invalid();
    if (place->type->kind == Type::Struct)
        return fail(written.location, NoStructOperator, syntax::spelling(written.op), place->type);
    if (isMatrix(place))
        return refuseMatrixOperator(*this, syntax::spelling(written.op), written.location);
    BinaryOp op = written.op == PreIncrement || written.op == PostIncrement ? BinaryOp::Add : BinaryOp::Subtract;
    return update(*this, op, place, one, isPostfix, written.location);
}

} // namespace weft::checking
