// inline-formulas: marks for inlining each function that is only a short formula, such as an operator on vectors.
//
// Products are fused with their sums before the ordinary inliner runs, since that decides call by call and may treat
// the whole gangs of a `foreach` and its tail differently. This choice depends on the callee alone.
#include "builtins/calls.h"
#include "opt/transform/calls/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>

namespace weft::transform::calls {

using namespace llvm;

namespace {

/// The most operations in a formula, and the most instructions with those that only move its values.
constexpr unsigned kMostOperations = 32;
constexpr unsigned kMostInstructions = 200;

struct Formula {
    unsigned operations = 0;
    unsigned instructions = 0;
};

/// What `function` adds to a caller, if it has no branch and calls nothing but builtins and other `formulas`.
std::optional<Formula> asFormula(Function &function, const DenseMap<Function *, Formula> &formulas) {
    Formula formula;
    for (Instruction &instruction : instructions(function)) {
        if (instruction.isTerminator() && instruction.getNumSuccessors() > 1)
            return std::nullopt;
        Formula part{isa<BinaryOperator, CmpInst, IntrinsicInst>(instruction) && !isa<MemIntrinsic>(instruction), 1};
        if (auto *call = dyn_cast<CallInst>(&instruction); call && !isa<IntrinsicInst>(call) && !builtinOf(call)) {
            const auto callee = formulas.find(call->getCalledFunction());
            if (callee == formulas.end())
                return std::nullopt;
            part = callee->second;
        }
        formula = {formula.operations + part.operations, formula.instructions + part.instructions};
        if (formula.operations > kMostOperations || formula.instructions > kMostInstructions)
            return std::nullopt;
    }
    return formula;
}

} // namespace

bool inlineFormulas(Module &module, ModuleAnalysisManager &analyses, const PassContext &) {
    DenseMap<Function *, Formula> formulas;
    for (const CallGraphNode *node : post_order(&analyses.getResult<CallGraphAnalysis>(module))) {
        Function *function = node->getFunction();
        if (!function || !function->hasLocalLinkage() || function->hasFnAttribute(Attribute::NoInline))
            continue;
        if (const std::optional<Formula> formula = asFormula(*function, formulas)) {
            formulas[function] = *formula;
            function->addFnAttr(Attribute::AlwaysInline);
        }
    }
    return false;
}

} // namespace weft::transform::calls
