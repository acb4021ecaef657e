// The entry for every expression, and the kinds that have no file of their own.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

#include <llvm/ADT/StringSwitch.h>

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(OutsideFunction, Error, "'{0}' can be used only inside a function", StringRef);

/// The first of int32, uint32, int64 and uint64 that the suffixes allow and the value fits.
Scalar literalScalar(const syntax::Integer &literal) {
    if (literal.longSuffixes < 2 && literal.value <= UINT32_MAX)
        return literal.hasUnsignedSuffix || literal.value > INT32_MAX ? Scalar::UInt32 : Scalar::Int32;
    return literal.hasUnsignedSuffix || literal.value > INT64_MAX ? Scalar::UInt64 : Scalar::Int64;
}

/// A negative decimal number is signed however large it is, as in `-2147483648`. Null for any other operation.
const Expr *negativeLiteral(Checker &checker, const syntax::Unary &unary) {
    const auto *literal = dyn_cast<syntax::Integer>(unary.operand);
    if (unary.op != syntax::UnaryOperator::Negate || !literal || !literal->isDecimal || literal->hasUnsignedSuffix)
        return nullptr;
    bool fitsInt32 = literal->longSuffixes < 2 && literal->value <= std::uint64_t{1} << 31;
    Scalar scalar = fitsInt32 ? Scalar::Int32 : Scalar::Int64;
    return checker.fold.constant(checker.uniformOf(scalar), computeUnary(UnaryOp::Negate, scalar, literal->value),
                                 unary.location);
}

const Expr *checkAlloca(Checker &checker, const syntax::Alloca &written) {
    if (!checker.body)
        return checker.fail(written.location, OutsideFunction, "alloca");
    auto *allocation =
        checker.make<Alloca>(written.location, checker.types.pointerTo(checker.types.voidType(), Variability::Uniform));
    allocation->bytes = checker.convert(checker.checkExpr(*written.bytes), checker.uniformOf(Scalar::UInt64));
    return allocation;
}

const Expr *checkNew(Checker &checker, const syntax::New &written) {
    Variability variability = written.variability == Variability::Uniform ? Variability::Uniform : Variability::Varying;
    const Type *type = checker.bindVariability(checker.resolveType(*written.type), Variability::Uniform);
    if (!checker.requireObjectType(type, written.location))
        return checker.invalid();
    auto *allocation = checker.make<New>(written.location, checker.types.pointerTo(type, variability));
    if (written.count)
        allocation->count =
            checker.convert(checker.checkExpr(*written.count), checker.types.number(Scalar::Int64, variability));
    if (written.initializers) {
        const Type *assigned = variability == Variability::Varying || type->isSoa()
                                   ? checker.types.withVariability(type, variability)
                                   : type;
        if (variability == Variability::Varying && !checker.requirePerLane(assigned, written.location))
            return checker.invalid();
        allocation->initializer = checker.checkInitializer(*written.initializers, assigned);
    }
    return allocation;
}

bool isOptionSet(const Settings &settings, StringRef option) {
    return llvm::StringSwitch<bool>(option)
        .Case("math-lib=fast", settings.mathLibrary == MathLibrary::Fast)
        .Case("math-lib=system", settings.mathLibrary == MathLibrary::System)
        .Case("disable-fma", !settings.fusedMultiplyAdd)
        .Case("reproducible", settings.reproducible)
        .Default(false);
}

bool holds(Checker &checker, const syntax::Predicate &predicate) {
    auto typeAt = [&](std::size_t index) { return checker.unqualified(checker.resolveType(*predicate.types[index])); };
    switch (predicate.which) {
    case syntax::Predicate::IsSame:
        return checker.types.withVariability(typeAt(0), Variability::Uniform) ==
               checker.types.withVariability(typeAt(1), Variability::Uniform);
    case syntax::Predicate::IsVarying:
        return checker.bindVariability(typeAt(0))->isVarying();
    case syntax::Predicate::IsSigned:
        return isArithmeticOrVector(typeAt(0)) && isSignedInteger(typeAt(0)->scalar);
    case syntax::Predicate::IsFloating:
        return isFloating(typeAt(0)->scalar);
    case syntax::Predicate::HasFeature:
        return checker.target.has(predicate.text);
    case syntax::Predicate::Option:
        return isOptionSet(checker.settings, predicate.text);
    }
    llvm_unreachable("unknown predicate");
}

} // namespace

const Expr *Checker::checkExpr(const syntax::Expr &expr) {
    using enum syntax::ExprKind;
    switch (expr.kind) {
    case Integer: {
        const auto &literal = cast<syntax::Integer>(expr);
        return fold.constant(uniformOf(literalScalar(literal)), literal.value, expr.location);
    }
    case Floating: {
        const auto &literal = cast<syntax::Floating>(expr);
        return fold.constant(uniformOf(literal.scalar), bitsOf(literal.value, literal.scalar), expr.location);
    }
    case Boolean:
        return fold.constant(uniformOf(Scalar::Bool), cast<syntax::Boolean>(expr).value, expr.location);
    case Null:
        return fold.constant(types.pointerTo(types.voidType(), Variability::Uniform), 0, expr.location);
    case Name:
        return checkName(cast<syntax::Name>(expr));
    case Unary:
        if (const Expr *literal = negativeLiteral(*this, cast<syntax::Unary>(expr)))
            return literal;
        return checkUnary(cast<syntax::Unary>(expr));
    case Binary:
        return checkBinary(cast<syntax::Binary>(expr));
    case Assign:
        return checkAssign(cast<syntax::Assign>(expr));
    case Conditional:
        return checkConditional(cast<syntax::Conditional>(expr));
    case Cast: {
        const Type *type = resolveType(*cast<syntax::Cast>(expr).type);
        return convertExplicitly(checkExpr(*cast<syntax::Cast>(expr).operand), type, expr.location);
    }
    case Call:
        return checkCall(cast<syntax::Call>(expr));
    case IntrinsicCall:
        return checkIntrinsicCall(cast<syntax::IntrinsicCall>(expr));
    case Index:
        return checkIndex(cast<syntax::Index>(expr));
    case Member:
        return checkMember(cast<syntax::Member>(expr));
    case Sizeof:
        return checkSizeof(cast<syntax::Sizeof>(expr));
    case Offsetof:
        return checkOffsetof(cast<syntax::Offsetof>(expr));
    case InitList:
        return checkUntypedList(cast<syntax::InitList>(expr));
    case TypedList:
        return checkTypedList(cast<syntax::TypedList>(expr));
    case Alloca:
        return checkAlloca(*this, cast<syntax::Alloca>(expr));
    case New:
        return checkNew(*this, cast<syntax::New>(expr));
    case Launch:
        return body ? checkLaunch(cast<syntax::Launch>(expr)) : fail(expr.location, OutsideFunction, "launch");
    case Predicate:
        return fold.constant(uniformOf(Scalar::Bool), holds(*this, cast<syntax::Predicate>(expr)), expr.location);
    case Broken:
        return invalid();
    case String:
    case Designated:
        break;
    }
    llvm_unreachable("the grammar keeps strings and designators out of expressions");
}

const Expr *Checker::discard(const Expr *expr) {
    return isa<Place>(expr) ? expr : value(expr);
}

} // namespace weft::checking
