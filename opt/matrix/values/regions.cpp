#include "opt/matrix/values/regions.h"

#include "builtins/calls.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// So that the work on a graph takes a time in step with the length of the function.
constexpr unsigned kMostOperations = 256;

BlockShape sizeOf(const MatrixShape &shape) {
    return {shape.rows, shape.columns};
}

class RegionFinder {
public:
    RegionFinder(Function &function, const Operations &operations, Aliasing &aliasing, const LoopInfo &loops,
                 const PassContext &context, TileChooser tilesFor)
        : function(function), operations(operations), aliasing(aliasing), loops(loops), context(context),
          tilesFor(tilesFor) {
        for (const auto &[variable, shape] : aliasing.variables)
            extents[variable] = operations.isPinned(variable) ? sizeOf(shape) : BlockShape{1, 1};
    }

    /// Variables start as single values, and grow until they can hold all that they are given.
    std::vector<Region> find() {
        do {
            regions.clear();
            hasGrown = false;
            for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
                for (Instruction &instruction : *block)
                    visit(instruction);
                close();
            }
        } while (hasGrown);
        return std::move(regions);
    }

private:
    void visit(Instruction &instruction) {
        const auto accesses = operations.accessesOf(instruction);
        if (accesses.empty() ? isInTheWay(instruction) : operations.isForeign(instruction))
            return close();
        if (accesses.empty())
            return;
        if (region.operations.size() == kMostOperations || readsWhatIsWritten(instruction))
            close();
        if (!region.graph) {
            region.graph = std::make_unique<Graph>(context);
            loop = loops.getLoopFor(instruction.getParent());
            if (loop && loop->getLoopPreheader())
                region.graph->beforeLoop = loop->getLoopPreheader()->getTerminator();
        }
        for (const Batch *batch : operations.batchesEndedBy(instruction)) {
            const Matrix sum = matrixOf(batch->firstMad());
            region.graph->position = batch->firstMad().getDebugLoc();
            assign(sum, region.graph->endBatch(*batch, valueOf(sum)));
        }
        region.graph->position = instruction.getDebugLoc();
        region.operations.push_back(&instruction);
        add(instruction);
        if (context.settings.optLevel == 0)
            close();
    }

    /// Whether the region cannot wait until after another instruction.
    bool isInTheWay(Instruction &instruction) {
        return region.graph && region.graph->conflictsWith(instruction, aliasing);
    }

    /// The region's last write that may overlap `memory`, or null.
    Node *lastWriteTo(const Memory &memory) {
        if (region.graph)
            for (Node *write : reverse(region.graph->writes))
                if (aliasing.mayOverlap(*write->memory, memory))
                    return write;
        return nullptr;
    }

    /// All of a graph's reads come before its writes.
    bool readsWhatIsWritten(Instruction &operation) {
        SmallVector<Value *, 2> arrays;
        if (builtinOf(&operation) != Builtin::MatrixStore)
            arrays = arraysOf(operation);
        for (const MatrixAccess &access : aliasing.accessesOf(operation)) {
            if (const CallInst *load = operations.loadFor(operation, access))
                append_range(arrays, arraysOf(*load));
            else if (const Node *write = isRefSet(access.effect) ? lastWriteTo(memoryOf(access.matrix)) : nullptr)
                if (write->block != blockOf(access.matrix))
                    return true;
        }
        return any_of(arrays, [&](const Value *array) { return lastWriteTo(memoryAround(array)); });
    }

    /// As much of a variable as is kept.
    Matrix keptPartOf(const Matrix &matrix) {
        const BlockShape extent = extents.at(matrix.home);
        if (extent == sizeOf(matrix.shape))
            return matrix;
        return {matrix.home, {matrix.shape.element, MatrixRole::Left, extent.rows, extent.columns}};
    }

    Node *valueOf(const Matrix &matrix) {
        if (!aliasing.isVariable(matrix.home)) {
            const Node *write = lastWriteTo(memoryOf(matrix));
            return write ? write->operands[0] : region.graph->read(blockOf(matrix), memoryOf(matrix));
        }
        if (Node *assigned = values.lookup(matrix.home))
            return assigned;
        Node *read = region.graph->read(blockOf(keptPartOf(matrix)), memoryOf(matrix));
        if (matrix.shape.elementBytes() == 1 && !operations.isPinned(matrix.home))
            read->range = rangeOfVariable(matrix.home);
        read->isInvariant = region.graph->beforeLoop && none_of(matrix.home->users(), [&](User *user) {
                                auto *use = cast<Instruction>(user);
                                return loop->contains(use) && aliasing.writes(*use, memoryOf(matrix));
                            });
        return read;
    }

    /// One that is read before any region has written it may hold anything.
    ConstantRange rangeOfVariable(Value *variable) {
        return ranges.try_emplace(variable, ConstantRange::getFull(8)).first->second;
    }

    /// A range that would grow becomes full at once, so that the search ends soon.
    void includeInRange(Value *variable, const ConstantRange &range) {
        if (ConstantRange &known = ranges.try_emplace(variable, range).first->second; !known.contains(range)) {
            known = ConstantRange::getFull(8);
            hasGrown = true;
        }
    }

    Node *valueLoadedBy(const CallInst &load) {
        return region.graph->read(blockOf(load), memoryAround(arraysOf(load).front()));
    }

    void assign(const Matrix &matrix, Node *value) {
        if (aliasing.isVariable(matrix.home)) {
            values[matrix.home] = value;
            return;
        }
        erase_if(region.graph->writes, [&](const Node *write) { return write->block == blockOf(matrix); });
        region.graph->write(value, blockOf(matrix), memoryOf(matrix));
    }

    void add(Instruction &operation) {
        const auto accesses = aliasing.accessesOf(operation);
        SmallVector<Node *, 4> operands;
        for (const MatrixAccess &access : accesses)
            if (const CallInst *load = operations.loadFor(operation, access))
                operands.push_back(valueLoadedBy(*load));
            else if (isRefSet(access.effect))
                operands.push_back(valueOf(access.matrix));
        const auto &call = cast<CallInst>(operation);
        if (builtinOf(&call) == Builtin::MatrixStore)
            region.graph->write(operands[0], blockOf(call), memoryAround(arraysOf(call).front()));
        else
            assign(accesses.front().matrix, isa<MemCpyInst>(call) ? operands[0] : resultOf(call, operands));
    }

    Node *resultOf(const CallInst &call, ArrayRef<Node *> operands) {
        Graph &graph = *region.graph;
        const MatrixShape shape = matrixOf(call).shape;
        switch (const Builtin builtin = *builtinOf(&call)) {
        case Builtin::MatrixFill: {
            Node *value = graph.scalar(call.getArgOperand(kMatrixOperands));
            const std::optional<Bounds> bounds = boundsOf(call, kMatrixOperands + 1);
            return bounds ? graph.within(value, sizeOf(shape), *bounds) : value;
        }
        case Builtin::MatrixLoad:
            return valueLoadedBy(call);
        case Builtin::MatrixMad: {
            const std::optional<TileUse> tiles = tilesFor(call);
            Node *product = graph.product(call, tiles.has_value(), operands[0], operands[1], operands[2]);
            product->streamed = tiles ? tiles->streamed : std::nullopt;
            return product;
        }
        case Builtin::MatrixTranspose:
            return graph.transpose(operands[0], shape);
        case Builtin::MatrixMap:
            return graph.map(functionOf(call), sizeOf(shape), argumentsOf(call, operands));
        default: {
            const unsigned how = constantOperand(call, kHowOperand);
            return graph.reduce(operands[0], sizeOf(matrixOf(call, Operand::Left).shape),
                                builtin == Builtin::MatrixReduceRows, static_cast<MatrixReduction>(how));
        }
        }
    }

    /// The matrices of a map, with its other operands among them.
    SmallVector<Node *> argumentsOf(const CallInst &map, ArrayRef<Node *> matrices) {
        SmallVector<Node *> arguments;
        for (unsigned operand = kMatrixOperands + 1; operand < map.arg_size();) {
            const bool isMatrix = functionOf(map).getArg(arguments.size())->getType()->isVectorTy();
            arguments.push_back(isMatrix ? matrices.consume_front() : region.graph->scalar(map.getArgOperand(operand)));
            operand += isMatrix ? kMatrixOperands : 1;
        }
        return arguments;
    }

    void writeBack(Value *variable, Node *value) {
        const Matrix matrix{variable, aliasing.variables.lookup(variable)};
        BlockShape &extent = extents[variable];
        const BlockShape needed{std::max(extent.rows, value->shape.rows),
                                std::max(extent.columns, value->shape.columns)};
        hasGrown |= std::exchange(extent, needed) != needed;
        if (matrix.shape.elementBytes() == 1)
            includeInRange(variable, rangeOf(*value));
        const StoredBlock block = blockOf(keptPartOf(matrix));
        if (value->kind != Node::Read || value->block != block) {
            region.graph->position = value->position;
            region.graph->write(value, block, memoryOf(matrix))->isToVariable = true;
        }
    }

    void markLastReads() {
        SmallDenseMap<Value *, Node *> reads;
        for (Node &node : region.graph->nodes)
            if (node.kind == Node::Read && aliasing.isVariable(node.block.base))
                if (const auto [entry, isNew] = reads.try_emplace(node.block.base, &node); !isNew)
                    entry->second = nullptr;
        for (const auto &[variable, read] : reads)
            if (read)
                read->isLastRead = !operations.isLiveAfter(variable, *region.operations.back());
    }

    void close() {
        if (!region.graph)
            return;
        Graph &graph = *region.graph;
        for (const auto &[variable, value] : values)
            if (operations.isLiveAfter(variable, *region.operations.back()))
                writeBack(variable, value);
        values.clear();
        markLastReads();
        // A value is computed straight into its variable, where its other users then find it.
        sort(graph.writes, [](const Node *first, const Node *second) {
            const auto turnOf = [](const Node *write) {
                return std::pair((write->isToVariable ? write->operands[0] : write)->number, write->number);
            };
            return turnOf(first) < turnOf(second);
        });
        for (Node *write : graph.writes)
            for (Node &node : graph.nodes)
                if (node.kind != Node::Write && any_of(node.touched(), [&](const Memory &memory) {
                        return aliasing.mayOverlap(memory, *write->memory);
                    }))
                    write->overwritten.push_back(&node);
        regions.push_back(std::exchange(region, {}));
    }

    Function &function;
    const Operations &operations;
    Aliasing &aliasing;
    const LoopInfo &loops;
    const PassContext &context;
    TileChooser tilesFor;

    /// The rows and columns that each variable keeps.
    DenseMap<Value *, BlockShape> extents;
    /// The values of those that hold bytes.
    DenseMap<Value *, ConstantRange> ranges;
    bool hasGrown = false;
    std::vector<Region> regions;
    /// The one that is being found, its loop, and the variables that it has assigned.
    Region region;
    const Loop *loop = nullptr;
    MapVector<Value *, Node *> values;
};

} // namespace

std::vector<Region> findRegions(Function &function, const Operations &operations, Aliasing &aliasing,
                                const LoopInfo &loops, const PassContext &context, TileChooser tilesFor) {
    return RegionFinder(function, operations, aliasing, loops, context, tilesFor).find();
}

} // namespace weft::matrix
