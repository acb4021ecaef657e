// keep-blends: keeps the back end from making a masked store of a load, a blend and a store.
//
//     store (select m, v, load p), p   =>   store (select m, v, load volatile p), p
//
// The three take two cycles. The masked store takes more than ten on a Zen 3. Even where it is quick, as with AVX-512,
// a later load of the variable waits longer for it.
#include "opt/lower/x86/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::lower::x86 {

using namespace llvm;
using namespace llvm::PatternMatch;

bool keepBlends(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    if (!context.target.has("avx"))
        return false;
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        auto *store = dyn_cast<StoreInst>(&instruction);
        auto *blend = store ? dyn_cast<SelectInst>(store->getValueOperand()) : nullptr;
        if (!blend || !blend->getCondition()->getType()->isVectorTy())
            continue;
        for (Value *side : {blend->getTrueValue(), blend->getFalseValue()}) {
            if (match(side, m_Load(m_Specific(store->getPointerOperand())))) {
                cast<LoadInst>(side)->setVolatile(true);
                changed = true;
            }
        }
    }
    return changed;
}

} // namespace weft::lower::x86
