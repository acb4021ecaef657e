// inline-hot-calls: marks for inlining the calls that the whole gangs of a `foreach` make, with all that they call.
//
// The callee's structs then stay in registers, and the loop can be interleaved. The tail of the `foreach` has the same
// calls, so LLVM's inliner never sees a callee as having one caller.
#include "builtins/calls.h"
#include "opt/transform/calls/passes.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

/// A budget for the size of a loop with all its calls inlined. It counts operations, since SROA will remove most loads,
/// stores and copies.
constexpr unsigned kMostOperations = 900;

struct Flattening {
    /// Fails if a call would stay, or if the budget runs out, as it does on recursion.
    bool add(BasicBlock &block) {
        for (Instruction &instruction : block) {
            operations += isa<BinaryOperator, CmpInst, CallInst>(instruction) &&
                          !isa<MemIntrinsic, LifetimeIntrinsic>(instruction);
            if (operations > kMostOperations)
                return false;
            auto *call = dyn_cast<CallInst>(&instruction);
            if (!call || isa<IntrinsicInst>(call) || builtinOf(call) || call->doesNotAccessMemory())
                continue;
            Function *callee = call->getCalledFunction();
            if (!callee || callee->isDeclaration() || call->isNoInline())
                return false;
            calls.push_back(call);
            if (!all_of(*callee, [&](BasicBlock &inner) { return add(inner); }))
                return false;
        }
        return true;
    }

    unsigned operations = 0;
    SmallVector<CallInst *> calls;
};

} // namespace

bool inlineHotCalls(Module &module, ModuleAnalysisManager &analyses, const PassContext &) {
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    for (Function &function : module) {
        if (function.isDeclaration() || function.hasOptSize())
            continue;
        for (const Loop *loop : ofFunctions.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
            Flattening flattening;
            if (getBooleanLoopAttribute(loop, kForeachLoop) &&
                all_of(loop->blocks(), [&](BasicBlock *block) { return flattening.add(*block); }))
                for (CallInst *call : flattening.calls)
                    call->addFnAttr(Attribute::AlwaysInline);
        }
    }
    return false;
}

} // namespace weft::transform::calls
