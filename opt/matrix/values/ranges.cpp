// The ranges of integer nodes, from which a product's instructions are chosen.
#include "opt/ir/masks.h"
#include "opt/matrix/values/graph.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

ConstantRange rangeOf(const Node &node, unsigned depth) {
    ConstantRange any = ConstantRange::getFull(node.element->getScalarSizeInBits());
    if (const auto *constant = dyn_cast_or_null<ConstantInt>(node.value))
        return constant->getValue();
    if (node.range)
        return *node.range;
    if (node.kind == Node::Copy && node.element == node.operands[0]->element)
        return rangeOf(*node.operands[0], depth);
    auto *pattern = node.kind == Node::Map ? dyn_cast_or_null<Instruction>(node.value) : nullptr;
    const auto isInteger = [](const Node *operand) { return operand->element->isIntegerTy(); };
    if (!pattern || depth == 0 || !all_of(node.operands, isInteger))
        return any;
    const auto ranges = map_to_vector(node.operands, [&](const Node *operand) { return rangeOf(*operand, depth - 1); });
    if (const auto *operation = dyn_cast<BinaryOperator>(pattern))
        return ranges[0].binaryOp(operation->getOpcode(), ranges[1]);
    if (const auto *conversion = dyn_cast<CastInst>(pattern))
        return ranges[0].castOp(conversion->getOpcode(), any.getBitWidth());
    if (const auto *call = dyn_cast<IntrinsicInst>(pattern);
        call && ConstantRange::isIntrinsicSupported(call->getIntrinsicID()))
        return ConstantRange::intrinsic(call->getIntrinsicID(), ranges);
    if (!ir::matchBlend(pattern))
        return any;
    // In a minimum or a maximum, each choice has passed a comparison with the other.
    const Node &test = *node.operands[0];
    const auto *comparison = test.kind == Node::Map ? dyn_cast_or_null<ICmpInst>(test.value) : nullptr;
    if (!comparison || ArrayRef(test.operands) != ArrayRef(node.operands).drop_front())
        return ranges[1].unionWith(ranges[2]);
    const auto passing = [](const ConstantRange &value, CmpInst::Predicate predicate, const ConstantRange &other) {
        return value.intersectWith(ConstantRange::makeAllowedICmpRegion(predicate, other));
    };
    return passing(ranges[1], comparison->getPredicate(), ranges[2])
        .unionWith(passing(ranges[2], CmpInst::getSwappedPredicate(comparison->getInversePredicate()), ranges[1]));
}

} // namespace

ConstantRange rangeOf(const Node &node) {
    constexpr unsigned kDeepest = 6;
    const ConstantRange range = rangeOf(node, kDeepest);
    return range.isEmptySet() ? range.inverse() : range;
}

} // namespace weft::matrix
