// Makes the nodes for operations, and folds those whose operands are constants.
#include "frontend/check/arithmetic.h"
#include "frontend/check/checker.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::checking {

namespace {

WEFT_DIAGNOSTIC(NotAnIntegerConstant, Error, "{0} must be a constant integer", StringRef);
WEFT_DIAGNOSTIC(ConstantOutOfRange, Error, "{0} must be between {1} and {2}", StringRef, std::int64_t, std::int64_t);

using Lanes = llvm::SmallVector<std::uint64_t, 1>;

std::uint64_t laneOf(const Constant &constant, std::size_t lane) {
    return constant.lanes[constant.lanes.size() == 1 ? 0 : lane];
}

} // namespace

const Expr *Checker::constant(const Type *type, std::uint64_t bits, SourceLocation location) {
    return constant(type, ArrayRef(bits), location);
}

const Expr *Checker::constant(const Type *type, ArrayRef<std::uint64_t> lanes, SourceLocation location) {
    auto *result = make<Constant>(location, unqualified(type));
    result->lanes.assign(llvm::all_equal(lanes) ? lanes.take_front() : lanes);
    return result;
}

const Expr *Checker::makeLoad(const Place *place) {
    const Expr *initializer = initializerOf(place);
    if (initializer && isError(initializer))
        return initializer;
    if (const auto *known = llvm::dyn_cast_if_present<Constant>(initializer))
        return constant(known->type, known->lanes, place->location);
    auto *load = make<Load>(place->location, valueType(place));
    load->place = place;
    return load;
}

const Expr *Checker::makeConvert(const Expr *operand, const Type *to) {
    const Type *from = operand->type;
    if (from == to || isError(from))
        return operand;
    if (const auto *known = dyn_cast<Constant>(operand); known && to->isSimple()) {
        if (isArithmetic(from) && isArithmetic(to)) {
            auto convertLane = [&](std::uint64_t bits) { return convertBits(bits, from->scalar, to->scalar); };
            return constant(to, llvm::map_to_vector<1>(known->lanes, convertLane), operand->location);
        }
        if (commonValue(known) == 0)
            return constant(to, 0, operand->location);
    }
    // A bfloat16 converts only to and from float.
    if (isArithmeticOrVector(from) && isArithmeticOrVector(to) &&
        (from->scalar == Scalar::BFloat16) != (to->scalar == Scalar::BFloat16) && from->scalar != Scalar::Float &&
        to->scalar != Scalar::Float)
        operand = makeConvert(operand, withScalar(types, from, Scalar::Float));
    auto *conversion = make<Convert>(operand->location, to);
    conversion->operand = operand;
    return conversion;
}

const Expr *Checker::makeUnary(UnaryOp op, const Expr *operand, SourceLocation location) {
    if (isError(operand))
        return operand;
    if (const auto *known = dyn_cast<Constant>(operand)) {
        auto compute = [&](std::uint64_t bits) { return computeUnary(op, operand->type->scalar, bits); };
        return constant(operand->type, llvm::map_to_vector<1>(known->lanes, compute), location);
    }
    auto *unary = make<Unary>(location, operand->type);
    unary->op = op;
    unary->operand = operand;
    return unary;
}

const Expr *Checker::makeBinary(BinaryOp op, const Expr *left, const Expr *right, SourceLocation location) {
    if (isError(left) || isError(right))
        return invalid();
    const Type *type = isComparison(op) ? withScalar(types, left->type, Scalar::Bool) : left->type;
    const auto *a = dyn_cast<Constant>(left);
    const auto *b = dyn_cast<Constant>(right);
    if (a && b) {
        Lanes lanes;
        std::size_t count = std::max(a->lanes.size(), b->lanes.size());
        for (std::size_t lane = 0; lane < count; ++lane)
            if (auto bits = computeBinary(op, left->type->scalar, laneOf(*a, lane), laneOf(*b, lane)))
                lanes.push_back(*bits);
        if (lanes.size() == count)
            return constant(type, lanes, location);
    }
    auto *binary = make<Binary>(location, type);
    binary->op = op;
    binary->left = left;
    binary->right = right;
    return binary;
}

const Expr *Checker::makeLogical(bool isAnd, const Expr *left, const Expr *right, SourceLocation location) {
    if (isError(left) || isError(right))
        return invalid();
    const Type *type = types.number(Scalar::Bool, combinedVariability(left->type, right->type));
    right = makeConvert(right, type);
    if (std::optional<std::uint64_t> known = commonValue(left))
        return (*known != 0) == isAnd ? right : constant(type, *known, location);
    if (isa<Constant>(left) && isa<Constant>(right))
        return makeBinary(isAnd ? BinaryOp::And : BinaryOp::Or, left, right, location);
    auto *logical = make<Logical>(location, type);
    logical->isAnd = isAnd;
    logical->left = left;
    logical->right = right;
    return logical;
}

const Expr *Checker::makeConditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                                     SourceLocation location) {
    if (isError(condition) || isError(whenTrue) || isError(whenFalse))
        return invalid();
    if (std::optional<std::uint64_t> known = commonValue(condition))
        return *known ? whenTrue : whenFalse;
    if (const auto *known = dyn_cast<Constant>(condition);
        known && isa<Constant>(whenTrue) && isa<Constant>(whenFalse)) {
        Lanes lanes;
        for (auto [lane, isTrue] : llvm::enumerate(known->lanes))
            lanes.push_back(laneOf(*cast<Constant>(isTrue ? whenTrue : whenFalse), lane));
        return constant(whenTrue->type, lanes, location);
    }
    auto *conditional = make<Conditional>(location, whenTrue->type);
    conditional->condition = condition;
    conditional->whenTrue = whenTrue;
    conditional->whenFalse = whenFalse;
    return conditional;
}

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
