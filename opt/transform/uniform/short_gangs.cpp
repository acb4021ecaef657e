// scalarise-short-gangs: makes uniform a loop around a `foreach` of a few elements, so that it can be vectorised.
//
//     for (uniform int i ...)                          for (uniform int i ...) {
//         foreach (c = 0 ... 2)                  =>        out[2*i] = f(in[4*i]);  out[2*i + 1] = f(in[4*i + 1])
//             out[2*i + c] = f(in[4*i + c])            }
#include "opt/analysis/cost.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/uniform/passes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::uniform {

using namespace llvm;

namespace {

/// With more than these, a gang's own vectors are full enough.
constexpr unsigned kMostLanes = 3;
constexpr unsigned kMostBytes = 8;

/// Whether every vector in `block` goes lane by lane from loads to stores under one constant mask with few lanes on,
/// and scalars would do little harm if the loop were not vectorised after all.
bool hasOnlyShortGangs(BasicBlock &block, const Costs &costs) {
    Value *mask = nullptr;
    double cost = 0;
    unsigned narrowest = 8;
    // LLVM's `isUsedOutsideOfBlock` does not count a phi of the next block.
    const auto isElsewhere = [&](const User *user) { return cast<Instruction>(user)->getParent() != &block; };
    for (Instruction &instruction : block) {
        if (instruction.getType()->isVectorTy() && any_of(instruction.users(), isElsewhere))
            return false;
        if (const std::optional<Access> access = Access::of(&instruction)) {
            if (access->isIndexed() || !isa<Constant>(access->mask()) || (mask && mask != access->mask()))
                return false;
            mask = access->mask();
            narrowest = std::min(narrowest, access->elementBytes());
        } else if (instruction.getType()->isVectorTy()) {
            const bool isSplat = getSplatValue(&instruction) ||
                                 (isa<InsertElementInst>(instruction) && all_of(instruction.users(), getSplatValue));
            if ((!isSplat && !hasScalarForm(instruction)) || isa<PHINode>(instruction))
                return false;
            cost += costs.of(instruction).cost;
        } else if (any_of(instruction.operand_values(),
                          [](const Value *operand) { return operand->getType()->isVectorTy(); })) {
            return false;
        }
    }
    const unsigned lanes = mask ? possiblyDemandedEltsInMask(mask).popcount() : 0;
    return lanes != 0 && lanes <= kMostLanes && lanes * narrowest <= kMostBytes &&
           (lanes - 1) * cost <= 2 * costs.model.branch;
}

void scalarise(BasicBlock &block) {
    const auto accesses = make_filter_range(block, [](Instruction &instruction) { return accessMask(&instruction); });
    const APInt on = possiblyDemandedEltsInMask(accessMask(&*accesses.begin()));
    DenseMap<std::pair<Value *, unsigned>, Value *> scalars;
    SmallVector<Instruction *> replaced;
    for (Instruction &instruction : block) {
        const std::optional<Access> access = Access::of(&instruction);
        if (!access && !hasScalarForm(instruction))
            continue;
        IRBuilder<> builder(&instruction);
        for (const unsigned lane : make_filter_range(seq(on.getBitWidth()), [&](unsigned each) { return on[each]; })) {
            const auto scalarOf = [&](Value *value) {
                if (!value->getType()->isVectorTy())
                    return value;
                Value *found = scalars.lookup({value, lane});
                found = found ? found : getSplatValue(value);
                return found ? found : builder.CreateExtractElement(value, lane);
            };
            Value *address = access ? offsetBy(builder, access->address(), lane * access->elementBytes()) : nullptr;
            Value *scalar =
                !access ? createScalarForm(builder, instruction, scalarOf)
                : access->isStore()
                    ? static_cast<Value *>(builder.CreateAlignedStore(scalarOf(access->stored()), address, Align(1)))
                    : builder.CreateAlignedLoad(access->type()->getElementType(), address, Align(1));
            scalars[{&instruction, lane}] = scalar;
        }
        replaced.push_back(&instruction);
    }
    for (Instruction *instruction : reverse(replaced))
        instruction->eraseFromParent();
}

} // namespace

bool scalariseShortGangs(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    bool changed = false;
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
        if (loop->getNumBlocks() != 1 || function.hasOptSize() ||
            !hasOnlyShortGangs(*loop->getHeader(), Costs(context)))
            continue;
        scalarise(*loop->getHeader());
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::uniform
