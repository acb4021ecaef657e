// The nodes of a `matrix_mad`. Whatever the target's instructions need done to an operand becomes a node too, so that
// it is fused with the work that made the operand, and is done once however many blocks of registers use it.
#include "opt/matrix/values/graph.h"
#include "opt/matrix/vector/scheme.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// From this many rows on, the right operand is prepared once for all of them.
constexpr unsigned kManyRows = 8;

} // namespace

Node *Graph::widenFloats(Node *node) {
    Type *wide = Type::getFloatTy(node->element->getContext());
    return apply(wide, node, nullptr, [=](IRBuilderBase &builder, ArrayRef<Value *> values) {
        Type *type = values[0]->getType();
        if (type->isFPOrFPVectorTy())
            return builder.CreateFPExt(values[0], type->getWithNewType(wide));
        return builder.CreateBitCast(builder.CreateShl(builder.CreateZExt(values[0], type->getWithNewBitWidth(32)), 16),
                                     type->getWithNewType(wide));
    });
}

/// The even and the odd bytes along the depth, as words. That takes only shifts, where their own order would take
/// shuffles.
std::array<Node *, 2> Graph::widenBytes(Node *node, const MatrixShape &shape) {
    const bool isLeft = shape.role == MatrixRole::Left, isSigned = shape.element == MatrixElement::Int8;
    Node *bytes = copy(node, {shape.rows, shape.columns}, shape.rowsPerLine());
    Node *pairs =
        add({.kind = Node::Copy,
             .element = Type::getInt16Ty(node->element->getContext()),
             .shape = isLeft ? BlockShape{shape.rows, shape.columns / 2} : BlockShape{shape.rows / 2, shape.columns},
             .operands = {bytes},
             .group = isLeft ? 1U : 2U});
    const auto half = [&](unsigned shift) {
        return apply(pairs->element, pairs, nullptr, [=](IRBuilderBase &builder, ArrayRef<Value *> values) {
            Value *high = shift == 0 ? values[0] : builder.CreateShl(values[0], shift);
            return isSigned ? builder.CreateAShr(high, 8) : builder.CreateLShr(high, 8);
        });
    };
    return {half(8), half(0)};
}

Node *Graph::multiply(ProductKind kind, bool usesTiles, BlockShape leftShape, unsigned columns,
                      std::array<Node *, 3> operands) {
    auto [sum, left, right] = operands;
    const BlockShape shape{leftShape.rows, columns};
    // Each block of rows needs the whole right operand, which is worth keeping only if there are several.
    if (usesTiles || !right->isLight() ||
        shape.rows > 2 * Scheme::choose(context.target, kind, shape.rows).chooseBlock(shape).rows)
        right = copy(right, {leftShape.columns, columns}, 8 * kGroupBytes / right->element->getScalarSizeInBits());
    return add({.kind = Node::Product,
                .element = sum->element,
                .shape = shape,
                .operands = {sum, copy(left, leftShape, 1), right},
                .productKind = kind,
                .usesTiles = usesTiles});
}

/// `a * b = (a ^ 0x80) * b - 0x80 * b`, where the new left operands have the other sign. Here the first is made once
/// for all columns and the second product once for all rows, and not for each block of registers.
Node *Graph::multiplyFlipped(ProductKind flipped, BlockShape leftShape, unsigned columns,
                             std::array<Node *, 3> operands) {
    auto [sum, left, right] = operands;
    Node *excess = scalar(Constant::getNullValue(sum->element));
    if (const auto earlier = differences.find(sum); earlier != differences.end())
        std::tie(sum, excess) = earlier->second;
    left = apply(left->element, left, nullptr,
                 [](IRBuilderBase &builder, ArrayRef<Value *> values) { return builder.CreateXor(values[0], 0x80); });
    right = copy(right, {leftShape.columns, columns}, kGroupBytes);
    sum = multiply(flipped, false, leftShape, columns, {sum, left, right});
    excess = multiply(flipped, false, {1, leftShape.columns}, columns,
                      {excess, scalar(ConstantInt::get(left->element, 0x80)), right});
    Node *result = apply(sum->element, {sum, excess}, nullptr, [](IRBuilderBase &builder, ArrayRef<Value *> values) {
        return builder.CreateSub(values[0], values[1]);
    });
    differences[result] = {sum, excess};
    return result;
}

Node *Graph::endBatch(const Batch &batch, Node *sum) {
    return add({.kind = Node::BatchEnd,
                .element = sum->element,
                .shape = sum->shape,
                .operands = {sum},
                .productKind = productKindOf(batch.firstMad()),
                .batch = &batch});
}

Node *Graph::product(const CallInst &mad, bool usesTiles, Node *sum, Node *left, Node *right) {
    const MatrixShape a = matrixOf(mad, Operand::Left).shape, b = matrixOf(mad, Operand::Right).shape;
    ProductKind kind = productKindOf(mad);
    const ConstantRange anyByte = ConstantRange::getFull(8);
    const ConstantRange rightRange = hasIntegerSums(kind) ? rangeOf(*right) : anyByte;
    const Scheme scheme =
        Scheme::choose(context.target, kind, a.rows, hasIntegerSums(kind) ? rangeOf(*left) : anyByte, rightRange);
    const bool hasManyRows = a.rows >= kManyRows;
    if (!usesTiles && hasManyRows && (scheme.hasColumnExcess() || scheme.hasRowExcess())) {
        const ProductKind flipped = kind == ProductKind::S8S8 ? ProductKind::U8S8 : ProductKind::S8U8;
        const Method method = Scheme::choose(context.target, flipped, a.rows, anyByte, rightRange).method;
        if ((kind == ProductKind::S8S8 || kind == ProductKind::U8U8) &&
            (method == Method::ByteDot || method == Method::BytePairs))
            return multiplyFlipped(flipped, {a.rows, a.columns}, b.columns, {sum, left, right});
    }
    if (!usesTiles && hasManyRows && scheme.method == Method::WidenedBytes) {
        const std::array lefts = widenBytes(left, a), rights = widenBytes(right, b);
        for (const auto [leftHalf, rightHalf] : zip(lefts, rights))
            sum = multiply(ProductKind::Int16, false, {a.rows, a.columns / 2}, b.columns, {sum, leftHalf, rightHalf});
        return sum;
    }
    if (!usesTiles && (scheme.method == Method::WidenedFloats ||
                       (scheme.method == Method::BFloatDot && context.settings.reproducible))) {
        kind = ProductKind::Float;
        left = widenFloats(left);
        right = widenFloats(right);
    }
    return multiply(kind, usesTiles, {a.rows, a.columns}, b.columns, {sum, left, right});
}

} // namespace weft::matrix
