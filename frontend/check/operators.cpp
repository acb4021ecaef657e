// Unary, binary and conditional operators, built in and overloaded.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"
#include "frontend/check/matrix_values.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(InvalidOperand, Error, "'{0}' cannot be applied to '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(InvalidOperands, Error, "'{0}' cannot be applied to '{1}' and '{2}'", StringRef, const Type *,
                const Type *);
WEFT_DIAGNOSTIC(FloatingRemainder, Error, "'%' works only on integers; for '{0}' use 'fmod'", const Type *);
WEFT_DIAGNOSTIC(FloatingToInteger, Warning,
                "{0} outranks {1}, so this operand is truncated to an integer first; cast the other to {1}", StringRef,
                StringRef);
WEFT_DIAGNOSTIC(DivisionByZero, Warning, "division by zero");
WEFT_DIAGNOSTIC(ShiftTooFar, Warning, "shifting {0} by {1} bits has no defined result", StringRef, std::int64_t);

StringRef spellingOf(BinaryOp op) {
    return syntax::spelling(static_cast<syntax::BinaryOperator>(op));
}

/// A `scalar` with the variability that `a` and `b` give together, in a short vector if either is one.
const Type *shapedBy(TypeTable &types, Scalar scalar, const Type *a, const Type *b) {
    const Type *number = types.number(scalar, combinedVariability(a, b));
    const Type *vector = a->kind == Type::Vector ? a : b;
    return vector->kind == Type::Vector ? types.vectorOf(number, vector->count) : number;
}

bool haveMatchingShapes(const Type *a, const Type *b) {
    return isArithmeticOrVector(a) && isArithmeticOrVector(b) &&
           (a->kind != Type::Vector || b->kind != Type::Vector || a->count == b->count);
}

/// The more general of two arithmetic types. An enum gives way to any number that can hold it.
const Type *generalType(TypeTable &types, const Type *a, const Type *b) {
    if (a->kind == Type::Enum && a->enumDecl == b->enumDecl)
        return types.withVariability(a, combinedVariability(a, b));
    if (a->scalar == Scalar::BFloat16 && b->scalar == Scalar::BFloat16)
        return shapedBy(types, Scalar::BFloat16, a, b);
    auto computedAs = [](const Type *type, const Type *other) {
        if (type->kind == Type::Enum && other->kind != Type::Enum)
            return isFloating(other->scalar) ? other->scalar : promotedScalar(type);
        return type->scalar;
    };
    Scalar scalar = std::max(computedAs(a, b), computedAs(b, a));
    if (a->scalar == Scalar::BFloat16 || b->scalar == Scalar::BFloat16)
        scalar = std::max(scalar, Scalar::Float);
    // ISPC's guide ranks float16 below the 32-bit integers, but ISPC itself, and so the programs written for it, do
    // not.
    else if ((a->scalar == Scalar::Float16 || b->scalar == Scalar::Float16) && scalar < Scalar::Float)
        scalar = Scalar::Float16;
    return shapedBy(types, scalar, a, b);
}

/// Bools count as ints, and bfloat16s as floats.
const Type *forArithmetic(TypeTable &types, const Type *type) {
    if (type->scalar != Scalar::Bool && type->scalar != Scalar::BFloat16)
        return type;
    return shapedBy(types, type->scalar == Scalar::Bool ? Scalar::Int32 : Scalar::Float, type, type);
}

/// The type that two pointers, or a pointer and zero, can both take; or null.
const Type *commonPointerType(Checker &checker, const Expr *a, const Expr *b) {
    Variability variability = combinedVariability(a->type, b->type);
    auto isConstPointee = [](const Expr *expr) {
        return expr->type->kind == Type::Pointer && expr->type->element->isConst;
    };
    // NULL takes the other's type, so a typed pointer is tried before `void *`.
    if (isPointerTo(a->type, Type::Void))
        std::swap(a, b);
    for (auto [wide, other] : {std::pair(a, b), std::pair(b, a)}) {
        if (wide->type->kind != Type::Pointer)
            continue;
        const Type *pointee = checker.types.withConst(wide->type->element, isConstPointee(a) || isConstPointee(b));
        const Type *type = checker.types.pointerTo(pointee, variability);
        if (checker.classify(other, type) != Conversion::Impossible)
            return type;
    }
    return nullptr;
}

const Expr *applyToPointers(Checker &checker, BinaryOp op, const Expr *left, const Expr *right,
                            SourceLocation location) {
    if (op == BinaryOp::Add && isArithmetic(left->type))
        std::swap(left, right);
    if ((op == BinaryOp::Add || op == BinaryOp::Subtract) && isArithmetic(right->type))
        return checker.pointerAdd(left, right, op == BinaryOp::Subtract, location);

    const Type *common = commonPointerType(checker, left, right);
    bool isDifference = op == BinaryOp::Subtract && left->type->kind == right->type->kind;
    if (!common || !(isComparison(op) || isDifference))
        return checker.fail(location, InvalidOperands, spellingOf(op), left->type, right->type);
    left = checker.fold.convert(left, common);
    right = checker.fold.convert(right, common);
    if (!isDifference)
        return checker.fold.binary(op, left, right, location);
    if (!checker.requireObjectType(common->element, location))
        return checker.invalid();
    auto *difference =
        checker.make<PointerDifference>(location, checker.types.number(Scalar::Int64, common->variability));
    difference->left = left;
    difference->right = right;
    return difference;
}

/// Warns where the order of the types, in which int64 outranks float, loses a fraction.
void checkTruncation(Checker &checker, const Expr *operand, const Type *type) {
    Scalar from = operand->type->scalar;
    if (!isFloating(from) || isFloating(type->scalar))
        return;
    const auto *known = dyn_cast<Constant>(operand);
    if (!known || !fitsIn(*known, type->scalar))
        checker.report(operand->location, FloatingToInteger, nameOf(type->scalar), nameOf(from));
}

void checkConstantRightOperand(Checker &checker, BinaryOp op, const Type *type, const Expr *right) {
    const auto *known = dyn_cast<Constant>(right);
    if (!known || known->lanes.size() != 1 || isFloating(type->scalar))
        return;
    std::int64_t amount = integerOf(known->lanes.front(), right->type->scalar);
    if (amount == 0 && (op == BinaryOp::Divide || op == BinaryOp::Remainder))
        checker.report(right->location, DivisionByZero);
    if (isShift(op) && (amount < 0 || amount >= 8 * bytesOf(type->scalar)))
        checker.report(right->location, ShiftTooFar, nameOf(type->scalar), amount);
}

/// The type in which a binary operator works on numbers.
const Type *operationType(TypeTable &types, BinaryOp op, const Type *left, const Type *right) {
    if (isShift(op) && !(left->enumDecl && left->enumDecl == right->enumDecl))
        return forArithmetic(
            types, shapedBy(types, left->kind == Type::Enum ? promotedScalar(left) : left->scalar, left, right));
    const Type *type = generalType(types, left, right);
    bool keepsBools = isBitwise(op) || op == BinaryOp::Equal || op == BinaryOp::NotEqual;
    return type->scalar == Scalar::Bool && keepsBools ? type : forArithmetic(types, type);
}

const Expr *applyLogical(Checker &checker, const syntax::Binary &written, const Expr *left, const Expr *right) {
    bool isAnd = written.op == syntax::BinaryOperator::LogicalAnd;
    if (haveMatchingShapes(left->type, right->type) && (left->type->count != 0 || right->type->count != 0)) {
        const Type *bools = shapedBy(checker.types, Scalar::Bool, left->type, right->type);
        return checker.fold.binary(isAnd ? BinaryOp::And : BinaryOp::Or, checker.convert(left, bools),
                                   checker.convert(right, bools), written.location);
    }
    if (!left->type->isSimple() || !right->type->isSimple())
        return checker.fail(written.location, InvalidOperands, syntax::spelling(written.op), left->type, right->type);
    return checker.fold.logical(isAnd, checker.condition(left), checker.condition(right), written.location);
}

const Expr *checkComma(Checker &checker, const syntax::Binary &written) {
    const Expr *first = checker.discard(checker.checkExpr(*written.left));
    const Expr *second = checker.checkValue(*written.right);
    if (isError(first) || isError(second))
        return checker.invalid();
    auto *comma = checker.make<Comma>(written.location, second->type);
    comma->first = first;
    comma->second = second;
    return comma;
}

const Expr *applyUnary(Checker &checker, const syntax::Unary &written, const Expr *operand) {
    const Type *type = operand->type;
    if (written.op == syntax::UnaryOperator::Not && (type->isSimple() || type->kind == Type::Vector))
        return checker.fold.unary(UnaryOp::Not,
                                  checker.convert(operand, shapedBy(checker.types, Scalar::Bool, type, type)),
                                  written.location);
    if (written.op == syntax::UnaryOperator::Plus && (type->kind == Type::Struct || type->kind == Type::Pointer))
        return operand;
    if (isMatrix(operand) && written.op == syntax::UnaryOperator::Negate)
        return negateMatrix(checker, operand, written.location);
    bool isComplement = written.op == syntax::UnaryOperator::Complement;
    if (!isArithmeticOrVector(type) || (isComplement && isFloating(type->scalar)))
        return checker.fail(written.location, InvalidOperand, syntax::spelling(written.op), type);
    operand = checker.fold.convert(operand, forArithmetic(checker.types, type));
    if (written.op == syntax::UnaryOperator::Plus)
        return operand;
    return checker.fold.unary(isComplement ? UnaryOp::Complement : UnaryOp::Negate, operand, written.location);
}

/// The type that both arms of `?:` can take, or null.
const Type *commonArmType(Checker &checker, const Expr *a, const Expr *b) {
    if (haveMatchingShapes(a->type, b->type))
        return generalType(checker.types, a->type, b->type);
    if (a->type->kind == Type::Pointer || b->type->kind == Type::Pointer)
        return commonPointerType(checker, a, b);
    const Type *type = checker.types.withVariability(a->type, combinedVariability(a->type, b->type));
    return checker.types.withVariability(b->type, type->variability) == type ? type : nullptr;
}

} // namespace

const Expr *Checker::overloadedOperator(StringRef spelling, ArrayRef<Argument> operands, SourceLocation location) {
    if (llvm::any_of(operands, [](const Argument &operand) { return isError(operand.expr); }))
        return invalid();
    if (llvm::none_of(operands, [](const Argument &operand) { return operand.expr->type->kind == Type::Struct; }))
        return nullptr;
    auto declared = names.fileScope.names.find(("operator" + spelling).str());
    if (declared == names.fileScope.names.end() || !declared->second.overloads)
        return nullptr;
    Candidates candidates{.name = declared->first, .location = location, .sets = {declared->second.overloads}};
    bool isRequired = spelling != "=" && !(spelling == "+" && operands.size() == 1);
    if (Callee *callee = resolve(candidates, operands, isRequired))
        return call(*callee, operands, location);
    return isRequired ? invalid() : nullptr;
}

const Expr *Checker::asIndex(const Expr *index) {
    index = value(index);
    const Type *type = index->type;
    return type->kind == Type::Number && isIntegral(type) && !type->isBool()
               ? index
               : convertKeepingVariability(index, type->enumDecl ? promotedScalar(type) : Scalar::Int32);
}

const Expr *Checker::pointerAdd(const Expr *pointer, const Expr *index, bool subtracts, SourceLocation location) {
    index = asIndex(index);
    if (isError(pointer) || isError(index) || !requireObjectType(pointer->type->element, location))
        return invalid();
    return fold.pointerAdd(pointer, index, subtracts, location);
}

const Expr *Checker::applyBinary(BinaryOp op, const Expr *left, const Expr *right, SourceLocation location) {
    if (isError(left) || isError(right))
        return invalid();
    if (isMatrix(left) || isMatrix(right))
        return applyToMatrices(*this, op, left, right, location);
    if (left->type->kind == Type::Pointer || right->type->kind == Type::Pointer)
        return applyToPointers(*this, op, left, right, location);
    bool isLeftFloating = isFloating(left->type->scalar);
    bool hasFloating = isLeftFloating || isFloating(right->type->scalar);
    if (!haveMatchingShapes(left->type, right->type) || (hasFloating && (isShift(op) || isBitwise(op))))
        return fail(location, InvalidOperands, spellingOf(op), left->type, right->type);
    if (hasFloating && op == BinaryOp::Remainder)
        return fail(location, FloatingRemainder, isLeftFloating ? left->type : right->type);

    const Type *type = operationType(types, op, left->type, right->type);
    checkTruncation(*this, left, type);
    checkTruncation(*this, right, type);
    checkConstantRightOperand(*this, op, type, right);
    left = convert(left, type);
    return fold.binary(op, left, convert(right, type), location);
}

const Expr *Checker::checkUnary(const syntax::Unary &unary) {
    switch (unary.op) {
    case syntax::UnaryOperator::Dereference:
        return dereference(checkExpr(*unary.operand), unary.location);
    case syntax::UnaryOperator::AddressOf:
        return checkAddressOf(unary);
    case syntax::UnaryOperator::PreIncrement:
    case syntax::UnaryOperator::PreDecrement:
    case syntax::UnaryOperator::PostIncrement:
    case syntax::UnaryOperator::PostDecrement:
        return checkIncrement(unary);
    default:
        break;
    }
    Argument operand = checkArgument(*unary.operand);
    if (const Expr *overloaded = overloadedOperator(syntax::spelling(unary.op), operand, unary.location))
        return overloaded;
    const Expr *loaded = value(operand.expr);
    return isError(loaded) ? loaded : applyUnary(*this, unary, loaded);
}

const Expr *Checker::checkBinary(const syntax::Binary &binary) {
    if (binary.op == syntax::BinaryOperator::Comma)
        return checkComma(*this, binary);
    std::array operands{checkArgument(*binary.left), checkArgument(*binary.right)};
    if (const Expr *overloaded = overloadedOperator(syntax::spelling(binary.op), operands, binary.location))
        return overloaded;
    const Expr *left = value(operands[0].expr);
    const Expr *right = value(operands[1].expr);
    if (isError(left) || isError(right))
        return invalid();
    if (binary.op > syntax::BinaryOperator::GreaterEqual)
        return applyLogical(*this, binary, left, right);
    return applyBinary(static_cast<BinaryOp>(binary.op), left, right, binary.location);
}

const Expr *Checker::checkConditional(const syntax::Conditional &written) {
    const Expr *test = checkValue(*written.condition);
    const Expr *whenTrue = checkValue(*written.whenTrue);
    const Expr *whenFalse = checkValue(*written.whenFalse);
    if (isError(test) || isError(whenTrue) || isError(whenFalse))
        return invalid();
    const Type *type = commonArmType(*this, whenTrue, whenFalse);
    if (!type)
        return fail(written.location, InvalidOperands, "?:", whenTrue->type, whenFalse->type);

    if (test->type->kind == Type::Vector) {
        if (!haveMatchingShapes(test->type, type))
            return fail(written.location, InvalidOperands, "?:", test->type, type);
        type = shapedBy(types, type->scalar, test->type, type);
        test = convert(test, shapedBy(types, Scalar::Bool, type, type));
    } else {
        test = condition(test);
    }
    if (type->kind == Type::Void)
        return fold.conditional(test, whenTrue, whenFalse, written.location);
    if (test->type->isVarying()) {
        type = types.withVariability(type, Variability::Varying);
        if (!requirePerLane(type, written.location))
            return invalid();
    }
    if (isArithmeticOrVector(type)) {
        checkTruncation(*this, whenTrue, type);
        checkTruncation(*this, whenFalse, type);
    }
    return fold.conditional(test, fold.convert(whenTrue, type), fold.convert(whenFalse, type), written.location);
}

} // namespace weft::checking
