// Gathers of a struct's narrow fields, as gathers of the wider elements that hold them, so that all join one group.
//
//     gather<float>(p, m); gather<i16>(p + 6, m)   =>   gather<float>(p, m); trunc(gather<i32>(p + 4, m) >> 16)
//
// The wider element must lie between bytes that the same lanes read anyway.
#include "builtins/calls.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/groups.h"

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// How many gathers before and after one are compared with it, and the most bytes between the fields of one struct.
constexpr size_t kMostNeighbours = 16;
constexpr std::int64_t kMostDistance = 64;

/// An element that starts `start` bytes from a narrower one, and includes it.
struct Holder {
    std::int64_t start = 0;
    std::int64_t bytes = 0;
};

std::optional<Holder> findHolder(const Member &narrow, ArrayRef<Member> others) {
    const Access &access = narrow.access;
    Holder holder{0, access.elementBytes()};
    std::int64_t low = 0;
    std::int64_t high = holder.bytes;
    for (const Member &other : others) {
        if (other.access.mask() != access.mask() || other.access.call->getParent() != access.call->getParent())
            continue;
        const LaneShape distance = other.shape - narrow.shape;
        const std::int64_t start = distance.offsets()[0];
        const std::int64_t bytes = other.access.elementBytes();
        if (distance != start || start < -kMostDistance || start > kMostDistance)
            continue;
        low = std::min(low, start);
        high = std::max(high, start + bytes);
        if (bytes > holder.bytes && bytes <= 4)
            holder = {-mod(-start, bytes), bytes};
    }
    const std::int64_t end = holder.start + holder.bytes;
    return holder.bytes > access.elementBytes() && holder.start >= low && end >= access.elementBytes() && end <= high
               ? std::optional(holder)
               : std::nullopt;
}

} // namespace

bool widenNarrowFields(ArrayRef<Access> accesses, ShapeAnalysis &shapes) {
    SmallVector<Member, 0> loads;
    for (const Access &access : accesses)
        if (!access.isStore() && !access.isRare())
            loads.push_back({access, shapes.of(access.address()).shape});
    Replacements replacements;
    for (const auto &[position, narrow] : enumerate(loads)) {
        const Access &access = narrow.access;
        const size_t first = position - std::min<size_t>(position, kMostNeighbours);
        const std::optional<Holder> holder =
            access.elementBytes() < 4 && !narrow.shape.isUniform() && narrow.shape.stride() != access.elementBytes()
                ? findHolder(narrow, ArrayRef(loads).drop_front(first).take_front(2 * kMostNeighbours))
                : std::nullopt;
        if (!holder)
            continue;
        IRBuilder<> builder(access.call);
        Type *type = access.machineType()->getWithNewBitWidth(8 * holder->bytes);
        CallInst *wide = callBuiltin(builder, Builtin::Gather, type,
                                     {offsetBy(builder, access.address(), holder->start), access.mask()});
        wide->setAAMetadata(access.call->getAAMetadata());
        Value *field = builder.CreateLShr(builder.CreateFreeze(wide), -8 * holder->start);
        replacements.replace(access,
                             builder.CreateBitCast(builder.CreateTrunc(field, access.machineType()), access.type()));
    }
    return replacements.any();
}

} // namespace weft::transform::memory
