#include "opt/matrix/values/needed_rows.h"

#include "opt/matrix/tiles/instructions.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// What the users of a value need of it: nothing yet, the rows within some bounds, or all.
struct Need {
    bool isKnown = false;
    std::optional<RowBounds> bounds;

    static Need all() { return {true}; }

    /// Returns whether that changed anything.
    bool include(const Need &other) {
        if (!other.isKnown || (isKnown && (!bounds || bounds == other.bounds)))
            return false;
        *this = isKnown ? all() : other;
        return true;
    }
};

/// Each operation extends its own operands.
Value *withoutExtension(Value *value) {
    return isa<SExtInst>(value) ? cast<SExtInst>(value)->getOperand(0) : value;
}

std::optional<RowBounds> rowBoundsOf(const StoredBlock &block) {
    if (!block.bounds)
        return std::nullopt;
    return RowBounds{withoutExtension(block.bounds->height), withoutExtension(block.bounds->row)};
}

/// Whether each row of the node comes from that row of an operand, and no harm is done if that holds anything at all.
bool passesRowsTo(const Node &node, unsigned index) {
    if (node.operands[index]->shape.rows != node.shape.rows || node.kind == Node::Transpose)
        return false;
    return node.kind == Node::Map ? node.isHarmless() : index != 2;
}

class NeedFinder {
public:
    NeedFinder(const Operations &operations, const DominatorTree &dominators)
        : operations(operations), dominators(dominators) {}

    void find(ArrayRef<Region> regions) {
        do {
            changed = false;
            for (const Region &region : reverse(regions))
                visit(region);
        } while (changed);
        for (const Region &region : regions)
            markShortOperands(*region.graph);
    }

private:
    /// The bounds must be known here, and must be the same when a later region reads what this one leaves in
    /// `variable`.
    Need needOfVariable(Value *variable, const Region &region) {
        const Need need = variables.lookup(variable);
        if (operations.isPinned(variable))
            return Need::all();
        if (need.bounds)
            for (const Value *value : {need.bounds->height, need.bounds->row})
                if (const auto *definition = dyn_cast<Instruction>(value);
                    definition && (!dominators.dominates(definition, region.operations.back()) ||
                                   operations.isLiveInto(variable, *definition->getParent())))
                    return Need::all();
        return need;
    }

    void visit(const Region &region) {
        std::vector<Need> needs(region.graph->nodes.size());
        for (const Node *write : region.graph->writes)
            needs[write->number] =
                write->isToVariable ? needOfVariable(write->block.base, region) : Need{true, rowBoundsOf(write->block)};
        for (Node &node : reverse(region.graph->nodes)) {
            const Need need = needs[node.number];
            node.neededRows = node.shape.rows > 1 ? need.bounds : std::nullopt;
            if (node.users == 0)
                continue;
            for (const auto [index, operand] : enumerate(node.operands))
                needs[operand->number].include(passesRowsTo(node, index) && operand->shape.rows > 1 ? need
                                                                                                    : Need::all());
            if (node.kind == Node::Read)
                changed |= variables[node.block.base].include(need);
        }
    }

    static void markShortOperands(Graph &graph) {
        // How many of each node's users are products that can do with the needed rows of it as their left operand.
        DenseMap<const Node *, unsigned> content;
        for (const Node &product : graph.nodes) {
            // One configuration has room for the tiles of two bands of rows.
            const bool fits =
                !product.usesTiles || (product.shape.rows <= 2 * kTileRows && product.shape.columns <= 4 * kTileRows);
            if (product.kind != Node::Product || !product.neededRows || !fits ||
                ++content[product.operands[1]] != product.operands[1]->users)
                continue;
            const Node &copy = *product.operands[1];
            Node &read = *copy.operands[0];
            const auto isOverwrittenBy = [&](const Node *write) { return is_contained(write->overwritten, &read); };
            read.isShort = read.kind == Node::Read && read.users == 1 && read.shape == copy.shape &&
                           read.block.layout == MatrixLayout::RowMajor && read.neededRows &&
                           read.neededRows == rowBoundsOf(read.block) && none_of(graph.writes, isOverwrittenBy);
        }
    }

    const Operations &operations;
    const DominatorTree &dominators;
    DenseMap<Value *, Need> variables;
    bool changed = false;
};

} // namespace

void findNeededRows(ArrayRef<Region> regions, const Operations &operations, const DominatorTree &dominators) {
    NeedFinder(operations, dominators).find(regions);
}

Value *emitRowCount(const RowBounds &bounds, unsigned rows, Function &function) {
    BasicBlock::iterator place = function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    auto *height = dyn_cast<Instruction>(bounds.height), *row = dyn_cast<Instruction>(bounds.row);
    if (height || row)
        place = *(!height || (row && DominatorTree(function).dominates(height, row)) ? row : height)
                     ->getInsertionPointAfterDef();
    IRBuilder<> builder(place->getParent(), place);
    Value *below = builder.CreateSub(builder.CreateSExt(bounds.height, builder.getInt64Ty()),
                                     builder.CreateSExt(bounds.row, builder.getInt64Ty()));
    return builder.CreateBinaryIntrinsic(Intrinsic::smin,
                                         builder.CreateBinaryIntrinsic(Intrinsic::smax, below, builder.getInt64(1)),
                                         builder.getInt64(rows));
}

} // namespace weft::matrix
