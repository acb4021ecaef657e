// A group of gathers or scatters whose lanes are constants apart, as vector accesses and shuffles. Such are constant
// strides, the fields of an array of structs, reversed order, i / 2 and the rows of a tile.
//
//   x = gather(p + <0,8,16,24>)          a = load p;  b = load p + 16
//   y = gather(p + <4,12,20,28>)         x = shuffle a, b, <0,2,4,6>;  y = shuffle a, b, <1,3,5,7>
//
// The lanes are cut into segments that have one pattern of offsets: the whole gang, the rows of a tile, or 16 bytes
// where the target's shuffles reach no further. A segment spans from the lowest element that it touches to the highest,
// and vector accesses cover what it uses of that span.
//
// With all lanes on, a load may read the gaps in a span: it is shorter than a page and both its ends are read anyway.
// Stores mask the gaps out, and so does every access under a mask.
#include "opt/analysis/registry.h"
#include "opt/ir/access_log.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/plan.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(ShuffledAccess, Remark, "{0} became vector accesses with shuffles", StringRef);

constexpr std::int64_t kMaxSpanBytes = 4096;
/// Under a mask, the most lanes that may share an element.
constexpr unsigned kMaxSharing = 4;
constexpr int kNoLane = -1;

struct Layout {
    unsigned segmentLanes;
    /// The start of a span, in bytes from the leader's address in the segment's first lane.
    std::int64_t start;
    /// For each member and each lane of a segment, the element of the span that it touches.
    SmallVector<SmallVector<int>, 4> elements;
    bool isMasked;
    /// The vector accesses of a segment: their length, and the element at which each starts.
    unsigned vectorElements;
    SmallVector<int> vectorStarts;
    double cost;
};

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

/// Whether the vectors in memory hold a power of two of interleaved fields, each as long as a vector. Rounds of
/// shuffles that all the fields share then sort them out. A load's last vector starts early if the last fields are
/// unused.
bool isSquare(const Layout &layout) {
    const int fields = layout.vectorStarts.size();
    const int lanes = layout.segmentLanes;
    return fields >= 4 && has_single_bit<unsigned>(fields) && layout.vectorElements == layout.segmentLanes &&
           all_of(seq(fields - 1), [&](int vector) { return layout.vectorStarts[vector] == vector * lanes; }) &&
           layout.vectorStarts.back() <= (fields - 1) * lanes &&
           (!layout.isMasked || layout.vectorStarts.back() == (fields - 1) * lanes) &&
           all_of(layout.elements, [&](ArrayRef<int> elements) {
               return elements[0] < fields &&
                      all_of(seq(lanes), [&](int lane) { return elements[lane] == elements[0] + lane * fields; });
           });
}

class Planner {
public:
    Planner(const Group &group, const PassContext &context)
        : group(group), costs(context), leader(group.leader()), bytes(leader.elementBytes()),
          registerElements(context.target.vectorBits() / 8 / bytes),
          // The sanitiser would report the gaps.
          masksGaps(leader.isStore() || context.settings.sanitizeAddress) {}

    std::optional<Layout> plan(unsigned segmentLanes) {
        Layout layout{.segmentLanes = segmentLanes};
        if (!repeats(group.shape(), segmentLanes, leader.lanes()) || !placeElements(layout))
            return std::nullopt;
        SmallVector<unsigned> users;
        for (const ArrayRef<int> elements : layout.elements) {
            users.resize(std::max<std::size_t>(users.size(), *max_element(elements) + 1));
            for (const int element : elements)
                ++users[element];
        }
        const bool hasGaps = is_contained(users, 0);
        const bool isMasked = !leader.isAllOn() || (hasGaps && masksGaps);
        const bool isEmulated = isMasked && bytes < costs.can.maskedElement;
        if (leader.isStore() ? *max_element(users) > 1 || (isEmulated && hasGaps)
                             : isMasked && *max_element(users) > kMaxSharing)
            return std::nullopt;
        layout.isMasked = isMasked;
        cutIntoVectors(layout, users, isMasked);
        // The gang's mask is shuffled like the data, and has its gaps cleared.
        const double accessCost =
            !isMasked ? 1
                      : costs.ofMasked(leader.isStore(), bytes) + (leader.isAllOn() ? 0 : costs.model.permutation + 1);
        const unsigned segments = leader.lanes() / segmentLanes;
        const unsigned joins = layout.vectorElements < registerElements ? segments - 1 : 0;
        layout.cost = layout.vectorStarts.size() * (segments * accessCost + joins) + shuffleCost(layout);
        return layout;
    }

private:
    bool placeElements(Layout &layout) const {
        const auto offsetOf = [&](const Member &member, unsigned lane) {
            return member.shape.offsets()[lane] - group.shape().offsets()[0];
        };
        layout.start = 0;
        for (const Member &member : group.members)
            for (const unsigned lane : seq(layout.segmentLanes))
                layout.start = std::min(layout.start, offsetOf(member, lane));
        for (const Member &member : group.members) {
            SmallVector<int> &elements = layout.elements.emplace_back();
            for (const unsigned lane : seq(layout.segmentLanes)) {
                const std::int64_t offset = offsetOf(member, lane) - layout.start;
                if (offset < 0 || offset >= kMaxSpanBytes || offset % bytes != 0)
                    return false;
                elements.push_back(offset / bytes);
            }
        }
        return true;
    }

    void cutIntoVectors(Layout &layout, ArrayRef<unsigned> users, bool isMasked) const {
        const unsigned span = users.size();
        const unsigned blockElements = kShuffleBlockBytes / bytes;
        const bool staysInBlock = layout.segmentLanes < leader.lanes() || bytes < costs.can.permutedElement;
        const unsigned most =
            staysInBlock && !isMasked ? std::max(blockElements, layout.segmentLanes) : registerElements;
        layout.vectorElements = std::min({registerElements, most, isMasked ? bit_ceil(span) : bit_floor(span)});
        for (unsigned element = 0; element < span; ++element) {
            if (users[element] == 0)
                continue;
            layout.vectorStarts.push_back(isMasked ? element : std::min(element, span - layout.vectorElements));
            element += layout.vectorElements - 1;
        }
    }

    double shuffleCost(const Layout &layout) const {
        const unsigned widest = std::max(layout.vectorElements, layout.segmentLanes);
        const unsigned registers = divideCeil(leader.lanes() / layout.segmentLanes * widest, registerElements);
        unsigned inputs = layout.vectorStarts.size();
        unsigned outputs = group.members.size();
        if (leader.isStore())
            std::swap(inputs, outputs);
        const auto costOfMerging = [&](unsigned sources) { return costs.ofShuffle(bytes, widest * bytes, sources); };
        const double separately = outputs * costOfMerging(inputs);
        // Each round of a transposition makes every field from two.
        const unsigned fields = layout.vectorStarts.size();
        return registers *
               (isSquare(layout) ? std::min(separately, fields * Log2_32(fields) * costOfMerging(2)) : separately);
    }

    const Group &group;
    const Costs costs;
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
    Emitter(const Group &group, const Layout &layout, Symbols &symbols)
        : group(group), layout(layout), leader(group.leader()), builder(group.place()),
          segments(leader.lanes() / layout.segmentLanes),
          vectorType(FixedVectorType::get(group.type()->getElementType(), layout.vectorElements)) {
        for (const unsigned segment : seq(segments))
            spans.push_back(symbols.emit(builder, group.shape().lane(segment * layout.segmentLanes) + layout.start));
    }

    void load(Replacements &replacements) {
        SmallVector<Value *> inMemory;
        for (const int start : layout.vectorStarts) {
            SmallVector<Value *> parts;
            for (const unsigned segment : seq(segments))
                parts.push_back(loadLanes(builder, vectorType, addressOf(segment, start), maskOf(segment, start)));
            inMemory.push_back(joinLanes(builder, parts));
        }
        const SmallVector<Value *> values = isSquare(layout) ? unzipMembers(inMemory) : pickMembers(inMemory);
        for (const auto &[member, value] : zip(group.members, values))
            replacements.replace(member.access, builder.CreateBitOrPointerCast(value, member.access.type()));
    }

    /// Segments are stored in order, so that where two overlap the higher lane wins.
    void store(Replacements &replacements) {
        SmallVector<Value *> values;
        for (const Member &member : group.members) {
            values.push_back(builder.CreateBitOrPointerCast(member.access.stored(), group.type()));
            replacements.replace(member.access, nullptr);
        }
        const SmallVector<Value *> inMemory = isSquare(layout) ? zipVectors(values) : pickVectors(values);
        // At the end of a range, the last pieces have no lane on.
        const bool isAtEdge = prefixLength(group.leader().mask()) || group.leader().isOftenEmpty();
        for (const unsigned segment : seq(segments)) {
            const auto part = createSequentialMask(segment * layout.vectorElements, layout.vectorElements, 0);
            for (const auto &[start, vector] : zip(layout.vectorStarts, inMemory)) {
                storeLanes(builder, segments == 1 ? vector : builder.CreateShuffleVector(vector, part),
                           addressOf(segment, start), maskOf(segment, start));
                if (const std::optional<Access> piece = Access::of(&*std::prev(builder.GetInsertPoint()));
                    piece && isAtEdge)
                    piece->markOftenEmpty();
            }
        }
    }

private:
    SmallVector<Value *> pickMembers(ArrayRef<Value *> inMemory) {
        SmallVector<Value *> values;
        for (const ArrayRef<int> elements : layout.elements) {
            SmallVector<Pick> picks;
            for (const unsigned lane : seq(leader.lanes())) {
                const int element = elements[lane % layout.segmentLanes];
                const int *start = find_if(layout.vectorStarts, [&](int first) { return isInVector(element, first); });
                picks.push_back(
                    {static_cast<int>(start - layout.vectorStarts.begin()),
                     static_cast<int>(lane / layout.segmentLanes * layout.vectorElements) + element - *start});
            }
            values.push_back(assemble(builder, inMemory, picks));
        }
        return values;
    }

    SmallVector<Value *> pickVectors(ArrayRef<Value *> values) {
        SmallVector<Value *> inMemory;
        for (const int start : layout.vectorStarts) {
            SmallVector<Pick> picks(std::size_t{segments} * layout.vectorElements);
            for (const unsigned segment : seq(segments))
                forEachUser(segment, start, [&](int member, int lane, int element) {
                    picks[segment * layout.vectorElements + element] = {member, lane};
                });
            inMemory.push_back(assemble(builder, values, picks));
        }
        return inMemory;
    }

    /// Shuffles each segment of `first` with that of `second`. `pick` counts through one and then the other.
    Value *shuffleSegments(Value *first, Value *second, function_ref<unsigned(unsigned)> pick) {
        const unsigned length = layout.segmentLanes;
        SmallVector<int> mask;
        for (const unsigned lane : seq(leader.lanes())) {
            const unsigned picked = pick(lane % length);
            mask.push_back(picked / length * leader.lanes() + lane - lane % length + picked % length);
        }
        return builder.CreateShuffleVector(first, second, mask);
    }

    SmallVector<Value *> unzipMembers(SmallVector<Value *> vectors) {
        const unsigned fields = vectors.size();
        if (const unsigned early = (fields - 1) * layout.segmentLanes - layout.vectorStarts.back())
            vectors.back() = shuffleSegments(vectors.back(), vectors.back(),
                                             [&](unsigned lane) { return (lane + early) % layout.segmentLanes; });
        for (unsigned round = 1; round < fields; round *= 2) {
            SmallVector<Value *> next;
            for (const unsigned odd : {0, 1})
                for (unsigned pair = 0; pair < fields; pair += 2)
                    next.push_back(shuffleSegments(vectors[pair], vectors[pair + 1],
                                                   [&](unsigned lane) { return 2 * lane + odd; }));
            vectors = std::move(next);
        }
        return map_to_vector<6>(layout.elements, [&](ArrayRef<int> elements) { return vectors[elements[0]]; });
    }

    SmallVector<Value *> zipVectors(ArrayRef<Value *> values) {
        const unsigned fields = layout.vectorStarts.size();
        const unsigned length = layout.segmentLanes;
        SmallVector<Value *> vectors(fields, PoisonValue::get(group.type()));
        for (const auto &[elements, value] : zip(layout.elements, values))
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

    bool isInVector(int element, int start) const {
        return element >= start && element < start + static_cast<int>(layout.vectorElements);
    }

    Value *addressOf(unsigned segment, int start) {
        return offsetBy(builder, spans[segment], std::int64_t{start} * leader.elementBytes());
    }

    /// Visits each member and lane that touches a vector, with the element of the vector.
    void forEachUser(unsigned segment, int start, function_ref<void(int, int, int)> visit) const {
        for (const auto &[member, elements] : enumerate(layout.elements))
            for (const auto &[lane, element] : enumerate(elements))
                if (isInVector(element, start))
                    visit(member, segment * layout.segmentLanes + lane, element - start);
    }

    /// An element is on if any lane that touches it is.
    Value *maskOf(unsigned segment, int start) {
        Type *maskType = vectorType->getWithNewType(builder.getInt1Ty());
        if (!layout.isMasked)
            return Constant::getAllOnesValue(maskType);
        SmallVector<SmallVector<int>, 1> layers;
        forEachUser(segment, start, [&](int, int lane, int element) {
            auto *layer =
                find_if(layers, [&](ArrayRef<int> lanes) { return is_contained({kNoLane, lane}, lanes[element]); });
            (layer == layers.end() ? layers.emplace_back(layout.vectorElements, kNoLane) : *layer)[element] = lane;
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
    const Layout &layout;
    const Access &leader;
    IRBuilder<> builder;
    const unsigned segments;
    FixedVectorType *const vectorType;
    SmallVector<Value *> spans;
};

} // namespace

std::optional<Plan> planShuffles(const Group &group, Planning &planning) {
    if (!group.shape().isKnown() || !planning.shapes.symbols.pointerOf(group.shape()))
        return std::nullopt;
    Planner planner(group, planning.context);
    std::optional<Layout> best;
    for (unsigned lanes = group.leader().lanes(); lanes >= 2; lanes /= 2)
        if (std::optional<Layout> layout = planner.plan(lanes); layout && (!best || layout->cost < best->cost))
            best = std::move(layout);
    if (!best)
        return std::nullopt;
    return Plan{best->cost, [=, &planning] {
                    for (const Member &member : group.members) {
                        planning.context.remark(*member.access.call, ShuffledAccess, member.access.noun());
                        logAccess(member.access, "shuffle");
                    }
                    Emitter emitter(group, *best, planning.shapes.symbols);
                    if (group.leader().isStore())
                        emitter.store(planning.replacements);
                    else
                        emitter.load(planning.replacements);
                }};
}

} // namespace weft::transform::memory
