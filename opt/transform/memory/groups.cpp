#include "opt/transform/memory/groups.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

constexpr unsigned kMaxMembers = 32;
/// The most elements and bytes between a member and its leader. The span of a group then fits `IndexedForm::fields`.
constexpr std::int64_t kMaxElements = 31;
constexpr std::int64_t kMaxBytes = 128;
static_assert(2 * kMaxBytes + 16 <= ScratchMemory::kReach);
/// How far back a new access looks for a group, in groups and in instructions that touch memory.
constexpr unsigned kOpenGroups = 12;
constexpr unsigned kMaxCrossed = 64;

class BlockScan {
public:
    BlockScan(std::vector<Group> &groups, Dependences &dependences)
        : groups(groups), firstGroup(groups.size()), dependences(dependences) {}

    void pass(Instruction &instruction) {
        if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects())
            passed.push_back({&instruction, std::nullopt});
    }

    void add(const Access &access) {
        const Member member{access, dependences.footprintOf(*access.call)->shape};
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

    static bool belongs(const Member &member, const Group &group) {
        const Access &access = member.access;
        const Access &leader = group.leader();
        if (access.isStore() != leader.isStore() || access.mask() != leader.mask() ||
            access.elementBytes() != leader.elementBytes() || access.isRare() != leader.isRare() ||
            group.members.size() == kMaxMembers)
            return false;
        const LaneShape distance = member.shape - group.shape();
        const std::int64_t bytes = distance.offsets()[0];
        const std::int64_t most = std::min(kMaxBytes, kMaxElements * access.elementBytes());
        return distance == bytes && bytes >= -most && bytes <= most && bytes % access.elementBytes() == 0;
    }

    /// Whether a load can rise to the group's place, or the group's stores can sink to a new one.
    bool canMeet(const Member &member, const Group &group) {
        const bool isStore = member.access.isStore();
        const auto touches = [&](Instruction &other) {
            if (!isStore)
                return other.mayHaveSideEffects() && conflicts(other, member);
            return any_of(group.members, [&](const Member &earlier) { return conflicts(other, earlier); });
        };
        if (isStore && touches(*member.access.call))
            return false;
        for (const auto &[crossed, entry] : enumerate(reverse(passed))) {
            if (entry.instruction == group.place())
                return true;
            if (crossed == kMaxCrossed || touches(*entry.instruction))
                return false;
            // Earlier stores may sink to this one.
            if (!isStore && entry.group &&
                any_of(groups[*entry.group].members, [&](const Member &sunk) { return touches(*sunk.access.call); }))
                return false;
        }
        llvm_unreachable("a group's place has been passed");
    }

    bool conflicts(Instruction &other, const Member &member) {
        return dependences.mayTouch(other, {member.shape, member.access.elementBytes()});
    }

    std::vector<Group> &groups;
    const std::size_t firstGroup;
    Dependences &dependences;
    SmallVector<Passed> passed;
};

} // namespace

FixedVectorType *Group::type() const {
    FixedVectorType *first = leader().machineType();
    const bool agree = all_of(members, [&](const Member &member) { return member.access.machineType() == first; });
    return agree ? first : FixedVectorType::getInteger(first);
}

std::vector<Group> findGroups(ArrayRef<Access> accesses, Dependences &dependences) {
    std::vector<Group> groups;
    while (!accesses.empty()) {
        BlockScan scan(groups, dependences);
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

} // namespace weft::transform::memory
