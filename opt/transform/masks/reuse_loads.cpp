// reuse-loads: gives a masked load or a gather the value of an earlier access to the same addresses under a wider mask.
//
//     x = load p;  if (x < least) least = masked_load(p, m)   =>   ...  least = x
//
// LLVM does this only where the two masks are the same value.
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/MemorySSA.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

/// A budget for compile time.
constexpr unsigned kMostCandidates = 4;

} // namespace

bool reuseLoads(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    DenseMap<std::pair<Value *, Type *>, SmallVector<Instruction *, 2>> earlier;
    SmallVector<std::pair<Access, Instruction *>> reused;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
        for (Instruction &instruction : *block) {
            const std::optional<Access> access = Access::of(&instruction);
            Value *address = access ? access->address() : getLoadStorePointerOperand(&instruction);
            // Of the lanes of a scatter that have one address, only the last leaves its value.
            if (!address || instruction.isVolatile() || instruction.isAtomic() ||
                !accessType(instruction)->isVectorTy() || (access && access->isIndexed() && access->isStore()))
                continue;
            SmallVector<Instruction *, 2> &candidates = earlier[{address, accessType(instruction)}];
            const auto covers = [&](Instruction *source) {
                Value *mask = accessMask(source);
                if (!dominators.dominates(source, &instruction) ||
                    (mask && !get<KnownMasks>(function, analyses).isSubset(access->mask(), mask)))
                    return false;
                MemorySSA &memory = analyses.getResult<MemorySSAAnalysis>(function).getMSSA();
                return memory.dominates(memory.getWalker()->getClobberingMemoryAccess(&instruction),
                                        memory.getMemoryAccess(source));
            };
            const auto recent = ArrayRef(candidates).take_back(access && !access->isStore() ? kMostCandidates : 0);
            if (const auto *source = find_if(recent, covers); source != recent.end())
                reused.emplace_back(*access, *source);
            else
                candidates.push_back(&instruction);
        }
    }
    Replacements replacements;
    for (const auto &[load, source] : reused) {
        Value *value = source->getType()->isVoidTy() ? storedValue(*source) : source;
        replacements.replace(load, accessMask(value) ? value : IRBuilder<>(load.call).CreateFreeze(value));
    }
    return replacements.any();
}

} // namespace weft::transform::masks
