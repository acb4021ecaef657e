#include "opt/matrix/vector/batches.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/transfers.h"
#include "opt/matrix/tiles/batch_kernel.h"
#include "opt/matrix/vector/kernel.h"
#include "opt/matrix/vector/seven_bits.h"
#include "opt/matrix/vector/widening.h"

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr unsigned kMostSteps = 32;
/// The stack that a batch may use for copies of its operands.
constexpr unsigned kCopyBytes = 32 * 1024;
/// The same, if it copies only those that lie across an edge. Each call pays for probing a large frame.
constexpr unsigned kEdgeCopyBytes = 8 * 1024;

StoredBlock operandOf(const Step &step, Operand which) {
    const CallInst *load = step.sourceOf(which).load;
    return load ? blockOf(*load) : blockOf(matrixOf(*step.mad, which));
}

bool canStayInPlace(const Step &step, Operand which) {
    return step.sourceOf(which).isLasting && operandOf(step, which).isLikeHome();
}

bool alwaysCopies(const Step &step) {
    return !canStayInPlace(step, Operand::Left) || !canStayInPlace(step, Operand::Right);
}

bool mayNeedCopy(const Step &step, Operand which) {
    return !canStayInPlace(step, which) || operandOf(step, which).bounds;
}

/// The lines of an operand: where they are if they can stay and `isInside` holds, or else loaded to `room`.
Rows emitOperand(const MatrixEmitter &out, const Step &step, Operand which, Value *isInside, Value *room) {
    IRBuilderBase &builder = out.builder;
    const StoredBlock block = operandOf(step, which);
    std::array<Value *, 2> lines{room, out.number(block.shape.lineBytes())};
    const auto useInPlace = [&] {
        const Rows found = emitLinesOf(out, block);
        lines = {found.first, found.stride};
    };
    emitIf(
        builder, canStayInPlace(step, which) ? isInside : builder.getFalse(), useInPlace,
        [&] { emitLoad(out, room, block); }, lines);
    return {lines[0], lines[1]};
}

/// From these rows and columns on, a block is zero.
std::pair<Value *, Value *> emitExtent(const MatrixEmitter &out, const StoredBlock &block) {
    if (!block.bounds)
        return {out.number(block.shape.rows), out.number(block.shape.columns)};
    const Window window = windowOf(out.builder, block.shape, *block.bounds);
    return {window.endRow, window.endColumn};
}

class BatchEmitter {
public:
    BatchEmitter(const MatrixEmitter &out, const Batch &batch)
        : out(out), builder(out.builder), batch(batch), sum(matrixOf(batch.firstMad())),
          kind(productKindOf(batch.firstMad())), leftShape(operandOf(batch.steps.front(), Operand::Left).shape),
          rightShape(operandOf(batch.steps.front(), Operand::Right).shape), capacity(stepsThatFit(kBatchBytes)),
          slots(stepsThatFit(any_of(batch.steps, alwaysCopies) ? kCopyBytes : kEdgeCopyBytes)) {}

    void emit(bool leavesLastRun) {
        CallInst *first = batch.steps.front().mad;
        moveTo(batch.start, first);
        start();
        for (const Step &step : batch.steps) {
            moveTo(step.mad, step.mad);
            record(step);
        }
        if (leavesLastRun)
            return;
        if (batch.store) {
            moveTo(batch.store, first);
            return finishInto(blockOf(*batch.store));
        }
        for (BasicBlock *end : batch.ends) {
            moveTo(&*end->getFirstInsertionPt(), first);
            finish(sum.lines(builder));
        }
    }

    KernelArguments argumentsFor(Rows result) {
        return {result,         {read(initialFirst), read(initialStride)},
                records,        read(count),
                read(usedRows), read(usedColumns),
                out.number(0),  out.number(sum.shape.rows)};
    }

private:
    unsigned stepsThatFit(unsigned bytes) const {
        return std::clamp(bytes / (leftShape.bytes() + rightShape.bytes()), 1U, kMostSteps);
    }

    void moveTo(Instruction *before, const CallInst *origin) {
        builder.SetInsertPoint(before);
        builder.SetCurrentDebugLocation(origin->getDebugLoc());
    }

    AllocaInst *variable(Value *initial, const Twine &name) {
        AllocaInst *room = out.allocate(initial->getType(), name);
        builder.CreateStore(initial, room);
        return room;
    }

    Value *read(AllocaInst *variable) { return builder.CreateLoad(variable->getAllocatedType(), variable); }

    void increment(AllocaInst *counter) {
        builder.CreateStore(builder.CreateAdd(read(counter), out.number(1)), counter);
    }

    AllocaInst *buffer(std::uint64_t bytes, const Twine &name) {
        buffers.push_back(out.allocateBytes(bytes, name));
        builder.CreateLifetimeStart(buffers.back());
        return buffers.back();
    }

    AllocaInst *roomFor(Operand which, const MatrixShape &shape) {
        if (none_of(batch.steps, [&](const Step &step) { return mayNeedCopy(step, which); }))
            return nullptr;
        return buffer(std::uint64_t{slots} * shape.bytes(), "copies");
    }

    void start() {
        records = buffer(std::uint64_t{capacity} * StepRecord::kBytes, "records");
        leftCopies = roomFor(Operand::Left, leftShape);
        rightCopies = roomFor(Operand::Right, rightShape);
        steps = variable(out.number(0), "steps");
        usedSlots = variable(out.number(0), "used_slots");
        count = variable(out.number(0), "count");
        usedRows = variable(out.number(0), "used_rows");
        usedColumns = variable(out.number(1), "used_columns");
        leftEnd = variable(Constant::getNullValue(builder.getPtrTy()), "left_end");
        rightEnd = variable(Constant::getNullValue(builder.getPtrTy()), "right_end");

        Rows initial = sum.lines(builder);
        if (batch.fill) {
            initial = {buffer(sum.shape.lineBytes(), "filled"), out.number(0)};
            Value *line = builder.CreateVectorSplat(sum.shape.columns, batch.fill->getArgOperand(kMatrixOperands));
            builder.CreateAlignedStore(line, initial.first, Align(kGroupBytes));
        }
        initialFirst = variable(initial.first, "initial");
        initialStride = variable(initial.stride, "initial_stride");
    }

    /// See callTestingKernel(). A copy of an operand does not last.
    Value *fittingMemory() {
        Value *none = Constant::getNullValue(builder.getPtrTy());
        if (!batch.steadyFrom)
            return none;
        if (!fitting) {
            fitting = out.allocate(ArrayType::get(builder.getInt64Ty(), 2), "fitting");
            IRBuilder<>(batch.steadyFrom).CreateStore(Constant::getNullValue(fitting->getAllocatedType()), fitting);
        }
        return builder.CreateSelect(builder.CreateIsNull(read(usedSlots)), fitting, none);
    }

    Value *emitStartsAtZero() {
        const auto *value = batch.fill ? dyn_cast<Constant>(batch.fill->getArgOperand(kMatrixOperands)) : nullptr;
        return value && value->isNullValue() ? builder.CreateIsNull(read(initialStride)) : builder.getFalse();
    }

    /// It need not write rows from `endRow` on, unless that is null.
    void run(Rows result, Value *endRow = nullptr) {
        const BlockShape whole{sum.shape.rows, sum.shape.columns};
        KernelCaller &call = isWorthWideningFirst(out.target, kind, whole) ? callWideningKernel : callKernel;
        KernelArguments arguments = argumentsFor(result);
        if (endRow)
            arguments.endRow = endRow;
        if (batch.usesTiles)
            emitTileKernel(out, batch.firstMad(), arguments, emitStartsAtZero());
        else if (isWorthTestingRanges(out.target, kind, whole))
            callTestingKernel(out, kind, whole, arguments, fittingMemory(), call);
        else
            call(out, kind, whole, arguments);
    }

    void runAndRestart() {
        const Rows home = sum.lines(builder);
        run(home);
        for (AllocaInst *counter : {steps, usedSlots, count})
            builder.CreateStore(out.number(0), counter);
        forbidExtending();
        builder.CreateStore(home.first, initialFirst);
        builder.CreateStore(home.stride, initialStride);
    }

    void finish(Rows result, Value *endRow = nullptr) {
        run(result, endRow);
        for (AllocaInst *room : buffers)
            builder.CreateLifetimeEnd(room);
    }

    /// Whether none of the recorded operands is among the sum's first `rows` at `lines`.
    Value *emitIsApart(Rows lines, Value *rows) {
        const Extent target = lines.extent(builder, rows, out.number(sum.shape.lineBytes()));
        Value *isApart = builder.getTrue();
        const auto compare = [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, records, index);
            for (const Extent &operand :
                 {step.left.extent(builder, read(usedRows), out.times(step.groups, kGroupBytes)),
                  step.right.extent(builder, step.groups, out.number(rightShape.lineBytes()))}) {
                Value *isBefore = builder.CreateICmpSLE(operand.end, target.first);
                isApart = builder.CreateAnd(
                    isApart, builder.CreateOr(isBefore, builder.CreateICmpSGE(operand.first, target.end)));
            }
        };
        emitLoopOrSkip(builder, read(count), isApart, compare);
        return isApart;
    }

    void finishInto(const StoredBlock &block) {
        const Rows home = sum.lines(builder);
        const Rows lines = emitLinesOf(out, block);
        Value *rows = emitExtent(out, block).first;
        Value *isDirect = emitIsInside(out, block, rows, out.number(sum.shape.columns));
        if (batch.storeMayOverlap)
            isDirect = builder.CreateAnd(emitIsApart(lines, rows), isDirect);
        finish(Rows::select(builder, isDirect, lines, home), rows);
        emitIf(builder, isDirect, nullptr, [&] { emitStore(out, sum.home, block); });
    }

    /// The groups of depth that can change the sum. A float product needs zeros on both sides to be zero.
    Value *groupsFor(Value *leftDepth, Value *rightDepth) {
        if (batch.usesTiles)
            return out.number(rightShape.lines());
        Value *depth = hasIntegerSums(kind) ? out.smaller(leftDepth, rightDepth) : out.larger(leftDepth, rightDepth);
        return out.larger(out.partsOf(depth, leftShape.elementsPerGroup()), out.number(1));
    }

    void append(const StepRecord &next) {
        next.store(builder, records, read(count));
        increment(count);
    }

    /// A product whose operands carry on from the last one's only makes that deeper.
    void extendOrAppend(const StepRecord &next) {
        if (capacity == 1)
            return append(next);
        Value *extends = builder.CreateAnd(builder.CreateICmpEQ(read(leftEnd), next.left.first),
                                           builder.CreateICmpEQ(read(rightEnd), next.right.first));
        const auto tryToExtend = [&] {
            Value *index = builder.CreateSub(read(count), out.number(1));
            const StepRecord last = StepRecord::load(builder, records, index);
            extends = builder.CreateAnd(builder.CreateICmpEQ(last.left.stride, next.left.stride),
                                        builder.CreateICmpEQ(last.right.stride, next.right.stride));
            emitIf(builder, extends, [&] {
                StepRecord{.groups = builder.CreateAdd(last.groups, next.groups)}.store(builder, records, index);
            });
        };
        emitIf(builder, extends, tryToExtend, nullptr, extends);
        emitIf(builder, extends, nullptr, [&] { append(next); });
        builder.CreateStore(next.left.after(builder, out.times(next.groups, kGroupBytes)).first, leftEnd);
        builder.CreateStore(next.right.below(builder, next.groups).first, rightEnd);
    }

    void forbidExtending() { builder.CreateStore(Constant::getNullValue(builder.getPtrTy()), rightEnd); }

    /// Finds the operands, or loads them to the next slot.
    StepRecord recordOf(const Step &step, Value *groups, Value *isLeftInside, Value *isRightInside) {
        const auto slotIn = [&](AllocaInst *copies, const MatrixShape &shape) {
            return copies ? builder.CreatePtrAdd(copies, out.times(read(usedSlots), shape.bytes())) : nullptr;
        };
        return {emitOperand(out, step, Operand::Left, isLeftInside, slotIn(leftCopies, leftShape)),
                emitOperand(out, step, Operand::Right, isRightInside, slotIn(rightCopies, rightShape)), groups};
    }

    /// Makes room for a product whose left operand has `rows`. All those of one run have the same.
    void runIfFull(Value *rows) {
        Value *isFull = builder.CreateICmpEQ(read(steps), out.number(capacity));
        isFull = builder.CreateOr(builder.CreateICmpEQ(read(usedSlots), out.number(slots)), isFull);
        Value *differs =
            builder.CreateAnd(builder.CreateIsNotNull(read(count)), builder.CreateICmpNE(read(usedRows), rows));
        emitIf(builder, builder.CreateOr(isFull, differs), [&] { runAndRestart(); });
    }

    void record(const Step &step) {
        const StoredBlock left = operandOf(step, Operand::Left);
        const StoredBlock right = operandOf(step, Operand::Right);
        Value *rows = emitExtent(out, left).first;
        runIfFull(rows);
        increment(steps);
        builder.CreateStore(rows, usedRows);
        builder.CreateStore(out.larger(read(usedColumns), emitExtent(out, right).second), usedColumns);

        const auto areInside = [&](Value *depth) {
            return std::array{emitIsInside(out, left, rows, depth),
                              emitIsInside(out, right, depth, out.number(rightShape.columns))};
        };
        const auto recordWhole = [&] {
            extendOrAppend(recordOf(step, out.number(rightShape.lines()), builder.getTrue(), builder.getTrue()));
            if (alwaysCopies(step))
                increment(usedSlots);
        };
        const auto recordEdge = [&] {
            Value *leftDepth = emitExtent(out, left).second;
            Value *groups = groupsFor(leftDepth, emitExtent(out, right).first);
            const auto [isLeftInside, isRightInside] = areInside(out.times(groups, leftShape.elementsPerGroup()));
            append(recordOf(step, groups, isLeftInside, isRightInside));
            forbidExtending();
            increment(usedSlots);
        };
        emitIf(builder, builder.CreateAnd(areInside(out.number(leftShape.columns))), recordWhole, recordEdge);
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    const Batch &batch;
    Matrix sum;
    ProductKind kind;
    MatrixShape leftShape;
    MatrixShape rightShape;
    /// The most products in a batch, and the most whose operands can be copied.
    unsigned capacity;
    unsigned slots;

    SmallVector<AllocaInst *, 4> buffers;
    AllocaInst *records = nullptr;
    AllocaInst *leftCopies = nullptr;
    AllocaInst *rightCopies = nullptr;
    AllocaInst *fitting = nullptr;

    // Variables that count up to those limits.
    AllocaInst *steps = nullptr;
    AllocaInst *usedSlots = nullptr;
    // Variables for where the operands of the last record end.
    AllocaInst *leftEnd = nullptr;
    AllocaInst *rightEnd = nullptr;
    // Variables that hold the kernel's arguments.
    AllocaInst *count = nullptr;
    AllocaInst *usedRows = nullptr;
    AllocaInst *usedColumns = nullptr;
    AllocaInst *initialFirst = nullptr;
    AllocaInst *initialStride = nullptr;
};

} // namespace

bool canEndInKernel(const Target &target, const Batch &batch) {
    const ProductKind kind = productKindOf(batch.firstMad());
    return !batch.usesTiles && hasIntegerSums(kind) &&
           !Scheme::choose(target, kind, matrixOf(batch.firstMad()).shape.rows).widenedKind();
}

LastRun emitBatch(const MatrixEmitter &out, const Batch &batch, bool leavesLastRun) {
    BatchEmitter emitter(out, batch);
    emitter.emit(leavesLastRun);
    return [emitter]() mutable { return emitter.argumentsFor({}); };
}

} // namespace weft::matrix
