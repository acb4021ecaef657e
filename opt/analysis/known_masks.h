// The known-mask analysis: which lanes of a mask are on, and how two masks relate.
//
// It sees through logic, blends and phis, and uses the `all` and `any` tests that dominate a place. Each question takes
// bounded time, and "no" only means "not proved".
#pragma once

#include "opt/context.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/ValueMap.h>

#include <optional>

namespace weft::analysis {

/// What is known of the lanes of one mask.
class MaskFacts {
public:
    static MaskFacts unknown(unsigned width);
    /// Bit i of `bits` is lane i.
    static MaskFacts constant(unsigned width, std::uint64_t bits);
    static MaskFacts someOn(unsigned width);

    bool allOn() const { return on == all; }
    bool allOff() const { return off == all; }
    bool anyOn() const { return hasOn || on != 0; }
    bool anyOff() const { return hasOff || off != 0; }
    bool isConstant() const { return (on | off) == all; }
    /// The lanes that are known to be on, and to be off.
    std::uint64_t lanesOn() const { return on; }
    std::uint64_t lanesOff() const { return off; }

    /// The facts of the mask with every lane flipped, and of the `and` and the `or` of two masks.
    MaskFacts operator~() const;
    MaskFacts operator&(const MaskFacts &other) const;
    MaskFacts operator|(const MaskFacts &other) const { return ~(~*this & ~other); }
    /// What holds if either of the two does.
    MaskFacts join(const MaskFacts &other) const;
    /// What holds if both do.
    MaskFacts meet(const MaskFacts &other) const;

private:
    std::uint64_t all = 0, on = 0, off = 0;
    bool hasOn = false, hasOff = false;
};

/// The lanes where `mask` is on or, if `inverted`, off.
struct Lanes {
    Lanes(llvm::Value *mask, bool inverted = false) : mask(mask), inverted(inverted) {}
    Lanes operator~() const { return {mask, !inverted}; }
    bool operator==(const Lanes &) const = default;

    llvm::Value *mask;
    bool inverted;
};

/// `lanes` as the intersection of two others, if it is written as one in any way.
std::optional<std::pair<Lanes, Lanes>> splitIntersection(Lanes lanes);

/// Valid for as long as the function's branches stay as they are. Other instructions may come and go.
class KnownMasks {
public:
    KnownMasks(llvm::Function &function, const llvm::DominatorTree &dominators);

    /// The facts of `mask` when `where` runs.
    MaskFacts factsOf(llvm::Value *mask, const llvm::Instruction &where) const;
    /// The facts of the mask that `use` reads. A phi reads on the edge into its block.
    MaskFacts factsOf(const llvm::Use &use) const;

    /// Whether each lane of `inner` is one of `outer`, wherever both can be read.
    bool isSubset(Lanes inner, Lanes outer) const;
    bool areDisjoint(Lanes first, Lanes second) const { return isSubset(first, ~second); }

private:
    struct TestedFact {
        llvm::BasicBlockEdge edge;
        MaskFacts facts;
    };
    /// The end of `block`, on the way to `next` if that is not null.
    struct Place {
        const llvm::BasicBlock *block;
        const llvm::BasicBlock *next;
    };

    void learnCondition(llvm::Value *condition, bool holds, llvm::BasicBlockEdge edge, unsigned depth);
    void learnLanes(Lanes lanes, bool allOn, llvm::BasicBlockEdge edge, unsigned depth);
    MaskFacts factsAt(llvm::Value *mask, Place place, unsigned &budget) const;
    MaskFacts definitionFacts(llvm::Value *mask, Place place, unsigned &budget) const;

    const llvm::DominatorTree &dominators;
    llvm::ValueMap<llvm::Value *, llvm::SmallVector<TestedFact, 2>> tested;
};

} // namespace weft::analysis
