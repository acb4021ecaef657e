// Lists in braces as values: `return {a, b}`, `f({a, b})` and `Point{a, b}`.
#include "frontend/check/checker.h"

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(SoaList, Error, "an 'soa' block is not a value, so only a variable can take this list");

/// Checks the values in `written`, which is a list or a part of one. False if one has an error.
bool checkValues(Checker &checker, const syntax::Expr &written, UntypedList &list) {
    if (const auto *designated = dyn_cast<syntax::Designated>(&written))
        return checkValues(checker, *designated->value, list);
    if (const auto *inner = dyn_cast<syntax::InitList>(&written)) {
        bool isValid = true;
        for (const syntax::Expr *element : inner->elements)
            isValid &= checkValues(checker, *element, list);
        return isValid;
    }
    const Expr *value = checker.checkExpr(written);
    list.values[&written] = value;
    list.hasVaryingValue |= checker.valueType(value)->isVarying();
    return !isError(value);
}

} // namespace

const Expr *Checker::checkUntypedList(const syntax::InitList &written) {
    auto list = std::make_unique<UntypedList>(written);
    if (!checkValues(*this, written, *list))
        return invalid();
    const Expr *waiting = make<InvalidExpr>(written.location, types.pointerTo(types.error(), Variability::Uniform));
    untypedLists[waiting] = std::move(list);
    return waiting;
}

const UntypedList *Checker::untypedList(const Expr *expr) const {
    auto found = isa<InvalidExpr>(expr) ? untypedLists.find(expr) : untypedLists.end();
    return found == untypedLists.end() ? nullptr : found->second.get();
}

/// Like a cast, a type that names no variability takes that of the values.
const Expr *Checker::checkTypedList(const syntax::TypedList &written) {
    const Type *type = resolveType(*written.type);
    UntypedList list(*written.list);
    if (!checkValues(*this, *written.list, list))
        return invalid();
    type = bindVariability(type, list.hasVaryingValue ? Variability::Varying : Variability::Uniform);
    if (!requireObjectType(innermostElement(type), written.location))
        return invalid();
    if (type->isSoa())
        return fail(written.location, SoaList);
    const Expr *result = checkList(list, type);
    if (isError(result) || !requireObjectType(type, written.location))
        return invalid();
    return type->kind == Type::Array ? asPlace(result) : throughReference(result);
}

} // namespace weft::checking
