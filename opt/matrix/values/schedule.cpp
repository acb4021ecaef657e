#include "opt/matrix/values/schedule.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/transfers.h"
#include "opt/matrix/tiles/request.h"
#include "opt/matrix/values/kernels.h"
#include "opt/matrix/values/needed_rows.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// Whether vectors can be read from the block, and written to it, where it lies.
bool isDirect(const StoredBlock &block) {
    return block.layout != MatrixLayout::ColumnMajor && !block.isRagged();
}

/// The same block, as that of a matrix whose home has its layout.
StoredBlock inOwnLayout(StoredBlock block) {
    if (block.layout == MatrixLayout::RowMajor && block.shape.role == MatrixRole::Right)
        block.shape.role = MatrixRole::Left;
    return block;
}

bool isSameMemory(const View &first, const View &second) {
    return first.lines.first == second.lines.first && first.lines.stride == second.lines.stride &&
           first.shape == second.shape && first.group == second.group;
}

/// Whether `view` can stand for the home of a matrix.
bool isHomeFor(const View &view, const MatrixShape &shape) {
    return view.isDense() && view.shape == BlockShape{shape.rows, shape.columns} && view.group == shape.rowsPerLine();
}

bool isZero(const Node &node) {
    return node.kind == Node::Scalar && isa<Constant>(node.value) && cast<Constant>(node.value)->isNullValue();
}

class Scheduler {
public:
    Scheduler(const MatrixEmitter &out, const Graph &graph, const LastRuns &lastRuns,
              const std::optional<Overlap> &overlap)
        : out(out), builder(out.builder), graph(graph), lastRuns(lastRuns), overlap(overlap), keepsBuffers(overlap) {}

    void emit() {
        if (overlap) {
            const Node &sum = *overlap->sum;
            places[&sum] = {allocateHome(sum.block.shape)};
            spareCopy =
                requestCopy(builder, *(*this)(sum), Matrix{sum.block.base, sum.block.shape}.view(), sum.isLastRead);
        }
        for (const auto [index, write] : enumerate(graph.writes))
            emitWrite(*write, ArrayRef(graph.writes).drop_front(index + 1));
        for (AllocaInst *buffer : buffers)
            builder.CreateLifetimeEnd(buffer);
    }

    /// As a ViewFinder.
    const View *operator()(const Node &node) const {
        const auto found = places.find(&node);
        return found == places.end() ? nullptr : &found->second.view;
    }

private:
    struct Place {
        View view;
        /// The `Read` whose memory this may be, or null for memory that no write of the graph changes.
        const Node *source = nullptr;
        bool isReadyBeforeLoop = false;
    };

    Value *allocate(std::uint64_t bytes) {
        if (keepsBuffers)
            return out.allocateBytes(bytes, "matrix");
        buffers.push_back(out.allocateBytes(bytes, "matrix"));
        builder.CreateLifetimeStart(buffers.back());
        return buffers.back();
    }

    View allocate(Type *element, BlockShape shape, unsigned group) {
        const unsigned bytes = View{.element = element}.elementBytes() * shape.elements();
        return View::dense(allocate(bytes), element, shape, group);
    }

    View allocateHome(const MatrixShape &shape) { return Matrix{allocate(shape.bytes()), shape}.view(); }

    Value *neededRowsOf(const Node &node) {
        // The bounds may belong to one iteration.
        if (!node.neededRows || isBeforeLoop)
            return nullptr;
        Value *&count = rowCounts[{node.neededRows->height, node.neededRows->row, node.shape.rows}];
        if (!count)
            count = emitRowCount(*node.neededRows, node.shape.rows, *builder.GetInsertBlock()->getParent());
        return count;
    }

    bool isInput(const Node &node) const { return node.kind == Node::Read || node.isRoot || places.contains(&node); }

    /// Puts in memory all that the kernel of `node` does not compute itself.
    void placeInputs(const Node &node) {
        SetVector<const Node *> nodes(node.operands.begin(), node.operands.end());
        SmallVector<const Node *> inputs;
        for (size_t next = 0; next < nodes.size(); ++next)
            if (isInput(*nodes[next]))
                inputs.push_back(nodes[next]);
            else
                nodes.insert_range(nodes[next]->operands);
        // In the program's order, but for sums in tiles, whose users should follow them at once.
        sort(inputs, [](const Node *first, const Node *second) {
            return std::pair(first->usesTiles, first->number) < std::pair(second->usesTiles, second->number);
        });
        for (const Node *input : inputs)
            place(*input);
    }

    void place(const Node &node) {
        if (places.contains(&node))
            return;
        placeInputs(node);
        builder.SetCurrentDebugLocation(node.position);
        Place result;
        if (node.kind == Node::Read) {
            result = placeRead(node);
        } else if (node.kind == Node::Copy && node.element != node.operands[0]->element) {
            result = places.at(node.operands[0]);
            result.view = {result.view.lines, node.element, node.shape, node.group};
        } else if (const View *same = node.kind == Node::Copy ? (*this)(*node.operands[0]) : nullptr;
                   same && same->shape == node.shape && same->group == node.group) {
            result = places.at(node.operands[0]);
        } else {
            result = canHoist(node) ? placeBeforeLoop(node) : placeInBuffer(node);
        }
        places[&node] = result;
    }

    Place placeInBuffer(const Node &node) {
        const View view = allocate(node.element, node.shape,
                                   node.kind == Node::Transpose ? node.block.shape.rowsPerLine() : node.group);
        compute(node, view);
        return {view};
    }

    bool canHoist(const Node &node) const {
        return node.isInvariant && node.isData && out.context.settings.optLevel > 0 &&
               all_of(nodesOfKernel(node, *this), [&](const Node *part) {
                   const auto placed = places.find(part);
                   return placed == places.end() || placed->second.isReadyBeforeLoop;
               });
    }

    Place placeBeforeLoop(const Node &node) {
        Instruction *here = &*builder.GetInsertPoint();
        const SaveAndRestore lasting(keepsBuffers, true), hoisting(isBeforeLoop, true);
        builder.SetInsertPoint(graph.beforeLoop);
        builder.SetCurrentDebugLocation(node.position);
        const View view = placeInBuffer(node).view;
        builder.SetInsertPoint(here);
        builder.SetCurrentDebugLocation(node.position);
        return {.view = view, .isReadyBeforeLoop = true};
    }

    Place placeRead(const Node &read) {
        const StoredBlock block = inOwnLayout(read.block);
        if (!isDirect(block)) {
            const View copy = allocateHome(block.shape);
            emitLoad(out, copy.lines.first, block);
            return {copy};
        }
        View view{emitLinesOf(out, block), read.element, read.shape, block.group()};
        if (block.bounds) {
            const Rows copy = allocateHome(block.shape).lines;
            std::array lines{view.lines.first, view.lines.stride};
            const auto loadEdge = [&] {
                emitLoadAtEdge(out, copy.first, block);
                lines = {copy.first, copy.stride};
            };
            const bool keepsStride = view.lines.stride == copy.stride;
            Value *rows = read.isShort ? neededRowsOf(read) : out.number(read.shape.rows);
            emitIf(builder, emitIsInside(out, block, rows, out.number(read.shape.columns)), nullptr, loadEdge, lines);
            view.lines = {lines[0], keepsStride ? copy.stride : lines[1]};
            view.existingRows = read.isShort ? rows : nullptr;
        }
        return {view, &read, read.isInvariant};
    }

    /// Runs the kernel of `node`, whose inputs are in place. `to` may be higher or wider than the node.
    void compute(const Node &node, const View &to) {
        const View *placed = (*this)(node);
        if (placed && isSameMemory(*placed, to))
            return;
        if (isZero(node) && to.isDense()) {
            builder.CreateMemSet(to.lines.first, builder.getInt8(0), to.shape.elements() * to.elementBytes(), Align(1));
            return;
        }
        if (placed)
            return emitElements(out, node, to, neededRowsOf(node), *this);
        switch (node.kind) {
        case Node::Read:
            return emitLoad(out, to.lines.first, node.block);
        case Node::Copy:
            return compute(*node.operands[0], to);
        case Node::Reduce:
            return emitReduction(out, node, to, allocate(node.shape.rows * out.target.vectorBits() / 8), *this);
        case Node::Transpose:
            return transpose(node, to);
        default:
            break;
        }
        if (node.usesTiles)
            return multiplyInTiles(node, to);
        const auto nodes = nodesOfKernel(node, *this);
        const auto *product =
            find_if(nodes, [&](const Node *part) { return part->isInRegisterBlocks() && !(*this)(*part); });
        if (product == nodes.end())
            return emitElements(out, node, to, neededRowsOf(node), *this);
        const View rows = to.group == 1 ? to : allocate(to.element, to.shape, 1);
        if (const Batch *batch = (*product)->batch)
            emitBatchEnd(out, node, **product, lastRuns.at(batch)(), rows, neededRowsOf(node), *this);
        else
            emitProducts(out, node, **product, rows, neededRowsOf(node), *this);
        if (to.group != 1)
            copy(to, rows);
    }

    void copy(const View &to, const View &from) {
        const Node source{.kind = Node::Read, .element = from.element, .shape = from.shape};
        emitElements(out, source, to, nullptr, [&](const Node &) { return &from; });
    }

    /// The same for sums, which may be on their way to or from tiles.
    void computeSum(const Node &node, const View &to) {
        const View *placed = (*this)(node);
        if (out.servesTiles && placed && placed->shape == to.shape && placed->group == 1 && !isSameMemory(*placed, to))
            requestCopy(builder, to, *placed, node.isLastRead && node.users == 1);
        else
            compute(node, to);
    }

    void transpose(const Node &node, const View &to) {
        const View &from = *(*this)(*node.operands[0]);
        StoredBlock block = node.block;
        block.base = from.lines.first;
        block.stride = builder.CreateExactSDiv(from.lines.stride, out.number(from.elementBytes()));
        emitLoad(out, to.lines.first, block);
    }

    void multiplyInTiles(const Node &last, const View &to) {
        SmallVector<ProductRequest, 2> products;
        const Node *sum = &last;
        for (; sum->usesTiles && !places.contains(sum); sum = sum->operands[0]) {
            products.insert(products.begin(), {.kind = sum->productKind,
                                               .left = *(*this)(*sum->operands[1]),
                                               .right = *(*this)(*sum->operands[2]),
                                               .streamed = sum->streamed,
                                               .position = sum->position});
        }
        if (!isZero(*sum))
            computeSum(*sum, to);
        requestProducts(builder, to, isZero(*sum), products);
    }

    /// Whether the node's kernel can have the block of `write` for its result.
    static bool canComputeInto(const Node &node, const Node &write) {
        const bool isHome = write.memory->shape.has_value();
        if (!isHome || node.shape != write.shape)
            return false;
        const unsigned group = write.block.group();
        if (node.kind == Node::Read)
            return !isDirect(node.block) && node.users == 1 && node.block.shape.rowsPerLine() == group;
        if (node.kind == Node::Transpose ? node.block.shape.rowsPerLine() != group
                                         : group != 1 && (node.kind == Node::Reduce || node.usesTiles))
            return false;
        return write.isToVariable || node.users == 1;
    }

    /// Whether `write` may change something that the kernel of `node` has yet to read. It may replace each element
    /// that it has just read.
    bool overwritesInput(const Node &write, const Node &node) const {
        SetVector<std::pair<const Node *, unsigned>> parts;
        parts.insert({&node, true});
        for (size_t next = 0; next < parts.size(); ++next) {
            const auto [part, isInStep] = parts[next];
            const auto placed = places.find(part);
            const Node *source = placed != places.end() ? placed->second.source : part;
            if (is_contained(write.overwritten, source) &&
                !(isInStep && placed != places.end() && source->block == write.block))
                return true;
            if (placed == places.end())
                for (const auto [index, operand] : enumerate(part->operands))
                    parts.insert({operand, isInStep && (part->kind == Node::Map || part->kind == Node::BatchEnd ||
                                                        (part->kind == Node::Product && index == 0))});
        }
        return false;
    }

    /// Copies what the `later` writes need and `write` may change. They need not compute `written` again.
    void preserveInputs(const Node &write, ArrayRef<Node *> later, const Node *written) {
        if (write.overwritten.empty())
            return;
        SetVector<const Node *> needed(later.begin(), later.end());
        for (size_t next = 0; next < needed.size(); ++next) {
            const Node &node = *needed[next];
            if (&node == written)
                continue;
            if (is_contained(write.overwritten, &node))
                place(node);
            const auto placed = places.find(&node);
            if (placed == places.end()) {
                needed.insert_range(node.operands);
            } else if (const Place old = placed->second; is_contained(write.overwritten, old.source)) {
                placed->second = {allocate(node.element, node.shape, old.view.group)};
                copy(placed->second.view, old.view);
            }
        }
    }

    void emitWrite(const Node &write, ArrayRef<Node *> later) {
        const Node &value = *write.operands[0];
        const bool isOwnKernel = !places.contains(&value) && canComputeInto(value, write);
        placeInputs(isOwnKernel ? value : write);
        const bool isKept = isOwnKernel && write.isToVariable;
        preserveInputs(write, later, isKept ? &value : nullptr);
        builder.SetCurrentDebugLocation(write.position);

        const bool isSafe = !overwritesInput(write, value);
        const View *placed = (*this)(value);
        if (isSafe && isDirect(write.block)) {
            writeInPlace(value, inOwnLayout(write.block));
        } else if (isSafe && placed && isHomeFor(*placed, write.block.shape)) {
            emitStore(out, placed->lines.first, write.block);
        } else {
            const StoredBlock block = inOwnLayout(write.block);
            const View staged = allocateHome(block.shape);
            compute(value, staged);
            emitStore(out, staged.lines.first, block);
        }
        if (isKept)
            places[&value] = {Matrix{write.block.base, write.block.shape}.view()};
    }

    /// A block that crosses an edge goes to a buffer, from which its window is copied.
    void writeInPlace(const Node &value, const StoredBlock &block) {
        View to{emitLinesOf(out, block), value.element, {block.shape.rows, block.shape.columns}, block.group()};
        Value *isInside = emitIsInside(out, block);
        Rows buffer;
        if (block.bounds) {
            buffer = allocateHome(block.shape).lines;
            to.lines = Rows::select(builder, isInside, to.lines, buffer);
        }
        if (overlap && !places.contains(&value)) {
            Value *rows = neededRowsOf(value);
            putOff(out, *overlap, *spareCopy, rows ? rows : out.number(to.shape.rows), builder.CreateNot(isInside),
                   [&](Value *first, Value *end) { emitRowsOfElements(out, value, to, first, end, *this); });
        } else if (block.shape.role == MatrixRole::Sum) {
            computeSum(value, to);
        } else {
            compute(value, to);
        }
        emitIf(builder, isInside, nullptr, [&] { emitStoreAtEdge(out, buffer.first, block); });
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    const Graph &graph;
    const LastRuns &lastRuns;
    const std::optional<Overlap> &overlap;
    /// With an overlap, the copy of the sum that its work reads.
    Instruction *spareCopy = nullptr;
    /// Whether new buffers must outlast the graph.
    bool keepsBuffers;
    bool isBeforeLoop = false;
    std::map<const Node *, Place> places;
    std::map<std::tuple<Value *, Value *, unsigned>, Value *> rowCounts;
    SmallVector<AllocaInst *> buffers;
};

} // namespace

void emitGraph(const MatrixEmitter &out, const Graph &graph, const LastRuns &lastRuns,
               const std::optional<Overlap> &overlap) {
    Scheduler(out, graph, lastRuns, overlap).emit();
}

} // namespace weft::matrix
