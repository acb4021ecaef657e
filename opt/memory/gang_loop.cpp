#include "opt/memory/gang_loop.h"

#include "opt/masks/mask_ir.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kMaxLanes = 64;
constexpr unsigned kMaxGangs = 4;
/// The most vector operations in the wide loop, counting each gang's.
constexpr unsigned kMaxOperations = 200;
constexpr unsigned kMaxAccesses = 32;
constexpr unsigned kMaxTests = 8;
constexpr std::int64_t kMaxStride = 4;

Type *accessedType(Instruction &instruction) {
    if (const std::optional<Access> access = Access::of(&instruction))
        return access->type();
    return isa<LoadInst, StoreInst>(instruction) ? getLoadStoreType(&instruction) : nullptr;
}

unsigned narrowestBits(BasicBlock &block) {
    unsigned bits = 64;
    for (Instruction &instruction : block)
        if (Type *type = accessedType(instruction); type && type->isVectorTy() && !type->isPtrOrPtrVectorTy())
            bits = std::min(bits, type->getScalarSizeInBits());
    return bits;
}

class Planner {
public:
    Planner(GangLoop &loop, ShapeAnalysis &shapes, AAResults &aliases, const Target &target)
        : loop(loop), shapes(shapes), aliases(aliases), target(target) {}

    bool plan() {
        for (PHINode *sum : loop.sums) {
            const std::optional<Packing> packing = packingOfSum(*sum, shapes.ranges);
            if (!packing)
                return false;
            loop.packings.push_back(*packing);
        }
        findNeeded();
        for (Instruction &instruction : *loop.body)
            if (loop.needed.contains(&instruction) && !admit(instruction))
                return false;
        // Floating point fills its registers already.
        if (usesFloatingPoint && !shuffles)
            return false;
        loop.gangs = std::min(
            {kMaxGangs, kMaxLanes / target.width, target.vectorBits() / (narrowestBits(*loop.body) * target.width)});
        while (loop.gangs * operations > kMaxOperations)
            loop.gangs /= 2;
        if (loop.gangs < 2 || loop.streams.size() > kMaxAccesses)
            return false;

        for (const Condition &condition : conditions)
            if (!addEdgeTest(condition))
                return false;
        for (const Stream &written : loop.streams)
            for (const Stream &other : loop.streams)
                if (written.instruction->mayWriteToMemory() && !keepApart(written, other))
                    return false;
        return loop.tests.size() <= kMaxTests;
    }

private:
    void findNeeded() {
        for (const Packing &packing : loop.packings) {
            need(packing.left);
            need(packing.right);
        }
        for (Instruction &instruction : reverse(*loop.body)) {
            if (instruction.mayHaveSideEffects())
                need(&instruction);
            if (!loop.needed.contains(&instruction))
                continue;
            const std::optional<Access> access = Access::of(&instruction);
            const Value *address = access ? access->address() : getLoadStorePointerOperand(&instruction);
            for (Value *operand : instruction.operand_values())
                if (operand != address || (access && access->isStore() && operand == access->stored()) ||
                    (isa<StoreInst>(instruction) && operand == instruction.getOperand(0)))
                    need(operand);
        }
    }

    void need(Value *value) {
        if (auto *instruction = dyn_cast<Instruction>(value);
            instruction && instruction->getParent() == loop.body && instruction != loop.counter)
            loop.needed.insert(instruction);
    }

    bool admit(Instruction &instruction) {
        if (instruction.mayReadOrWriteMemory())
            return admitAccess(instruction);
        const auto isVector = [](const Value *value) { return value->getType()->isVectorTy(); };
        if (!isVector(&instruction))
            return none_of(instruction.operands(), isVector) && !instruction.mayHaveSideEffects() &&
                   !isa<AllocaInst>(instruction);
        if (lanesOf(&instruction) != target.width)
            return false;
        if (getSplatValue(&instruction))
            return true;
        if (isa<InsertElementInst>(instruction))
            return all_of(instruction.users(), [](const User *user) { return getSplatValue(user); });
        // A builtin such as `pow` names the function that implements it, which takes one gang.
        if (const auto *call = dyn_cast<CallInst>(&instruction); call && any_of(call->args(), IsaPred<Function>))
            return false;
        ++operations;
        usesFloatingPoint |= instruction.getType()->isFPOrFPVectorTy();
        const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
        return isLaneWise(instruction) && (!intrinsic || isTriviallyVectorizable(intrinsic->getIntrinsicID()));
    }

    bool admitAccess(Instruction &instruction) {
        const std::optional<Footprint> footprint = footprintOf(instruction, shapes);
        if (!footprint || !footprint->shape.hasUniformBase() || !shapes.symbols.pointerOf(footprint->shape))
            return false;
        const std::optional<Linear> first = linearOf(footprint->shape.lane(0));
        if (!first)
            return false;
        loop.streams.push_back({&instruction, *footprint, *first});
        Type *type = accessedType(instruction);
        if (!type->isVectorTy())
            return isa<LoadInst>(instruction) && first->perLane == 0;
        if (cast<FixedVectorType>(type)->getNumElements() != target.width || type->getScalarSizeInBits() == 1)
            return false;

        ++operations;
        const std::optional<Access> access = Access::of(&instruction);
        if (!access || !access->isIndexed())
            return first->perLane * target.width == footprint->bytes && (!access || target.has("avx512bw"));
        shuffles = true;
        append_range(conditions, shapes.of(access->address()).conditions);
        return access->isAllOn() && footprint->shape.stride() == first->perLane && first->perLane != 0 &&
               std::abs(first->perLane) <= kMaxStride * access->elementBytes();
    }

    std::optional<Linear> linearOf(const LaneShape &shape) {
        Linear linear{shape};
        const LaneShape counter = shapes.of(loop.counter).shape;
        for (const LaneShape::Term &term : shape.terms())
            if (term.product == counter.terms()[0].product)
                linear = {shape - counter * term.coefficient, term.coefficient[0]};
        if (!isInt<32>(linear.perLane) || !shapes.symbols.isAvailableAt(linear.invariant, loop.counter))
            return std::nullopt;
        return linear;
    }

    /// How far a value moves from the first gang to the last.
    std::int64_t driftOf(const Linear &linear) const { return linear.perLane * target.width * (loop.gangs - 1); }

    GangTest &testOf(const Linear &value, const std::optional<Linear> &other, std::int64_t lowest,
                     std::int64_t highest) {
        GangTest *same =
            find_if(loop.tests, [&](const GangTest &test) { return test.value == value && test.other == other; });
        return same != loop.tests.end() ? *same : loop.tests.emplace_back(GangTest{value, other, lowest, highest});
    }

    bool addEdgeTest(const Condition &condition) {
        const std::optional<Linear> value = linearOf(condition.value);
        if (!value)
            return false;
        GangTest &test = testOf(*value, std::nullopt, INT64_MIN, INT64_MAX);
        if (condition.lowest != INT64_MIN)
            test.lowest = std::max(test.lowest, condition.lowest - std::min<std::int64_t>(driftOf(*value), 0));
        if (condition.highest != INT64_MAX)
            test.highest = std::min(test.highest, condition.highest - std::max<std::int64_t>(driftOf(*value), 0));
        loop.hasEdges = true;
        return true;
    }

    /// The first and last byte that all the gangs touch, from the stream's address without its constants.
    std::pair<std::int64_t, std::int64_t> extentOf(const Stream &stream) const {
        const LaneConstants &offsets = stream.footprint.shape.offsets();
        const std::int64_t drift = driftOf(stream.first);
        return {offsets.min() + std::min<std::int64_t>(drift, 0),
                offsets.max() + std::max<std::int64_t>(drift, 0) + stream.footprint.bytes - 1};
    }

    /// Makes sure that what one gang touches through `first`, no other touches through `second`.
    bool keepApart(const Stream &first, const Stream &second) {
        const Footprint &one = first.footprint;
        const Footprint &other = second.footprint;
        if (const LaneShape inPlace = inPlaceOf(one.shape, other.shape, shapes.symbols);
            one.shape.withoutOffsets() == inPlace.withoutOffsets()) {
            const std::int64_t step = first.first.perLane * target.width;
            const bool areApart = all_of(seq<std::int64_t>(1, loop.gangs), [&](std::int64_t apart) {
                return !mayOverlap(one.shape + apart * step, one.bytes, inPlace, other.bytes) &&
                       !mayOverlap(one.shape - apart * step, one.bytes, inPlace, other.bytes);
            });
            if (areApart || inPlace == other.shape)
                return areApart;
        }
        if (areInDistinctObjects(one.shape, other.shape, shapes.symbols, aliases))
            return true;
        const auto baseOf = [](const Linear &linear) {
            return Linear{linear.invariant.withoutOffsets(), linear.perLane};
        };
        GangTest &test = testOf(baseOf(first.first), baseOf(second.first), INT64_MAX, INT64_MIN);
        test.lowest = std::min(test.lowest, extentOf(second).first - extentOf(first).second);
        test.highest = std::max(test.highest, extentOf(second).second - extentOf(first).first);
        return true;
    }

    GangLoop &loop;
    ShapeAnalysis &shapes;
    AAResults &aliases;
    const Target &target;
    SmallVector<Condition, 0> conditions;
    unsigned operations = 0;
    bool usesFloatingPoint = false;
    bool shuffles = false;
};

} // namespace

std::optional<GangLoop> matchGangLoop(const Loop &loop, unsigned width) {
    BasicBlock *body = loop.getHeader();
    if (loop.getNumBlocks() != 1 || !findStringMetadataForLoop(&loop, kForeachLoop) || !loop.getLoopPredecessor() ||
        narrowestBits(*body) > 16)
        return std::nullopt;
    GangLoop found{.preheader = loop.getLoopPredecessor(), .body = body};
    Value *next = nullptr;
    if (!match(body->getTerminator(), m_Br(m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(next), m_Value(found.end)),
                                           m_SpecificBB(body), m_BasicBlock(found.exit))) ||
        !loop.isLoopInvariant(found.end))
        return std::nullopt;

    SmallPtrSet<Value *, 4> results;
    for (PHINode &phi : body->phis()) {
        Value *fromBody = phi.getIncomingValueForBlock(body);
        if (fromBody == next && match(next, m_Add(m_Specific(&phi), m_SpecificInt(width)))) {
            found.counter = &phi;
        } else {
            found.sums.push_back(&phi);
            results.insert(fromBody);
        }
    }
    const auto staysInside = [&](Instruction &instruction) {
        return results.contains(&instruction) || !instruction.isUsedOutsideOfBlock(body);
    };
    return found.counter && all_of(*body, staysInside) &&
                   none_of(found.exit->phis(),
                           [&](PHINode &phi) {
                               Value *value = phi.getIncomingValueForBlock(body);
                               return !loop.isLoopInvariant(value) && !results.contains(value);
                           })
               ? std::optional(found)
               : std::nullopt;
}

bool planWidening(GangLoop &loop, ShapeAnalysis &shapes, AAResults &aliases, const Target &target) {
    return Planner(loop, shapes, aliases, target).plan();
}

} // namespace weft
