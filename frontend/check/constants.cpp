// Expressions whose values must be known at compile time.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAnIntegerConstant, Error, "{0} must be a constant integer", StringRef);
WEFT_DIAGNOSTIC(ConstantOutOfRange, Error, "{0} must be between {1} and {2}", StringRef, std::int64_t, std::int64_t);

} // namespace

const Constant *Checker::integralConstant(const syntax::Expr &expr, StringRef what) {
    const Expr *checked = checkValue(expr);
    if (isIntegral(checked->type) && commonValue(checked))
        return cast<Constant>(checked);
    if (!isError(checked))
        report({expr.range.getBegin(), expr.range}, NotAnIntegerConstant, what);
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
    report({expr.range.getBegin(), expr.range}, ConstantOutOfRange, what, least, most);
    return std::nullopt;
}

} // namespace weft::checking
