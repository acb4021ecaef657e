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
#include "opt/matrix/tiles/instructions.h"
#include "opt/matrix/values/arrays.h"
#include "opt/matrix/values/element_loops.h"
#include "opt/matrix/values/fusion.h"
#include "opt/matrix/values/regions.h"
#include "opt/matrix/values/schedule.h"
#include "opt/matrix/vector/batches.h"
#include "opt/matrix/vector/scheme.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::matrix {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(MatrixProductPlan, Remark, "this product {0}; its 'matrix_a' is {1}, and its 'matrix_b' is {2}",
                StringRef, StringRef, StringRef);

/// A tile takes as long to load as vectors take to multiply this many rows by it.
constexpr unsigned kFewestRowsInTiles = 2;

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

class Resolver {
public:
    Resolver(Module &module, const PassContext &context, FunctionAnalysisManager &analyses)
        : module(module), context(context), analyses(analyses), builder(module.getContext()), out{builder, context} {}

    bool run() {
        SetVector<Function *> users;
        for (Function &declaration : module) {
            if (!isMatrixOperation(builtinOf(&declaration)))
                continue;
            for (User *user : declaration.users()) {
                auto &call = *cast<CallInst>(user);
                users.insert(call.getFunction());
                out.servesTiles |= builtinOf(&call) == Builtin::MatrixMad && usesTiles(call);
            }
        }
        for (Function &function : module)
            if (users.contains(&function))
                resolve(function);
        finishElementFunctions();
        return !users.empty();
    }

private:
    bool usesTiles(const CallInst &mad) {
        const auto [entry, isNew] = tileKinds.try_emplace(productKindOf(mad));
        if (isNew)
            entry->second = matricesUseTiles(module, context, entry->first);
        return entry->second && matrixOf(mad).shape.rows >= kFewestRowsInTiles;
    }

    bool gainsByWaiting(const Step &step) {
        const ProductKind kind = productKindOf(*step.mad);
        // The order of a batch's additions depends on the target.
        if (usesTiles(*step.mad) || (context.settings.reproducible && !hasIntegerSums(kind)))
            return false;
        // A batch would need a copy of what is computed, and would know nothing of its range.
        const MatrixShape sum = matrixOf(*step.mad).shape;
        const BlockShape block = Scheme::choose(context.target, kind, sum.rows).chooseBlock({sum.rows, sum.columns});
        return !(step.left.isComputed || step.right.isComputed) || (!hasIntegerSums(kind) && sum.rows > 2 * block.rows);
    }

    /// Leaves only operations on whole matrices with constant choices, gets and sets.
    void simplify(Function &function) {
        removeUnreachableBlocks(function);
        analyses.invalidate(function, PreservedAnalyses::none());
        if (context.settings.optLevel > 0) {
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
        for (CallInst *map : callsTo(function, {Builtin::MatrixMap}))
            elementFunctions.insert(&functionOf(*map));
        analyses.invalidate(function, PreservedAnalyses::none());
    }

    void resolve(Function &function) {
        simplify(function);
        const Variables variables = context.settings.optLevel > 0 ? findVariables(function) : Variables();
        // A variable may now be read after its scope has ended.
        for (Value *variable : make_first_range(variables))
            for (User *user : make_early_inc_range(variable->users()))
                if (isa<LifetimeIntrinsic>(user))
                    cast<Instruction>(user)->eraseFromParent();

        const SmallVector<CallInst *> mads = callsTo(function, {Builtin::MatrixMad});
        auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
        auto &loops = analyses.getResult<LoopAnalysis>(function);
        prepareLoops(mads, dominators, loops);
        Aliasing aliasing(analyses.getResult<AAManager>(function), variables);
        const ProductPlan plan =
            planProducts(context.settings.optLevel > 0 ? ArrayRef(mads) : ArrayRef<CallInst *>(), aliasing, dominators,
                         loops, [&](const Step &step) { return gainsByWaiting(step); });
        remarkOn(plan);
        emit(plan, findRegions(function, plan, aliasing, context, [&](const CallInst &mad) { return usesTiles(mad); }));

        for (CallInst *call : callsTo(function, {Builtin::MatrixPrefetch, Builtin::MatrixGet, Builtin::MatrixSet}))
            expand(out, *call);
        for (Value *variable : make_first_range(variables))
            if (variable->use_empty())
                cast<Instruction>(variable)->eraseFromParent();
        analyses.invalidate(function, PreservedAnalyses::none());
    }

    void remarkOn(const ProductPlan &plan) {
        const auto remark = [&](const Step &step, StringRef how) {
            context.remark(*step.mad, MatrixProductPlan, how, describe(step.left), describe(step.right));
        };
        for (const Batch &batch : plan.batches)
            for (const Step &step : batch.steps)
                remark(step, "runs with the others of its loop");
        for (const auto &[mad, step] : plan.immediate)
            remark(step,
                   usesTiles(*mad) ? "runs in tiles" : "runs on its own, fused with the element-wise work on its sum");
    }

    void emit(const ProductPlan &plan, const std::vector<Region> &regions) {
        SmallVector<Instruction *> replaced;
        for (const Batch &batch : plan.batches) {
            emitBatch(out, batch);
            for (const Step &step : batch.steps)
                replaced.push_back(step.mad);
            for (CallInst *end : {batch.fill, batch.store})
                if (end)
                    replaced.push_back(end);
        }
        for (const Region &region : regions) {
            fuse(*region.graph, context.target);
            builder.SetInsertPoint(region.operations.back());
            emitGraph(out, *region.graph);
            append_range(replaced, region.operations);
        }
        for (Instruction *operation : replaced)
            operation->eraseFromParent();
    }

    /// Inlines the functions that graphs could not take apart, and drops them all.
    void finishElementFunctions() {
        for (Function *function : elementFunctions) {
            for (User *user : make_early_inc_range(function->users())) {
                InlineFunctionInfo info;
                if (context.settings.optLevel > 0)
                    InlineFunction(*cast<CallInst>(user), info);
            }
            if (function->use_empty()) {
                analyses.clear(*function, function->getName());
                function->eraseFromParent();
            }
        }
    }

    Module &module;
    const PassContext &context;
    FunctionAnalysisManager &analyses;
    IRBuilder<> builder;
    MatrixEmitter out;
    std::map<ProductKind, bool> tileKinds;
    SetVector<Function *> elementFunctions;
};

} // namespace

bool resolveMatrices(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    return Resolver(module, context, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager()).run();
}

} // namespace weft::matrix
