#include "opt/analysis/decay.h"

#include "opt/ir/masks.h"

namespace weft::analysis {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// A longer recurrence is taken to decay.
constexpr unsigned kMostValues = 256;

/// The kinds of term in a value, taken as a polynomial in the values that the loop carries.
struct Terms {
    bool constant = false;
    bool unscaled = false;
    bool scaled = false;
    bool higher = false;

    bool isLinear() const { return unscaled || scaled; }
    bool isCarried() const { return isLinear() || higher; }

    Terms operator+(const Terms &other) const {
        return {constant || other.constant, unscaled || other.unscaled, scaled || other.scaled, higher || other.higher};
    }

    Terms operator*(const Terms &other) const {
        return {.constant = constant && other.constant,
                .scaled = (constant && other.isLinear()) || (isLinear() && other.constant),
                .higher = higher || other.higher || (isLinear() && other.isLinear())};
    }
};

/// The floating-point operands that the lanes which are on take their value from.
SmallVector<Value *, 3> sourcesOf(Instruction &instruction) {
    if (const std::optional<Blend> blend = matchBlend(&instruction); blend && isa<PHINode>(blend->off))
        return {blend->on};
    SmallVector<Value *, 3> sources(instruction.operand_values());
    erase_if(sources, [](const Value *source) { return !source->getType()->isFPOrFPVectorTy(); });
    return sources;
}

class Recurrence {
public:
    Recurrence(const Loop &loop, const LoopInfo &loops) : loop(loop), loops(loops) {}

    bool feedsItself(Instruction &blend) const {
        return reaches(blend, [&](const Value *source) { return source == &blend; });
    }

    /// Whether, within the loop, `value` is made from one that `isWanted`.
    bool reaches(Instruction &value, function_ref<bool(const Value *)> isWanted) const {
        SmallSetVector<Value *, 16> reached;
        reached.insert_range(sourcesOf(value));
        for (std::size_t next = 0; next < reached.size(); ++next) {
            if (isWanted(reached[next]) || next == kMostValues)
                return true;
            if (!loop.isLoopInvariant(reached[next]))
                reached.insert_range(sourcesOf(*cast<Instruction>(reached[next])));
        }
        return false;
    }

    Terms termsOf(Value *value) {
        if (loop.isLoopInvariant(value))
            return {.constant = true};
        const auto [entry, isNew] = known.try_emplace(value, Terms{.scaled = true});
        if (!isNew || known.size() > kMostValues)
            return entry->second;
        const Terms terms = compute(*cast<Instruction>(value));
        return known[value] = terms;
    }

private:
    bool isCarried(const Value *value) const {
        return isa<PHINode>(value) && cast<PHINode>(value)->getParent() == loop.getHeader();
    }

    Terms compute(Instruction &instruction) {
        if (isCarried(&instruction))
            return {.unscaled = true};
        // What an inner loop makes afresh in each iteration cannot carry a decay on.
        if (isa<PHINode>(instruction) && !reaches(instruction, [&](const Value *source) { return isCarried(source); }))
            return {.constant = true};
        const auto operand = [&](unsigned index) { return termsOf(instruction.getOperand(index)); };
        if (instruction.getOpcode() == Instruction::FMul)
            return operand(0) * operand(1);
        if (match(&instruction, m_Intrinsic<Intrinsic::fma>()))
            return operand(0) * operand(1) + operand(2);
        Terms sum;
        for (Value *source : sourcesOf(instruction))
            sum = sum + termsOf(source);
        const bool isSum = instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub;
        if (isSum || isa<UnaryOperator, SelectInst>(instruction) || matchBlend(&instruction) ||
            (isa<PHINode>(instruction) && !loops.isLoopHeader(instruction.getParent())))
            return sum;
        return {.constant = !sum.isCarried(), .scaled = sum.isCarried()};
    }

    const Loop &loop;
    const LoopInfo &loops;
    DenseMap<const Value *, Terms> known;
};

} // namespace

bool stopsDecay(Instruction &blend, const LoopInfo &loops) {
    const Loop *loop = loops.getLoopFor(blend.getParent());
    if (!loop || !blend.getType()->isFPOrFPVectorTy())
        return false;
    const Loop *outermost = loop->getOutermostLoop();
    if (!Recurrence(*outermost, loops).feedsItself(blend))
        return false;
    while (!Recurrence(*loop, loops).feedsItself(blend) && loop != outermost)
        loop = loop->getParentLoop();
    const Terms terms = Recurrence(*loop, loops).termsOf(&blend);
    return terms.scaled || (terms.higher && !terms.constant);
}

} // namespace weft::analysis
