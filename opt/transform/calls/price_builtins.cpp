// price-builtins: tells LLVM's inliner what each builtin costs.
//
// Left alone, it takes a blend for a real call, and a masked store for an escape of the variable. It would then decline
// just those functions that gain most: the ones that work on their caller's variables through references.
#include "opt/analysis/cost.h"
#include "opt/transform/calls/passes.h"

#include <llvm/Analysis/InlineCost.h>

namespace weft::transform::calls {

using namespace llvm;

bool priceBuiltins(Module &module, ModuleAnalysisManager &, const PassContext &context) {
    for (Function &function : module) {
        const std::optional<Builtin> builtin = builtinOf(&function);
        if (!builtin)
            continue;
        // Most masked accesses and gathers become a plain load or store once they have been inlined and shaped.
        const unsigned slots =
            infoOf(*builtin).effects == Effects::Pure ? std::lround(Costs(context).of(*builtin).cost) : 1;
        function.addFnAttr("call-inline-cost", std::to_string(slots * InlineConstants::getInstrCost()));
    }
    return false;
}

} // namespace weft::transform::calls
