// `launch foreach`. The range is cut into boxes along the edges of gangs, so each gang has the lanes that it would have
// in a plain `foreach`. The outer dimensions are cut first. The launch and each task work out the same cuts from the
// bounds, and a range that is too short for two tasks runs in place.

#include "codegen/body/function_emitter.h"

namespace weft {
namespace {

/// The fewest iterations that are worth a task, for a body that is heavy and for one that is not.
constexpr std::uint64_t kHeavyGrain = 128;
constexpr std::uint64_t kLightGrain = 16384;
/// Enough to balance uneven work over many cores, and few enough for a task system with one lock.
constexpr std::uint64_t kMostTasks = 512;
/// Counts of iterations saturate here, far above those that get the most tasks.
constexpr std::uint64_t kManyIterations = std::uint64_t{1} << 30;

llvm::Value *least(llvm::IRBuilderBase &builder, llvm::Value *a, llvm::Value *b) {
    return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b);
}

/// The length of dimension `index`, as an unsigned i64. `bounds` has the begin and the end of each.
llvm::Value *lengthOf(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> bounds, std::size_t index) {
    llvm::Value *begin = bounds[2 * index];
    llvm::Value *end = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, begin, bounds[2 * index + 1]);
    return builder.CreateZExt(builder.CreateSub(end, begin), builder.getInt64Ty());
}

llvm::Value *tasksWanted(llvm::IRBuilderBase &builder, const LaunchForeach &loop,
                         llvm::ArrayRef<llvm::Value *> bounds) {
    llvm::Value *many = builder.getInt64(kManyIterations);
    llvm::Value *iterations = builder.getInt64(1);
    for (std::size_t index = 0; index < loop.dimensions.size(); ++index)
        iterations =
            least(builder, builder.CreateMul(iterations, least(builder, lengthOf(builder, bounds, index), many)), many);
    llvm::Value *grain = builder.getInt64(loop.isHeavy ? kHeavyGrain : kLightGrain);
    return least(builder, builder.CreateUDiv(iterations, grain), builder.getInt64(kMostTasks));
}

/// How one dimension is cut.
struct Cut {
    /// The extent of a gang, the number of gangs, and the number of pieces that share them.
    unsigned span = 1;
    llvm::Value *gangs = nullptr;
    llvm::Value *pieces = nullptr;
};

/// No dimension may be empty.
llvm::SmallVector<Cut> cutRange(llvm::IRBuilderBase &builder, const LaunchForeach &loop,
                                llvm::ArrayRef<llvm::Value *> bounds, unsigned width) {
    llvm::SmallVector<Cut> cuts;
    llvm::Value *tasks = tasksWanted(builder, loop, bounds);
    llvm::Value *one = builder.getInt64(1);
    for (const auto [index, span] : llvm::enumerate(gangSpans(loop.dimensions.size(), loop.isTiled, width))) {
        llvm::Value *last = builder.CreateSub(lengthOf(builder, bounds, index), one);
        llvm::Value *gangs = builder.CreateAdd(builder.CreateUDiv(last, builder.getInt64(span)), one);
        cuts.push_back({span, gangs, least(builder, gangs, tasks)});
        tasks = builder.CreateUDiv(tasks, cuts.back().pieces);
    }
    return cuts;
}

} // namespace

void FunctionEmitter::emitLaunchForeach(const LaunchForeach &loop) {
    Values arguments;
    for (const Foreach::Dimension &dimension : loop.dimensions)
        for (const Expr *bound : {dimension.begin, dimension.end})
            arguments.push_back(emitBound(*bound, *dimension.index));
    arguments.append(emitArguments(loop.arguments));

    setPosition(loop.location);
    llvm::Value *isShort = builder.CreateICmpULT(tasksWanted(builder, loop, arguments), builder.getInt64(2));
    emitEither(isShort, [&](bool runsInPlace) {
        if (runsInPlace) {
            callBody(*loop.part, arguments, nullptr);
            return nullptr;
        }
        llvm::Value *count = builder.getInt64(1);
        for (const Cut &cut : cutRange(builder, loop, arguments, module.target.width))
            count = builder.CreateMul(count, cut.pieces);
        // With a handle of its own, it does not wait for the function's other tasks.
        llvm::Value *handle = allocate(builder.getPtrTy(), "tasks");
        builder.CreateStore(llvm::Constant::getNullValue(builder.getPtrTy()), handle);
        startTasks(handle, module.taskOf(loop), loop.part->type, arguments,
                   {builder.CreateTrunc(count, builder.getInt32Ty())});
        waitForTasks(handle);
        return nullptr;
    });
}

void FunctionEmitter::emitLoopTask(const LaunchForeach &loop) {
    beginFunction(*loop.part, /*isWrapper=*/true);
    Values arguments = loadTaskArguments(loop.part->type);
    const llvm::SmallVector<Cut> cuts = cutRange(builder, loop, arguments, module.target.width);
    llvm::Value *rest = builder.CreateZExt(function.getArg(1 + GangValue::TaskIndex), builder.getInt64Ty());
    for (std::size_t index = cuts.size(); index-- != 0;) {
        const Cut &cut = cuts[index];
        llvm::Value *piece = builder.CreateURem(rest, cut.pieces);
        rest = builder.CreateUDiv(rest, cut.pieces);
        // The first pieces take one more gang each, until none is left over.
        llvm::Value *each = builder.CreateUDiv(cut.gangs, cut.pieces);
        llvm::Value *leftOver = builder.CreateURem(cut.gangs, cut.pieces);
        llvm::Value *begin = arguments[2 * index];
        const auto startOf = [&](llvm::Value *number) {
            llvm::Value *gang = builder.CreateAdd(builder.CreateMul(number, each), least(builder, number, leftOver));
            llvm::Value *offset = builder.CreateMul(gang, builder.getInt64(cut.span));
            return builder.CreateAdd(begin, builder.CreateTrunc(offset, begin->getType()));
        };
        llvm::Value *next = builder.CreateAdd(piece, builder.getInt64(1));
        llvm::Value *isLast = builder.CreateICmpEQ(next, cut.pieces);
        arguments[2 * index] = startOf(piece);
        arguments[2 * index + 1] = builder.CreateSelect(isLast, arguments[2 * index + 1], startOf(next));
    }
    callBody(*loop.part, arguments, nullptr);
    builder.CreateRetVoid();
    finishFunction();
}

} // namespace weft
