#include "opt/matrix/vector/widening.h"

#include "opt/matrix/ir/control_flow.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// The depth that is widened at a time.
constexpr unsigned kSliceGroups = 32;

/// Where the even and the odd elements go.
using Halves = std::array<Rows, 2>;

class WideningKernel {
public:
    WideningKernel(const MatrixEmitter &out, ProductKind kind, BlockShape whole, const KernelArguments &arguments)
        : out(out), builder(out.builder), whole(whole), arguments(arguments),
          scheme(Scheme::choose(out.target, kind, whole.rows)), lanes(scheme.lanes),
          groupsType(FixedVectorType::get(builder.getInt32Ty(), lanes)),
          left{buffer(whole.rows, kSliceGroups), buffer(whole.rows, kSliceGroups)},
          right{buffer(kSliceGroups, whole.columns), buffer(kSliceGroups, whole.columns)},
          records(out.allocateBytes(2 * StepRecord::kBytes, "records")) {}

    void emit() {
        emitIf(
            builder, builder.CreateIsNull(arguments.count), [&] { run(arguments.result, arguments.initial, 0); },
            [&] { addProducts(); });
    }

private:
    Rows buffer(unsigned rows, unsigned groups) {
        return {out.allocateBytes(rows * groups * kGroupBytes, "buffer"), out.number(groups * kGroupBytes)};
    }

    Value *isLast(Value *index, Value *count) {
        return builder.CreateICmpEQ(builder.CreateAdd(index, out.number(1)), count);
    }

    void run(Rows result, Rows initial, unsigned count) {
        KernelArguments widened = arguments;
        widened.result = result;
        widened.initial = initial;
        widened.records = records;
        widened.count = out.number(count);
        const ProductKind kind = *scheme.widenedKind();
        callAsKernel(
            out, "slice", kind, whole, widened, [&](const MatrixEmitter &inside, const KernelArguments &given) {
                emitKernel(inside, Scheme::choose(out.target, kind, whole.rows), whole, given, {.prefetches = false});
            });
    }

    void addProducts() {
        const Rows partial = buffer(whole.rows, whole.columns);
        std::array sums{arguments.initial.first, arguments.initial.stride};
        emitLoop(builder, arguments.count, sums, [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            Value *isLastStep = isLast(index, arguments.count);
            Value *slices = out.partsOf(step.groups, kSliceGroups);
            emitLoop(builder, slices, sums, [&](Value *slice) {
                widenSlice(step, out.times(slice, kSliceGroups));
                Value *isDone = builder.CreateAnd(isLastStep, isLast(slice, slices));
                run({builder.CreateSelect(isDone, arguments.result.first, partial.first),
                     builder.CreateSelect(isDone, arguments.result.stride, partial.stride)},
                    {sums[0], sums[1]}, 2);
                sums = {partial.first, partial.stride};
            });
        });
    }

    void widenSlice(const StepRecord &step, Value *firstGroup) {
        Value *groups = out.smaller(builder.CreateSub(step.groups, firstGroup), out.number(kSliceGroups));
        Value *rows = out.smaller(arguments.usedRows, arguments.endRow);
        emitIf(builder, builder.CreateIsNotNull(rows),
               [&] { widenLeft(step.left.after(builder, out.times(firstGroup, kGroupBytes)), rows, groups); });
        widenRight(step.right.below(builder, firstGroup), groups);
        for (const unsigned half : {0, 1})
            StepRecord{left[half], right[half], groups}.store(builder, records, out.number(half));
    }

    void storeWidened(Value *groups, bool isLeft, Value *row, Value *offset) {
        for (const auto [half, values] : zip(isLeft ? left : right, widenGroups(builder, scheme, groups, isLeft)))
            builder.CreateAlignedStore(values, half.below(builder, row).after(builder, offset).first,
                                       Align(lanes * kGroupBytes));
    }

    /// The last vector of each row may be partial.
    void widenLeft(Rows from, Value *rows, Value *groups) {
        Value *vectors = builder.CreateUDiv(groups, out.number(lanes));
        emitLoop(builder, rows, {}, [&](Value *row) {
            const Rows line = from.below(builder, row);
            prefetchNextSlice(line.after(builder, out.number(kSliceGroups * kGroupBytes)), kSliceGroups);
            emitLoopOrSkip(builder, vectors, {}, [&](Value *vector) {
                Value *offset = out.times(vector, lanes * kGroupBytes);
                storeWidened(builder.CreateAlignedLoad(groupsType, line.after(builder, offset).first, Align(1)),
                             /*isLeft=*/true, row, offset);
            });
        });
        Value *rest = builder.CreateTrunc(builder.CreateAnd(groups, lanes - 1), builder.getInt32Ty());
        emitIf(builder, builder.CreateIsNotNull(rest), [&] {
            Value *mask =
                builder.CreateICmpSLT(builder.CreateStepVector(groupsType), builder.CreateVectorSplat(lanes, rest));
            Value *offset = out.times(vectors, lanes * kGroupBytes);
            emitLoop(builder, rows, {}, [&](Value *row) {
                Value *loaded =
                    builder.CreateMaskedLoad(groupsType, from.below(builder, row).after(builder, offset).first,
                                             Align(1), mask, Constant::getNullValue(groupsType));
                storeWidened(loaded, /*isLeft=*/true, row, offset);
            });
        });
    }

    void prefetchNextSlice(Rows line, unsigned groups) {
        for (unsigned offset = 0; offset < groups * kGroupBytes; offset += kCacheLineBytes)
            emitPrefetch(builder, line.after(builder, out.number(offset)).first, Prefetch::ForReadingLater);
    }

    void widenRight(Rows from, Value *groups) {
        emitLoop(builder, groups, {}, [&](Value *group) {
            const Rows line = from.below(builder, group);
            prefetchNextSlice(line.below(builder, out.number(kSliceGroups)), whole.columns);
            for (unsigned offset = 0; offset < whole.columns * kGroupBytes; offset += lanes * kGroupBytes) {
                const Rows vector = line.after(builder, out.number(offset));
                storeWidened(builder.CreateAlignedLoad(groupsType, vector.first, Align(1)), /*isLeft=*/false, group,
                             out.number(offset));
            }
        });
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    BlockShape whole;
    KernelArguments arguments;
    Scheme scheme;
    unsigned lanes;
    FixedVectorType *groupsType;
    Halves left;
    Halves right;
    Value *records;
};

} // namespace

bool isWorthWideningFirst(const Target &target, ProductKind kind, BlockShape whole) {
    // AVX-512's large blocks share each widened byte or bfloat16 well enough.
    const bool isCostly = kind == ProductKind::Float16 || !target.has("avx512f");
    return Scheme::choose(target, kind, whole.rows).widenedKind() && isCostly && whole.rows >= 16;
}

void callWideningKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                        const KernelArguments &arguments) {
    callAsKernel(caller, "widen", kind, whole, arguments, [&](const MatrixEmitter &out, const KernelArguments &given) {
        WideningKernel(out, kind, whole, given).emit();
    });
}

} // namespace weft::matrix
