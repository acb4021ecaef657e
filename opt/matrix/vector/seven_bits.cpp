#include "opt/matrix/vector/seven_bits.h"

#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/copies.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// Finds whether some bytes all lie in 0 to 127, or if they are signed in -64 to 63.
class RangeTest {
public:
    RangeTest(const MatrixEmitter &out, unsigned lanes, bool isSigned)
        : out(out), builder(out.builder), lanes(lanes), isSigned(isSigned),
          type(FixedVectorType::get(builder.getInt8Ty(), lanes * kGroupBytes)), seen(out.allocate(type, "seen")) {
        builder.CreateStore(Constant::getNullValue(type), seen);
    }

    void include(Value *groups) {
        Value *bytes = builder.CreateBitCast(groups, type);
        if (isSigned)
            bytes = builder.CreateAdd(bytes, ConstantInt::get(type, 64));
        builder.CreateStore(builder.CreateOr(builder.CreateLoad(type, seen), bytes), seen);
    }

    /// `lines` may be 0.
    void includeLines(Rows from, Value *lines, Value *groups) {
        Value *rest = builder.CreateAnd(groups, lanes - 1);
        emitLoopOrSkip(builder, lines, {}, [&](Value *index) {
            const Rows line = from.below(builder, index);
            const auto load = [&](Type *part, Value *group) {
                return builder.CreateAlignedLoad(part, line.after(builder, out.times(group, kGroupBytes)).first,
                                                 Align(1));
            };
            emitLoopOrSkip(builder, builder.CreateUDiv(groups, out.number(lanes)), {},
                           [&](Value *vector) { include(load(type, out.times(vector, lanes))); });
            emitLoopOrSkip(builder, rest, {}, [&](Value *group) {
                group = builder.CreateAdd(builder.CreateSub(groups, rest), group);
                include(builder.CreateVectorSplat(lanes, load(builder.getInt32Ty(), group)));
            });
        });
    }

    Value *emitFits() {
        Value *isOutside = builder.CreateIsNeg(builder.CreateLoad(type, seen));
        return builder.CreateIsNull(builder.CreateBitCast(isOutside, builder.getIntNTy(lanes * kGroupBytes)));
    }

private:
    const MatrixEmitter &out;
    IRBuilderBase &builder;
    unsigned lanes;
    bool isSigned;
    Type *type;
    /// A byte's top bit is set if one that is out of range has been seen.
    AllocaInst *seen;
};

Scheme pairsScheme(const Target &target, ProductKind kind, BlockShape whole) {
    Scheme scheme = Scheme::choose(target, kind, whole.rows);
    scheme.method = Method::BytePairs;
    return scheme;
}

void callPairsKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                     const KernelArguments &arguments) {
    callAsKernel(caller, "pairs", kind, whole, arguments, [&](const MatrixEmitter &out, const KernelArguments &given) {
        emitKernel(out, pairsScheme(out.target, kind, whole), whole, given);
    });
}

/// The memory that earlier batches have found to fit.
class FittingMemory {
public:
    FittingMemory(const MatrixEmitter &out, BlockShape whole, const KernelArguments &arguments, Value *address)
        : out(out), builder(out.builder), arguments(arguments), address(address),
          lineBytes(out.number(whole.columns * kGroupBytes)) {}

    Value *emitHasBatch() {
        Value *hasAll = builder.CreateIsNotNull(address);
        const auto compare = [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            const Extent operand = step.right.extent(builder, step.groups, lineBytes), known = load();
            hasAll = builder.CreateAnd({hasAll, builder.CreateICmpSGE(operand.first, known.first),
                                        builder.CreateICmpSLE(operand.end, known.end)});
        };
        emitIf(builder, hasAll, [&] { emitLoopOrSkip(builder, arguments.count, hasAll, compare); }, nullptr, hasAll);
        return hasAll;
    }

    /// An operand with no gaps joins what is known if they meet, and otherwise replaces it.
    void includeBatch() {
        const auto include = [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            emitIf(builder, builder.CreateICmpEQ(step.right.stride, lineBytes), [&] {
                const Extent operand = step.right.extent(builder, step.groups, lineBytes), known = load();
                Value *meet = builder.CreateAnd(builder.CreateICmpSLE(operand.first, known.end),
                                                builder.CreateICmpSGE(operand.end, known.first));
                builder.CreateStore(builder.CreateSelect(meet, out.smaller(operand.first, known.first), operand.first),
                                    field(0));
                builder.CreateStore(builder.CreateSelect(meet, out.larger(operand.end, known.end), operand.end),
                                    field(1));
            });
        };
        emitIf(builder, builder.CreateIsNotNull(address), [&] { emitLoop(builder, arguments.count, {}, include); });
    }

private:
    Value *field(unsigned index) { return builder.CreateConstGEP1_32(builder.getInt64Ty(), address, index); }
    Extent load() {
        return {builder.CreateLoad(builder.getInt64Ty(), field(0)), builder.CreateLoad(builder.getInt64Ty(), field(1))};
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    KernelArguments arguments;
    Value *address;
    Value *lineBytes;
};

class TestingKernel {
public:
    TestingKernel(const MatrixEmitter &out, ProductKind kind, BlockShape whole, const KernelArguments &arguments)
        : out(out), builder(out.builder), whole(whole), arguments(arguments),
          scheme(pairsScheme(out.target, kind, whole)) {}

    void emit(Value *fitting, KernelCaller &otherwise) {
        std::array<Value *, 2> state{builder.getFalse(), arguments.firstRow};
        const auto testRight = [&] {
            tryFirstRows(state);
            emitIf(builder, builder.CreateIsNotNull(state[1]),
                   [&] { FittingMemory(out, whole, arguments, fitting).includeBatch(); });
        };
        const auto testEither = [&] {
            emitIf(builder, emitRightMayFit(), testRight, nullptr, state);
            emitIf(builder, state[0], nullptr, [&] { state[0] = emitLeftFits(); }, state[0]);
        };
        // With no rows nothing is multiplied, so nothing would be seen.
        emitIf(
            builder, builder.CreateIsNull(arguments.usedRows), [&] { state[0] = builder.getTrue(); }, testEither,
            state);
        KernelArguments rest = arguments;
        rest.firstRow = state[1];
        emitIf(
            builder, state[0], [&] { callPairsKernel(out, scheme.kind, whole, rest); },
            [&] { otherwise(out, scheme.kind, whole, arguments); });
    }

private:
    StepRecord stepAt(Value *index) { return StepRecord::load(builder, arguments.records, index); }

    /// An operand that uses all eight bits nearly always does so in a small sample.
    Value *emitRightMayFit() {
        constexpr unsigned kLinesPerSample = 32;
        RangeTest test(out, scheme.lanes, scheme.isRightSigned());
        const StepRecord step = stepAt(out.number(0));
        test.includeLines(step.right, out.partsOf(step.groups, kLinesPerSample), out.number(whole.columns));
        return test.emitFits();
    }

    Value *emitLeftFits() {
        RangeTest test(out, scheme.lanes, scheme.isLeftSigned());
        const auto includeRows = [&](const StepRecord &step, Value *rows) {
            test.includeLines(step.left, out.smaller(rows, arguments.usedRows), step.groups);
        };
        includeRows(stepAt(out.number(0)), out.number(1));
        emitIf(builder, test.emitFits(), [&] {
            emitLoop(builder, arguments.count, {}, [&](Value *index) { includeRows(stepAt(index), arguments.endRow); });
        });
        return test.emitFits();
    }

    /// Multiplies one band of rows, and sets `state` to whether that was exact and to the first row that is not done.
    void tryFirstRows(MutableArrayRef<Value *> state) {
        Scheme watching = scheme;
        // One holds what has been seen.
        --watching.registers;
        const BlockShape band{watching.chooseBlock(whole).rows, whole.columns};
        const unsigned lineBytes = whole.columns * kGroupBytes;

        // The initial sums must outlast a failure.
        const Rows spare{out.allocateBytes(band.rows * lineBytes, "band"), out.number(lineBytes)};
        Value *isInPlace = builder.CreateICmpEQ(arguments.result.first, arguments.initial.first);
        KernelArguments first = arguments;
        first.result = Rows::select(builder, isInPlace, spare, arguments.result);
        first.firstRow = out.number(0);
        first.endRow = out.smaller(arguments.endRow, out.number(band.rows));
        RangeTest test(out, scheme.lanes, scheme.isRightSigned());
        emitKernel(out, watching, band, first, {.inspectRight = [&](Value *groups) { test.include(groups); }});

        state[0] = test.emitFits();
        state[1] = builder.CreateSelect(state[0], first.endRow, out.number(0));
        emitIf(builder, isInPlace, [&] {
            emitLoopOrSkip(builder, state[1], {},
                           [&](Value *row) { copyLine(out, arguments.result, spare, row, lineBytes); });
        });
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    BlockShape whole;
    KernelArguments arguments;
    Scheme scheme;
};

} // namespace

bool isWorthTestingRanges(const Target &target, ProductKind kind, BlockShape whole) {
    return (kind == ProductKind::U8S8 || kind == ProductKind::S8U8) && target.has("ssse3") &&
           Scheme::choose(target, kind, whole.rows).method == Method::WidenedBytes;
}

void callTestingKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                       const KernelArguments &arguments, Value *fitting, KernelCaller &otherwise) {
    const auto test = [&](const MatrixEmitter &out, const KernelArguments &given) {
        Function &routine = *out.builder.GetInsertBlock()->getParent();
        TestingKernel(out, kind, whole, given).emit(routine.getArg(routine.arg_size() - 1), otherwise);
    };
    emitIf(
        caller.builder, FittingMemory(caller, whole, arguments, fitting).emitHasBatch(),
        [&] { callPairsKernel(caller, kind, whole, arguments); },
        [&] { callAsKernel(caller, "test", kind, whole, arguments, test, fitting); });
}

} // namespace weft::matrix
