#include "opt/analysis/repeated_lanes.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace weft::analysis {

using namespace llvm;

namespace {

/// 0 for a scalar.
unsigned lanesIn(const Value *value) {
    const Type *type = value->getType();
    const auto *vector = dyn_cast<FixedVectorType>(type->isArrayTy() ? type->getArrayElementType() : type);
    return vector ? vector->getNumElements() : 0;
}

/// Lanes repeat where their keys are equal.
template <typename Function> Repeats byKey(unsigned lanes, Function keyOf) {
    const auto keys = to_vector<16>(map_range(seq(lanes), keyOf));
    return to_vector<16>(map_range(keys, [&](const auto &key) -> int { return find(keys, key) - keys.begin(); }));
}

Repeats allDifferent(unsigned lanes) {
    return to_vector<16>(seq<int>(lanes));
}

} // namespace

Repeats intersect(const Repeats &first, const Repeats &second) {
    return first == second ? first
                           : byKey(first.size(), [&](unsigned lane) { return std::pair(first[lane], second[lane]); });
}

RepeatedLanes::RepeatedLanes(Function &function) {
    SetVector<Instruction *> waiting;
    for (BasicBlock &block : reverse(function)) {
        for (Instruction &instruction : reverse(block)) {
            if (const unsigned lanes = lanesIn(&instruction)) {
                known[&instruction] = Repeats(lanes, 0);
                waiting.insert(&instruction);
            }
        }
    }
    while (!waiting.empty()) {
        Instruction *next = waiting.pop_back_val();
        Repeats repeats = intersect(compute(*next), known[next]);
        if (std::exchange(known[next], repeats) == repeats)
            continue;
        for (User *user : next->users())
            if (known.contains(user))
                waiting.insert(cast<Instruction>(user));
    }
}

Repeats RepeatedLanes::of(Value *value) const {
    if (auto *constant = dyn_cast<Constant>(value);
        constant && !isa<ConstantExpr>(value) && value->getType()->isVectorTy())
        return byKey(lanesIn(value), [&](unsigned lane) { return constant->getAggregateElement(lane); });
    const auto found = known.find(value);
    return found == known.end() ? allDifferent(lanesIn(value)) : found->second;
}

Repeats RepeatedLanes::compute(Instruction &instruction) const {
    const unsigned lanes = lanesIn(&instruction);
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
        Repeats sources = of(shuffle->getOperand(0));
        const int length = sources.size();
        for (const int lane : of(shuffle->getOperand(1)))
            sources.push_back(length + lane);
        return byKey(lanes, [&](unsigned lane) {
            const int source = shuffle->getMaskValue(lane);
            return source < 0 ? source : sources[source];
        });
    }
    if (!isa<PHINode, ExtractValueInst>(instruction) && !isLaneWise(instruction) &&
        builtinOf(&instruction) != Builtin::Gather)
        return allDifferent(lanes);
    Repeats repeats(lanes, 0);
    for (Value *operand : instruction.operand_values()) {
        if (lanesIn(operand) == lanes)
            repeats = intersect(repeats, of(operand));
        else if (lanesIn(operand) != 0 || operand->getType()->isAggregateType())
            return allDifferent(lanes);
    }
    return repeats;
}

} // namespace weft::analysis
