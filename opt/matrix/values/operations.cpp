#include "opt/matrix/values/operations.h"

#include "builtins/calls.h"
#include "opt/matrix/vector/batches.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>

namespace weft::matrix {

using namespace llvm;

Operations::Operations(Function &function, const ProductPlan &plan, const Aliasing &aliasing, const Target &target)
    : aliasing(aliasing) {
    for (const auto &[mad, step] : plan.immediate)
        steps[mad] = &step;
    for (const Batch &batch : plan.batches) {
        for (const Step &step : batch.steps) {
            steps[step.mad] = &step;
            ofBatches.insert(step.mad);
        }
        ofBatches.insert_range(std::array{batch.fill, batch.store});
    }
    for (Instruction &instruction : instructions(function))
        if (isForeign(instruction))
            for (const MatrixAccess &access : accessesOf(instruction))
                pinned.insert(access.matrix.home);
    for (const Batch &batch : plan.batches)
        if (batch.reader && aliasing.isVariable(matrixOf(batch.firstMad()).home) && !isForeign(*batch.reader) &&
            !accessesOf(*batch.reader).empty() && canEndInKernel(target, batch))
            ended[batch.reader].push_back(&batch);
    findLiveVariables(function);
}

ArrayRef<const Batch *> Operations::batchesEndedBy(const Instruction &operation) const {
    const auto found = ended.find(&operation);
    return found == ended.end() ? ArrayRef<const Batch *>() : found->second;
}

CallInst *Operations::loadFor(const Instruction &operation, const MatrixAccess &access) const {
    const Step *step = access.operand == 0 ? nullptr : steps.lookup(&operation);
    return step ? step->sourceOf(static_cast<Operand>(access.operand / kMatrixOperands)).load : nullptr;
}

SmallVector<MatrixAccess, 4> Operations::accessesOf(Instruction &operation) const {
    auto accesses = aliasing.accessesOf(operation);
    erase_if(accesses,
             [&](const MatrixAccess &access) { return isNoModRef(access.effect) || loadFor(operation, access); });
    return accesses;
}

bool Operations::isForeign(const Instruction &operation) const {
    return ofBatches.contains(&operation) || builtinOf(&operation) == Builtin::MatrixGet ||
           builtinOf(&operation) == Builtin::MatrixSet;
}

bool Operations::isLiveAfter(Value *variable, const Instruction &operation) const {
    return liveAfter.at(&operation).test(indexOf(variable));
}

bool Operations::isLiveInto(Value *variable, const BasicBlock &block) const {
    return liveIn.at(&block).test(indexOf(variable));
}

unsigned Operations::indexOf(Value *variable) const {
    return aliasing.variables.find(variable) - aliasing.variables.begin();
}

void Operations::findLiveVariables(Function &function) {
    for (bool changed = true; std::exchange(changed, false);)
        for (BasicBlock *block : post_order(&function)) {
            BitVector live(aliasing.variables.size());
            for (const BasicBlock *next : successors(block))
                live |= liveIn[next];
            for (Instruction &instruction : reverse(*block))
                for (const auto [index, access] : enumerate(accessesOf(instruction))) {
                    if (index == 0)
                        liveAfter[&instruction] = live;
                    if (aliasing.isVariable(access.matrix.home))
                        live[indexOf(access.matrix.home)] = isRefSet(access.effect);
                }
            changed |= std::exchange(liveIn[block], live) != live;
        }
}

} // namespace weft::matrix
