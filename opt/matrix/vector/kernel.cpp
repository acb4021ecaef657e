#include "opt/matrix/vector/kernel.h"

#include "opt/matrix/ir/control_flow.h"

#include <llvm/IR/Module.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// A result with wider rows than this is unlikely to be in a near cache, and is prefetched. For narrower ones that
/// costs more than it saves.
constexpr unsigned kWideRowBytes = 2048;

Value *fieldAddress(IRBuilderBase &builder, Value *records, Value *index, unsigned field) {
    Value *record = builder.CreatePtrAdd(records, builder.CreateMul(index, builder.getInt64(StepRecord::kBytes)));
    return builder.CreatePtrAdd(record, builder.getInt64(8 * field));
}

class Kernel {
public:
    Kernel(const MatrixEmitter &out, const Scheme &scheme, BlockShape whole, const KernelArguments &arguments)
        : out(out), builder(out.builder), kind(scheme.kind), whole(whole), arguments(arguments), scheme(scheme) {}

    void emit(Value *neededRows = nullptr, Epilogue finish = nullptr) {
        epilogue = finish;
        const BlockShape block = scheme.chooseBlock(whole);
        const Heights heights = heightsFor(block.rows);
        Value *counts =
            builder.CreateGEP(builder.getInt16Ty(), countTable(heights), out.times(arguments.usedRows, heights.size()));
        emitLoop(builder, whole.columns / block.columns, [&](Value *across) {
            Value *column = out.times(across, block.columns);
            Value *row = out.number(0);
            const auto emitBlocks = [&](unsigned height, Value *count) {
                emitIf(builder, builder.CreateIsNotNull(count), [&] {
                    emitLoop(builder, count, {}, [&](Value *down) {
                        emitBlock({height, block.columns}, builder.CreateAdd(row, out.times(down, height)), column);
                    });
                });
                row = builder.CreateAdd(row, out.times(count, height));
            };
            for (const auto [index, height] : enumerate(heights)) {
                Value *count = builder.CreateLoad(builder.getInt16Ty(),
                                                  builder.CreateConstGEP1_64(builder.getInt16Ty(), counts, index));
                emitBlocks(height, builder.CreateZExt(count, builder.getInt64Ty()));
            }
            // The other rows are padding, which at most needs copying.
            Value *isDone = builder.CreateICmpEQ(arguments.result.first, arguments.initial.first);
            if (!hasIntegerSums(kind))
                isDone = builder.CreateAnd(isDone, emitIsFirstRowFinite(column, block.columns));
            Value *rest = builder.CreateSub(out.number(whole.rows), row);
            if (epilogue)
                emitBlocks(1, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, neededRows, row));
            else if (whole.rows > 1)
                emitBlocks(1, builder.CreateSelect(isDone, out.number(0), rest));
        });
    }

private:
    /// The rows of each form of block that the kernel has, the greatest first. The last is 1.
    using Heights = SmallVector<unsigned, 6>;

    /// The first two divide the whole sum evenly. The powers of two are for when only its first rows are used.
    Heights heightsFor(unsigned most) const {
        Heights heights;
        for (const auto [count, rows] : divideRows(whole.rows, most))
            if (count != 0)
                heights.push_back(rows);
        while (heights.back() > 1)
            heights.push_back(bit_floor(heights.back() - 1));
        return heights;
    }

    /// For each number of used rows, how many blocks of each height cover them.
    Value *countTable(const Heights &heights) {
        SmallVector<std::uint16_t, 0> counts((whole.rows + 1) * heights.size());
        for (unsigned used = 1; used <= whole.rows; ++used)
            for (unsigned row = 0; row < used;) {
                const unsigned even = divideRows(used - row, heights.front()).front().rows;
                const unsigned covering = *find_if(reverse(heights), [&](unsigned height) { return height >= even; });
                const auto *height =
                    find_if(heights, [&](unsigned rows) { return rows <= std::min(covering, whole.rows - row); });
                ++counts[used * heights.size() + (height - heights.begin())];
                row += *height;
            }
        Constant *bytes = ConstantDataArray::get(builder.getContext(), counts);
        return new GlobalVariable(*builder.GetInsertBlock()->getModule(), bytes->getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, bytes, "weft.matrix.blocks");
    }

    Value *emitIsFirstRowFinite(Value *firstColumn, unsigned columns) {
        Value *bits = builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), columns),
                                                addressIn(arguments.result, out.number(0), firstColumn), Align(1));
        return builder.CreateAndReduce(isFinite(bits));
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

    void emitBlock(BlockShape shape, Value *firstRow, Value *firstColumn) {
        const auto addressesIn = [&](Rows rows) {
            return [this, corner = Rows{addressIn(rows, firstRow, firstColumn), rows.stride}](unsigned row,
                                                                                              unsigned column) {
                return addressIn(corner, out.number(row), out.number(column));
            };
        };
        Value *isPadding = emitIsPadding(shape, firstRow, firstColumn);
        Value *isIdle = builder.CreateOr(isPadding, builder.CreateIsNull(arguments.count));
        SumBlock sums(builder, scheme, shape);
        sums.load(addressesIn(arguments.initial));
        const auto inResult = addressesIn(arguments.result);
        const auto addProducts = [&] {
            emitIf(builder, builder.CreateICmpUGT(arguments.result.stride, out.number(kWideRowBytes)), [&] {
                for (unsigned row = 0; row < shape.rows; ++row)
                    for (unsigned column = 0; column < shape.columns; column += kCacheLineBytes / kGroupBytes)
                        emitPrefetch(builder, inResult(row, column), Prefetch::ForWriting);
            });
            emitLoop(builder, arguments.count, sums.values(), [&](Value *index) {
                addProduct(sums, shape, StepRecord::load(builder, arguments.records, index), firstRow, firstColumn);
            });
        };
        emitIf(builder, isIdle, nullptr, addProducts, sums.values());
        if (epilogue)
            epilogue(sums, shape, firstRow, firstColumn);
        else
            sums.store(inResult);
    }

    void addProduct(SumBlock &sums, BlockShape shape, const StepRecord &step, Value *firstRow, Value *firstColumn) {
        const Rows left = step.left.below(builder, firstRow);
        const Rows right = step.right.after(builder, out.times(firstColumn, kGroupBytes));
        Value *rows = builder.CreateSub(step.rows, firstRow);
        const auto leftOfRow = [&](unsigned row) {
            Value *address = left.below(builder, out.number(row)).first;
            return builder.CreateSelect(builder.CreateICmpSGT(rows, out.number(row)), address, zeroRow());
        };
        const auto rightOfColumn = [&](unsigned column) {
            return right.after(builder, out.number(column * kGroupBytes));
        };
        sums.addGroups(step.groups, leftOfRow, rightOfColumn, lookAheadOf(shape, right, firstRow));
    }

    /// If the right operand has no gaps, the next batch's most likely follows it. The first blocks down the sum each
    /// prefetch one cache line of every row of that.
    Value *lookAheadOf(BlockShape shape, Rows right, Value *firstRow) {
        const unsigned lineBytes = whole.columns * kGroupBytes;
        Value *offset = out.times(builder.CreateUDiv(firstRow, out.number(shape.rows)), kCacheLineBytes);
        Value *isDense = builder.CreateICmpEQ(right.stride, out.number(lineBytes));
        Value *isWanted =
            builder.CreateAnd(isDense, builder.CreateICmpULT(offset, out.number(shape.columns * kGroupBytes)));
        return builder.CreateSelect(isWanted, builder.CreateAdd(out.times(arguments.batchGroups, lineBytes), offset),
                                    out.number(0));
    }

    /// Whether the products would add only zeros to a block. Zero times an infinity or a NaN is not zero, but any of
    /// those in the other operand has already shown in the result's first row or column.
    Value *emitIsPadding(BlockShape shape, Value *firstRow, Value *firstColumn) {
        Value *isBelow = shape.rows == 1 ? builder.CreateICmpUGE(firstRow, arguments.usedRows) : builder.getFalse();
        Value *isPadding = builder.CreateOr(isBelow, builder.CreateICmpUGE(firstColumn, arguments.usedColumns));
        if (hasIntegerSums(kind))
            return isPadding;
        const auto inspect = [&] {
            const Rows inFirstColumn = arguments.result.below(builder, firstRow);
            emitIf(
                builder, isBelow, [&] { isPadding = emitIsFirstRowFinite(firstColumn, shape.columns); },
                [&] {
                    emitLoop(builder, out.number(shape.rows), isPadding, [&](Value *row) {
                        Value *address = inFirstColumn.below(builder, row).first;
                        Value *bits = builder.CreateAlignedLoad(builder.getInt32Ty(), address, Align(1));
                        isPadding = builder.CreateAnd(isPadding, isFinite(bits));
                    });
                },
                isPadding);
        };
        emitIf(builder, isPadding, inspect, nullptr, isPadding);
        return isPadding;
    }

    Value *isFinite(Value *floatBits) {
        Value *exponent = ConstantInt::get(floatBits->getType(), 0x7f800000);
        return builder.CreateICmpNE(builder.CreateAnd(floatBits, exponent), exponent);
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    ProductKind kind;
    BlockShape whole;
    KernelArguments arguments;
    Scheme scheme;
    Epilogue epilogue;
};

} // namespace

void StepRecord::store(IRBuilderBase &builder, Value *records, Value *index) const {
    for (const auto [field, value] :
         enumerate(std::array{left.first, left.stride, right.first, right.stride, rows, groups}))
        builder.CreateStore(value, fieldAddress(builder, records, index, field));
}

StepRecord StepRecord::load(IRBuilderBase &builder, Value *records, Value *index) {
    const auto field = [&](unsigned number, Type *type) {
        return builder.CreateLoad(type, fieldAddress(builder, records, index, number));
    };
    Type *pointer = builder.getPtrTy();
    Type *integer = builder.getInt64Ty();
    return {{field(0, pointer), field(1, integer)},
            {field(2, pointer), field(3, integer)},
            field(4, integer),
            field(5, integer)};
}

void callAsKernel(const MatrixEmitter &caller, StringRef name, ProductKind kind, BlockShape whole,
                  const KernelArguments &arguments,
                  function_ref<void(const MatrixEmitter &, const KernelArguments &)> body) {
    constexpr std::array kKinds{"s8s8", "s8u8", "u8s8", "u8u8", "bf16", "f16", "f32", "i16"};
    // The records point to the operands.
    const MemoryEffects effects = MemoryEffects::argMemOnly() | MemoryEffects::readOnly();
    caller.call(
        formatv("{0}.{1}.{2}x{3}", name, kKinds[static_cast<unsigned>(kind)], whole.rows, whole.columns),
        {arguments.result.first, arguments.result.stride, arguments.initial.first, arguments.initial.stride,
         arguments.records, arguments.count, arguments.usedRows, arguments.usedColumns, arguments.batchGroups},
        [&](const MatrixEmitter &out, ArrayRef<Value *> given) {
            body(out, {{given[0], given[1]}, {given[2], given[3]}, given[4], given[5], given[6], given[7], given[8]});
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
                Value *neededRows, Epilogue epilogue) {
    Kernel(out, scheme, whole, arguments).emit(neededRows, epilogue);
}

void callKernelWith(const MatrixEmitter &caller, StringRef name, const Scheme &scheme, BlockShape whole,
                    const KernelArguments &arguments) {
    callAsKernel(
        caller, name, scheme.kind, whole, arguments,
        [&](const MatrixEmitter &out, const KernelArguments &given) { Kernel(out, scheme, whole, given).emit(); });
}

} // namespace weft::matrix
