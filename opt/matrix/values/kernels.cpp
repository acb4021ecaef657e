#include "opt/matrix/values/kernels.h"

#include "opt/ir/vectors.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/vector/sum_block.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include <numeric>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A kernel of no more vectors has no loop, so that its matrices can stay in registers.
constexpr unsigned kMostStraightVectors = 8;
/// Otherwise, the vectors of one iteration.
constexpr unsigned kUnrolledVectors = 4;
/// The most multiplications in one iteration of a loop over depth.
constexpr unsigned kUnrolledProducts = 48;
constexpr unsigned kMostWordGroups = 8;

/// The products that add to one sum, a block of registers at a time.
class ProductChain {
public:
    ProductChain(const MatrixEmitter &out, const Node &last, ViewFinder viewOf)
        : out(out), builder(out.builder), viewOf(viewOf), initial(&last) {
        ConstantRange left = ConstantRange::getEmpty(8), right = left;
        for (; initial->kind == Node::Product && !viewOf(*initial); initial = initial->operands[0]) {
            products.insert(products.begin(), initial);
            const bool isOfBytes = initial->operands[1]->element->isIntegerTy(8);
            left = left.unionWith(isOfBytes ? rangeOf(*initial->operands[1]) : ConstantRange::getFull(8));
            right = right.unionWith(isOfBytes ? rangeOf(*initial->operands[2]) : ConstantRange::getFull(8));
        }
        scheme = Scheme::choose(out.target, last.productKind, last.shape.rows, left, right);
        scheme.keepsOrder = true;
        // In unrolled code LLVM starts a product before it has added the last one, which takes one more register.
        scheme.registers -= scheme.method == Method::WordDot || scheme.method == Method::BytePairs;
        scheme.fuses &= out.context.settings.fusedMultiplyAdd && !out.context.settings.reproducible;
    }

    /// The block with which to cover `whole`. If the right operands are shallow, it leaves them the registers to stay
    /// in for all the rows.
    BlockShape chooseBlock(BlockShape whole) {
        const BlockShape largest = scheme.chooseBlock(whole);
        unsigned kept = 0;
        for (const Node *product : products)
            kept += groupsOf(*product) * largest.columns / scheme.lanes;
        if (whole.rows <= largest.rows || 2 * kept > scheme.registers || scheme.wordGroups > 1)
            return largest;
        Scheme rest = scheme;
        rest.registers -= kept;
        const BlockShape smaller = rest.chooseBlock({whole.rows, largest.columns});
        keepsRight = smaller.columns == largest.columns && 2 * smaller.rows >= largest.rows;
        return keepsRight ? smaller : largest;
    }

    /// Gives `after` the sums of one block.
    void emitBlock(ArrayRef<Span> rows, ArrayRef<Span> columns, Evaluator &after) {
        SumBlock sums(builder, scheme,
                      {static_cast<unsigned>(rows.size()), static_cast<unsigned>(columns.size()) * scheme.lanes});
        // What is collected in 16 bits takes all the registers, so the earlier sum waits.
        const bool addsInitialLast = scheme.wordGroups > 1;
        Evaluator before(out, viewOf);
        if (!addsInitialLast)
            sums.set([&](unsigned row, unsigned column) {
                return before.evaluate(*initial, {rows[row], columns[column / scheme.lanes]});
            });
        for (ArrayRef rest = products; !rest.empty();) {
            const unsigned count = rest.size() > 1 && canInterleave(*rest[0], *rest[1]) ? 2 : 1;
            addProducts(sums, rest.take_front(count), rows, columns);
            rest = rest.drop_front(count);
        }
        sums.settle();
        for (const auto [down, row] : enumerate(rows))
            for (const auto [across, column] : enumerate(columns)) {
                Value *sum = sums.get(down, across * scheme.lanes);
                if (addsInitialLast)
                    sum = builder.CreateAdd(sum, after.evaluate(*initial, {row, column}));
                after.provide(*products.back(), {row, column}, sum);
            }
    }

    Scheme scheme;

private:
    unsigned groupsOf(const Node &product) const {
        const View &left = *viewOf(*product.operands[1]);
        return left.shape.columns * left.elementBytes() / kGroupBytes;
    }

    /// Right operands that are computed as they are needed may come from one load, as the halves of bytes do.
    bool canInterleave(const Node &first, const Node &second) const {
        return hasIntegerSums(scheme.kind) && first.operands[1]->shape == second.operands[1]->shape &&
               !viewOf(*first.operands[2]) && !viewOf(*second.operands[2]);
    }

    /// Sums of 16 bits are never carried round a loop, so an iteration has as many groups as they can hold.
    unsigned unrolledGroups(unsigned groups, unsigned multiplications, unsigned products) const {
        if (scheme.wordGroups > 1)
            return groups <= kMostWordGroups ? groups
                                             : std::clamp(bit_floor(scheme.wordGroups / products), 1U, kMostWordGroups);
        if (keepsRight || groups * multiplications <= kUnrolledProducts)
            return groups;
        return 4 * multiplications <= kUnrolledProducts ? 4 : 2;
    }

    void addProducts(SumBlock &sums, ArrayRef<const Node *> together, ArrayRef<Span> rows, ArrayRef<Span> columns) {
        builder.SetCurrentDebugLocation(together.front()->position);
        const unsigned group = kGroupBytes / viewOf(*together.front()->operands[1])->elementBytes();
        const unsigned groups = groupsOf(*together.front());
        const unsigned perGroup = rows.size() * columns.size() * together.size();
        const unsigned unrolled = unrolledGroups(groups, perGroup, together.size());
        const bool loops = groups >= 2 * unrolled;
        if (loops)
            sums.settle();
        const auto addGroups = [&](ArrayRef<Span> depths) {
            Evaluator operands(out, viewOf);
            for (const Span &depth : depths)
                sums.addGroup(
                    together.size(),
                    [&](unsigned product, unsigned row) {
                        return viewOf(*together[product]->operands[1])->address(builder, {rows[row], depth});
                    },
                    [&](unsigned product, unsigned column) {
                        return operands.evaluate(*together[product]->operands[2],
                                                 {depth, columns[column / scheme.lanes]});
                    });
            if (loops)
                sums.settle();
        };
        forEachSpan(builder, groups * group, group, unrolled, addGroups, sums.values());
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    ViewFinder viewOf;
    /// The first one first, and the sum that it adds to.
    SmallVector<const Node *, 2> products;
    const Node *initial;
    bool keepsRight = false;
};

/// The vectors of a kernel with no product, and how many of them one iteration has.
class ElementKernel {
public:
    ElementKernel(const MatrixEmitter &out, const Node &node, const View &to, ViewFinder viewOf)
        : out(out), node(node), to(to), viewOf(viewOf) {
        unsigned widestBits = 8 * to.elementBytes(), highestGroup = to.group;
        bool needsGang = false, isHeavy = false, interleaves = false;
        for (const Node *part : nodesOfKernel(node, viewOf)) {
            const View *view = viewOf(*part);
            highestGroup = std::max(highestGroup, view ? view->group : 1);
            interleaves |= view && view->group < to.group && part->shape == to.shape;
            if (part->shape.elements() > 1)
                widestBits = std::max(widestBits, std::min(part->element->getScalarSizeInBits(), 32U));
            needsGang |= !view && (part->needsGang() || part->memory);
            isHeavy |= !view && part->isHeavyMap();
        }
        const unsigned lanes = std::max(out.target.vectorBits() / widestBits, needsGang ? out.target.width : 1);
        if (to.shape.columns == 1 && to.isDense())
            piece = {lanes, 1};
        else
            piece = {to.group, std::max(interleaves ? lanes : lanes / to.group, out.target.vectorBits() / 32)};

        const unsigned across = divideCeil(to.shape.columns, piece.columns);
        const unsigned vectors = divideCeil(to.shape.rows, piece.rows) * across;
        const unsigned unrolled = isHeavy ? 2 : vectors <= kMostStraightVectors ? vectors : kUnrolledVectors;
        unrolledAcross = std::min(across, unrolled);
        unrolledDown = std::max(unrolled / unrolledAcross, isHeavy ? 1 : highestGroup / piece.rows);
        canStopAtAnyRow = highestGroup * piece.rows == 1;
    }

    void forEachStrip(function_ref<void(ArrayRef<Span> columns)> body) const {
        forEachSpan(out.builder, to.shape.columns, piece.columns, unrolledAcross, body);
    }

    void emit(ArrayRef<Span> rows, ArrayRef<Span> columns) const {
        Evaluator evaluator(out, viewOf);
        for (const Span &row : rows)
            for (const Span &column : columns)
                to.write(out.builder, {row, column}, evaluator.evaluate(node, {row, column}));
    }

    BlockShape piece;
    unsigned unrolledAcross = 1;
    unsigned unrolledDown = 1;
    bool canStopAtAnyRow = false;

private:
    const MatrixEmitter &out;
    const Node &node;
    const View &to;
    ViewFinder viewOf;
};

Value *combine(IRBuilderBase &builder, MatrixReduction reduction, Value *first, Value *second) {
    const bool isFloat = first->getType()->isFPOrFPVectorTy();
    if (reduction == MatrixReduction::Sum)
        return isFloat ? builder.CreateFAdd(first, second) : builder.CreateAdd(first, second);
    const CmpInst::Predicate isLess = isFloat ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT;
    Value *keepsFirst = builder.CreateCmp(
        reduction == MatrixReduction::Min ? isLess : CmpInst::getSwappedPredicate(isLess), first, second);
    return builder.CreateSelect(keepsFirst, first, second);
}

/// Reduces each of a power of two of vectors, which are no more than their lanes, to one lane of the result.
Value *reduceEach(IRBuilderBase &builder, MatrixReduction reduction, SmallVector<Value *, 16> vectors) {
    const unsigned count = vectors.size();
    const auto combinePairs = [&](Value *first, Value *second, unsigned lanes) {
        Value *even = builder.CreateShuffleVector(first, second, createStrideMask(0, 2, lanes));
        return combine(builder, reduction, even,
                       builder.CreateShuffleVector(first, second, createStrideMask(1, 2, lanes)));
    };
    for (unsigned left = count; left > 1; left /= 2)
        for (unsigned index = 0; index < left / 2; ++index)
            vectors[index] = combinePairs(vectors[2 * index], vectors[2 * index + 1], ir::lanesOf(vectors[0]));
    Value *result = vectors.front();
    while (ir::lanesOf(result) > count)
        result = combinePairs(result, result, ir::lanesOf(result) / 2);
    return result;
}

void reduceRows(const MatrixEmitter &out, const Node &reduction, const View &to, Value *room, ViewFinder viewOf) {
    IRBuilderBase &builder = out.builder;
    const Node &source = *reduction.operands[0];
    // The order of a sum depends on the width.
    const unsigned width =
        std::gcd(source.shape.columns, out.context.settings.reproducible ? 4 : out.target.vectorBits() / 32);
    const View partial = width == 1 ? to : View::dense(room, source.element, {source.shape.rows, width});
    const Span whole = Span::at(builder, 0, width);
    forEachSpan(builder, source.shape.rows, 1, source.shape.rows <= kUnrolledVectors ? source.shape.rows : 2,
                [&](ArrayRef<Span> rows) {
                    Evaluator evaluator(out, viewOf);
                    for (const Span &row : rows) {
                        Value *total = evaluator.evaluate(source, {row, whole});
                        for (unsigned column = width; column < source.shape.columns; column += width)
                            total = combine(builder, reduction.reduction, total,
                                            evaluator.evaluate(source, {row, whole.part(column, width)}));
                        partial.write(builder, {row, whole}, total);
                    }
                });
    if (width == 1)
        return;
    forEachSpan(builder, source.shape.rows, width, 1, [&](ArrayRef<Span> spans) {
        for (const Span &rows : spans) {
            SmallVector<Value *, 16> vectors;
            for (unsigned row = 0; row < rows.size; ++row)
                vectors.push_back(partial.read(builder, {rows.part(row), whole}));
            to.write(builder, {rows, whole.part(0)}, reduceEach(builder, reduction.reduction, std::move(vectors)));
        }
    });
}

void reduceColumns(const MatrixEmitter &out, const Node &reduction, const View &to, ViewFinder viewOf) {
    IRBuilderBase &builder = out.builder;
    const Node &source = *reduction.operands[0];
    forEachSpan(
        builder, source.shape.columns, out.target.vectorBits() / 32, kUnrolledVectors, [&](ArrayRef<Span> columns) {
            const Span top = Span::at(builder, 0);
            Evaluator first(out, viewOf);
            auto totals =
                map_to_vector(columns, [&](const Span &column) { return first.evaluate(source, {top, column}); });
            const auto addRow = [&](ArrayRef<Span> above) {
                Evaluator evaluator(out, viewOf);
                for (auto [total, column] : zip(totals, columns))
                    total = combine(builder, reduction.reduction, total,
                                    evaluator.evaluate(source, {above[0].part(1), column}));
            };
            forEachSpan(builder, source.shape.rows - 1, 1, 1, addRow, totals);
            for (const auto [total, column] : zip(totals, columns))
                to.write(builder, {top, column}, total);
        });
}

} // namespace

SmallVector<const Node *> nodesOfKernel(const Node &node, ViewFinder viewOf) {
    SetVector<const Node *, SmallVector<const Node *>> nodes;
    nodes.insert(&node);
    for (size_t next = 0; next < nodes.size(); ++next)
        if (!viewOf(*nodes[next]))
            nodes.insert_range(nodes[next]->operands);
    return nodes.takeVector();
}

void emitElements(const MatrixEmitter &out, const Node &node, const View &to, Value *neededRows, ViewFinder viewOf) {
    const ElementKernel kernel(out, node, to, viewOf);
    kernel.forEachStrip([&](ArrayRef<Span> columns) {
        const auto emitRows = [&](ArrayRef<Span> rows) { kernel.emit(rows, columns); };
        if (neededRows && kernel.canStopAtAnyRow && to.shape.rows > kernel.unrolledDown)
            forEachBlockOfRows(out.builder, to.shape.rows, kernel.unrolledDown, neededRows, emitRows);
        else
            forEachSpan(out.builder, to.shape.rows, kernel.piece.rows, kernel.unrolledDown, emitRows);
    });
}

void emitRowsOfElements(const MatrixEmitter &out, const Node &node, const View &to, Value *first, Value *end,
                        ViewFinder viewOf) {
    const ElementKernel kernel(out, node, to, viewOf);
    kernel.forEachStrip([&](ArrayRef<Span> columns) {
        emitLoop(out.builder, out.builder.CreateSub(end, first), {},
                 [&](Value *index) { kernel.emit(Span{out.builder.CreateNSWAdd(first, index)}, columns); });
    });
}

void emitProducts(const MatrixEmitter &out, const Node &node, const Node &product, const View &to, Value *neededRows,
                  ViewFinder viewOf) {
    // A block that just fills the registers spills a few, which should not straddle cache lines.
    Function &function = *out.builder.GetInsertBlock()->getParent();
    function.addFnAttr(Attribute::getWithStackAlignment(function.getContext(), Align(out.target.vectorBits() / 8)));
    ProductChain chain(out, product, viewOf);
    const unsigned lanes = chain.scheme.lanes;
    const BlockShape block = chain.chooseBlock(product.shape);
    forEachSpan(out.builder, to.shape.columns, lanes, block.columns / lanes, [&](ArrayRef<Span> columns) {
        forEachBlockOfRows(out.builder, to.shape.rows, block.rows, neededRows, [&](ArrayRef<Span> rows) {
            Evaluator evaluator(out, viewOf);
            chain.emitBlock(rows, columns, evaluator);
            for (const Span &row : rows)
                for (const Span &column : columns)
                    to.write(out.builder, {row, column}, evaluator.evaluate(node, {row, column}));
        });
    });
}

void emitBatchEnd(const MatrixEmitter &out, const Node &node, const Node &end, KernelArguments arguments,
                  const View &to, Value *neededRows, ViewFinder viewOf) {
    IRBuilderBase &builder = out.builder;
    builder.SetCurrentDebugLocation(end.position);
    // The sum's home may have been copied, to make way for another value.
    Value *isAtHome = builder.CreateICmpEQ(arguments.initial.first, end.operands[0]->block.base);
    arguments.initial.first =
        builder.CreateSelect(isAtHome, viewOf(*end.operands[0])->lines.first, arguments.initial.first);
    arguments.result = to.lines;
    if (neededRows)
        arguments.endRow = neededRows;
    if (&node == &end)
        return callKernel(out, end.productKind, end.shape, arguments);

    const Scheme scheme = Scheme::choose(out.target, end.productKind, end.shape.rows);
    const auto epilogue = [&](SumBlock &sums, BlockShape shape, Value *firstRow, Value *firstColumn) {
        Evaluator evaluator(out, viewOf);
        for (unsigned row = 0; row < shape.rows; ++row)
            for (unsigned column = 0; column < shape.columns; column += scheme.lanes) {
                // A node of one row is known by row 0.
                const Piece piece{end.shape.rows == 1 ? Span::at(builder, 0) : Span{firstRow, 1, row},
                                  {firstColumn, scheme.lanes, column, scheme.lanes}};
                evaluator.provide(end, piece, sums.get(row, column));
                to.write(builder, piece, evaluator.evaluate(node, piece));
            }
    };
    emitKernel(out, scheme, end.shape, arguments, {.epilogue = epilogue});
}

void emitReduction(const MatrixEmitter &out, const Node &reduction, const View &to, Value *partial, ViewFinder viewOf) {
    if (reduction.shape.columns != reduction.operands[0]->shape.columns)
        reduceRows(out, reduction, to, partial, viewOf);
    else
        reduceColumns(out, reduction, to, viewOf);
}

} // namespace weft::matrix
