// Folds each operation lane by lane.
#include "frontend/check/folder.h"

#include "frontend/check/arithmetic.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::checking {

using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

namespace {

using Lanes = llvm::SmallVector<std::uint64_t, 1>;

std::uint64_t laneOf(const Constant &constant, std::size_t lane) {
    return constant.lanes[constant.lanes.size() == 1 ? 0 : lane];
}

} // namespace

Folder::Folder(Program &program)
    : types(program.types), program(program), invalidExpr(make<InvalidExpr>({}, types.error())) {}

const Expr *Folder::constant(const Type *type, std::uint64_t bits, SourceLocation location) {
    return constant(type, ArrayRef(bits), location);
}

const Expr *Folder::constant(const Type *type, ArrayRef<std::uint64_t> lanes, SourceLocation location) {
    auto *result = make<Constant>(location, types.withConst(type, false));
    result->lanes.assign(llvm::all_equal(lanes) ? lanes.take_front() : lanes);
    return result;
}

const Expr *Folder::zero(const Type *type, SourceLocation location) {
    type = types.withConst(type, false);
    return type->isSimple() && !type->isSoa() ? constant(type, 0, location) : make<InitList>(location, type);
}

const Expr *Folder::load(const Place *place) {
    const Expr *initializer = initializerOf(place);
    if (initializer && isError(initializer))
        return initializer;
    if (const auto *known = llvm::dyn_cast_if_present<Constant>(initializer))
        return constant(known->type, known->lanes, place->location);
    auto *load = make<Load>(place->location, valueType(types, place));
    load->place = place;
    return load;
}

const Expr *Folder::convert(const Expr *operand, const Type *to) {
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
        operand = convert(operand, withScalar(types, from, Scalar::Float));
    auto *conversion = make<Convert>(operand->location, to);
    conversion->operand = operand;
    return conversion;
}

const Expr *Folder::unary(UnaryOp op, const Expr *operand, SourceLocation location) {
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

const Expr *Folder::binary(BinaryOp op, const Expr *left, const Expr *right, SourceLocation location) {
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

const Expr *Folder::logical(bool isAnd, const Expr *left, const Expr *right, SourceLocation location) {
    if (isError(left) || isError(right))
        return invalid();
    const Type *type = types.number(Scalar::Bool, combinedVariability(left->type, right->type));
    right = convert(right, type);
    if (std::optional<std::uint64_t> known = commonValue(left))
        return (*known != 0) == isAnd ? right : constant(type, *known, location);
    if (isa<Constant>(left) && isa<Constant>(right))
        return binary(isAnd ? BinaryOp::And : BinaryOp::Or, left, right, location);
    auto *logical = make<Logical>(location, type);
    logical->isAnd = isAnd;
    logical->left = left;
    logical->right = right;
    return logical;
}

const Expr *Folder::conditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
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

const Expr *Folder::pointerAdd(const Expr *pointer, const Expr *index, bool subtracts, SourceLocation location) {
    auto *sum = make<PointerAdd>(location,
                                 types.withVariability(pointer->type, combinedVariability(pointer->type, index->type)));
    sum->pointer = pointer;
    sum->index = index;
    sum->subtracts = subtracts;
    return sum;
}

const Expr *Folder::fitTo(const Field &field, const Expr *value) {
    const Type *type = value->type;
    if (!field.bitWidth || !isIntegral(type) || type->isBool() || field.bitWidth == 8 * bytesOf(type->scalar))
        return value;
    const Scalar scalar =
        type->enumDecl && isSignedBitField(type) && !isSignedInteger(type->scalar) ? Scalar::Int32 : type->scalar;
    const Type *number = types.number(scalar, type->variability);
    const Expr *excess = constant(number, 8 * bytesOf(scalar) - *field.bitWidth, value->location);
    const Expr *raised = binary(BinaryOp::ShiftLeft, convert(value, number), excess, value->location);
    return convert(binary(BinaryOp::ShiftRight, raised, excess, value->location), type);
}

} // namespace weft::checking
