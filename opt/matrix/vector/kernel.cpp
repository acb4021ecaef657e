#include "opt/matrix/vector/kernel.h"

#include "opt/matrix/ir/control_flow.h"

#include <llvm/IR/Module.h>

#include <numeric>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A result with wider rows than this is unlikely to be in a near cache, and is prefetched. For narrower ones that
/// costs more than it saves.
constexpr unsigned kWideRowBytes = 2048;
/// How many lines ahead the right operand is fetched into the first-level cache. A batch's panel seldom stays there,
/// and the hardware's prefetchers follow it poorly while the rows of the left operand stream in beside it.
constexpr unsigned kLinesAhead = 8;
/// The fewest bytes of right operands that are taken for part of a longer stream.
constexpr unsigned kLeastLookAhead = 4096;

Value *fieldAddress(IRBuilderBase &builder, Value *records, Value *index, unsigned field) {
    Value *record = builder.CreatePtrAdd(records, builder.CreateMul(index, builder.getInt64(StepRecord::kBytes)));
    return builder.CreatePtrAdd(record, builder.getInt64(8 * field));
}

/// It goes down the sum a band of rows at a time, so that each band of the left operands is read from afar only once.
class Kernel {
public:
    Kernel(const MatrixEmitter &out, const Scheme &scheme, BlockShape whole, const KernelArguments &arguments,
           const KernelOptions &options = {})
        : out(out), builder(out.builder), scheme(scheme), whole(whole), arguments(arguments), options(options),
          usedRows(out.smaller(arguments.usedRows, arguments.endRow)) {}

    void emit() {
        const SmallVector<BlockShape, 8> blocks = chooseBlocks();
        unsigned commonWidth = 0;
        for (const BlockShape &block : blocks)
            commonWidth = std::gcd(commonWidth, block.columns);
        if (options.prefetches)
            startLookAhead();

        Value *row = arguments.firstRow;
        const auto emitBand = [&] {
            Value *address = builder.CreatePtrAdd(heightTable(blocks.front().rows),
                                                  builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, usedRows, row));
            // The row and the column where the products end.
            std::array<Value *, 2> reached{arguments.endRow, out.number(0)};
            emitBandOfHeight(builder.CreateLoad(builder.getInt8Ty(), address), blocks, row, reached);
            emitIf(builder, builder.CreateICmpULT(reached[1], out.number(whole.columns)),
                   [&] { emitPadding(row, reached[0], reached[1], commonWidth); });
            row = reached[0];
            return builder.CreateICmpULT(row, arguments.endRow);
        };
        emitIf(builder, builder.CreateICmpULT(row, arguments.endRow), [&] { emitDoWhile(builder, row, emitBand); });
    }

    /// For the sums from a column on in some rows, where one operand is all zeros. At most they need copying, unless
    /// the other operand has an infinity or a NaN. Any of those has already shown in the result's first row or column.
    void emitPadding(Value *firstRow, Value *endRow, Value *firstColumn, unsigned width) {
        Value *isDone = options.epilogue ? builder.getFalse()
                                         : builder.CreateICmpEQ(arguments.result.first, arguments.initial.first);
        if (!hasIntegerSums(scheme.kind)) {
            isDone = builder.CreateAnd({isDone, builder.CreateIsNull(firstColumn), builder.CreateIsNotNull(firstRow)});
            emitIf(
                builder, isDone, [&] { isDone = emitIsFinite(out.number(0), out.number(0), whole.columns); }, nullptr,
                isDone);
        }
        emitIf(builder, isDone, nullptr, [&] {
            Value *strips =
                builder.CreateUDiv(builder.CreateSub(out.number(whole.columns), firstColumn), out.number(width));
            emitLoop(builder, builder.CreateSub(endRow, firstRow), {}, [&](Value *down) {
                emitLoop(builder, strips, {}, [&](Value *across) {
                    emitPaddingBlock({1, width}, builder.CreateAdd(firstRow, down),
                                     builder.CreateAdd(firstColumn, out.times(across, width)));
                });
            });
        });
    }

private:
    static constexpr unsigned kFractionBits = 8;

    /// A block of each height, the highest first. A low one is wider, if that keeps the multipliers busier.
    SmallVector<BlockShape, 8> chooseBlocks() const {
        SmallVector<BlockShape, 8> blocks{scheme.chooseBlock(whole)};
        for (unsigned rows = blocks.front().rows - 1; rows > 0; --rows) {
            const BlockShape best = scheme.chooseBlock({rows, whole.columns});
            blocks.push_back({rows, (best.rows == rows ? best : blocks.back()).columns});
        }
        return blocks;
    }

    /// For each number of rows that are left, the height of the next band.
    Value *heightTable(unsigned most) {
        SmallVector<std::uint8_t, 0> heights{0};
        for (unsigned rows = 1; rows <= whole.rows; ++rows)
            heights.push_back(divideRows(rows, most).front().rows);
        Constant *bytes = ConstantDataArray::get(builder.getContext(), heights);
        return new GlobalVariable(*builder.GetInsertBlock()->getModule(), bytes->getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, bytes, "weft.matrix.heights");
    }

    /// With a height of 0 it does nothing.
    void emitBandOfHeight(Value *height, ArrayRef<BlockShape> blocks, Value *row, MutableArrayRef<Value *> reached) {
        if (blocks.empty())
            return;
        const BlockShape block = blocks.front();
        const auto emitBlocks = [&] {
            Value *column = out.number(0);
            emitDoWhile(builder, column, [&] {
                emitBlock(block, row, column);
                column = builder.CreateNUWAdd(column, out.number(block.columns));
                return block.columns == whole.columns ? builder.getFalse()
                                                      : builder.CreateICmpULT(column, arguments.usedColumns);
            });
            reached[0] = builder.CreateNUWAdd(row, out.number(block.rows));
            reached[1] = column;
        };
        emitIf(
            builder, builder.CreateICmpEQ(height, builder.getInt8(block.rows)), emitBlocks,
            [&] { emitBandOfHeight(height, blocks.drop_front(), row, reached); }, reached);
    }

    Value *addressIn(Rows rows, Value *row, Value *column) {
        return rows.below(builder, row).after(builder, out.times(column, kGroupBytes)).first;
    }

    Constant *zeroRow() {
        Module &module = *builder.GetInsertBlock()->getModule();
        constexpr StringLiteral kName = "weft.matrix.zeros";
        // A right operand has at least 16 columns, which bounds the depth of a batch. A constant would take room in the
        // object file.
        Type *type = ArrayType::get(builder.getInt8Ty(), kBatchBytes / 16);
        return module.getOrInsertGlobal(kName, type, [&] {
            return new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::PrivateLinkage,
                                      Constant::getNullValue(type), kName);
        });
    }

    auto addressesIn(Rows rows, Value *firstRow, Value *firstColumn) {
        return [this, corner = Rows{addressIn(rows, firstRow, firstColumn), rows.stride}](
                   unsigned row, unsigned column) { return addressIn(corner, out.number(row), out.number(column)); };
    }

    SumBlock startBlock(BlockShape shape, Value *firstRow, Value *firstColumn) {
        SumBlock sums(builder, scheme, shape);
        sums.load(addressesIn(arguments.initial, firstRow, firstColumn));
        return sums;
    }

    void finishBlock(SumBlock &sums, BlockShape shape, Value *firstRow, Value *firstColumn) {
        if (options.epilogue)
            options.epilogue(sums, shape, firstRow, firstColumn);
        else
            sums.store(addressesIn(arguments.result, firstRow, firstColumn));
    }

    /// Calls `body` for each record, with its operands from the block's corner on.
    void forEachStep(SumBlock &sums, Value *firstRow, Value *firstColumn, function_ref<void(const StepRecord &)> body) {
        emitLoop(builder, arguments.count, sums.values(), [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            body({step.left.below(builder, firstRow), step.right.after(builder, out.times(firstColumn, kGroupBytes)),
                  step.groups});
        });
    }

    void addProduct(SumBlock &sums, const StepRecord &step, SumBlock::Watcher watch = nullptr) {
        sums.addGroups(
            step.groups, [&](unsigned row) { return step.left.below(builder, out.number(row)).first; },
            [&](unsigned column) { return step.right.after(builder, out.number(column * kGroupBytes)); }, watch);
    }

    void emitBlock(BlockShape shape, Value *firstRow, Value *firstColumn) {
        emitIf(builder, builder.CreateICmpUGT(arguments.result.stride, out.number(kWideRowBytes)), [&] {
            const auto inResult = addressesIn(arguments.result, firstRow, firstColumn);
            for (unsigned row = 0; row < shape.rows; ++row)
                for (unsigned column = 0; column < shape.columns; column += kCacheLineBytes / kGroupBytes)
                    emitPrefetch(builder, inResult(row, column), Prefetch::ForWriting);
        });
        SumBlock sums = startBlock(shape, firstRow, firstColumn);
        forEachStep(sums, firstRow, firstColumn, [&](const StepRecord &step) {
            addProduct(sums, step, [&](Value *group, ArrayRef<Value *> rights) {
                if (options.prefetches)
                    prefetchBeyond(step.right.below(builder, group), shape);
                if (options.inspectRight)
                    for_each(rights, options.inspectRight);
            });
        });
        finishBlock(sums, shape, firstRow, firstColumn);
    }

    /// For one group of depth of a block, whose right vectors start at `line`.
    void prefetchBeyond(Rows line, BlockShape shape) {
        const Rows soon = line.below(builder, out.number(kLinesAhead));
        for (unsigned offset = 0; offset < shape.columns * kGroupBytes; offset += kCacheLineBytes)
            emitPrefetch(builder, soon.after(builder, out.number(offset)).first, Prefetch::ForReading);
        Value *later = builder.CreateLoad(builder.getPtrTy(), lookAhead);
        emitPrefetch(builder, later, Prefetch::ForReadingLater);
        Value *pace = builder.CreateLShr(out.times(lookAheadUnit, shape.elements()), kFractionBits);
        builder.CreateStore(builder.CreatePtrAdd(later, pace), lookAhead);
    }

    /// If the right operands have no gaps, the next batch's most likely follow them. Those are fetched into the
    /// second-level cache at an even pace all through the kernel, so that memory is never idle.
    void startLookAhead() {
        const unsigned lineBytes = whole.columns * kGroupBytes;
        // Otherwise the kernel keeps fetching one line that it has already.
        std::array<Value *, 2> state{arguments.records, out.number(0)};
        auto &[next, unit] = state;
        emitIf(
            builder, builder.CreateIsNotNull(usedRows),
            [&] {
                const StepRecord last =
                    StepRecord::load(builder, arguments.records, builder.CreateSub(arguments.count, out.number(1)));
                Value *groups = builder.CreateMul(last.groups, arguments.count);
                Value *isWanted =
                    builder.CreateAnd(builder.CreateICmpEQ(last.right.stride, out.number(lineBytes)),
                                      builder.CreateICmpUGE(groups, out.number(kLeastLookAhead / lineBytes)));
                emitIf(
                    builder, isWanted,
                    [&] {
                        unit = builder.CreateUDiv(out.number(kGroupBytes << kFractionBits), arguments.usedRows);
                        Value *skipped = builder.CreateMul(out.times(arguments.firstRow, whole.columns), groups);
                        next = last.right.below(builder, last.groups)
                                   .after(builder, builder.CreateLShr(builder.CreateMul(skipped, unit), kFractionBits))
                                   .first;
                    },
                    nullptr, state);
            },
            nullptr, state);
        lookAhead = out.allocate(builder.getPtrTy(), "look_ahead");
        builder.CreateStore(next, lookAhead);
        lookAheadUnit = unit;
    }

    void emitPaddingBlock(BlockShape shape, Value *row, Value *column) {
        SumBlock sums = startBlock(shape, row, column);
        if (!hasIntegerSums(scheme.kind)) {
            Value *exists = builder.CreateICmpULT(row, usedRows), *zero = out.number(0);
            Value *isIdle = builder.CreateIsNull(arguments.count);
            const auto inspect = [&] {
                isIdle = emitIsFinite(builder.CreateSelect(exists, row, zero),
                                      builder.CreateSelect(exists, zero, column), shape.columns);
            };
            const auto addProducts = [&] {
                forEachStep(sums, row, column, [&](StepRecord step) {
                    step.left.first = builder.CreateSelect(exists, step.left.first, zeroRow());
                    addProduct(sums, step);
                });
            };
            // If no row exists, the first has nothing to go by.
            Value *isWitnessed = builder.CreateOr(exists, builder.CreateIsNotNull(row));
            emitIf(builder, builder.CreateAnd(builder.CreateNot(isIdle), isWitnessed), inspect, nullptr, isIdle);
            emitIf(builder, isIdle, nullptr, addProducts, sums.values());
        }
        finishBlock(sums, shape, row, column);
    }

    /// Of some sums in a row of the result.
    Value *emitIsFinite(Value *row, Value *firstColumn, unsigned columns) {
        Value *bits = builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), columns),
                                                addressIn(arguments.result, row, firstColumn), Align(1));
        Value *exponent = ConstantInt::get(bits->getType(), 0x7f800000);
        return builder.CreateAndReduce(builder.CreateICmpNE(builder.CreateAnd(bits, exponent), exponent));
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    Scheme scheme;
    BlockShape whole;
    KernelArguments arguments;
    KernelOptions options;
    /// The rows that have products, and are wanted.
    Value *usedRows;
    /// The variable that holds the next address to fetch, and the bytes by which that moves for each sum of a block and
    /// group of depth, with `kFractionBits` after the point.
    AllocaInst *lookAhead = nullptr;
    Value *lookAheadUnit = nullptr;
};

} // namespace

void StepRecord::store(IRBuilderBase &builder, Value *records, Value *index) const {
    for (const auto [field, value] : enumerate(std::array{left.first, left.stride, right.first, right.stride, groups}))
        if (value)
            builder.CreateStore(value, fieldAddress(builder, records, index, field));
}

StepRecord StepRecord::load(IRBuilderBase &builder, Value *records, Value *index) {
    const auto field = [&](unsigned number, Type *type) {
        return builder.CreateLoad(type, fieldAddress(builder, records, index, number));
    };
    Type *pointer = builder.getPtrTy();
    Type *integer = builder.getInt64Ty();
    return {{field(0, pointer), field(1, integer)}, {field(2, pointer), field(3, integer)}, field(4, integer)};
}

void callAsKernel(const MatrixEmitter &caller, StringRef name, ProductKind kind, BlockShape whole,
                  const KernelArguments &arguments,
                  function_ref<void(const MatrixEmitter &, const KernelArguments &)> body, Value *extra) {
    constexpr std::array kKinds{"s8s8", "s8u8", "u8s8", "u8u8", "bf16", "f16", "f32", "i16"};
    // The records point to the operands.
    const MemoryEffects effects = MemoryEffects::argMemOnly() | MemoryEffects::readOnly();
    SmallVector<Value *, 12> values{arguments.result.first,   arguments.result.stride, arguments.initial.first,
                                    arguments.initial.stride, arguments.records,       arguments.count,
                                    arguments.usedRows,       arguments.usedColumns,   arguments.firstRow,
                                    arguments.endRow};
    if (extra)
        values.push_back(extra);
    caller.call(
        formatv("{0}.{1}.{2}x{3}", name, kKinds[static_cast<unsigned>(kind)], whole.rows, whole.columns), values,
        [&](const MatrixEmitter &out, ArrayRef<Value *> given) {
            const auto next = [&] { return given.consume_front(); };
            body(out, {{next(), next()}, {next(), next()}, next(), next(), next(), next(), next(), next()});
        },
        effects);
}

void callKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole, const KernelArguments &arguments) {
    callAsKernel(caller, "product", kind, whole, arguments,
                 [&](const MatrixEmitter &out, const KernelArguments &given) {
                     Kernel(out, Scheme::choose(out.target, kind, whole.rows), whole, given).emit();
                 });
}

void emitKernel(const MatrixEmitter &out, const Scheme &scheme, BlockShape whole, const KernelArguments &arguments,
                const KernelOptions &options) {
    Kernel(out, scheme, whole, arguments, options).emit();
}

void callKernelForAbsentRows(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                             const KernelArguments &arguments) {
    callAsKernel(caller, "pad", kind, whole, arguments, [&](const MatrixEmitter &out, const KernelArguments &given) {
        const Scheme scheme = Scheme::choose(out.target, kind, whole.rows);
        Kernel(out, scheme, whole, given).emitPadding(given.firstRow, given.endRow, out.number(0), scheme.lanes);
    });
}

} // namespace weft::matrix
