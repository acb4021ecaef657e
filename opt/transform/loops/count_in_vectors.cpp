// count-in-vectors: keeps an index that is used as a number in a vector of its own.
//
//     for (i = begin; ...; i += 8)             for (v = splat(3 * begin) + <0,3,6,...>; ...; v += 24)
//         f(3 * (splat(i) + <0,1,2,...>))  =>      f(v)
//
// That is one addition, in place of a move from a scalar register, a broadcast and the rest. The copies of an unrolled
// loop add constants to one such vector.
#include "opt/analysis/registry.h"
#include "opt/analysis/shape_analysis.h"
#include "opt/ir/control_flow.h"
#include "opt/ir/vectors.h"
#include "opt/transform/loops/passes.h"

#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::loops {

using namespace llvm;

namespace {

/// A longer loop gains next to nothing, and has no register to spare.
constexpr unsigned kMostInstructions = 200;
constexpr unsigned kMostCounters = 2;

class Counters {
public:
    Counters(Loop &loop, ShapeAnalysis &shapes) : loop(loop), shapes(shapes), header(*loop.getHeader()) {}

    /// What can take the place of `value`, or null.
    Value *replacementFor(Instruction &value) {
        const LaneShape shape = shapes.wrappingOf(&value);
        const auto *known = find_if(counters, [&](const auto &counter) {
            return counter.first->getType() == value.getType() && (shape - counter.second).terms().empty();
        });
        if (known != counters.end())
            return IRBuilder<>(&value).CreateAdd(known->first,
                                                 constantOf((shape - known->second).offsets(), value.getType()));
        if (counters.size() == kMostCounters)
            return nullptr;
        for (PHINode &scalar : header.phis())
            if (PHINode *vector = follow(scalar, shape, value.getType()))
                return counters.emplace_back(vector, shape).first;
        return nullptr;
    }

private:
    static Constant *constantOf(const LaneConstants &lanes, Type *type) {
        SmallVector<Constant *> elements;
        for (const unsigned lane : seq(lanesOf(type)))
            elements.push_back(ConstantInt::getSigned(type->getScalarType(), lanes[lane], /*ImplicitTrunc=*/true));
        return ConstantVector::get(elements);
    }

    /// A vector of `shape`, if that is a multiple of `scalar` plus what the loop does not change.
    PHINode *follow(PHINode &scalar, const LaneShape &shape, Type *type) {
        if (!scalar.getType()->isIntegerTy() || scalar.getType()->getIntegerBitWidth() < type->getScalarSizeInBits())
            return nullptr;
        const LaneShape position = shapes.wrappingOf(&scalar);
        const LaneShape step = shapes.wrappingOf(scalar.getIncomingValueForBlock(loop.getLoopLatch())) - position;
        if (!step.terms().empty())
            return nullptr;
        const auto *term = find_if(shape.terms(), [&](const LaneShape::Term &each) {
            return !position.terms().empty() && each.product == position.terms()[0].product;
        });
        BasicBlock *before = loop.getLoopPredecessor();
        if (term == shape.terms().end())
            return nullptr;
        const LaneShape slope(term->coefficient);
        const LaneShape fixed = shape - position * slope;
        if (!shapes.symbols.isAvailableAt(fixed, before->getTerminator()))
            return nullptr;

        IRBuilder<> builder(before->getTerminator());
        Type *element = type->getScalarType();
        Value *start =
            builder.CreateAdd(builder.CreateTrunc(shapes.symbols.emit(builder, fixed.withoutOffsets()), element),
                              builder.CreateMul(builder.CreateTrunc(scalar.getIncomingValueForBlock(before), element),
                                                constantOf(slope.offsets(), type)->getSplatValue()));
        PHINode *vector = PHINode::Create(type, 2, "indices", header.begin());
        vector->addIncoming(
            builder.CreateAdd(builder.CreateVectorSplat(lanesOf(type), start), constantOf(fixed.offsets(), type)),
            before);
        builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
        vector->addIncoming(builder.CreateAdd(vector, constantOf(slope.offsets() * step.offsets(), type)),
                            loop.getLoopLatch());
        return vector;
    }

    Loop &loop;
    ShapeAnalysis &shapes;
    BasicBlock &header;
    SmallVector<std::pair<PHINode *, LaneShape>, kMostCounters> counters;
};

} // namespace

bool countInVectors(Function &function, FunctionAnalysisManager &analyses, const PassContext &) {
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    SmallVector<std::pair<Instruction *, Value *>> replacements;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || !loop->getHeader()->hasNPredecessors(2) || sizeOf(*loop) > kMostInstructions)
            continue;
        ShapeAnalysis &shapes = get<ShapeAnalysis>(function, analyses);
        const auto isIndex = [&](Value *value) {
            if (!isa<BinaryOperator>(value) || !value->getType()->isVectorTy() ||
                !value->getType()->isIntOrIntVectorTy(32))
                return false;
            const LaneShape shape = shapes.wrappingOf(value);
            return shape.hasUniformBase() && !shape.isUniform();
        };
        SmallVector<Instruction *> used;
        for (BasicBlock *block : loop->blocks())
            if (analyses.getResult<DominatorTreeAnalysis>(function).dominates(block, loop->getLoopLatch()))
                for (Instruction &value : *block)
                    if (isIndex(&value) && any_of(value.users(), [&](User *user) {
                            auto *reader = cast<Instruction>(user);
                            return loop->contains(reader) && !isRareBlock(*reader->getParent()) && !isIndex(user);
                        }))
                        used.push_back(&value);
        Counters counters(*loop, shapes);
        for (Instruction *value : used)
            if (Value *replacement = counters.replacementFor(*value))
                replacements.emplace_back(value, replacement);
    }
    SmallVector<WeakTrackingVH> unused;
    for (const auto &[value, replacement] : replacements) {
        value->replaceAllUsesWith(replacement);
        unused.emplace_back(value);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
    return !replacements.empty();
}

} // namespace weft::transform::loops
