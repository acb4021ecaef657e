// Finds the gathers, or the scatters, that can be carried out together.
#pragma once

#include "opt/analysis/dependence.h"
#include "opt/ir/access.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace weft::transform::memory {

struct Member {
    Access access;
    LaneShape shape;
};

/// Accesses of one block, in order, with one mask and one size of element, whose addresses differ by small constants.
/// Loads may all happen at the first and stores at the last. No two members that store overlap.
struct Group {
    llvm::SmallVector<Member, 4> members;

    const Access &leader() const { return members.front().access; }
    const LaneShape &shape() const { return members.front().shape; }
    llvm::Instruction *place() const { return (leader().isStore() ? members.back() : members.front()).access.call; }
    /// A type to which every member's value can be cast.
    llvm::FixedVectorType *type() const;
};

/// Rewrites the gathers of narrow fields that can then join the group of a wider one. Returns whether there were any.
bool widenNarrowFields(llvm::ArrayRef<Access> accesses, ShapeAnalysis &shapes);

/// Puts each of `accesses`, which are in order, into one group.
std::vector<Group> findGroups(llvm::ArrayRef<Access> accesses, Dependences &dependences);

} // namespace weft::transform::memory
