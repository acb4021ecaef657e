#include "opt/matrix/values/evaluator.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/arithmetic/contract.h"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

unsigned opcodeOf(const Node &node) {
    const auto *pattern = node.kind == Node::Map ? dyn_cast_or_null<Instruction>(node.value) : nullptr;
    return pattern ? pattern->getOpcode() : 0;
}

/// Whether a map takes this operand as a scalar, however many lanes it has.
bool takesScalar(const Node &map, unsigned operand) {
    if (const auto *function = dyn_cast_or_null<Function>(map.value))
        return !function->getArg(operand)->getType()->isVectorTy();
    return map.value && !cast<Instruction>(map.value)->getOperand(operand)->getType()->isVectorTy();
}

/// `pattern` on other operands, which may have another number of lanes.
Value *copyInstruction(IRBuilderBase &builder, Instruction &pattern, Type *type, ArrayRef<Value *> operands) {
    if (ir::matchBlend(&pattern))
        return builder.CreateSelect(operands[0], operands[1], operands[2]);
    if (const std::optional<Builtin> builtin = builtinOf(&pattern)) {
        if (builtin == Builtin::Gather && !type->isVectorTy())
            return builder.CreateAlignedLoad(type, operands[0], Align(1));
        return callBuiltin(builder, *builtin, type, operands);
    }
    if (auto *call = dyn_cast<IntrinsicInst>(&pattern))
        return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands,
                                       isa<FPMathOperator>(call) ? call : nullptr);
    Instruction *copy = pattern.clone();
    copy->mutateType(type);
    for (auto [use, operand] : zip(copy->operands(), operands))
        use.set(operand);
    return builder.Insert(copy);
}

} // namespace

Evaluator::Key Evaluator::keyOf(const Node &node, const Piece &piece) {
    return {&node,
            piece.rows.base,
            piece.rows.offset,
            piece.rows.size,
            piece.columns.base,
            piece.columns.offset,
            piece.columns.size};
}

Value *Evaluator::evaluate(const Node &node, const Piece &piece) {
    const Key key = keyOf(node, piece);
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    const Piece own{node.shape.rows == 1 ? Span::at(builder, 0) : piece.rows,
                    node.shape.columns == 1 ? Span::at(builder, 0) : piece.columns};
    if (keyOf(node, own) == key)
        return known[key] = compute(node, own);

    Value *value = evaluate(node, own);
    if (own.lanes() == piece.lanes())
        return value;
    if (own.lanes() == 1)
        return known[key] = builder.CreateVectorSplat(piece.lanes(), value);
    SmallVector<int, 64> picks;
    for (unsigned lane = 0; lane < piece.lanes(); ++lane)
        picks.push_back(own.rows.size == 1 ? lane / piece.rows.size : lane % piece.rows.size);
    return known[key] = builder.CreateShuffleVector(value, picks);
}

Value *Evaluator::compute(const Node &node, const Piece &piece) {
    if (const View *view = viewOf(node))
        return view->read(builder, piece);
    if (node.kind == Node::Scalar)
        return node.value;
    if (node.kind == Node::Map) {
        const DebugLoc outer = builder.getCurrentDebugLocation();
        builder.SetCurrentDebugLocation(node.position);
        Value *value = computeMap(node, piece);
        builder.SetCurrentDebugLocation(outer);
        return value;
    }
    // In the form that the analysis of lane shapes knows as consecutive.
    const Span &span = node.kind == Node::RowNumber ? piece.rows : piece.columns;
    Value *first =
        builder.CreateNSWAdd(builder.CreateTrunc(span.base, node.element, "", /*IsNUW=*/true, /*IsNSW=*/true),
                             builder.getInt32(span.offset));
    if (span.size == 1)
        return first;
    first = builder.CreateVectorSplat(span.size, first);
    return builder.CreateNSWAdd(first, builder.CreateStepVector(first->getType()));
}

Value *Evaluator::computeMap(const Node &node, const Piece &piece) {
    if (Value *fused = contract(node, piece))
        return fused;
    const Piece single{Span::at(builder, 0), Span::at(builder, 0)};
    SmallVector<Value *, 4> operands;
    for (const auto [index, operand] : enumerate(node.operands))
        operands.push_back(evaluate(*operand, takesScalar(node, index) ? single : piece));
    if (node.formula)
        return node.formula(builder, operands);
    if (node.needsGang())
        return applyToGangs(node, operands, piece.lanes());
    Type *type = piece.lanes() == 1 ? node.element : FixedVectorType::get(node.element, piece.lanes());
    return copyInstruction(builder, *cast<Instruction>(node.value), type, operands);
}

/// Each operator is a function of its own, in which `contract` found nothing to fuse.
Value *Evaluator::contract(const Node &sum, const Piece &piece) {
    const bool subtracts = opcodeOf(sum) == Instruction::FSub;
    if ((!subtracts && opcodeOf(sum) != Instruction::FAdd) || out.context.settings.reproducible)
        return nullptr;
    for (const unsigned side : {0, 1}) {
        const Node &product = *sum.operands[side];
        if (opcodeOf(product) != Instruction::FMul || product.users != 1 || product.shape != sum.shape ||
            viewOf(product))
            continue;
        Value *left = evaluate(*product.operands[0], piece);
        Value *right = evaluate(*product.operands[1], piece);
        Value *addend = evaluate(*sum.operands[1 - side], piece);
        if (Value *&negated = side == 0 ? addend : left; subtracts)
            negated = builder.CreateFNeg(negated);
        return transform::arithmetic::createMultiplyAdd(builder, left, right, addend, out.context);
    }
    return nullptr;
}

/// Lanes that are left over in a gang repeat others, so they can neither trap nor take a slower path.
Value *Evaluator::applyToGangs(const Node &node, ArrayRef<Value *> operands, unsigned lanes) {
    const unsigned width = out.target.width;
    SmallVector<Value *> results;
    for (unsigned first = 0; first < lanes; first += width) {
        SmallVector<Value *, 4> arguments;
        for (const auto [index, operand] : enumerate(operands))
            arguments.push_back(takesScalar(node, index) ? operand
                                : lanes == 1             ? builder.CreateVectorSplat(width, operand)
                                                         : ir::sliceLanes(builder, operand, first, width));
        if (auto *function = dyn_cast<Function>(node.value))
            results.push_back(builder.CreateCall(function, arguments));
        else
            results.push_back(
                copyInstruction(builder, *cast<Instruction>(node.value), node.value->getType(), arguments));
    }
    Value *all = ir::joinLanes(builder, results);
    return lanes == 1 ? builder.CreateExtractElement(all, std::uint64_t{0}) : ir::sliceLanes(builder, all, 0, lanes);
}

} // namespace weft::matrix
