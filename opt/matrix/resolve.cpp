// Resolves the matrix type. Every matrix has a home in memory, so assignments, aggregates, pointers and calls need
// nothing from this pass. It plans the products (plan.h), drops the loads that they have made needless, and expands
// what is left.

#include "builtins/calls.h"
#include "opt/matrix/arrays.h"
#include "opt/matrix/batches.h"
#include "opt/matrix/elements.h"
#include "opt/matrix/passes.h"
#include "opt/matrix/transfers.h"
#include "opt/matrix_tiles/passes.h"
#include "opt/products/control_flow.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace weft {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(MatrixProductPlan, Remark, "this product {0}; its 'matrix_a' is {1}, and its 'matrix_b' is {2}",
                StringRef, StringRef, StringRef);

SmallVector<CallInst *> callsTo(Function &function, std::initializer_list<Builtin> builtins) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
        if (const std::optional<Builtin> builtin = builtinOf(&instruction); builtin && is_contained(builtins, *builtin))
            calls.push_back(cast<CallInst>(&instruction));
    return calls;
}

void expand(const MatrixEmitter &out, CallInst &call) {
    out.builder.SetInsertPoint(&call);
    switch (*builtinOf(&call)) {
    case Builtin::MatrixFill:
        emitFill(out, call);
        break;
    case Builtin::MatrixLoad:
        emitLoad(out, matrixOf(call).home, blockOf(call));
        break;
    case Builtin::MatrixStore:
        emitStore(out, matrixOf(call).home, blockOf(call));
        break;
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
    case Builtin::MatrixColumn:
        call.replaceAllUsesWith(emitColumn(out, call));
        break;
    default:
        llvm_unreachable("not expanded on its own");
    }
    call.eraseFromParent();
}

/// Replaces a call whose layout is not one of the matrix's constants with a choice among calls whose layouts are.
void chooseLayoutAtRunTime(IRBuilderBase &builder, CallInst &call) {
    const unsigned layouts = matrixOf(call).shape.role == MatrixRole::Right ? 3 : 2;
    Value *layout = call.getArgOperand(kLayoutOperand);
    if (const auto *constant = dyn_cast<ConstantInt>(layout); constant && constant->getZExtValue() < layouts)
        return;
    builder.SetInsertPoint(&call);
    for (unsigned choice = 0; choice < layouts; ++choice)
        emitIf(builder, builder.CreateICmpEQ(layout, builder.getInt32(choice)),
               [&] { builder.Insert(call.clone())->setOperand(kLayoutOperand, builder.getInt32(choice)); });
    emitIf(builder, builder.CreateICmpUGE(layout, builder.getInt32(layouts)),
           [&] { builder.CreateIntrinsic(Intrinsic::trap, {}); });
    call.eraseFromParent();
}

/// Adds the instructions that write through `address` to `writers`, or returns false if any does something else.
bool collectWriters(Value &address, SetVector<Instruction *> &writers) {
    return all_of(address.uses(), [&](Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst>(user))
            return collectWriters(*user, writers);
        if (user->isLifetimeStartOrEnd())
            return true;
        writers.insert(user);
        return use.getOperandNo() == 0 && (isa<MemIntrinsic>(user) || builtinOf(user) == Builtin::MatrixLoad ||
                                           builtinOf(user) == Builtin::MatrixFill);
    });
}

/// Erases what writes to local matrices that nothing reads, starting from `homes`.
void dropUnreadMatrices(SmallVector<Value *> homes) {
    while (!homes.empty()) {
        auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(homes.pop_back_val()));
        SetVector<Instruction *> writers;
        if (!local || !collectWriters(*local, writers))
            continue;
        for (Instruction *writer : writers) {
            if (auto *copy = dyn_cast<MemTransferInst>(writer))
                homes.push_back(copy->getRawSource());
            writer->eraseFromParent();
        }
    }
}

StringRef describe(const OperandSource &source) {
    if (source.load && !blockOf(*source.load).isLikeHome())
        return "reordered as it is loaded";
    if (!source.isLasting)
        return "copied because its memory may change";
    return source.load ? "read in place" : "read from its variable";
}

class Resolver {
public:
    Resolver(Module &module, const PassContext &context, FunctionAnalysisManager &analyses)
        : module(module), context(context), analyses(analyses), builder(module.getContext()),
          out{builder, context.target} {}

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
        if (users.empty())
            return false;
        for (Function &function : module)
            if (users.contains(&function))
                resolve(function);
        return true;
    }

private:
    bool usesTiles(const CallInst &mad) {
        const auto [entry, isNew] = tileKinds.try_emplace(productKindOf(mad));
        if (isNew)
            entry->second = matricesUseTiles(module, context, entry->first);
        return entry->second;
    }

    void resolve(Function &function) {
        if (context.settings.optLevel > 0) {
            if (context.settings.loopUnrolling)
                unrollLoopsOverMatrices(function, analyses);
            splitAggregatesOfMatrices(function);
        }
        for (CallInst *call : callsTo(function, {Builtin::MatrixLoad, Builtin::MatrixStore, Builtin::MatrixPrefetch}))
            chooseLayoutAtRunTime(builder, *call);
        // These go first because some name a matrix that they do not touch.
        for (CallInst *call : callsTo(function, {Builtin::MatrixPrefetch, Builtin::MatrixGet, Builtin::MatrixSet,
                                                 Builtin::MatrixRow, Builtin::MatrixColumn}))
            expand(out, *call);
        resolveProducts(function);
        for (CallInst *call : callsTo(function, {Builtin::MatrixFill, Builtin::MatrixLoad, Builtin::MatrixStore}))
            expand(out, *call);
        analyses.invalidate(function, PreservedAnalyses::none());
    }

    void remarkOn(const Batch &batch) {
        const StringRef how = usesTiles(*batch.steps.front().mad) ? "runs in tiles"
                              : batch.ends.empty()                ? "runs on its own"
                                                                  : "runs with the others of its loop";
        for (const Step &step : batch.steps)
            context.report(*step.mad, MatrixProductPlan, how, describe(step.left), describe(step.right));
    }

    void resolveProducts(Function &function) {
        const SmallVector<CallInst *> mads = callsTo(function, {Builtin::MatrixMad});
        if (mads.empty())
            return;
        analyses.invalidate(function, PreservedAnalyses::none());
        const std::vector<Batch> batches =
            context.settings.optLevel == 0
                ? planPlainly(mads)
                : planBatches(function, analyses, mads, [&](const CallInst &mad) { return usesTiles(mad); });

        for (const Batch &batch : batches) {
            if (context.settings.remarks)
                remarkOn(batch);
            if (usesTiles(*batch.steps.front().mad))
                emitTileProduct(out, batch.steps.front());
            else
                emitBatch(out, batch);
        }

        for (const Batch &batch : batches)
            for (CallInst *replaced : {batch.fill, batch.store})
                if (replaced)
                    replaced->eraseFromParent();
        SmallVector<Value *> operands;
        for (CallInst *mad : mads) {
            operands.append({matrixOf(*mad, Operand::Left).home, matrixOf(*mad, Operand::Right).home});
            mad->eraseFromParent();
        }
        dropUnreadMatrices(std::move(operands));
    }

    Module &module;
    const PassContext &context;
    FunctionAnalysisManager &analyses;
    IRBuilder<> builder;
    MatrixEmitter out;
    std::map<ProductKind, bool> tileKinds;
};

} // namespace

bool resolveMatrices(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    return Resolver(module, context, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager()).run();
}

} // namespace weft
