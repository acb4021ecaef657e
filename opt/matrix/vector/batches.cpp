#include "opt/matrix/vector/batches.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/transfers.h"
#include "opt/matrix/vector/kernel.h"
#include "opt/matrix/vector/seven_bits.h"
#include "opt/matrix/vector/widening.h"

namespace weft::matrix {
namespace {

using namespace llvm;

constexpr unsigned kMostSteps = 32;
/// The stack that a batch may use for copies of its operands.
constexpr unsigned kCopyBytes = 32 * 1024;

StoredBlock operandOf(const Step &step, Operand which) {
    const CallInst *load = step.sourceOf(which).load;
    return load ? blockOf(*load) : blockOf(matrixOf(*step.mad, which));
}

bool canStayInPlace(const Step &step, Operand which) {
    return step.sourceOf(which).isLasting && operandOf(step, which).isLikeHome();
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

/// Addresses, as i64 values.
struct Extent {
    Value *first;
    Value *end;
};

/// A span that covers `count` rows of `bytes` each.
Extent spanOf(IRBuilderBase &builder, Rows rows, Value *count, Value *bytes) {
    Value *first = builder.CreatePtrToInt(rows.first, builder.getInt64Ty());
    Value *last =
        builder.CreateAdd(first, builder.CreateMul(builder.CreateSub(count, builder.getInt64(1)), rows.stride));
    return {builder.CreateBinaryIntrinsic(Intrinsic::smin, first, last),
            builder.CreateAdd(builder.CreateBinaryIntrinsic(Intrinsic::smax, first, last), bytes)};
}

class BatchEmitter {
public:
    BatchEmitter(const MatrixEmitter &out, const Batch &batch)
        : out(out), builder(out.builder), batch(batch), sum(matrixOf(batch.firstMad())),
          kind(productKindOf(batch.firstMad())), leftShape(operandOf(batch.steps.front(), Operand::Left).shape),
          rightShape(operandOf(batch.steps.front(), Operand::Right).shape), capacity(stepsThatFit(kBatchBytes)),
          slots(stepsThatFit(kCopyBytes)) {}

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
        return {result,
                {read(initialFirst), read(initialStride)},
                records,
                read(count),
                read(usedRows),
                read(usedColumns),
                out.number(capacity * rightShape.lines())};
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
        usedRows = variable(out.number(1), "used_rows");
        usedColumns = variable(out.number(1), "used_columns");

        Rows initial = sum.lines(builder);
        if (batch.fill) {
            initial = {buffer(sum.shape.lineBytes(), "filled"), out.number(0)};
            Value *line = builder.CreateVectorSplat(sum.shape.columns, batch.fill->getArgOperand(kMatrixOperands));
            builder.CreateAlignedStore(line, initial.first, Align(kGroupBytes));
        }
        initialFirst = variable(initial.first, "initial");
        initialStride = variable(initial.stride, "initial_stride");
    }

    void run(Rows result) {
        const BlockShape whole{sum.shape.rows, sum.shape.columns};
        KernelCaller &call = isWorthWideningFirst(out.target, kind, whole) ? callWideningKernel : callKernel;
        const KernelArguments arguments = argumentsFor(result);
        if (isWorthTestingRanges(out.target, kind, whole))
            callTestingKernel(out, kind, whole, arguments, call);
        else
            call(out, kind, whole, arguments);
    }

    void runAndRestart() {
        const Rows home = sum.lines(builder);
        run(home);
        for (AllocaInst *counter : {steps, usedSlots, count})
            builder.CreateStore(out.number(0), counter);
        builder.CreateStore(home.first, initialFirst);
        builder.CreateStore(home.stride, initialStride);
    }

    void finish(Rows result) {
        run(result);
        for (AllocaInst *room : buffers)
            builder.CreateLifetimeEnd(room);
    }

    /// Whether none of the recorded operands is among the sum's rows at `lines`.
    Value *emitIsApart(Rows lines) {
        const Extent target = spanOf(builder, lines, out.number(sum.shape.rows), out.number(sum.shape.lineBytes()));
        Value *isApart = builder.getTrue();
        const auto compare = [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, records, index);
            for (const Extent &operand :
                 {spanOf(builder, step.left, step.rows, out.times(step.groups, kGroupBytes)),
                  spanOf(builder, step.right, step.groups, out.number(rightShape.lineBytes()))}) {
                Value *isBefore = builder.CreateICmpSLE(operand.end, target.first);
                isApart = builder.CreateAnd(
                    isApart, builder.CreateOr(isBefore, builder.CreateICmpSGE(operand.first, target.end)));
            }
        };
        emitIf(
            builder, builder.CreateIsNotNull(read(count)), [&] { emitLoop(builder, read(count), isApart, compare); },
            nullptr, isApart);
        return isApart;
    }

    void finishInto(const StoredBlock &block) {
        const Rows home = sum.lines(builder);
        const Rows lines = emitLinesOf(out, block);
        Value *isDirect = emitIsInside(out, block);
        if (batch.storeMayOverlap)
            isDirect = builder.CreateAnd(emitIsApart(lines), isDirect);
        finish({builder.CreateSelect(isDirect, lines.first, home.first),
                builder.CreateSelect(isDirect, lines.stride, home.stride)});
        emitIf(builder, isDirect, nullptr, [&] { emitStore(out, sum.home, block); });
    }

    Value *larger(Value *first, Value *second) { return builder.CreateBinaryIntrinsic(Intrinsic::umax, first, second); }

    /// The groups of depth that can change the sum. A float product needs zeros on both sides to be zero.
    Value *groupsFor(Value *leftDepth, Value *rightDepth) {
        Value *depth = builder.CreateBinaryIntrinsic(hasIntegerSums(kind) ? Intrinsic::umin : Intrinsic::umax,
                                                     leftDepth, rightDepth);
        const unsigned group = leftShape.elementsPerGroup();
        return larger(builder.CreateUDiv(builder.CreateAdd(depth, out.number(group - 1)), out.number(group)),
                      out.number(1));
    }

    void append(const StepRecord &next) {
        next.store(builder, records, read(count));
        increment(count);
    }

    /// A product whose operands carry on from the last one's only makes that deeper.
    void extendOrAppend(const StepRecord &next) {
        if (capacity == 1)
            return append(next);
        Value *extends = builder.CreateIsNotNull(read(count));
        const auto tryToExtend = [&] {
            Value *index = builder.CreateSub(read(count), out.number(1));
            StepRecord last = StepRecord::load(builder, records, index);
            const Rows left = last.left.after(builder, out.times(last.groups, kGroupBytes));
            const Rows right = last.right.below(builder, last.groups);
            extends = builder.CreateAnd(
                {builder.CreateICmpEQ(left.first, next.left.first), builder.CreateICmpEQ(left.stride, next.left.stride),
                 builder.CreateICmpEQ(right.first, next.right.first),
                 builder.CreateICmpEQ(right.stride, next.right.stride), builder.CreateICmpEQ(last.rows, next.rows)});
            emitIf(builder, extends, [&] {
                last.groups = builder.CreateAdd(last.groups, next.groups);
                last.store(builder, records, index);
            });
        };
        emitIf(builder, extends, tryToExtend, nullptr, extends);
        emitIf(builder, extends, nullptr, [&] { append(next); });
    }

    /// Finds the operands, or loads them to the next slot.
    StepRecord recordOf(const Step &step, Value *rows, Value *groups, Value *isLeftInside, Value *isRightInside) {
        const auto slotIn = [&](AllocaInst *copies, const MatrixShape &shape) {
            return copies ? builder.CreatePtrAdd(copies, out.times(read(usedSlots), shape.bytes())) : nullptr;
        };
        return {emitOperand(out, step, Operand::Left, isLeftInside, slotIn(leftCopies, leftShape)),
                emitOperand(out, step, Operand::Right, isRightInside, slotIn(rightCopies, rightShape)), rows, groups};
    }

    void runIfFull() {
        Value *isFull = builder.CreateICmpEQ(read(steps), out.number(capacity));
        isFull = builder.CreateOr(builder.CreateICmpEQ(read(usedSlots), out.number(slots)), isFull);
        emitIf(builder, isFull, [&] { runAndRestart(); });
    }

    void record(const Step &step) {
        runIfFull();
        increment(steps);

        const StoredBlock left = operandOf(step, Operand::Left);
        const StoredBlock right = operandOf(step, Operand::Right);
        Value *rows = emitExtent(out, left).first;
        builder.CreateStore(larger(read(usedRows), rows), usedRows);
        builder.CreateStore(larger(read(usedColumns), emitExtent(out, right).second), usedColumns);

        const auto areInside = [&](Value *depth) {
            return std::array{emitIsInside(out, left, rows, depth),
                              emitIsInside(out, right, depth, out.number(rightShape.columns))};
        };
        const auto recordWhole = [&] {
            extendOrAppend(recordOf(step, rows, out.number(rightShape.lines()), builder.getTrue(), builder.getTrue()));
            if (!canStayInPlace(step, Operand::Left) || !canStayInPlace(step, Operand::Right))
                increment(usedSlots);
        };
        const auto recordEdge = [&] {
            Value *leftDepth = emitExtent(out, left).second;
            Value *groups = groupsFor(leftDepth, emitExtent(out, right).first);
            const auto [isLeftInside, isRightInside] = areInside(out.times(groups, leftShape.elementsPerGroup()));
            append(recordOf(step, rows, groups, isLeftInside, isRightInside));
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

    // Variables that count up to those limits.
    AllocaInst *steps = nullptr;
    AllocaInst *usedSlots = nullptr;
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
    return hasIntegerSums(kind) && !Scheme::choose(target, kind, matrixOf(batch.firstMad()).shape.rows).widenedKind();
}

LastRun emitBatch(const MatrixEmitter &out, const Batch &batch, bool leavesLastRun) {
    BatchEmitter emitter(out, batch);
    emitter.emit(leavesLastRun);
    return [emitter]() mutable { return emitter.argumentsFor({}); };
}

} // namespace weft::matrix
