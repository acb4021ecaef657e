#include "opt/matrix/values/graph.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// How far back a new node looks for an equal one, so that long functions take linear time.
constexpr unsigned kSearchLimit = 256;

bool isSamePattern(const Value *first, const Value *second) {
    const auto *one = dyn_cast_or_null<Instruction>(first), *other = dyn_cast_or_null<Instruction>(second);
    if (!one || !other)
        return first == second;
    return one->isSameOperationAs(other) && one->hasSameSubclassOptionalData(other) &&
           (!isa<CallInst>(one) ||
            cast<CallInst>(one)->getCalledOperand() == cast<CallInst>(other)->getCalledOperand());
}

bool isSameValue(const Node &first, const Node &second) {
    return first.kind == second.kind && first.element == second.element && first.shape == second.shape &&
           first.operands == second.operands && !first.formula && !second.formula && first.block == second.block &&
           first.group == second.group && first.reduction == second.reduction &&
           (first.kind == Node::Map ? isSamePattern(first.value, second.value) : first.value == second.value);
}

bool isCoordinate(const Instruction &instruction) {
    return builtinOf(&instruction) == Builtin::MatrixRow || builtinOf(&instruction) == Builtin::MatrixColumn;
}

/// The first half of a splat.
bool startsSplat(const Instruction &instruction) {
    return isa<InsertElementInst>(instruction) && all_of(instruction.users(), [](const User *user) {
               return isa<ShuffleVectorInst>(user) && getSplatValue(user);
           });
}

bool canBeTakenApart(const Function &function) {
    return function.size() == 1 && all_of(function.front(), [](const Instruction &instruction) {
               const auto isPlain = [](const Value *operand) {
                   return !isa<Constant>(operand) || !operand->getType()->isVectorTy() || getSplatValue(operand);
               };
               if (isa<ShuffleVectorInst>(instruction))
                   return getSplatValue(&instruction) != nullptr;
               const bool isScalar =
                   isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(instruction) &&
                   !instruction.getOperand(0)->getType()->isVectorTy();
               return startsSplat(instruction) || ((isElementWise(instruction) || isCoordinate(instruction) ||
                                                    isScalar || isa<ReturnInst>(instruction)) &&
                                                   all_of(instruction.operand_values(), isPlain));
           });
}

} // namespace

SmallVector<Memory, 2> Node::touched() const {
    if (batch)
        return batch->operandMemory();
    return memory ? SmallVector<Memory, 2>{*memory} : SmallVector<Memory, 2>();
}

bool Node::needsGang() const {
    if (kind != Map || !value)
        return false;
    const std::optional<Builtin> builtin = builtinOf(value);
    return isa<Function>(value) || (builtin && builtin != Builtin::Blend && builtin != Builtin::Gather);
}

bool Node::isHeavyMap() const {
    const auto *pattern = kind == Map ? dyn_cast_or_null<Instruction>(value) : nullptr;
    if (needsGang() || !pattern)
        return needsGang();
    const auto *call = dyn_cast<IntrinsicInst>(pattern);
    return pattern->getOpcode() == Instruction::FDiv || (call && call->getIntrinsicID() == Intrinsic::sqrt) ||
           (pattern->isIntDivRem() && isData && !isa_and_nonnull<Constant>(operands[1]->value));
}

bool Node::isHarmless() const {
    const auto *pattern = dyn_cast_or_null<Instruction>(value);
    return !memory && (pattern ? !pattern->isIntDivRem() : !value);
}

bool isElementWise(const Instruction &instruction) {
    const std::optional<Builtin> builtin = builtinOf(&instruction);
    if (builtin == Builtin::Gather)
        return cast<CallInst>(instruction).arg_size() == 2 && ir::isAllOn(instruction.getOperand(1));
    return builtin == Builtin::OneWhereOff ? instruction.getType()->isVectorTy() : ir::isLaneWise(instruction);
}

Node *Graph::add(Node node) {
    if (node.kind != Node::Write && node.kind != Node::Product)
        for (Node &known : make_range(nodes.rbegin(), nodes.rbegin() + std::min<size_t>(nodes.size(), kSearchLimit)))
            if (isSameValue(known, node))
                return &known;
    node.number = nodes.size();
    node.position = position;
    node.isData = node.memory || any_of(node.operands, [](const Node *operand) { return operand->isData; });
    node.isInvariant = node.kind == Node::Scalar
                           ? isa<Constant>(node.value)
                           : (node.kind == Node::Copy || (node.kind == Node::Map && node.isHarmless())) &&
                                 all_of(node.operands, [](const Node *operand) { return operand->isInvariant; });
    const bool isHeavy =
        node.isHeavyMap() || is_contained({Node::Product, Node::BatchEnd, Node::Reduce, Node::Transpose}, node.kind);
    // Integers are promoted for arithmetic and narrowed again, which LLVM undoes.
    const bool isFree = isa_and_nonnull<SExtInst, ZExtInst, TruncInst, BitCastInst>(node.value);
    node.weight = isHeavy ? Node::kHeavy : node.kind == Node::Map && node.isData && !isFree;
    for (const Node *operand : node.operands)
        node.weight = std::min(node.weight + operand->weight, Node::kHeavy);
    return &nodes.emplace_back(std::move(node));
}

bool Graph::conflictsWith(Instruction &instruction, Aliasing &aliasing, const Node *ignored) const {
    return instruction.mayReadOrWriteMemory() && any_of(nodes, [&](const Node &node) {
               return &node != ignored && any_of(node.touched(), [&](const Memory &memory) {
                   const ModRefInfo effect = aliasing.effectOn(instruction, memory);
                   return node.kind == Node::Write ? isModOrRefSet(effect) : isModSet(effect);
               });
           });
}

Node *Graph::scalar(Value *value) {
    return add({.kind = Node::Scalar, .element = value->getType(), .value = value});
}

Node *Graph::coordinate(Node::Kind kind, BlockShape shape, LLVMContext &types) {
    return add({.kind = kind,
                .element = Type::getInt32Ty(types),
                .shape = kind == Node::RowNumber ? BlockShape{shape.rows, 1} : BlockShape{1, shape.columns}});
}

Node *Graph::apply(Type *element, ArrayRef<Node *> operands, Value *pattern, Node::Formula formula) {
    Node node{
        .kind = Node::Map, .element = element, .operands{operands}, .value = pattern, .formula = std::move(formula)};
    for (const Node *operand : operands)
        node.shape = {std::max(node.shape.rows, operand->shape.rows),
                      std::max(node.shape.columns, operand->shape.columns)};
    if (pattern && builtinOf(pattern) == Builtin::Gather) {
        const Node *base = operands.front();
        while (base->kind == Node::Map)
            base = base->operands.front();
        node.memory = memoryAround(base->value);
    }
    return add(std::move(node));
}

Node *Graph::isInside(Node::Kind side, BlockShape shape, const Bounds &bounds) {
    LLVMContext &types = bounds.row->getContext();
    const bool isRow = side == Node::RowNumber;
    const auto test = [=](IRBuilderBase &builder, ArrayRef<Value *> numbers) {
        const Window window = windowOf(builder, {.rows = shape.rows, .columns = shape.columns}, bounds);
        const auto spread = [&](Value *limit) {
            limit = builder.CreateTrunc(limit, builder.getInt32Ty());
            return numbers[0]->getType()->isVectorTy() ? builder.CreateVectorSplat(ir::lanesOf(numbers[0]), limit)
                                                       : limit;
        };
        Value *isNotBefore = builder.CreateICmpSGE(numbers[0], spread(isRow ? window.firstRow : window.firstColumn));
        return builder.CreateAnd(isNotBefore,
                                 builder.CreateICmpSLT(numbers[0], spread(isRow ? window.endRow : window.endColumn)));
    };
    return apply(Type::getInt1Ty(types), coordinate(side, shape, types), nullptr, test);
}

Node *Graph::zeroUnless(Node *condition, Node *node) {
    return apply(node->element, {condition, node}, nullptr, [](IRBuilderBase &builder, ArrayRef<Value *> values) {
        return builder.CreateSelect(values[0], values[1], Constant::getNullValue(values[1]->getType()));
    });
}

Node *Graph::within(Node *node, BlockShape shape, const Bounds &bounds) {
    node = zeroUnless(isInside(Node::ColumnNumber, shape, bounds), node);
    return zeroUnless(isInside(Node::RowNumber, shape, bounds), node);
}

Node *Graph::read(const StoredBlock &block, const Memory &memory) {
    LLVMContext &types = block.base->getContext();
    const BlockShape shape{block.shape.rows, block.shape.columns};
    const auto *stride = dyn_cast<ConstantInt>(block.stride);
    if (!stride || !stride->isZero() || block.layout == MatrixLayout::Packed)
        return add({.kind = Node::Read,
                    .element = elementTypeOf(types, block.shape),
                    .shape = shape,
                    .block = block,
                    .memory = memory});

    // One row, or one column, is repeated.
    const bool isRow = block.layout == MatrixLayout::RowMajor;
    Value *zero = block.stride, *one = ConstantInt::get(stride->getType(), 1);
    StoredBlock line{{block.shape.element, MatrixRole::Left, isRow ? 1 : shape.rows, isRow ? shape.columns : 1},
                     MatrixLayout::RowMajor,
                     block.base,
                     one};
    if (!block.bounds)
        return read(line, memory);
    const auto [height, width, row, column] = *block.bounds;
    // An array of no rows, or no columns, has no memory to read.
    line.bounds = isRow ? Bounds{height, width, zero, column} : Bounds{height, width, row, zero};
    return zeroUnless(isInside(isRow ? Node::RowNumber : Node::ColumnNumber, shape, *block.bounds), read(line, memory));
}

Node *Graph::map(Function &function, BlockShape shape, ArrayRef<Node *> arguments) {
    if (!canBeTakenApart(function))
        return apply(function.getReturnType()->getScalarType(), arguments, &function);

    DenseMap<const Value *, Node *> made;
    for (const auto [parameter, argument] : zip(function.args(), arguments))
        made[&parameter] = argument;
    const auto nodeOf = [&](Value *value) {
        if (Value *shared = value->getType()->isVectorTy() ? getSplatValue(value) : nullptr)
            value = shared;
        return isa<Constant>(value) ? scalar(value) : made.at(value);
    };
    for (Instruction &instruction : drop_end(function.front())) {
        auto *call = dyn_cast<CallInst>(&instruction);
        if (isCoordinate(instruction))
            made[call] = coordinate(builtinOf(call) == Builtin::MatrixRow ? Node::RowNumber : Node::ColumnNumber, shape,
                                    function.getContext());
        else if (!isa<InsertElementInst, ShuffleVectorInst>(instruction))
            made[&instruction] =
                apply(instruction.getType()->getScalarType(),
                      map_to_vector(call ? call->args() : instruction.operands(), nodeOf), &instruction);
    }
    return nodeOf(function.front().back().getOperand(0));
}

Node *Graph::copy(Node *node, BlockShape shape, unsigned group) {
    if (node->kind == Node::Copy)
        return node;
    return add({.kind = Node::Copy, .element = node->element, .shape = shape, .operands = {node}, .group = group});
}

Node *Graph::reduce(Node *node, BlockShape shape, bool isOfRows, MatrixReduction reduction) {
    // A product would round differently from the sum that is made where the elements are not known to be equal.
    if (context.settings.reproducible && node->shape != shape && node->element->isFloatTy())
        node = copy(node, shape, 1);
    const BlockShape result = isOfRows ? BlockShape{node->shape.rows, 1} : BlockShape{1, node->shape.columns};
    if (result != node->shape)
        return add({.kind = Node::Reduce,
                    .element = node->element,
                    .shape = result,
                    .operands = {node},
                    .reduction = reduction});
    if (reduction != MatrixReduction::Sum)
        return node;
    const unsigned count = isOfRows ? shape.columns : shape.rows;
    return apply(node->element, node, nullptr, [=](IRBuilderBase &builder, ArrayRef<Value *> values) {
        Type *type = values[0]->getType();
        return type->isFPOrFPVectorTy() ? builder.CreateFMul(values[0], ConstantFP::get(type, count))
                                        : builder.CreateMul(values[0], ConstantInt::get(type, count));
    });
}

Node *Graph::transpose(Node *node, const MatrixShape &result) {
    if (node->shape.elements() == 1)
        return node;
    const BlockShape shape{node->shape.columns, node->shape.rows};
    const bool isWhole = shape == BlockShape{result.rows, result.columns};
    return add(
        {.kind = Node::Transpose,
         .element = node->element,
         .shape = shape,
         .operands = {copy(node, node->shape, 1)},
         .block = {.shape = {result.element, isWhole ? result.role : MatrixRole::Left, shape.rows, shape.columns},
                   .layout = MatrixLayout::ColumnMajor}});
}

Node *Graph::write(Node *node, const StoredBlock &block, const Memory &memory) {
    return writes.emplace_back(add({.kind = Node::Write,
                                    .element = node->element,
                                    .shape = {block.shape.rows, block.shape.columns},
                                    .operands = {node},
                                    .block = block,
                                    .memory = memory}));
}

} // namespace weft::matrix
