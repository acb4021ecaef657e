#include "opt/matrix/vector/seven_bits.h"

#include "opt/matrix/ir/control_flow.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// Finds whether all the bytes of one operand of a batch lie in 0 to 127, or if they are signed in -64 to 63.
class RangeTest {
public:
    RangeTest(const MatrixEmitter &out, const KernelArguments &arguments, unsigned columns, bool isLeft, bool isSigned)
        : out(out), builder(out.builder), arguments(arguments), columns(columns), isLeft(isLeft), isSigned(isSigned),
          lanes(out.target.integerVectorBits() / 32), seen(Constant::getNullValue(bytesOf(lanes))) {}

    /// An operand that uses all eight bits nearly always does so in its first line, and then costs no more than that.
    Value *emit() {
        scan(out.number(1), /*isWhole=*/false);
        Value *fits = emitFits();
        const auto scanAll = [&] {
            scan(arguments.count, /*isWhole=*/true);
            fits = emitFits();
        };
        emitIf(builder, fits, scanAll, nullptr, fits);
        return fits;
    }

private:
    Type *bytesOf(unsigned groups) { return FixedVectorType::get(builder.getInt8Ty(), groups * kGroupBytes); }
    Value *emitFits() {
        return builder.CreateIsNull(
            builder.CreateBitCast(builder.CreateIsNeg(seen), builder.getIntNTy(lanes * kGroupBytes)));
    }

    void include(Value *groups) {
        Value *bytes = builder.CreateBitCast(groups, seen->getType());
        seen =
            builder.CreateOr(seen, isSigned ? builder.CreateAdd(bytes, ConstantInt::get(bytes->getType(), 64)) : bytes);
    }

    void includeVectorAt(Value *address) { include(builder.CreateAlignedLoad(bytesOf(lanes), address, Align(1))); }

    /// `count` may be 0.
    void repeat(Value *count, function_ref<void(Value *)> body) {
        emitIf(builder, builder.CreateIsNotNull(count), [&] { emitLoop(builder, count, seen, body); }, nullptr, seen);
    }

    void scan(Value *records, bool isWhole) {
        repeat(records, [&](Value *index) {
            const StepRecord step = StepRecord::load(builder, arguments.records, index);
            Value *lines = isLeft ? step.rows : step.groups;
            repeat(isWhole ? lines : builder.CreateBinaryIntrinsic(Intrinsic::umin, lines, out.number(1)),
                   [&](Value *line) {
                       if (isLeft)
                           return scanRow(step.left.below(builder, line).first, step.groups);
                       for (unsigned column = 0; column < columns; column += lanes)
                           includeVectorAt(
                               step.right.below(builder, line).after(builder, out.number(column * kGroupBytes)).first);
                   });
        });
    }

    void scanRow(Value *row, Value *groups) {
        Value *rest = builder.CreateAnd(groups, lanes - 1);
        Value *restStart = builder.CreatePtrAdd(row, out.times(builder.CreateSub(groups, rest), kGroupBytes));
        repeat(builder.CreateUDiv(groups, out.number(lanes)), [&](Value *vector) {
            includeVectorAt(builder.CreatePtrAdd(row, out.times(vector, lanes * kGroupBytes)));
        });
        repeat(rest, [&](Value *group) {
            Value *address = builder.CreatePtrAdd(restStart, out.times(group, kGroupBytes));
            include(
                builder.CreateVectorSplat(lanes, builder.CreateAlignedLoad(builder.getInt32Ty(), address, Align(1))));
        });
    }

    const MatrixEmitter &out;
    IRBuilderBase &builder;
    const KernelArguments &arguments;
    unsigned columns;
    bool isLeft;
    bool isSigned;
    unsigned lanes;
    /// A byte's top bit is set if one that is out of range has been seen.
    Value *seen;
};

} // namespace

bool isWorthTestingRanges(const Target &target, ProductKind kind, BlockShape whole) {
    return (kind == ProductKind::U8S8 || kind == ProductKind::S8U8) && target.has("ssse3") &&
           Scheme::choose(target, kind, whole.rows).method == Method::WidenedBytes;
}

void callTestingKernel(const MatrixEmitter &caller, ProductKind kind, BlockShape whole,
                       const KernelArguments &arguments, KernelCaller &otherwise) {
    callAsKernel(caller, "test", kind, whole, arguments, [&](const MatrixEmitter &out, const KernelArguments &given) {
        IRBuilderBase &builder = out.builder;
        Scheme scheme = Scheme::choose(out.target, kind, whole.rows);
        scheme.method = Method::BytePairs;
        Value *fits = builder.CreateIsNull(given.count);
        for (const bool isLeft : {false, true}) {
            const bool isSigned = isLeft ? scheme.isLeftSigned() : scheme.isRightSigned();
            emitIf(
                builder, fits, nullptr, [&] { fits = RangeTest(out, given, whole.columns, isLeft, isSigned).emit(); },
                fits);
        }
        emitIf(
            builder, fits, [&] { callKernelWith(out, "pairs", scheme, whole, given); },
            [&] { otherwise(out, kind, whole, given); });
    });
}

} // namespace weft::matrix
