// align-spills: aligns the stack frame of a function that is likely to spill vector registers.
//
// The stack is aligned to 16 bytes. LLVM finds that it has to spill only when it is too late to set a frame pointer
// aside, and then uses the slots as they lie: depending on the caller, half of them or all straddle two cache lines.
#include "opt/analysis/cost.h"
#include "opt/ir/control_flow.h"
#include "opt/lower/passes.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::lower {

using namespace llvm;

namespace {

constexpr unsigned kStackAlignment = 16;
/// A budget for compile time. A function with more vectors is taken to spill.
constexpr unsigned kMostVectors = 2000;

class Pressure {
public:
    Pressure(Function &function, const Costs &costs) : function(function), costs(costs) {
        const auto add = [&](Value &value) {
            if (value.getType()->isVectorTy() && numbers.try_emplace(&value, sizes.size()).second)
                sizes.push_back(costs.registersFor(value.getType()));
        };
        for_each(function.args(), add);
        for_each(instructions(function), add);
    }

    /// Whether, outside the rare blocks, more is live than the registers can hold.
    bool isTooHigh() {
        if (sizes.size() > kMostVectors)
            return true;
        const SmallVector<BasicBlock *> blocks(post_order(&function));
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (BasicBlock *block : blocks) {
                BitVector live = liveAtEnd(*block);
                if (!goBackThrough(*block, live))
                    return true;
                hasGrown |= std::exchange(liveAtStart[block], live) != live;
            }
        }
        return false;
    }

private:
    /// Returns the registers that this adds.
    unsigned keep(const Value *value, BitVector &live) const {
        const auto found = numbers.find(value);
        if (found == numbers.end() || live.test(found->second))
            return 0;
        live.set(found->second);
        return sizes[found->second];
    }

    BitVector liveAtEnd(BasicBlock &block) {
        BitVector live(sizes.size());
        for (BasicBlock *next : successors(&block)) {
            live |= liveAtStart[next];
            for (const PHINode &phi : next->phis())
                keep(phi.getIncomingValueForBlock(&block), live);
        }
        return live;
    }

    bool goBackThrough(BasicBlock &block, BitVector &live) const {
        unsigned registers = 0;
        for (const unsigned number : live.set_bits())
            registers += sizes[number];
        for (Instruction &instruction : reverse(block)) {
            if (const auto own = numbers.find(&instruction); own != numbers.end() && live.test(own->second)) {
                live.reset(own->second);
                registers -= sizes[own->second];
            }
            const auto *call = dyn_cast<CallInst>(&instruction);
            const bool overwritesAll = call && !isa<IntrinsicInst>(call) && !call->isInlineAsm();
            if (!isRareBlock(block) && registers > (overwritesAll ? 0 : costs.can.vectorRegisters - 2))
                return false;
            if (!isa<PHINode>(instruction))
                for (const Value *operand : instruction.operand_values())
                    registers += keep(operand, live);
        }
        return true;
    }

    Function &function;
    const Costs &costs;
    DenseMap<const Value *, unsigned> numbers;
    /// The registers of each numbered value.
    SmallVector<unsigned, 0> sizes;
    DenseMap<const BasicBlock *, BitVector> liveAtStart;
};

} // namespace

bool alignSpills(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    const unsigned bytes = context.target.vectorBits() / 8;
    const Costs costs(context);
    if (bytes <= kStackAlignment || function.hasOptSize() || !Pressure(function, costs).isTooHigh())
        return false;
    function.addFnAttr(Attribute::getWithStackAlignment(function.getContext(), Align(bytes)));
    return true;
}

} // namespace weft::lower
