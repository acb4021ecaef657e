// promote-arguments: passes in registers the parts of a caller's variable that a function reads, and returns in
// registers those that it writes. That covers structs that are passed or returned by value, and references.
//
//     f(ptr result, ptr v) { store (load v) * 2 to result }   =>   f(x) { return x * 2 }
//     call f(a, b)                                            =>   store (call f(load b)) to a
//
// The function must be able to reach the variable through that parameter alone. LLVM's own pass leaves out whatever is
// written. Callees go first, so that a parameter which is only handed on is promoted too.
#include "opt/analysis/cost.h"
#include "opt/analysis/locals.h"
#include "opt/ir/masks.h"
#include "opt/ir/signatures.h"
#include "opt/ir/vectors.h"
#include "opt/transform/calls/passes.h"

#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Transforms/IPO/DeadArgumentElimination.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ArgumentsPromoted, Remark, "this call passes or returns its variables in registers");

struct Field {
    std::int64_t offset;
    Type *type;
    bool isRead = false;
    bool isWritten = false;
};

struct Promotion {
    unsigned parameter;
    std::uint64_t bytes;
    SmallVector<Field, 4> fields;
};

/// What is left of the registers for arguments, or of those for results.
struct Registers {
    bool take(Type *type, const Costs &costs) {
        const int needed = static_cast<int>(costs.registersFor(type));
        vectors -= needed;
        integers -= needed == 0 && !type->isVoidTy() ? 1 : 0;
        return (needed == 0 ? integers : vectors) >= 0;
    }

    int integers;
    int vectors;
};

bool addField(SmallVectorImpl<Field> &fields, Instruction &access, std::int64_t offset) {
    Type *type = getLoadStoreType(&access);
    const auto sizeOf = [&](Type *part) -> std::int64_t { return access.getDataLayout().getTypeStoreSize(part); };
    Field *field = find_if(fields, [&](const Field &other) {
        return offset < other.offset + sizeOf(other.type) && other.offset < offset + sizeOf(type);
    });
    if (field == fields.end())
        field = &fields.emplace_back(offset, type);
    (isa<LoadInst>(access) ? field->isRead : field->isWritten) = true;
    return field->offset == offset && sizeOf(field->type) == sizeOf(type) && type->isSingleValueType() &&
           !access.isVolatile() && !access.isAtomic();
}

/// Fails unless `parameter` is only loaded from and stored to, in whole fields at fixed places.
std::optional<Promotion> planPromotion(Argument &parameter) {
    if (!parameter.getType()->isPointerTy() || localBehind(&parameter) != &parameter || !parameter.hasNoAliasAttr())
        return std::nullopt;
    const DataLayout &layout = parameter.getParent()->getDataLayout();
    Promotion promotion{parameter.getArgNo(), parameter.getDereferenceableBytes()};
    for (SmallVector<std::pair<Value *, std::int64_t>> waiting{{&parameter, 0}}; !waiting.empty();) {
        const auto [address, offset] = waiting.pop_back_val();
        for (Use &use : address->uses()) {
            auto *user = cast<Instruction>(use.getUser());
            if (APInt step(64, 0); isa<GEPOperator>(user) && user->getType()->isPointerTy() &&
                                   cast<GEPOperator>(user)->accumulateConstantOffset(layout, step) && step.isIntN(31))
                waiting.emplace_back(user, offset + step.getSExtValue());
            else if (!(isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) ||
                     offset + layout.getTypeStoreSize(getLoadStoreType(user)) > promotion.bytes ||
                     !addField(promotion.fields, *user, offset))
                return std::nullopt;
        }
    }
    sort(promotion.fields, [](const Field &first, const Field &second) { return first.offset < second.offset; });
    return promotion;
}

/// Takes the parameters in order, for as long as registers last.
SmallVector<Promotion, 2> planPromotions(Function &function, const Costs &costs) {
    Registers arguments{costs.can.integerArguments, costs.can.vectorArguments};
    Registers results{costs.can.integerResults, costs.can.vectorResults};
    for (Type *type : function.getFunctionType()->params())
        arguments.take(type, costs);
    results.take(function.getReturnType(), costs);
    SmallVector<Promotion, 2> promotions;
    for (Argument &parameter : function.args()) {
        std::optional<Promotion> promotion = planPromotion(parameter);
        Registers argumentsLeft{arguments.integers + 1, arguments.vectors};
        Registers resultsLeft = results;
        const auto fits = [&](const Field &field) {
            // A field that is written is passed as well, but that mostly proves needless.
            return field.isWritten ? resultsLeft.take(field.type, costs) : argumentsLeft.take(field.type, costs);
        };
        if (!promotion || !all_of(promotion->fields, fits))
            continue;
        arguments = argumentsLeft;
        results = resultsLeft;
        promotions.push_back(std::move(*promotion));
    }
    return promotions;
}

/// The new function takes the other parameters and then every field. It returns a struct of the fields that are
/// written, and then the old result.
class Rewriter {
public:
    Rewriter(Function &old, ArrayRef<Promotion> promotions, const PassContext &context)
        : old(old), promotions(promotions), context(context), oldResult(old.getReturnType()) {
        for (const Argument &parameter : old.args())
            if (none_of(promotions, [&](const Promotion &each) { return each.parameter == parameter.getArgNo(); }))
                kept.push_back(parameter.getArgNo());
    }

    Function *rewriteBody() {
        SmallVector<Type *> parameters;
        SmallVector<Type *> results;
        for (const unsigned number : kept)
            parameters.push_back(old.getArg(number)->getType());
        forEachField([&](const Promotion &, const Field &field) {
            parameters.push_back(field.type);
            if (field.isWritten)
                results.push_back(field.type);
        });
        returnsFields = !results.empty();
        if (!oldResult->isVoidTy())
            results.push_back(machineType(oldResult, context.target));
        Type *result = returnsFields ? StructType::get(old.getContext(), results) : oldResult;
        Function *function = moveBody(old, FunctionType::get(result, parameters, /*isVarArg=*/false));
        for (const auto [position, number] : enumerate(kept)) {
            old.getArg(number)->replaceAllUsesWith(function->getArg(position));
            function->addParamAttrs(position, AttrBuilder(old.getContext(), old.getAttributes().getParamAttrs(number)));
            function->removeParamAttr(position, Attribute::Returned);
        }

        IRBuilder<> builder(&function->front(), function->front().begin());
        SmallVector<Value *> copies(old.arg_size());
        for (const Promotion &promotion : promotions) {
            AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), promotion.bytes));
            copy->setAlignment(old.getParamAlign(promotion.parameter).valueOrOne());
            old.getArg(promotion.parameter)->replaceAllUsesWith(copies[promotion.parameter] = copy);
        }
        builder.SetInsertPointPastAllocas(function);
        Argument *next = function->arg_begin() + kept.size();
        forEachField([&](const Promotion &promotion, const Field &field) {
            store(builder, next++, copies[promotion.parameter], field);
        });
        for (BasicBlock &block : *function)
            if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && returnsFields)
                rewriteReturn(*exit, copies);
        return function;
    }

    void rewriteCall(CallInst &call, Function &function) const {
        IRBuilder<> builder(&call);
        SmallVector<Value *> arguments;
        for (const unsigned number : kept)
            arguments.push_back(call.getArgOperand(number));
        forEachField([&](const Promotion &promotion, const Field &field) {
            arguments.push_back(load(builder, call.getArgOperand(promotion.parameter), field));
        });
        CallInst *replacement = builder.CreateCall(&function, arguments);
        replacement->setCallingConv(call.getCallingConv());
        unsigned position = 0;
        forEachField([&](const Promotion &promotion, const Field &field) {
            if (field.isWritten)
                store(builder, builder.CreateExtractValue(replacement, position++),
                      call.getArgOperand(promotion.parameter), field);
        });
        if (!oldResult->isVoidTy())
            call.replaceAllUsesWith(
                returnsFields ? fromMachineForm(builder, builder.CreateExtractValue(replacement, position), oldResult)
                              : replacement);
        context.remark(call, ArgumentsPromoted);
        call.eraseFromParent();
    }

private:
    void forEachField(function_ref<void(const Promotion &, const Field &)> visit) const {
        for (const Promotion &promotion : promotions)
            for (const Field &field : promotion.fields)
                visit(promotion, field);
    }

    static Value *load(IRBuilderBase &builder, Value *object, const Field &field) {
        return builder.CreateAlignedLoad(field.type, offsetBy(builder, object, field.offset), Align(1));
    }

    static void store(IRBuilderBase &builder, Value *value, Value *object, const Field &field) {
        builder.CreateAlignedStore(value, offsetBy(builder, object, field.offset), Align(1));
    }

    void rewriteReturn(ReturnInst &exit, ArrayRef<Value *> copies) const {
        IRBuilder<> builder(&exit);
        SmallVector<Value *> values;
        forEachField([&](const Promotion &promotion, const Field &field) {
            if (field.isWritten)
                values.push_back(load(builder, copies[promotion.parameter], field));
        });
        if (Value *result = exit.getReturnValue())
            values.push_back(toMachineForm(builder, result, context.target));
        builder.CreateAggregateRet(values.data(), values.size());
        exit.eraseFromParent();
    }

    Function &old;
    const ArrayRef<Promotion> promotions;
    const PassContext &context;
    Type *const oldResult;
    SmallVector<unsigned> kept;
    bool returnsFields = false;
};

} // namespace

bool promoteArguments(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    SmallPtrSet<Function *, 8> haveNewLoads;
    const auto promoteVariables = [&](Function &function) {
        ofFunctions.invalidate(function, PreservedAnalyses::none());
        ofFunctions.invalidate(function, SROAPass(SROAOptions::ModifyCFG).run(function, ofFunctions));
    };
    bool changed = false;
    const SmallVector<Function *> functions = callersFirst(module);
    for (Function *old : reverse(functions)) {
        if (haveNewLoads.erase(old))
            promoteVariables(*old);
        if (!old->hasLocalLinkage() || old->hasAddressTaken() || old->hasOptSize())
            continue;
        const SmallVector<Promotion, 2> promotions = planPromotions(*old, Costs(context));
        if (promotions.empty())
            continue;
        ofFunctions.clear(*old, old->getName());
        Rewriter rewriter(*old, promotions, context);
        Function *function = rewriter.rewriteBody();
        for (User *call : make_early_inc_range(old->users())) {
            haveNewLoads.insert(cast<CallInst>(call)->getFunction());
            rewriter.rewriteCall(*cast<CallInst>(call), *function);
        }
        old->eraseFromParent();
        promoteVariables(*function);
        changed = true;
    }
    if (!changed)
        return false;
    // Constants and undefined fields now reach the callees, and many of those no longer touch memory.
    analyses.invalidate(module, PreservedAnalyses::none());
    ModulePassManager tidy;
    tidy.addPass(IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
    tidy.addPass(DeadArgumentEliminationPass());
    tidy.addPass(createModuleToPostOrderCGSCCPassAdaptor(PostOrderFunctionAttrsPass()));
    tidy.run(module, analyses);
    for_each(module, letLocalsBeRead);
    return true;
}

} // namespace weft::transform::calls
