// split-constant-masks: does a vector access under a constant mask with plain accesses to the lanes that are on.
//
//     masked_store(p, v, <1,1,1,0,0,0,0,0>)   =>   store v[0..1] to p;  store v[2] to p + 8
//
// Such masks come from short constant ranges, as in `foreach (c = 0 ... 3)`. A masked access covers a whole register
// whatever its mask: it crosses cache lines, and a later load of its neighbours must wait for a masked store.
#include "opt/analysis/locals.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/VectorUtils.h>

#include <numeric>

namespace weft::transform::memory {

using namespace llvm;

namespace {

/// More plain accesses than this are slower than the masked one.
constexpr unsigned kMostParts = 3;
/// The same with mask registers. A local variable takes more, for the chance of leaving memory.
constexpr unsigned kMostPartsOfCheapAccess = 2;
/// A shorter vector of 32-bit numbers is no faster.
constexpr unsigned kFewestLanes = 4;

/// Lanes that one plain access covers. Their number is a power of two.
struct Part {
    unsigned first;
    unsigned lanes;
};

/// The parts of `mask`, if it is a constant with one stretch of lanes on. One that `mayOverrun` has a single part.
SmallVector<Part, kMostParts> partsOf(Value *mask, bool mayOverrun) {
    const auto *constant = dyn_cast<Constant>(mask);
    if (!constant || constant->containsUndefOrPoisonElement())
        return {};
    const APInt on = possiblyDemandedEltsInMask(mask);
    unsigned first = 0;
    unsigned count = 0;
    if (!on.isShiftedMask(first, count) || popcount(count) > int{kMostParts})
        return {};
    if (mayOverrun && first == 0 && bit_ceil(count) <= on.getBitWidth())
        count = bit_ceil(count);
    SmallVector<Part, kMostParts> parts;
    for (; count != 0; first += parts.back().lanes, count -= parts.back().lanes)
        parts.push_back({first, bit_floor(count)});
    return parts;
}

/// The first `lanes` lanes of what `store` writes. What only it needs of its block is computed in no more.
Value *narrowStored(const Access &store, unsigned lanes) {
    SmallSetVector<Instruction *, 16> own;
    own.insert(store.call);
    const auto isOwn = [&](User *user) { return own.contains(cast<Instruction>(user)); };
    for (unsigned next = 0; next < own.size(); ++next)
        for (Value *operand : own[next]->operand_values())
            if (auto *step = dyn_cast<Instruction>(operand); step && step->getParent() == store.call->getParent() &&
                                                             hasScalarForm(*step) && !isa<PHINode>(step) &&
                                                             all_of(step->users(), isOwn))
                own.insert(step);
    IRBuilder<> builder(store.call);
    DenseMap<Value *, Value *> narrow;
    const auto narrowOf = [&](Value *value) {
        Value *made = narrow.lookup(value);
        return made ? made : value->getType()->isVectorTy() ? sliceLanes(builder, value, 0, lanes) : value;
    };
    // Each has joined after all its users.
    for (Instruction *step : reverse(drop_begin(own)))
        narrow[step] = createScalarForm(builder, *step, narrowOf, lanes);
    return narrowOf(store.stored());
}

Value *emitParts(const Access &access, ArrayRef<Part> parts) {
    IRBuilder<> builder(access.call);
    Type *element = access.type()->getElementType();
    const Align alignment(1);
    Value *result = Constant::getNullValue(access.type());
    Value *stored = access.isStore() ? access.stored() : nullptr;
    if (const unsigned needed = std::max(bit_ceil(parts.back().first + parts.back().lanes), kFewestLanes);
        stored && needed < access.lanes())
        stored = narrowStored(access, needed);
    for (const auto [first, lanes] : parts) {
        Value *address = offsetBy(builder, access.address(), std::int64_t{first} * access.elementBytes());
        if (access.isStore()) {
            builder.CreateAlignedStore(lanes == 1
                                           ? builder.CreateExtractElement(stored, first)
                                           : builder.CreateShuffleVector(stored, createSequentialMask(first, lanes, 0)),
                                       address, alignment);
        } else if (lanes == 1) {
            result = builder.CreateInsertElement(result, builder.CreateAlignedLoad(element, address, alignment), first);
        } else {
            // Volatile, so that LLVM concludes nothing from a load that may reach past its object.
            const bool overruns = cast<Constant>(access.mask())->getAggregateElement(first + lanes - 1)->isNullValue();
            Value *part = builder.CreateAlignedLoad(FixedVectorType::get(element, lanes), address, alignment, overruns);
            SmallVector<int> picks = to_vector(seq<int>(access.lanes()));
            std::iota(&picks[first], &picks[first] + lanes, access.lanes());
            result = builder.CreateShuffleVector(
                result, builder.CreateShuffleVector(part, createSequentialMask(0, lanes, access.lanes() - lanes)),
                picks);
        }
    }
    return result;
}

} // namespace

bool splitConstantMasks(Function &function, FunctionAnalysisManager &, const PassContext &context) {
    const bool mayOverrun = context.settings.mayLoadPastEnd && !context.settings.sanitizeAddress;
    Replacements replacements;
    for (const Access &access : accessesOf(function)) {
        const auto parts = partsOf(access.mask(), mayOverrun && !access.isStore());
        if (!parts.empty() && !access.isIndexed() &&
            (parts.size() <= kMostPartsOfCheapAccess || !context.target.hasMaskRegisters() ||
             localBehind(access.address())))
            replacements.replace(access, emitParts(access, parts));
    }
    return replacements.any();
}

} // namespace weft::transform::memory
