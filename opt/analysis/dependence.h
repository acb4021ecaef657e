// The dependence analysis: whether two accesses can touch the same byte. The answer is no, maybe, or a test to make at
// run time.
//
// It assumes of the arrays that a function is passed that two of them start at the same address, as in an in-place
// call, or that the parts which the function touches do not overlap.
#pragma once

#include "opt/analysis/shape_analysis.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace weft::analysis {

/// Whether two different objects, as `getUnderlyingObject` finds them, fall under that assumption.
bool areSameOrDisjoint(const llvm::Value *first, const llvm::Value *second);

/// The bytes that an instruction touches: `bytes` from each lane of `shape`.
struct Footprint {
    LaneShape shape;
    std::int64_t bytes;
};

/// Two accesses do not overlap if any one of these signed numbers is at least zero.
using OverlapCheck = llvm::SmallVector<const llvm::SCEV *, 3>;

class Dependences {
public:
    Dependences(ShapeAnalysis &shapes, llvm::AAResults &aliases) : shapes(shapes), aliases(aliases) {}

    std::optional<Footprint> footprintOf(llvm::Instruction &instruction);

    /// These three are for accesses in one iteration of every loop.
    bool mayOverlap(const Footprint &first, const Footprint &second);
    /// Whether two addresses are equal, or else in arrays that do not overlap.
    bool areSameOrApart(const LaneShape &first, const LaneShape &second) const {
        return first == inPlaceOf(first, second);
    }
    /// Whether `instruction` may read or write in `footprint`, or stop the program.
    bool mayTouch(llvm::Instruction &instruction, const Footprint &footprint);

    /// What must be checked before `loop` so that no byte which one of its iterations writes is touched by another
    /// among `count` consecutive ones. Fails if that cannot be said. It looks at loads, stores and their builtins only,
    /// and not at those in the `privates`, of which each iteration has its own.
    std::optional<std::vector<OverlapCheck>> checksAcross(const llvm::Loop &loop, unsigned count,
                                                          llvm::ArrayRef<llvm::Instruction *> privates,
                                                          llvm::ScalarEvolution &evolution,
                                                          const llvm::DominatorTree &dominators);

private:
    llvm::Value *objectOf(const LaneShape &address) const;
    /// `second` as it would be in an in-place call, if its array and that of `first` are the same or disjoint.
    /// Otherwise `second` itself.
    LaneShape inPlaceOf(const LaneShape &first, const LaneShape &second) const;

    ShapeAnalysis &shapes;
    llvm::AAResults &aliases;
};

} // namespace weft::analysis
