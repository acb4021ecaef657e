// promote-variables: at -O0, moves variables to registers unless a debugger is to watch them.
//
// A function that uses tiles is promoted even then, because its tile numbers must turn out to be constants.
#include "builtins/calls.h"
#include "opt/transform/memory/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/SROA.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

bool usesTiles(const Instruction &instruction) {
    const std::optional<Builtin> builtin = builtinOf(&instruction);
    return builtin && infoOf(*builtin).family == Family::Tile;
}

} // namespace

bool promoteVariables(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (context.settings.debugInfo && none_of(instructions(function), usesTiles))
        return false;
    return !SROAPass(SROAOptions::PreserveCFG).run(function, analyses).areAllPreserved();
}

} // namespace weft::transform::memory
