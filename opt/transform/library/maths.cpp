// Expands `exp`, `log`, `log10`, `pow` and the reduction of angles, whose algorithms are written in the library.
//
//     %y = __ispc_exp(%x, @implementation)  =>  the body of @implementation, on freeze(%x)
//
// The body branches on tests over all lanes, and lanes that are off may hold poison; hence the freeze.
#include "opt/ir/expansion.h"
#include "opt/transform/library/lockstep.h"
#include "opt/transform/library/passes.h"

#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::transform::library {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(
    MathsBuiltinNeedsFunction, Error,
    "the last argument of '__ispc_{0}' must name another function that this file defines; call '{0}' instead",
    StringRef);

bool isMaths(Builtin builtin) {
    return is_contained({Builtin::Exp, Builtin::Log, Builtin::Log10, Builtin::Pow, Builtin::ReduceAngle}, builtin);
}

/// The function that `call` names, if it takes the call's operands and at most a mask besides.
Function *implementationOf(CallInst &call) {
    const unsigned count = call.arg_size() - 1;
    auto *function = dyn_cast<Function>(call.getArgOperand(count));
    if (!function || function->isDeclaration() || function == call.getFunction() || function->arg_size() < count ||
        function->getReturnType() != call.getType())
        return nullptr;
    const auto takesOperand = [&](const Argument &parameter) {
        return parameter.getType() == call.getArgOperand(parameter.getArgNo())->getType();
    };
    return all_of(ArrayRef(function->arg_begin(), count), takesOperand) ? function : nullptr;
}

CallInst *callDirectly(IRBuilderBase &builder, CallInst &call, Function &implementation) {
    SmallVector<Value *> arguments;
    for (Value *operand : drop_end(call.args()))
        arguments.push_back(isa<Constant>(operand) ? operand : builder.CreateFreeze(operand));
    for (const Argument &mask : drop_begin(implementation.args(), arguments.size()))
        arguments.push_back(Constant::getAllOnesValue(mask.getType()));
    CallInst *direct = builder.CreateCall(&implementation, arguments);
    direct->setCallingConv(implementation.getCallingConv());
    return direct;
}

} // namespace

bool expandMaths(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    SmallVector<CallInst *> calls;
    const auto expand = [&](IRBuilderBase &builder, CallInst &call, Builtin builtin, const PassContext &) -> Value * {
        if (builtin == Builtin::OneWhereOff)
            return builder.CreateSelect(call.getArgOperand(1), call.getArgOperand(0),
                                        ConstantFP::get(call.getType(), 1));
        if (!isMaths(builtin))
            return nullptr;
        Function *implementation = implementationOf(call);
        if (!implementation) {
            context.report(call, MathsBuiltinNeedsFunction, infoOf(builtin).spelling);
            return nullptr;
        }
        return calls.emplace_back(callDirectly(builder, call, *implementation));
    };
    for (Function &function : module)
        replaceBuiltinCalls(function, context, expand);

    // The short vectors of a uniform implementation would keep the loops that call it from being vectorised.
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    SmallPtrSet<Function *, 4> scalarised;
    for (CallInst *call : calls)
        if (Function *callee = call->getCalledFunction(); context.settings.optLevel >= 2 &&
                                                          !call->getArgOperand(0)->getType()->isVectorTy() &&
                                                          scalarised.insert(callee).second)
            ofFunctions.invalidate(*callee, ScalarizerPass().run(*callee, ofFunctions));

    if (context.settings.optLevel >= 2)
        joinCalls(calls, Costs(context));
    // Last first, because inlining moves the rest of the block.
    for (CallInst *call : reverse(calls)) {
        InlineFunctionInfo info;
        InlineFunction(*call, info);
    }
    return !calls.empty();
}

} // namespace weft::transform::library
