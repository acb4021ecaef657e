// resolve-matrices. Codegen gives every matrix a home in memory, so that assignments, aggregates, pointers and calls
// need nothing special. This pass takes matrices out of their homes wherever it sees all that happens to them:
//
//  1. Local aggregates are taken apart, and loops over elements become maps (values/arrays.h, element_loops.h).
//  2. Products that a loop only adds up are put off, to run as one batch (vector/plan.h).
//  3. The other operations become graphs of values (values/regions.h), which are fused into kernels (fusion.h) and
//     blocked for registers (kernels.h) or left for the tiles.
#include "builtins/calls.h"
#include "opt/matrix/ir/control_flow.h"
#include "opt/matrix/memory/elements.h"
#include "opt/matrix/memory/transfers.h"
#include "opt/matrix/passes.h"
#include "opt/matrix/tiles/batch_kernel.h"
#include "opt/matrix/tiles/instructions.h"
#include "opt/matrix/tiles/streams.h"
#include "opt/matrix/values/arrays.h"
#include "opt/matrix/values/element_loops.h"
#include "opt/matrix/values/fusion.h"
#include "opt/matrix/values/needed_rows.h"
#include "opt/matrix/values/regions.h"
#include "opt/matrix/values/schedule.h"
#include "opt/matrix/values/sizes.h"
#include "opt/matrix/vector/batches.h"
#include "opt/matrix/vector/bfloat_versions.h"
#include "opt/matrix/vector/scheme.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::matrix {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(MatrixProductPlan, Remark, "this product {0}; its 'matrix_a' is {1}, and its 'matrix_b' is {2}",
                StringRef, StringRef, StringRef);

/// A tile takes as long to load as vectors take to multiply one row by it.
constexpr unsigned kFewestRowsInTiles = 2;
/// The groups of depth beside which loading and storing a sum costs little.
constexpr unsigned kDeepGroups = 128;

SmallVector<CallInst *> callsTo(Function &function, std::initializer_list<Builtin> builtins) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
        if (const std::optional<Builtin> builtin = builtinOf(&instruction); builtin && is_contained(builtins, *builtin))
            calls.push_back(cast<CallInst>(&instruction));
    return calls;
}

/// For the operations that are no part of a graph or a batch.
void expand(const MatrixEmitter &out, CallInst &call) {
    out.builder.SetInsertPoint(&call);
    switch (*builtinOf(&call)) {
    case Builtin::MatrixPrefetch:
        emitPrefetch(out, blockOf(call));
        break;
    case Builtin::MatrixGet:
        call.replaceAllUsesWith(emitGet(out, call));
        break;
    case Builtin::MatrixSet:
        emitSet(out, call);
        break;
    case Builtin::MatrixRow:
        call.replaceAllUsesWith(emitRow(out, call));
        break;
    default:
        call.replaceAllUsesWith(emitColumn(out, call));
    }
    call.eraseFromParent();
}

/// Replaces a call whose `operand` is not a constant below `choices` with a choice among calls where it is.
void chooseAtRunTime(IRBuilderBase &builder, CallInst &call, unsigned operand, unsigned choices) {
    Value *given = call.getArgOperand(operand);
    if (const auto *constant = dyn_cast<ConstantInt>(given); constant && constant->getZExtValue() < choices)
        return;
    builder.SetInsertPoint(&call);
    for (unsigned choice = 0; choice < choices; ++choice)
        emitIf(builder, builder.CreateICmpEQ(given, builder.getInt32(choice)),
               [&] { builder.Insert(call.clone())->setOperand(operand, builder.getInt32(choice)); });
    emitIf(builder, builder.CreateICmpUGE(given, builder.getInt32(choices)),
           [&] { builder.CreateIntrinsic(Intrinsic::trap, {}); });
    call.eraseFromParent();
}

StringRef describe(const OperandSource &source) {
    if (source.isComputed)
        return "computed";
    if (source.load && !blockOf(*source.load).isLikeHome())
        return "reordered as it is loaded";
    if (!source.isLasting)
        return "copied because its memory may change";
    return source.load ? "read in place" : "read from its variable";
}

/// Interleaving the iterations of a loop whose products fill the registers would only spill them.
void leaveLoopsAlone(const ProductPlan &plan, const LoopInfo &loops) {
    for (const CallInst *mad : make_first_range(plan.immediate))
        for (Loop *loop = loops.getLoopFor(mad->getParent()); loop; loop = loop->getParentLoop())
            if (hasUnrollTransformation(loop) == TM_Unspecified && !findOptionMDForLoop(loop, kForeachLoop))
                loop->setLoopID(leaveLoopAlone(mad->getContext()));
}

/// Inlines the functions on elements that graphs could not take apart, and drops them all.
void finishElementFunctions(ArrayRef<Function *> functions, FunctionAnalysisManager &analyses,
                            const Settings &settings) {
    for (Function *function : functions) {
        for (User *user : make_early_inc_range(function->users())) {
            InlineFunctionInfo info;
            if (settings.optLevel > 0)
                InlineFunction(*cast<CallInst>(user), info);
        }
        if (function->use_empty()) {
            analyses.clear(*function, function->getName());
            function->eraseFromParent();
        }
    }
}

class Resolver {
public:
    Resolver(Function &function, const PassContext &context, FunctionAnalysisManager &analyses)
        : function(function), context(context), analyses(analyses), builder(function.getContext()),
          out{builder, context} {}

    /// Adds the functions that maps named to `elementFunctions`.
    void resolve(SetVector<Function *> &elementFunctions) {
        simplify();
        for (CallInst *map : callsTo(function, {Builtin::MatrixMap}))
            elementFunctions.insert(&functionOf(*map));
        const Variables variables = context.settings.optLevel > 0 ? findVariables(function) : Variables();
        // A variable may now be read after its scope has ended.
        for (Value *variable : make_first_range(variables))
            for (User *user : make_early_inc_range(variable->users()))
                if (isa<LifetimeIntrinsic>(user))
                    cast<Instruction>(user)->eraseFromParent();

        replaceOperations(variables);
        for (CallInst *call : callsTo(function, {Builtin::MatrixPrefetch, Builtin::MatrixGet, Builtin::MatrixSet}))
            expand(out, *call);
        for (Value *variable : make_first_range(variables))
            if (variable->use_empty())
                cast<Instruction>(variable)->eraseFromParent();
        analyses.invalidate(function, PreservedAnalyses::none());
    }

private:
    bool usesTiles(const CallInst &mad) {
        const auto [entry, isNew] = tileKinds.try_emplace(productKindOf(mad));
        if (isNew)
            entry->second = matricesUseTiles(*function.getParent(), context, entry->first);
        return entry->second && matrixOf(mad).shape.rows >= kFewestRowsInTiles;
    }

    bool gainsByWaiting(const Step &step) {
        const ProductKind kind = productKindOf(*step.mad);
        const MatrixShape sum = matrixOf(*step.mad).shape;
        if (usesTiles(*step.mad))
            return !fitsInTiles(sum);
        // The order of a batch's additions depends on the target.
        if (context.settings.reproducible && !hasIntegerSums(kind))
            return false;
        const BlockShape block = Scheme::choose(context.target, kind, sum.rows).chooseBlock({sum.rows, sum.columns});
        // A sum of one block stays in registers without it, and one deep product pays for loading and storing the sum.
        if (block == BlockShape{sum.rows, sum.columns} ||
            matrixOf(*step.mad, Operand::Right).shape.lines() >= kDeepGroups)
            return false;
        // A batch would need a copy of what is computed, and would know nothing of its range.
        return !(step.left.isComputed || step.right.isComputed) || (!hasIntegerSums(kind) && sum.rows > 2 * block.rows);
    }

    /// Leaves only operations on whole matrices with constant choices, gets and sets.
    void simplify() {
        removeUnreachableBlocks(function);
        analyses.invalidate(function, PreservedAnalyses::none());
        if (context.settings.optLevel > 0) {
            shareSizes(function, analyses);
            if (context.settings.loopUnrolling)
                unrollLoopsOverMatrices(function, analyses);
            splitAggregatesOfMatrices(function);
            raiseElementLoops(function, analyses, context);
        }
        for (CallInst *call : callsTo(function, {Builtin::MatrixLoad, Builtin::MatrixStore, Builtin::MatrixPrefetch}))
            chooseAtRunTime(builder, *call, kLayoutOperand, matrixOf(*call).shape.role == MatrixRole::Right ? 3 : 2);
        for (CallInst *call : callsTo(function, {Builtin::MatrixReduceRows, Builtin::MatrixReduceColumns}))
            chooseAtRunTime(builder, *call, kHowOperand, 3);
        // These name a matrix that they do not touch.
        for (CallInst *call : callsTo(function, {Builtin::MatrixRow, Builtin::MatrixColumn}))
            expand(out, *call);
        for (CallInst *call : callsTo(function, {Builtin::MatrixPrefetch}))
            call->setOperand(0, Constant::getNullValue(builder.getPtrTy()));
        analyses.invalidate(function, PreservedAnalyses::none());
    }

    void replaceOperations(const Variables &variables) {
        const SmallVector<CallInst *> mads = callsTo(function, {Builtin::MatrixMad});
        out.servesTiles = any_of(mads, [&](const CallInst *mad) { return usesTiles(*mad); });
        auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        auto &loops = analyses.getResult<LoopAnalysis>(function);
        prepareLoops(mads, dominators, loops);
        Aliasing aliasing(analyses.getResult<AAManager>(function), variables);
        ProductPlan plan;
        if (context.settings.optLevel > 0)
            plan =
                planProducts(mads, aliasing, dominators, loops, [&](const Step &step) { return gainsByWaiting(step); });
        for (Batch &batch : plan.batches)
            batch.usesTiles = usesTiles(batch.firstMad());
        remarkOn(plan);
        leaveLoopsAlone(plan, loops);

        const auto tilesFor = [&](const CallInst &mad) -> std::optional<TileUse> {
            if (!usesTiles(mad))
                return std::nullopt;
            const auto *planned = plan.immediate.find(const_cast<CallInst *>(&mad));
            return TileUse{planned == plan.immediate.end() ? std::nullopt
                                                           : findStreamedOperand(planned->second, loops)};
        };
        const Operations operations(function, plan, aliasing, context.target);
        std::vector<Region> regions = findRegions(function, operations, aliasing, loops, context, tilesFor);
        for (const Region &region : regions)
            fuse(*region.graph, context.target);
        findNeededRows(regions, operations, dominators);
        if (context.settings.optLevel > 0)
            for (Region &region : regions)
                region.overlap = findOverlap(*region.graph, region.operations, aliasing, loops, [&](CallInst &mad) {
                    return plan.immediate.contains(&mad) && usesTiles(mad);
                });
        emit(plan, operations, regions);
    }

    void remarkOn(const ProductPlan &plan) {
        const auto remark = [&](const Step &step, StringRef how) {
            context.remark(*step.mad, MatrixProductPlan, how, describe(step.left), describe(step.right));
        };
        for (const Batch &batch : plan.batches)
            for (const Step &step : batch.steps)
                remark(step, batch.usesTiles ? "runs in tiles, with the others of its loop"
                                             : "runs with the others of its loop");
        for (const auto &[mad, step] : plan.immediate)
            remark(step,
                   usesTiles(*mad) ? "runs in tiles" : "runs on its own, fused with the element-wise work on its sum");
    }

    void emit(const ProductPlan &plan, const Operations &operations, const std::vector<Region> &regions) {
        SmallVector<Instruction *> replaced;
        LastRuns lastRuns;
        for (const Batch &batch : plan.batches) {
            lastRuns[&batch] =
                emitBatch(out, batch, batch.reader && is_contained(operations.batchesEndedBy(*batch.reader), &batch));
            for (const Step &step : batch.steps)
                replaced.push_back(step.mad);
            for (CallInst *end : {batch.fill, batch.store})
                if (end)
                    replaced.push_back(end);
        }
        for (const Region &region : regions) {
            builder.SetInsertPoint(region.operations.back());
            emitGraph(out, *region.graph, lastRuns, region.overlap);
            append_range(replaced, region.operations);
        }
        for (Instruction *operation : replaced)
            operation->eraseFromParent();
    }

    Function &function;
    const PassContext &context;
    FunctionAnalysisManager &analyses;
    IRBuilder<> builder;
    MatrixEmitter out;
    std::map<ProductKind, bool> tileKinds;
};

} // namespace

bool resolveMatrices(Module &module, ModuleAnalysisManager &moduleAnalyses, const PassContext &context) {
    auto &analyses = moduleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    SmallPtrSet<Function *, 8> users;
    for (Function &declaration : module)
        if (isMatrixOperation(builtinOf(&declaration)))
            for (User *user : declaration.users())
                users.insert(cast<CallInst>(user)->getFunction());

    const std::optional<Target> richer = withBFloatDot(context);
    const auto multipliesBFloats = [](const CallInst *mad) { return productKindOf(*mad) == ProductKind::BFloat16; };
    SetVector<Function *> elementFunctions;
    for (Function *function : SmallVector<Function *>(make_pointer_range(module))) {
        if (!users.contains(function))
            continue;
        if (richer && any_of(callsTo(*function, {Builtin::MatrixMad}), multipliesBFloats))
            Resolver(*addBFloatVersion(*function, *richer), {*richer, context.settings, context.diagnostics}, analyses)
                .resolve(elementFunctions);
        Resolver(*function, context, analyses).resolve(elementFunctions);
    }
    finishElementFunctions(elementFunctions.getArrayRef(), analyses, context.settings);
    return !users.empty();
}

} // namespace weft::matrix
