// Assignments, compound assignments, `++` and `--`.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAssignable, Error, "cannot assign to {0}", StringRef);
WEFT_DIAGNOSTIC(AssignmentToConst, Error, "cannot assign to this, because its type '{0}' is const", const Type *);
WEFT_DIAGNOSTIC(AssignmentToConstMember, Error, "cannot assign to a '{0}', because its member '{1}' is const",
                const Type *, StringRef);

/// `expr` as a place that can be written, or null, which is reported.
const Place *writablePlace(Checker &checker, const Expr *expr, const syntax::Expr &written, SourceLocation location) {
    Caret caret(location, written.range);
    const auto *place = dyn_cast<Place>(expr);
    const Type *type = expr->type;
    if (!place || isa<Temporary>(wholeObject(*place)))
        checker.report(caret, NotAssignable,
                       isa<Swizzle>(expr)    ? "several elements of a short vector at once"
                       : isa<Constant>(expr) ? "a constant"
                                             : "a temporary value");
    else if (type->kind == Type::Array)
        checker.report(caret, NotAssignable, "an array; assign to its elements");
    else if (type->isConst)
        checker.report(caret, AssignmentToConst, type);
    else if (const Field *fixed = findMember(checker.types, type, [](const Type *member) { return member->isConst; }))
        checker.report(caret, AssignmentToConstMember, type, fixed->name);
    else if (checker.requireObjectType(type, location) &&
             (!place->hasVaryingAddress || checker.requirePerLane(checker.valueType(place), location)))
        return place;
    return nullptr;
}

void noteWrite(Checker &checker, const Place &place) {
    if (checker.body)
        checker.body->unset.write(place);
}

/// The scalar that the right side of `target op= operand` should take. The result is the one that C gives, and the work
/// stays in the target's type where that cannot change it.
Scalar operandScalar(BinaryOp op, Scalar target, Scalar operand) {
    if (isFloating(target))
        return isFloating(operand) ? operand : target == Scalar::BFloat16 ? Scalar::Float : target;
    if (isFloating(operand))
        return bytesOf(target) == 8 || operand == Scalar::Double ? Scalar::Double : Scalar::Float;
    if (target == Scalar::Bool || op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight)
        return operand;
    bool dependsOnHighBits = op == BinaryOp::Divide || op == BinaryOp::Remainder;
    return dependsOnHighBits && bytesOf(operand) > bytesOf(target) ? operand : target;
}

const Expr *newValueOf(Checker &checker, BinaryOp op, const Expr *old, const Expr *operand, SourceLocation location) {
    const Type *type = old->type;
    if (isArithmeticOrVector(type) && isArithmeticOrVector(operand->type)) {
        Scalar scalar = operandScalar(op, type->scalar, operand->type->scalar);
        operand = checker.makeConvert(operand, withScalar(checker.types, operand->type, scalar));
    }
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
    result->newValue = newValueOf(checker, op, checker.make<UpdateInput>(location, result->type), operand, location);
    if (checker.body)
        checker.body->unset.read(*target);
    noteWrite(checker, *target);
    return isError(result->newValue) ? result->newValue : result;
}

} // namespace

const Expr *Checker::checkAssign(const syntax::Assign &written) {
    std::array operands{checkArgument(*written.target), checkArgument(*written.value)};
    std::string spelling = (written.isCompound ? syntax::spelling(written.op).str() : "") + "=";
    if (const Expr *overloaded = overloadedOperator(spelling, operands, written.location))
        return overloaded;
    const Place *place = writablePlace(*this, operands[0].expr, *written.target, written.location);
    if (!place)
        return invalid();
    if (written.isCompound)
        return update(*this, static_cast<BinaryOp>(written.op), place, value(operands[1].expr), false,
                      written.location);

    auto *assign = make<Assign>(written.location, valueType(place));
    assign->target = place;
    assign->value = convert(operands[1].expr, assign->type);
    noteWrite(*this, *place);
    return isError(assign->value) ? assign->value : assign;
}

const Expr *Checker::checkIncrement(const syntax::Unary &written) {
    using enum syntax::UnaryOperator;
    bool isPostfix = written.op == PostIncrement || written.op == PostDecrement;
    const Expr *one = constant(uniformOf(Scalar::Int32), 1, written.location);
    Arguments operands{checkArgument(*written.operand)};
    if (isPostfix)
        operands.push_back({constant(one->type, 0, written.location), true});
    if (const Expr *overloaded = overloadedOperator(syntax::spelling(written.op), operands, written.location))
        return overloaded;
    const Place *place = writablePlace(*this, operands.front().expr, *written.operand, written.location);
    if (!place)
        return invalid();
    BinaryOp op = written.op == PreIncrement || written.op == PostIncrement ? BinaryOp::Add : BinaryOp::Subtract;
    return update(*this, op, place, one, isPostfix, written.location);
}

} // namespace weft::checking
