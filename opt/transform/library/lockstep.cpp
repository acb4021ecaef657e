#include "opt/transform/library/lockstep.h"

#include "opt/ir/control_flow.h"
#include "opt/ir/masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <deque>

namespace weft::transform::library {

using namespace llvm;

namespace {

/// About how many values a maths function keeps at once.
constexpr unsigned kLiveValues = 5;
constexpr unsigned kMostCalls = 4;
/// The instructions between two calls. Any further apart, their results would wait too long in registers.
constexpr unsigned kFurthest = 80;

/// Builds a function that takes the first parameter of `single` several times and its others once, and returns an
/// array.
class Zipper {
public:
    Zipper(Function &single, unsigned count) : single(single), copies(count) {}

    /// Fails if the copies could take different paths.
    Function *run() {
        SmallVector<Type *> parameters(copies.size() - 1, single.getArg(0)->getType());
        append_range(parameters, single.getFunctionType()->params());
        Function *joined = Function::Create(
            FunctionType::get(ArrayType::get(single.getReturnType(), copies.size()), parameters, false),
            GlobalValue::InternalLinkage, single.getName() + "." + Twine(copies.size()), single.getParent());
        const ReversePostOrderTraversal<Function *> blocks(&single);
        for (auto [number, copy] : enumerate(copies))
            for (Argument &parameter : single.args())
                copy[&parameter] =
                    joined->getArg(parameter.getArgNo() == 0 ? number : parameter.getArgNo() + copies.size() - 1);
        for (BasicBlock *block : blocks)
            share(block, BasicBlock::Create(single.getContext(), block->getName(), joined));
        const bool isWhole = all_of(blocks, [&](BasicBlock *block) { return copyBlock(*block); });
        if (!isWhole) {
            joined->eraseFromParent();
            return nullptr;
        }
        for (const auto &[phi, copy] : phis)
            RemapInstruction(phi, *copy, kFlags);
        return joined;
    }

private:
    static constexpr RemapFlags kFlags = RF_NoModuleLevelChanges;

    void share(Value *original, Value *value) {
        for (ValueToValueMapTy &copy : copies)
            copy[original] = value;
    }

    bool isShared(Instruction &instruction) {
        return !isa<PHINode, AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
               all_of(instruction.operand_values(), [&](Value *operand) {
                   return isa<Constant>(operand) || copies[0].lookup(operand) == copies[1].lookup(operand);
               });
    }

    Instruction *emit(IRBuilderBase &builder, Instruction &instruction, ValueToValueMapTy &copy) {
        Instruction *clone = builder.Insert(instruction.clone());
        if (isa<PHINode>(clone))
            phis.emplace_back(clone, &copy);
        else
            RemapInstruction(clone, copy, kFlags);
        copy[&instruction] = clone;
        return clone;
    }

    bool copyBlock(BasicBlock &block) {
        IRBuilder<> builder(cast<BasicBlock>(copies[0][&block]));
        for (Instruction &instruction : drop_end(block)) {
            if (isShared(instruction))
                share(&instruction, emit(builder, instruction, copies[0]));
            else
                for (ValueToValueMapTy &copy : copies)
                    emit(builder, instruction, copy);
        }
        Instruction &last = *block.getTerminator();
        SmallVector<Value *> values;
        const auto collect = [&](Value *value) {
            for (ValueToValueMapTy &copy : copies)
                values.push_back(MapValue(value, copy, kFlags));
        };
        if (isa<ReturnInst>(last)) {
            collect(last.getOperand(0));
            builder.CreateAggregateRet(values.data(), values.size());
            return true;
        }
        if (isShared(last))
            return emit(builder, last, copies[0]) != nullptr;
        const std::optional<AnyBranch> branch = matchAnyBranch(&last);
        if (!branch || !isRareBlock(*branch->ifAny))
            return false;
        collect(branch->mask);
        builder.CreateCondBr(createAnyTest(builder, builder.CreateOr(values)),
                             cast<BasicBlock>(copies[0][branch->ifAny]), cast<BasicBlock>(copies[0][branch->ifNone]),
                             likelyWeights(block.getContext(), /*isFirst=*/false));
        return true;
    }

    Function &single;
    std::deque<ValueToValueMapTy> copies;
    SmallVector<std::pair<Instruction *, ValueToValueMapTy *>> phis;
};

/// Moves to before `place` what `value` needs from after it in its block, unless that includes one of `group`.
bool hoistAbove(Value *value, ArrayRef<CallInst *> group, bool mayMoveLoads) {
    CallInst *place = group.front();
    SmallSetVector<Instruction *, 16> needed;
    const auto need = [&](Value *operand) {
        if (auto *step = dyn_cast<Instruction>(operand);
            step && step->getParent() == place->getParent() && !step->comesBefore(place))
            needed.insert(step);
    };
    need(value);
    for (size_t next = 0; next < needed.size();) {
        Instruction *step = needed[next++];
        if (is_contained(group, step) || step->mayHaveSideEffects() || (step->mayReadFromMemory() && !mayMoveLoads))
            return false;
        for_each(step->operand_values(), need);
    }
    SmallVector<Instruction *, 16> inOrder = needed.takeVector();
    sort(inOrder, [](const Instruction *first, const Instruction *second) { return first->comesBefore(second); });
    for (Instruction *step : inOrder)
        step->moveBefore(place->getIterator());
    return true;
}

bool differOnlyInFirst(const CallInst &first, const CallInst &second) {
    const auto thawed = [](Value *value) {
        return isa<FreezeInst>(value) ? cast<FreezeInst>(value)->getOperand(0) : value;
    };
    return first.getCalledFunction() == second.getCalledFunction() &&
           all_of(drop_begin(zip(first.args(), second.args())),
                  [&](const auto &pair) { return thawed(std::get<0>(pair)) == thawed(std::get<1>(pair)); });
}

/// `first`, and later calls of the same function whose arguments have been moved to before it.
SmallVector<CallInst *, kMostCalls> gather(CallInst &first, unsigned most, const SmallPtrSetImpl<CallInst *> &waiting) {
    SmallVector<CallInst *, kMostCalls> group{&first};
    bool mayMoveLoads = true;
    unsigned distance = 0;
    for (Instruction *next = first.getNextNode(); next && group.size() < most && ++distance <= kFurthest;
         next = next->getNextNode()) {
        auto *call = dyn_cast<CallInst>(next);
        if (!call || !waiting.contains(call)) {
            if (!next->willReturn())
                break;
            mayMoveLoads &= !next->mayWriteToMemory();
        } else if (differOnlyInFirst(first, *call) && hoistAbove(call->getArgOperand(0), group, mayMoveLoads)) {
            group.push_back(call);
            distance = 0;
        }
    }
    return group;
}

} // namespace

void joinCalls(SmallVectorImpl<CallInst *> &calls, const Costs &costs) {
    SmallPtrSet<CallInst *, 16> waiting(from_range, calls);
    DenseMap<std::pair<Function *, unsigned>, Function *> zipped;
    SmallVector<CallInst *> left;
    for (CallInst *first : calls) {
        if (!waiting.erase(first))
            continue;
        left.push_back(first);
        Type *type = first->getArgOperand(0)->getType();
        if (!type->isVectorTy() || first->getFunction()->hasOptSize())
            continue;
        const auto group =
            gather(*first, std::min(kMostCalls, costs.can.vectorRegisters / (kLiveValues * costs.registersFor(type))),
                   waiting);
        if (group.size() == 1)
            continue;
        const auto [known, isNew] = zipped.try_emplace({first->getCalledFunction(), group.size()});
        if (isNew)
            known->second = Zipper(*first->getCalledFunction(), group.size()).run();
        if (!known->second)
            continue;
        SmallVector<Value *> arguments;
        for (const CallInst *call : group)
            arguments.push_back(call->getArgOperand(0));
        append_range(arguments, drop_begin(first->args()));
        IRBuilder<> builder(first);
        CallInst *joined = left.back() = builder.CreateCall(known->second, arguments);
        for (const auto [number, call] : enumerate(group))
            call->replaceAllUsesWith(builder.CreateExtractValue(joined, number));
        for (CallInst *call : group) {
            waiting.erase(call);
            call->eraseFromParent();
        }
    }
    calls = std::move(left);
}

} // namespace weft::transform::library
