// version-strides: gives a loop a copy for the value that a stride most likely has at run time.
//
//     for (i...) { out[i*s] = x;  out[i*s + 1] = y; }    =>    if (s == 2)  the loop, with 2 for s
//                                                              else         the loop as it was
//
// The guess is that a record has just the fields that the loop uses. One field alone is more often a column of a table,
// so it counts only where nothing but the stride moves its address, as in a vector with an increment. Where an inner
// loop writes all the fields, they are taken for the three or four channels of a pixel.
#include "opt/analysis/cost.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"
#include "opt/transform/versioning.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::transform::memory {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(StrideGuessed, Remark, "this loop has a faster copy for a stride of {0}", std::int64_t);

constexpr StringLiteral kGuessedChannels = "weft.guessed-channels";
constexpr std::int64_t kUsualChannels[] = {3, 4};
/// Longer records gain little from shuffles.
constexpr std::int64_t kMostFields = 4;
/// The least share of an iteration that the accesses must take.
constexpr double kLeastShare = 0.2;

LaneShape laneNumbers(unsigned lanes) {
    return LaneConstants(to_vector(seq<std::int64_t>(lanes)));
}

/// An access whose lanes are `stride * unit` bytes apart.
struct Strided {
    Access access;
    LaneShape shape;
    /// Otherwise the shape takes the index not to wrap.
    bool isExact;
    Value *stride;
    std::int64_t unit;

    std::int64_t offset() const { return shape.offsets()[0]; }
    LaneShape record() const { return shape - offset(); }
};

std::optional<Strided> findStride(const Access &access, ShapeAnalysis &shapes) {
    if (access.isRare() || prefixLength(access.mask()) || access.lanes() < 2)
        return std::nullopt;
    const LaneShape exact = shapes.of(access.address()).shape;
    LaneShape shape = exact;
    for (const LaneShape::Term &term : exact.terms())
        if (Value *index = shapes.symbols.valueOf(term.product[0]);
            term.hasVaryingSymbol() && term.product.size() == 1 && index && index->getType()->isIntOrIntVectorTy(32))
            shape = shape + (shapes.wrappingOf(index) - term.product[0]) * term.coefficient;
    if (!shape.isKnown() || !shapes.symbols.pointerOf(shape) || !isInt<32>(shape.offsets()[0]))
        return std::nullopt;
    const LaneShape step = shape.lane(1) - shape.lane(0);
    if (step.terms().size() != 1 || step.terms()[0].product.size() != 1 || !step.offsets().isZero() ||
        shape.spread() != step * laneNumbers(access.lanes()))
        return std::nullopt;
    Value *stride = shapes.symbols.valueOf(step.terms()[0].product[0]);
    const std::int64_t unit = step.terms()[0].coefficient[0];
    if (!stride || !stride->getType()->isIntegerTy() || stride->getType()->getIntegerBitWidth() < 8 || unit <= 0)
        return std::nullopt;
    return Strided{access, shape, exact.isKnown(), stride, unit};
}

/// The stride at which the records of `one` have no gaps, or 0 if that is unlikely.
std::int64_t denseStride(const Strided &one, ArrayRef<Strided> all, const Symbols &symbols) {
    const std::int64_t element = one.access.elementBytes();
    std::int64_t begin = one.offset(), end = begin + element;
    for (const Strided &other : all) {
        if (other.record() == one.record()) {
            begin = std::min(begin, other.offset());
            end = std::max(end, other.offset() + other.access.elementBytes());
        }
    }
    const auto lacksStride = [&](const LaneShape::Term &term) {
        return none_of(term.product, [&](Symbol symbol) { return symbols.valueOf(symbol) == one.stride; });
    };
    // One term without the stride is the pointer.
    const bool isLikely = end - begin > element || count_if(one.shape.terms(), lacksStride) == 1;
    return isLikely && end - begin <= kMostFields * element && (end - begin) % one.unit == 0 ? (end - begin) / one.unit
                                                                                             : 0;
}

using Guesses = SmallMapVector<Value *, std::int64_t, 2>;

class Planner {
public:
    Planner(Function &function, FunctionAnalysisManager &analyses, const PassContext &context)
        : analyses(analyses), function(function), shapes(get<ShapeAnalysis>(function, analyses)), context(context) {}

    struct Version {
        Loop *loop;
        /// Each is tried in turn.
        SmallVector<Guesses, 2> guesses;
        /// The addresses of accesses under the first of those. Their strides may have come in through a phi.
        SmallVector<std::pair<Access, Value *>> addresses;
        SmallVector<Value *, 2> tests;
    };

    void choose(Loop &loop, ArrayRef<Strided> all) {
        SmallVector<Strided, 0> members;
        copy_if(all, std::back_inserter(members), [&](const Strided &strided) {
            return loop.contains(strided.access.call) && loop.isLoopInvariant(strided.stride);
        });
        if (!members.empty() && canVersion(loop) &&
            (loop.isInnermost() ? guessFields(loop, members) : guessChannels(loop, members)))
            return;
        for (Loop *inner : loop)
            choose(*inner, all);
    }

    SmallVector<Version, 0> versions;

private:
    bool guessFields(Loop &loop, ArrayRef<Strided> members) {
        // One stride cannot fit two sizes of record. The larger is the better guess.
        Guesses guesses;
        for (const Strided &member : members)
            if (const std::int64_t dense = denseStride(member, members, shapes.symbols))
                guesses[member.stride] = std::max(guesses.lookup(member.stride), dense);
        const auto guessed = make_filter_range(members, [&](const Strided &one) { return guesses.count(one.stride); });
        const Costs costs(context);
        double accessing = 0, iteration = 0;
        for (const Strided &member : guessed)
            accessing += costs.of(*member.access.call).cost;
        for (const BasicBlock *block : loop.blocks())
            for (const Instruction &instruction : *block)
                iteration += costs.of(instruction).cost;
        if (accessing < kLeastShare * iteration)
            return false;
        Version &version = versions.emplace_back(Version{&loop, {guesses}});
        for (const auto &[access, shape, isExact, stride, unit] : guessed) {
            context.remark(*access.call, StrideGuessed, guesses[stride]);
            IRBuilder<> builder(access.call);
            const LaneShape dense = shape.lane(0) + laneNumbers(access.lanes()) * (unit * guesses[stride]);
            if (isExact)
                version.addresses.emplace_back(access, shapes.symbols.emitAddresses(builder, dense, access.lanes()));
        }
        return true;
    }

    bool guessChannels(Loop &loop, ArrayRef<Strided> members) {
        ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
        const Strided *store = find_if(members, [&](const Strided &member) {
            return member.access.isStore() && member.unit == member.access.elementBytes() &&
                   any_of(loop, [&](const Loop *inner) {
                       return inner->isInnermost() && inner->contains(member.access.call) &&
                              SCEVExprContains(evolution.getBackedgeTakenCount(inner), [&](const SCEV *part) {
                                  return part == evolution.getSCEV(member.stride);
                              });
                   });
        });
        if (store == members.end())
            return false;
        Version &version = versions.emplace_back(Version{&loop});
        for (const std::int64_t channels : kUsualChannels) {
            context.remark(*store->access.call, StrideGuessed, channels);
            version.guesses.emplace_back()[store->stride] = channels;
        }
        function.addFnAttr(kGuessedChannels);
        return true;
    }

    FunctionAnalysisManager &analyses;
    Function &function;
    ShapeAnalysis &shapes;
    const PassContext &context;
};

Value *emitTest(const Loop &loop, const Guesses &guesses) {
    IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
    Value *holds = builder.getTrue();
    for (const auto &[stride, guess] : guesses)
        holds = builder.CreateAnd(builder.CreateICmpEQ(stride, ConstantInt::get(stride->getType(), guess)), holds);
    return builder.CreateFreeze(holds);
}

/// Makes `loop` the version for `guesses`, and returns the other.
Loop *specialise(Loop &loop, const Guesses &guesses, Value *test, LoopInfo &loops, DominatorTree &dominators) {
    prepareForVersioning(loop, loops, dominators);
    ValueToValueMapTy copies;
    versionLoop(loop, test, copies, loops, dominators);
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block)
            for (Use &operand : instruction.operands())
                if (const std::int64_t guess =
                        guesses.lookup(operand->getType()->isVectorTy() ? getSplatValue(operand) : operand.get()))
                    operand.set(ConstantInt::get(operand->getType(), guess));
    return loops.getLoopFor(cast<BasicBlock>(copies[loop.getHeader()]));
}

} // namespace

bool hasGuessedChannels(Function &function, FunctionAnalysisManager &) {
    return function.hasFnAttribute(kGuessedChannels);
}

bool versionStrides(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    SmallVector<Strided, 0> all;
    for (const Access &access : indexedAccessesOf(function))
        if (std::optional<Strided> strided = findStride(access, get<ShapeAnalysis>(function, analyses)))
            all.push_back(std::move(*strided));
    if (all.empty())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    Planner planner(function, analyses, context);
    for (Loop *loop : loops)
        planner.choose(*loop, all);
    // The tests come first, since one loop may compute the stride of another.
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    for (Planner::Version &version : planner.versions) {
        if (!version.loop->getLoopPreheader())
            InsertPreheaderForLoop(version.loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
        for (const Guesses &guesses : version.guesses)
            version.tests.push_back(emitTest(*version.loop, guesses));
    }
    for (const Planner::Version &version : planner.versions) {
        Loop *rest = version.loop;
        for (const auto &[guesses, test] : zip(version.guesses, version.tests))
            rest = specialise(*rest, guesses, test, loops, dominators);
        for (const auto &[access, addresses] : version.addresses)
            access.call->setArgOperand(0, addresses);
    }
    return !planner.versions.empty();
}

} // namespace weft::transform::memory
