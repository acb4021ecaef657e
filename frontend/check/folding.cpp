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

/// The value of a constant that is the same in each lane.
std::optional<std::uint64_t> commonValue(const Expr *expr) {
    const auto *constant = dyn_cast<Constant>(expr);
    return constant && constant->lanes.size() == 1 ? std::optional(constant->lanes.front()) : std::nullopt;
}

/// An element or a member of an aggregate's initializer, or null if it is not a list.
const Expr *partOf(Checker &checker, const Expr *whole, std::uint64_t index, const Type *type) {
    const auto *list = llvm::dyn_cast_if_present<InitList>(whole);
    if (!list)
        return nullptr;
    if (index < list->elements.size())
        return list->elements[index];
    type = checker.unqualified(type);
    return type->isSimple() ? checker.constant(type, 0, list->location) : checker.make<InitList>(list->location, type);
}

/// What a place in a `const` variable was initialized with, or null.
const Expr *initializerOf(Checker &checker, const Place *place) {
    if (place->hasVaryingAddress || place->type->isSoa())
        return nullptr;
    if (const auto *reference = dyn_cast<VariableRef>(place))
        return reference->type->isConst ? reference->variable->initializer : nullptr;
    if (const auto *member = dyn_cast<Member>(place))
        return partOf(checker, initializerOf(checker, member->base), member->field, place->type);
    const auto *element = dyn_cast<Index>(place);
    std::optional<std::uint64_t> index = element ? commonValue(element->index) : std::nullopt;
    if (!index || std::uint64_t(integerOf(*index, element->index->type->scalar)) >= element->base->type->count)
        return nullptr;
    return partOf(checker, initializerOf(checker, element->base), *index, place->type);
}

/// Rewrites an initializer so that it needs no code.
class StaticValues {
public:
    explicit StaticValues(Checker &checker) : checker(checker) {}

    const Expr *of(const Expr *expr) {
        if (!expr)
            return nullptr;
        switch (expr->kind) {
        case ExprKind::Constant:
        case ExprKind::FunctionAddress:
            return expr;
        case ExprKind::InitList:
            return ofList(*cast<InitList>(expr));
        case ExprKind::Load:
            return of(initializerOf(checker, cast<Load>(expr)->place));
        case ExprKind::AddressOf:
            return ofAddress(*cast<AddressOf>(expr));
        case ExprKind::PointerAdd:
            return ofOffset(*cast<PointerAdd>(expr));
        case ExprKind::Convert:
            return converted(of(cast<Convert>(expr)->operand), expr->type);
        default:
            return expr->type->kind == Type::Vector ? ofVectorOperation(expr) : nullptr;
        }
    }

private:
    const Expr *listOf(const Type *type, SourceLocation location, std::uint64_t count,
                       llvm::function_ref<const Expr *(std::uint64_t)> elementAt) {
        auto *list = checker.make<InitList>(location, type);
        for (std::uint64_t index = 0; index < count; ++index)
            if (!list->elements.emplace_back(elementAt(index)))
                return nullptr;
        return list;
    }

    const Expr *ofList(const InitList &list) {
        return listOf(list.type, list.location, list.elements.size(),
                      [&](std::uint64_t index) { return of(list.elements[index]); });
    }

    static bool isFixed(const Place *place) {
        if (const auto *member = dyn_cast<Member>(place))
            return isFixed(member->base);
        if (const auto *element = dyn_cast<Index>(place))
            return !place->hasVaryingAddress && isa<Constant>(element->index) && isFixed(element->base);
        const auto *reference = dyn_cast<VariableRef>(place);
        return reference && reference->variable->storage != Variable::Automatic;
    }

    const Expr *ofAddress(const AddressOf &address) {
        if (const auto *deref = dyn_cast<Deref>(address.place); deref && address.type->kind == Type::Pointer)
            return converted(of(deref->pointer), address.type);
        return isFixed(address.place) ? &address : nullptr;
    }

    const Expr *ofOffset(const PointerAdd &sum) {
        const Expr *pointer = of(sum.pointer);
        if (!pointer || !isa<Constant>(sum.index) || sum.index->type->isVarying())
            return nullptr;
        return checker.pointerAdd(pointer, sum.index, sum.subtracts, sum.location);
    }

    const Expr *converted(const Expr *operand, const Type *to) {
        if (!operand)
            return nullptr;
        to = checker.unqualified(to);
        if (operand->type == to)
            return operand;
        const auto *list = dyn_cast<InitList>(operand);
        if (to->isSimple()) {
            const Expr *result = list ? nullptr : checker.makeConvert(operand, to);
            bool holdsAddress = to->kind == Type::Pointer || (isIntegral(to) && bytesOf(to->scalar) == 8);
            return result && (holdsAddress || isa<Constant>(result)) ? result : nullptr;
        }
        return listOf(to, operand->location, list ? list->elements.size() : to->count, [&](std::uint64_t index) {
            return converted(to->kind == Type::Vector && operand->type->isSimple() ? operand : list->elements[index],
                             to->kind == Type::Struct ? checker.types.fieldType(to, index) : to->element);
        });
    }

    const Expr *ofVectorOperation(const Expr *expr) {
        auto elementsOf = [&](const Expr *operand) {
            return [this, whole = of(operand), type = operand->type->element](std::uint64_t index) {
                const Expr *element = partOf(checker, whole, index, type);
                return element ? element : checker.invalid();
            };
        };
        auto each = [&](auto operation) {
            return listOf(expr->type, expr->location, expr->type->count,
                          [&](std::uint64_t index) -> const Expr * { return dyn_cast<Constant>(operation(index)); });
        };
        if (const auto *swizzle = dyn_cast<Swizzle>(expr))
            return each([&, at = elementsOf(swizzle->operand)](auto index) { return at(swizzle->elements[index]); });
        if (const auto *unary = dyn_cast<Unary>(expr))
            return each([&, at = elementsOf(unary->operand)](auto index) {
                return checker.makeUnary(unary->op, at(index), expr->location);
            });
        if (const auto *binary = dyn_cast<Binary>(expr))
            return each([&, left = elementsOf(binary->left), right = elementsOf(binary->right)](auto index) {
                return checker.makeBinary(binary->op, left(index), right(index), expr->location);
            });
        return nullptr;
    }

    Checker &checker;
};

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
    const Expr *initializer = initializerOf(*this, place);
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
    const Type *type = types.number(Scalar::Bool, combinedRate(left->type, right->type));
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

const Expr *Checker::staticValue(const Expr *expr) {
    return StaticValues(*this).of(expr);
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
