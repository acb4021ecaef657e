// Expressions whose values must be known at compile time.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAnIntegerConstant, Error, "{0} must be a constant integer", StringRef);
WEFT_DIAGNOSTIC(ConstantOutOfRange, Error, "{0} must be between {1} and {2}", StringRef, std::int64_t, std::int64_t);
WEFT_DIAGNOSTIC(ConditionNotConstant, Error, "the condition of '{0}' must be a constant{1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(StaticAssertFails, Error, "static assertion failed{0}", std::string);
WEFT_DIAGNOSTIC(ComparedValues, Note, "the condition is '{0} {1} {2}'", std::string, StringRef, std::string);
WEFT_DIAGNOSTIC(EvaluationStep, Note, "{0}", StringRef);

Caret caretOf(const syntax::Expr &expr) {
    return {expr.range.getBegin(), expr.range};
}

/// Shows the operands of a comparison that did not hold.
void noteComparedValues(Checker &checker, const syntax::Expr &condition) {
    const auto *comparison = dyn_cast<syntax::Binary>(&condition);
    if (!comparison || comparison->op < syntax::BinaryOperator::Equal ||
        comparison->op > syntax::BinaryOperator::GreaterEqual)
        return;
    llvm::SmallVector<std::string, 2> values;
    for (const syntax::Expr *operand : {comparison->left, comparison->right}) {
        const Expr *checked = nullptr;
        {
            llvm::SaveAndRestore silent(checker.mode, Mode::Trying);
            checked = checker.checkValue(*operand);
        }
        EvaluationFailure ignored;
        const Expr *known = isArithmetic(checked->type) ? checker.evaluator.evaluate(checked, ignored) : nullptr;
        if (!known || !commonValue(known))
            return;
        values.push_back(spellNumber(*commonValue(known), known->type->scalar));
    }
    checker.report(comparison->location, ComparedValues, values[0], syntax::spelling(comparison->op), values[1]);
}

} // namespace

const Expr *Checker::constantValue(const Expr *expr, llvm::function_ref<void()> reportError) {
    if (isError(expr))
        return nullptr;
    if (const Expr *folded = fold.staticValue(expr))
        return folded;
    EvaluationFailure failure;
    if (const Expr *result = evaluator.evaluate(expr, failure)) {
        useAddition(expr->location, "computing this at compile time");
        return result;
    }
    if (!failure.trail.empty())
        reportError();
    for (const EvaluationFailure::Step &step : failure.trail)
        report(step.location, EvaluationStep, step.text);
    return nullptr;
}

std::optional<bool> Checker::constantCondition(const syntax::Expr &written, StringRef owner) {
    const Expr *known = constantValue(condition(checkExpr(written)),
                                      [&] { report(caretOf(written), ConditionNotConstant, owner, ""); });
    if (known && !commonValue(known))
        report(caretOf(written), ConditionNotConstant, owner, " that is the same in all lanes");
    return known && commonValue(known) ? std::optional(commonValue(known) != 0) : std::nullopt;
}

void Checker::checkStaticAssert(const syntax::Declaration &assertion) {
    if (constantCondition(*assertion.condition, "static_assert").value_or(true))
        return;
    report(caretOf(*assertion.condition), StaticAssertFails,
           assertion.message.empty() ? "" : ": " + assertion.message.str());
    noteComparedValues(*this, *assertion.condition);
}

const Constant *Checker::integralConstant(const syntax::Expr &expr, StringRef what) {
    const Expr *checked = checkValue(expr);
    const auto refuse = [&] { report(caretOf(expr), NotAnIntegerConstant, what); };
    if (isIntegral(checked->type) && !isa<Constant>(checked))
        checked = constantValue(checked, refuse);
    if (checked && isIntegral(checked->type) && commonValue(checked))
        return cast<Constant>(checked);
    if (checked && !isError(checked))
        refuse();
    return nullptr;
}

std::optional<std::int64_t> Checker::integerBetween(const syntax::Expr &expr, std::int64_t least, std::int64_t most,
                                                    StringRef what) {
    const Constant *known = integralConstant(expr, what);
    if (!known)
        return std::nullopt;
    std::int64_t integer = integerOf(known->lanes.front(), known->type->scalar);
    if (least <= integer && integer <= most && (integer >= 0 || isSignedInteger(known->type->scalar)))
        return integer;
    report(caretOf(expr), ConstantOutOfRange, what, least, most);
    return std::nullopt;
}

} // namespace weft::checking
