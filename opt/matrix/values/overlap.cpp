#include "opt/matrix/values/overlap.h"

#include "builtins/calls.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/tiles/instructions.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A tile product takes 16 cycles, in which about this many vectors of sums can be loaded, worked on and stored.
constexpr unsigned kVectorsPerProduct = 4;

/// The loop within `outer` that adds tile products to `sum`, if there is just one, and how many an iteration adds.
std::pair<const Loop *, unsigned> findLoopOverDepth(const Node &sum, const Loop &outer, const LoopInfo &loops,
                                                    function_ref<bool(CallInst &)> staysInTiles) {
    const Loop *found = nullptr;
    unsigned products = 0;
    for (User *user : sum.block.base->users()) {
        CallInst *mad = asBuiltinCall(user, Builtin::MatrixMad);
        if (!mad || !outer.contains(mad) || !staysInTiles(*mad))
            continue;
        const Loop *loop = loops.getLoopFor(mad->getParent());
        if (loop == &outer || (found && found != loop))
            return {};
        found = loop;
        products += tilesIn(sum.shape.rows, sum.shape.columns * kGroupBytes) *
                    tilesIn(1, matrixOf(*mad, Operand::Left).shape.lineBytes());
    }
    return {found, products};
}

/// Whether the graph's work on anything but `sum` could be done at any point of `loop`.
bool canWaitIn(const Loop &loop, const Graph &graph, const Node &sum, ArrayRef<Instruction *> operations,
               Aliasing &aliasing) {
    return loop.hasDedicatedExits() && !loop.hasNoExitBlocks() && none_of(loop.blocks(), [&](BasicBlock *block) {
               return any_of(*block, [&](Instruction &other) {
                   return !is_contained(operations, &other) && graph.conflictsWith(other, aliasing, &sum);
               });
           });
}

/// Moves what `emit` adds at the builder's position to a new function, and returns the call to that.
CallInst *outline(IRBuilderBase &builder, function_ref<void()> emit) {
    const DebugLoc position = builder.getCurrentDebugLocation();
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *first = next->getParent()->splitBasicBlock(next);
    builder.SetInsertPoint(next);
    emit();
    const BasicBlock *rest = next->getParent()->splitBasicBlock(next);
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block = first; block != rest; block = block->getNextNode())
        blocks.push_back(block);

    const CodeExtractorAnalysisCache cache(*first->getParent());
    Function *function = CodeExtractor(blocks).extractCodeRegion(cache);
    function->setName("weft.matrix.epilogue");
    function->removeFnAttr(Attribute::AlwaysInline);
    function->addFnAttr(Attribute::NoInline);
    builder.SetInsertPoint(next);
    builder.SetCurrentDebugLocation(position);
    return cast<CallInst>(function->user_back());
}

} // namespace

std::optional<Overlap> findOverlap(const Graph &graph, ArrayRef<Instruction *> operations, Aliasing &aliasing,
                                   const LoopInfo &loops, function_ref<bool(CallInst &)> staysInTiles) {
    const Loop *outer = loops.getLoopFor(operations.back()->getParent());
    if (!outer || graph.writes.size() != 1)
        return std::nullopt;
    const Node &write = *graph.writes.front();
    const auto isOfProducts = [](const Node &node) { return node.kind == Node::Product || node.batch; };
    if (write.memory->shape || write.block.layout != MatrixLayout::RowMajor || write.operands[0]->kind != Node::Map ||
        any_of(graph.nodes, isOfProducts))
        return std::nullopt;

    for (const Node &sum : graph.nodes) {
        if (sum.kind != Node::Read || sum.users == 0 || sum.shape != write.shape ||
            sum.block.shape.role != MatrixRole::Sum || !aliasing.isVariable(sum.block.base))
            continue;
        const auto [overDepth, products] = findLoopOverDepth(sum, *outer, loops, staysInTiles);
        if (!overDepth || !overDepth->getLoopLatch() || !canWaitIn(*outer, graph, sum, operations, aliasing))
            continue;
        while (outer->getParentLoop() && canWaitIn(*outer->getParentLoop(), graph, sum, operations, aliasing))
            outer = outer->getParentLoop();
        Overlap overlap{&sum, overDepth->getLoopLatch()->getTerminator(),
                        divideCeil(kVectorsPerProduct * products, tilesIn(1, sum.shape.columns * kGroupBytes))};
        outer->getUniqueExitBlocks(overlap.exits);
        return overlap;
    }
    return std::nullopt;
}

void putOff(const MatrixEmitter &out, const Overlap &overlap, Instruction &reuse, Value *rows, Value *isUrgent,
            RowWork work) {
    IRBuilderBase &builder = out.builder;
    // A variable that holds `value` from here on, and 0 before that.
    const auto remember = [&](Value *value) {
        AllocaInst *variable = out.allocate(value->getType(), "pending");
        IRBuilder<>(variable->getNextNode()).CreateStore(Constant::getNullValue(value->getType()), variable);
        builder.CreateStore(value, variable);
        return variable;
    };
    AllocaInst *done = remember(out.number(0)), *all = remember(rows);

    // These stand for the parameters that each call sets anew. The test is inside, so that the code around a call stays
    // one block, in which place-matrix-tiles can follow the sum from its last product to its copy.
    Value *first = builder.CreateFreeze(rows), *end = builder.CreateFreeze(rows);
    CallInst *model =
        outline(builder, [&] { emitIf(builder, builder.CreateICmpULT(first, end), [&] { work(first, end); }); });
    const SmallVector<Value *> inputs(model->args());
    DenseMap<Value *, AllocaInst *> saved;
    for (Value *input : inputs)
        if (input != first && input != end && !isa<AllocaInst, Argument>(input))
            saved[input] = remember(input);

    const DebugLoc position = builder.getCurrentDebugLocation();
    const auto resume = [&](IRBuilderBase &at, unsigned mostRows) {
        at.SetCurrentDebugLocation(position);
        Value *from = at.CreateLoad(at.getInt64Ty(), done);
        Value *to = at.CreateBinaryIntrinsic(Intrinsic::umin, at.CreateAdd(from, out.number(mostRows)),
                                             at.CreateLoad(at.getInt64Ty(), all));
        at.CreateStore(to, done);
        const auto arguments = map_to_vector(inputs, [&](Value *input) -> Value * {
            if (AllocaInst *variable = saved.lookup(input))
                return at.CreateLoad(input->getType(), variable);
            return input == first ? from : input == end ? to : input;
        });
        at.CreateCall(model->getCalledFunction(), arguments);
    };
    const auto resumeBefore = [&](Instruction &place, unsigned mostRows) {
        IRBuilder<> at(&place);
        resume(at, mostRows);
    };
    const unsigned allRows = overlap.sum->shape.rows;
    emitIf(builder, isUrgent, [&] { resume(builder, allRows); });
    resumeBefore(*overlap.step, overlap.rowsPerStep);
    resumeBefore(reuse, allRows);
    for (BasicBlock *exit : overlap.exits)
        resumeBefore(*exit->getFirstInsertionPt(), allRows);
    model->eraseFromParent();
}

} // namespace weft::matrix
