// index-lanes: takes one lane's index out of a vector, in place of its whole address.
//
//     extractelement (p + 4*k), lane   =>   p + 4 * (extractelement k, lane)
//
// That moves half the data. And AMD's cores take successive accesses through one register, as in `incl (%r8)`, to
// meet at one address, and recover slowly when a move from a vector has changed it.
#include "opt/analysis/indexing.h"
#include "opt/ir/vectors.h"
#include "opt/lower/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::lower {

using namespace llvm;
using namespace llvm::PatternMatch;

bool indexLanes(Function &function, FunctionAnalysisManager &, const PassContext &) {
    Ranges ranges;
    // For each vector of addresses: its indexing, and its indices as scalars once one is wanted by a constant.
    DenseMap<Value *, std::pair<Indexing, SmallVector<Value *>>> known;
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &address : instructions(function)) {
        Value *vector = nullptr, *lane = nullptr;
        if (!address.getType()->isPointerTy() ||
            (!match(&address, m_ExtractElt(m_Value(vector), m_Value(lane))) &&
             !match(&address, m_IntToPtr(m_ExtractElt(m_PtrToInt(m_Value(vector)), m_Value(lane))))))
            continue;
        auto *step = dyn_cast<GetElementPtrInst>(vector);
        if (!step)
            continue;
        const auto [entry, isNew] = known.try_emplace(step);
        auto &[indexing, scalars] = entry->second;
        IRBuilder<> builder(step->getNextNode());
        if (isNew)
            indexing = emitIndexing(builder, step, ranges, /*machineScale=*/false);
        builder.SetInsertPoint(&address);
        const auto *number = dyn_cast<ConstantInt>(lane);
        const bool isFixed =
            number && number->getValue().ult(lanesOf(step)) && step->getParent() == address.getParent();
        if (isFixed && scalars.empty())
            scalars = emitScalarIndices(builder, indexing.index);
        address.replaceAllUsesWith(emitLaneAddress(builder, indexing,
                                                   isFixed ? scalars[number->getZExtValue()]
                                                           : builder.CreateExtractElement(indexing.index, lane)));
        replaced.emplace_back(&address);
    }
    return RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace weft::lower
