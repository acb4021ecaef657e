// zero-undefined: starts with zero each varying floating-point variable that the program leaves unset.
//
//     phi [undef], [x]   =>   phi [0.0], [x]
//
// Lanes that are off still compute. What a register last held is often a small integer, which as a float is a denormal,
// and arithmetic on one can take a hundred cycles.
#include "opt/lower/passes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace weft::lower {

using namespace llvm;

bool zeroUndefined(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (BasicBlock &block : function) {
        for (PHINode &phi : block.phis()) {
            if (!phi.getType()->isVectorTy() || !phi.getType()->isFPOrFPVectorTy())
                continue;
            for (Use &incoming : phi.incoming_values()) {
                if (isa<UndefValue>(incoming)) {
                    incoming.set(Constant::getNullValue(phi.getType()));
                    changed = true;
                }
            }
        }
    }
    return changed;
}

} // namespace weft::lower
