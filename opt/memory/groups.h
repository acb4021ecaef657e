// Finds the gathers, or the scatters, that can be carried out together.
#pragma once

#include "opt/memory/access.h"
#include "opt/memory/shape_analysis.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace weft {

/// The most bytes between a member of a group and its leader.
constexpr std::int64_t kMaxGroupDistance = 128;
static_assert(kMaxGroupDistance + sizeof(double) <= SpareMemory::kReach);

struct GroupMember {
    Access access;
    LaneShape shape;
};

/// Accesses of one block, in order, with one mask and one size of element, whose addresses differ by small constants.
/// Loads may all happen at the first and stores at the last. No two members that store overlap.
struct Group {
    llvm::SmallVector<GroupMember, 4> members;

    const Access &leader() const { return members.front().access; }
    const LaneShape &shape() const { return members.front().shape; }
    llvm::Instruction *place() const { return (leader().isStore() ? members.back() : members.front()).access.call; }
    /// A type to which every member's value can be cast.
    llvm::FixedVectorType *type() const;
};

/// Puts each of `accesses`, which are in order, into one group.
std::vector<Group> findGroups(llvm::ArrayRef<Access> accesses, ShapeAnalysis &shapes, llvm::AAResults &aliases);

/// The bytes that an instruction touches: `bytes` from each lane of `shape`.
struct Footprint {
    LaneShape shape;
    std::int64_t bytes;
};

std::optional<Footprint> footprintOf(llvm::Instruction &instruction, ShapeAnalysis &shapes);

/// Whether two addresses lie in objects that have no byte in common.
bool areInDistinctObjects(const LaneShape &first, const LaneShape &second, const Symbols &symbols,
                          llvm::AAResults &aliases);

/// `second` as it would be in an in-place call, if its array and that of `first` are the same or disjoint. Otherwise
/// `second` itself.
LaneShape inPlaceOf(const LaneShape &first, const LaneShape &second, const Symbols &symbols);

bool mayOverlap(const Footprint &first, const Footprint &second, const Symbols &symbols, llvm::AAResults &aliases);

} // namespace weft
