#include "opt/memory/windows.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft {

using namespace llvm;

namespace {

constexpr std::int64_t kMaxWindowBytes = 4096;
/// The span of a shuffle that does not cross a register.
constexpr unsigned kBlockBytes = 16;
/// Under a mask, the most lanes that may share an element.
constexpr unsigned kMaxSharing = 4;
/// What an access costs with a constant mask, with one that is shuffled from the gang's, and with no instruction.
constexpr unsigned kConstantMaskCost = 2;
constexpr unsigned kShuffledMaskCost = 6;
constexpr unsigned kEmulatedMaskCost = 12;
constexpr int kNoLane = -1;

/// Whether every segment of `lanes` lanes has the first one's offsets from its own first lane.
bool repeats(const LaneShape &shape, unsigned lanes, unsigned allLanes) {
    return all_of(seq(allLanes), [&](unsigned lane) {
        const unsigned first = lane - lane % lanes;
        const LaneConstants &offsets = shape.offsets();
        return offsets[lane] - offsets[first] == offsets[lane - first] - offsets[0] &&
               all_of(shape.terms(),
                      [&](const LaneShape::Term &term) { return term.coefficient[lane] == term.coefficient[first]; });
    });
}

/// Whether the pieces hold a power of two of interleaved fields, each as long as a piece. Rounds of shuffles that all
/// the fields share then sort them out.
bool isSquare(const WindowPlan &plan) {
    const int fields = plan.pieceStarts.size();
    const int lanes = plan.segmentLanes;
    return fields >= 4 && has_single_bit<unsigned>(fields) && plan.pieceElements == plan.segmentLanes &&
           all_of(seq(fields), [&](int piece) { return plan.pieceStarts[piece] == piece * lanes; }) &&
           all_of(plan.elements, [&](ArrayRef<int> elements) {
               return elements[0] < fields &&
                      all_of(seq(lanes), [&](int lane) { return elements[lane] == elements[0] + lane * fields; });
           });
}

class Planner {
public:
    Planner(const Group &group, const PassContext &context)
        : group(group), abilities(memoryAbilities(context)), leader(group.leader()), bytes(leader.elementBytes()),
          registerElements(context.target.vectorBits() / 8 / bytes),
          // The sanitiser would report the gaps.
          masksGaps(leader.isStore() || context.settings.sanitizeAddress) {}

    std::optional<WindowPlan> plan(unsigned segmentLanes) {
        WindowPlan plan{.segmentLanes = segmentLanes};
        if (!repeats(group.shape(), segmentLanes, leader.lanes()) || !placeElements(plan))
            return std::nullopt;
        SmallVector<unsigned> users;
        for (const ArrayRef<int> elements : plan.elements) {
            users.resize(std::max<std::size_t>(users.size(), *max_element(elements) + 1));
            for (const int element : elements)
                ++users[element];
        }
        const bool hasGaps = is_contained(users, 0);
        const bool isMasked = !leader.isAllOn() || (hasGaps && masksGaps);
        const bool isEmulated = isMasked && bytes < abilities.maskedElementBytes;
        if (leader.isStore() ? *max_element(users) > 1 || (isEmulated && hasGaps)
                             : isMasked && *max_element(users) > kMaxSharing)
            return std::nullopt;
        plan.isMasked = isMasked;
        cutPieces(plan, users, isMasked);
        const unsigned accessCost = isEmulated          ? kEmulatedMaskCost
                                    : !leader.isAllOn() ? kShuffledMaskCost
                                    : isMasked          ? kConstantMaskCost
                                                        : 1;
        const unsigned segments = leader.lanes() / segmentLanes;
        const unsigned joins = plan.pieceElements < registerElements ? segments - 1 : 0;
        plan.cost = plan.pieceStarts.size() * (segments * accessCost + joins) + shuffleCost(plan);
        return plan;
    }

private:
    bool placeElements(WindowPlan &plan) const {
        const auto offsetOf = [&](const GroupMember &member, unsigned lane) {
            return member.shape.offsets()[lane] - group.shape().offsets()[0];
        };
        plan.start = 0;
        for (const GroupMember &member : group.members)
            for (const unsigned lane : seq(plan.segmentLanes))
                plan.start = std::min(plan.start, offsetOf(member, lane));
        for (const GroupMember &member : group.members) {
            SmallVector<int> &elements = plan.elements.emplace_back();
            for (const unsigned lane : seq(plan.segmentLanes)) {
                const std::int64_t offset = offsetOf(member, lane) - plan.start;
                if (offset < 0 || offset >= kMaxWindowBytes || offset % bytes != 0)
                    return false;
                elements.push_back(offset / bytes);
            }
        }
        return true;
    }

    void cutPieces(WindowPlan &plan, ArrayRef<unsigned> users, bool isMasked) const {
        const unsigned span = users.size();
        const unsigned blockElements = kBlockBytes / bytes;
        const bool staysInBlock = plan.segmentLanes < leader.lanes() || bytes < abilities.permutedElementBytes;
        const unsigned most = staysInBlock && !isMasked ? std::max(blockElements, plan.segmentLanes) : registerElements;
        plan.pieceElements = std::min({registerElements, most, isMasked ? bit_ceil(span) : bit_floor(span)});
        for (unsigned element = 0; element < span; ++element) {
            if (users[element] == 0)
                continue;
            plan.pieceStarts.push_back(isMasked ? element : std::min(element, span - plan.pieceElements));
            element += plan.pieceElements - 1;
        }
    }

    unsigned shuffleCost(const WindowPlan &plan) const {
        const unsigned widest = std::max(plan.pieceElements, plan.segmentLanes);
        const bool isInBlock = widest * bytes <= kBlockBytes;
        const bool takesTwo = bytes >= abilities.twoRegisterElementBytes || (isInBlock && bytes >= 4);
        const unsigned each =
            isInBlock || bytes >= abilities.permutedElementBytes ? 1 : 1 + widest * bytes / kBlockBytes;
        const unsigned registers = divideCeil(leader.lanes() / plan.segmentLanes * widest, registerElements);
        unsigned inputs = plan.pieceStarts.size();
        unsigned outputs = group.members.size();
        if (leader.isStore())
            std::swap(inputs, outputs);
        const auto costOfMerging = [&](unsigned count) {
            return takesTwo ? std::max(count - 1, 1U) : (each + 1) * count - 1;
        };
        const unsigned separately = outputs * costOfMerging(inputs);
        const unsigned fields = plan.pieceStarts.size();
        return registers *
               (isSquare(plan) ? std::min(separately, fields * Log2_32(fields) * costOfMerging(2)) : separately);
    }

    const Group &group;
    const MemoryAbilities abilities;
    const Access &leader;
    const unsigned bytes;
    const unsigned registerElements;
    const bool masksGaps;
};

/// One element of one of several vectors.
struct Pick {
    int source = -1;
    int element = -1;
};

/// Builds a vector from elements of `sources`, two sources at a time. What has no pick is poison.
Value *assemble(IRBuilderBase &builder, ArrayRef<Value *> sources, ArrayRef<Pick> picks) {
    const int sourceLanes = lanesOf(sources.front());
    Value *result = nullptr;
    for (int first = 0; first < static_cast<int>(sources.size()); first += 2) {
        SmallVector<int> fromPair;
        SmallVector<int> merged;
        for (const auto &[lane, pick] : enumerate(picks)) {
            const bool isHere = pick.source == first || pick.source == first + 1;
            fromPair.push_back(isHere ? (pick.source - first) * sourceLanes + pick.element : PoisonMaskElem);
            merged.push_back(isHere ? picks.size() + lane : lane);
        }
        const bool hasSecond = first + 1 < static_cast<int>(sources.size());
        Value *part = hasSecond ? builder.CreateShuffleVector(sources[first], sources[first + 1], fromPair)
                                : builder.CreateShuffleVector(sources[first], fromPair);
        result = result ? builder.CreateShuffleVector(result, part, merged) : part;
    }
    return result;
}

class Emitter {
public:
    Emitter(const Group &group, const WindowPlan &plan, Symbols &symbols)
        : group(group), plan(plan), leader(group.leader()), builder(group.place()),
          segments(leader.lanes() / plan.segmentLanes),
          pieceType(FixedVectorType::get(group.type()->getElementType(), plan.pieceElements)) {
        for (const unsigned segment : seq(segments))
            windows.push_back(symbols.emit(builder, group.shape().lane(segment * plan.segmentLanes) + plan.start));
    }

    void load(Replacements &replacements) {
        SmallVector<Value *> pieces;
        for (const int start : plan.pieceStarts) {
            SmallVector<Value *> parts;
            for (const unsigned segment : seq(segments))
                parts.push_back(loadLanes(builder, pieceType, addressOf(segment, start), maskOf(segment, start)));
            pieces.push_back(segments == 1 ? parts.front() : concatenateVectors(builder, parts));
        }
        const SmallVector<Value *> values = isSquare(plan) ? unzipMembers(pieces) : pickMembers(pieces);
        for (const auto &[member, value] : zip(group.members, values))
            replacements.replace(member.access, builder.CreateBitOrPointerCast(value, member.access.type()));
    }

    /// Segments are stored in order, so that where two overlap the higher lane wins.
    void store(Replacements &replacements) {
        SmallVector<Value *> values;
        for (const GroupMember &member : group.members) {
            values.push_back(builder.CreateBitOrPointerCast(member.access.stored(), group.type()));
            replacements.replace(member.access, nullptr);
        }
        const SmallVector<Value *> pieces = isSquare(plan) ? zipPieces(values) : pickPieces(values);
        for (const unsigned segment : seq(segments)) {
            const auto part = createSequentialMask(segment * plan.pieceElements, plan.pieceElements, 0);
            for (const auto &[start, piece] : zip(plan.pieceStarts, pieces))
                storeLanes(builder, segments == 1 ? piece : builder.CreateShuffleVector(piece, part),
                           addressOf(segment, start), maskOf(segment, start));
        }
    }

private:
    SmallVector<Value *> pickMembers(ArrayRef<Value *> pieces) {
        SmallVector<Value *> values;
        for (const ArrayRef<int> elements : plan.elements) {
            SmallVector<Pick> picks;
            for (const unsigned lane : seq(leader.lanes())) {
                const int element = elements[lane % plan.segmentLanes];
                const int *start = find_if(plan.pieceStarts, [&](int first) { return isInPiece(element, first); });
                picks.push_back({static_cast<int>(start - plan.pieceStarts.begin()),
                                 static_cast<int>(lane / plan.segmentLanes * plan.pieceElements) + element - *start});
            }
            values.push_back(assemble(builder, pieces, picks));
        }
        return values;
    }

    SmallVector<Value *> pickPieces(ArrayRef<Value *> values) {
        SmallVector<Value *> pieces;
        for (const int start : plan.pieceStarts) {
            SmallVector<Pick> picks(std::size_t{segments} * plan.pieceElements);
            for (const unsigned segment : seq(segments))
                forEachUser(segment, start, [&](int member, int lane, int element) {
                    picks[segment * plan.pieceElements + element] = {member, lane};
                });
            pieces.push_back(assemble(builder, values, picks));
        }
        return pieces;
    }

    /// Shuffles each segment of `first` with that of `second`. `pick` counts through one and then the other.
    Value *shuffleSegments(Value *first, Value *second, function_ref<unsigned(unsigned)> pick) {
        const unsigned length = plan.segmentLanes;
        SmallVector<int> mask;
        for (const unsigned lane : seq(leader.lanes())) {
            const unsigned picked = pick(lane % length);
            mask.push_back(picked / length * leader.lanes() + lane - lane % length + picked % length);
        }
        return builder.CreateShuffleVector(first, second, mask);
    }

    SmallVector<Value *> unzipMembers(SmallVector<Value *> vectors) {
        const unsigned fields = vectors.size();
        for (unsigned round = 1; round < fields; round *= 2) {
            SmallVector<Value *> next;
            for (const unsigned odd : {0, 1})
                for (unsigned pair = 0; pair < fields; pair += 2)
                    next.push_back(shuffleSegments(vectors[pair], vectors[pair + 1],
                                                   [&](unsigned lane) { return 2 * lane + odd; }));
            vectors = std::move(next);
        }
        return map_to_vector<6>(plan.elements, [&](ArrayRef<int> elements) { return vectors[elements[0]]; });
    }

    SmallVector<Value *> zipPieces(ArrayRef<Value *> values) {
        const unsigned fields = plan.pieceStarts.size();
        const unsigned length = plan.segmentLanes;
        SmallVector<Value *> vectors(fields, PoisonValue::get(group.type()));
        for (const auto &[elements, value] : zip(plan.elements, values))
            vectors[elements[0]] = value;
        for (unsigned round = 1; round < fields; round *= 2) {
            SmallVector<Value *> next;
            for (const unsigned index : seq(fields))
                next.push_back(shuffleSegments(vectors[index / 2], vectors[index / 2 + fields / 2], [&](unsigned lane) {
                    return lane % 2 * length + index % 2 * length / 2 + lane / 2;
                }));
            vectors = std::move(next);
        }
        return vectors;
    }

    bool isInPiece(int element, int start) const {
        return element >= start && element < start + static_cast<int>(plan.pieceElements);
    }

    Value *addressOf(unsigned segment, int start) {
        return offsetBy(builder, windows[segment], std::int64_t{start} * leader.elementBytes());
    }

    /// Visits each member and lane that touches a piece, with the element of the piece.
    void forEachUser(unsigned segment, int start, function_ref<void(int, int, int)> visit) const {
        for (const auto &[member, elements] : enumerate(plan.elements))
            for (const auto &[lane, element] : enumerate(elements))
                if (isInPiece(element, start))
                    visit(member, segment * plan.segmentLanes + lane, element - start);
    }

    /// An element is on if any lane that touches it is.
    Value *maskOf(unsigned segment, int start) {
        Type *maskType = pieceType->getWithNewType(builder.getInt1Ty());
        if (!plan.isMasked)
            return Constant::getAllOnesValue(maskType);
        SmallVector<SmallVector<int>, 1> layers;
        forEachUser(segment, start, [&](int, int lane, int element) {
            auto *layer =
                find_if(layers, [&](ArrayRef<int> lanes) { return is_contained({kNoLane, lane}, lanes[element]); });
            (layer == layers.end() ? layers.emplace_back(plan.pieceElements, kNoLane) : *layer)[element] = lane;
        });
        Value *mask = nullptr;
        for (const ArrayRef<int> lanes : layers)
            mask = mask ? builder.CreateOr(mask, spreadMask(lanes)) : spreadMask(lanes);
        return mask;
    }

    /// The gaps are cleared by an `and`: on AVX-512, LLVM 22 can miscompile the shuffle of a mask with zeros.
    Value *spreadMask(ArrayRef<int> lanes) {
        SmallVector<int> picks;
        SmallVector<Constant *> isUsed;
        int last = *find_if(lanes, [](int lane) { return lane != kNoLane; });
        for (const int lane : lanes) {
            picks.push_back(last = lane == kNoLane ? last : lane);
            isUsed.push_back(builder.getInt1(lane != kNoLane));
        }
        return builder.CreateAnd(builder.CreateShuffleVector(leader.mask(), picks), ConstantVector::get(isUsed));
    }

    const Group &group;
    const WindowPlan &plan;
    const Access &leader;
    IRBuilder<> builder;
    const unsigned segments;
    FixedVectorType *const pieceType;
    SmallVector<Value *> windows;
};

} // namespace

std::optional<WindowPlan> planWindows(const Group &group, const PassContext &context) {
    Planner planner(group, context);
    std::optional<WindowPlan> best;
    for (unsigned lanes = group.leader().lanes(); lanes >= 2; lanes /= 2)
        if (std::optional<WindowPlan> plan = planner.plan(lanes); plan && (!best || plan->cost < best->cost))
            best = std::move(plan);
    return best;
}

void emitWindows(const Group &group, const WindowPlan &plan, Symbols &symbols, Replacements &replacements) {
    Emitter emitter(group, plan, symbols);
    if (group.leader().isStore())
        emitter.store(replacements);
    else
        emitter.load(replacements);
}

} // namespace weft
