#include "opt/memory/groups.h"

#include "opt/memory/overlap.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned kMaxMembers = 16;
/// How far back a new access looks for a group, in groups and in instructions that touch memory.
constexpr unsigned kOpenGroups = 12;
constexpr unsigned kMaxCrossed = 64;

Value *objectOf(const LaneShape &address, const Symbols &symbols) {
    const std::optional<Symbol> pointer = symbols.pointerOf(address);
    Value *value = pointer ? symbols.valueOf(*pointer) : nullptr;
    return value && value->getType()->isPointerTy() ? value : nullptr;
}

class BlockScan {
public:
    BlockScan(std::vector<Group> &groups, ShapeAnalysis &shapes, AAResults &aliases)
        : groups(groups), firstGroup(groups.size()), shapes(shapes), aliases(aliases) {}

    void pass(Instruction &instruction) {
        if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects())
            passed.push_back({&instruction, std::nullopt});
    }

    void add(const Access &access) {
        const GroupMember member{access, shapes.of(access.address()).shape};
        std::size_t chosen = groups.size();
        for (std::size_t back = 1; back <= std::min<std::size_t>(kOpenGroups, groups.size() - firstGroup); ++back) {
            const Group &group = groups[groups.size() - back];
            if (belongs(member, group) && canMeet(member, group)) {
                chosen = groups.size() - back;
                break;
            }
        }
        if (chosen == groups.size())
            groups.emplace_back();
        groups[chosen].members.push_back(member);
        passed.push_back({access.call, chosen});
    }

private:
    struct Passed {
        Instruction *instruction;
        std::optional<std::size_t> group;
    };

    static bool belongs(const GroupMember &member, const Group &group) {
        const Access &access = member.access;
        const Access &leader = group.leader();
        if (access.isStore() != leader.isStore() || access.mask() != leader.mask() ||
            access.elementBytes() != leader.elementBytes() || group.members.size() == kMaxMembers)
            return false;
        const LaneShape distance = member.shape - group.shape();
        const std::int64_t bytes = distance.offsets()[0];
        return distance == bytes && bytes >= -kMaxGroupDistance && bytes <= kMaxGroupDistance &&
               bytes % access.elementBytes() == 0;
    }

    /// Whether a load can rise to the group's place, or the group's stores can sink to a new one.
    bool canMeet(const GroupMember &member, const Group &group) {
        const bool isStore = member.access.isStore();
        const auto touches = [&](Instruction &other) {
            if (!isStore)
                return other.mayHaveSideEffects() && conflicts(other, member);
            return any_of(group.members, [&](const GroupMember &earlier) { return conflicts(other, earlier); });
        };
        if (isStore && touches(*member.access.call))
            return false;
        for (const auto &[crossed, entry] : enumerate(reverse(passed))) {
            if (entry.instruction == group.place())
                return true;
            if (crossed == kMaxCrossed || touches(*entry.instruction))
                return false;
            // Earlier stores may sink to this one.
            if (!isStore && entry.group && any_of(groups[*entry.group].members, [&](const GroupMember &sunk) {
                    return touches(*sunk.access.call);
                }))
                return false;
        }
        llvm_unreachable("a group's place has been passed");
    }

    bool conflicts(Instruction &other, const GroupMember &member) {
        if (const std::optional<Footprint> footprint = footprintOf(other, shapes))
            return mayOverlap(*footprint, {member.shape, member.access.elementBytes()}, shapes.symbols, aliases);
        Value *object = objectOf(member.shape, shapes.symbols);
        return !object || !other.willReturn() ||
               isModOrRefSet(aliases.getModRefInfo(&other, MemoryLocation::getBeforeOrAfter(object)));
    }

    std::vector<Group> &groups;
    const std::size_t firstGroup;
    ShapeAnalysis &shapes;
    AAResults &aliases;
    SmallVector<Passed> passed;
};

} // namespace

FixedVectorType *Group::type() const {
    FixedVectorType *first = leader().machineType();
    const bool agree = all_of(members, [&](const GroupMember &member) { return member.access.machineType() == first; });
    return agree ? first : FixedVectorType::getInteger(first);
}

std::vector<Group> findGroups(ArrayRef<Access> accesses, ShapeAnalysis &shapes, AAResults &aliases) {
    std::vector<Group> groups;
    while (!accesses.empty()) {
        BlockScan scan(groups, shapes, aliases);
        Instruction *next = accesses.front().call;
        for (; !accesses.empty() && accesses.front().call->getParent() == next->getParent();
             next = next->getNextNode()) {
            if (next == accesses.front().call)
                scan.add(accesses.consume_front());
            else
                scan.pass(*next);
        }
    }
    return groups;
}

std::optional<Footprint> footprintOf(Instruction &instruction, ShapeAnalysis &shapes) {
    if (const std::optional<Access> access = Access::of(&instruction))
        return Footprint{shapes.of(access->address()).shape,
                         std::int64_t{access->elementBytes()} * (access->isIndexed() ? 1 : access->lanes())};
    Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || instruction.isAtomic() || instruction.isVolatile())
        return std::nullopt;
    const std::int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
    return Footprint{shapes.of(pointer).shape, bytes};
}

bool areInDistinctObjects(const LaneShape &first, const LaneShape &second, const Symbols &symbols, AAResults &aliases) {
    Value *one = objectOf(first, symbols);
    Value *other = objectOf(second, symbols);
    return one && other &&
           aliases.isNoAlias(MemoryLocation::getBeforeOrAfter(one), MemoryLocation::getBeforeOrAfter(other));
}

LaneShape inPlaceOf(const LaneShape &first, const LaneShape &second, const Symbols &symbols) {
    const Value *one = objectOf(first, symbols);
    const Value *other = objectOf(second, symbols);
    if (!one || !other || !areSameOrDisjoint(one, other))
        return second;
    return second - *symbols.pointerOf(second) + *symbols.pointerOf(first);
}

bool mayOverlap(const Footprint &first, const Footprint &second, const Symbols &symbols, AAResults &aliases) {
    return mayOverlap(first.shape, first.bytes, inPlaceOf(first.shape, second.shape, symbols), second.bytes) &&
           !areInDistinctObjects(first.shape, second.shape, symbols, aliases);
}

} // namespace weft
