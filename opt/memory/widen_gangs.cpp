// Runs a straight-line `foreach` over 8- or 16-bit data two or four gangs at a time, so that its loads and stores fill
// whole registers.
//
//   for (; i < end; i += 8)  <8 x i8> ...        for (; i < end - 24; i += 32)  <32 x i8> ...
//                                                for (; i < end; i += 8)        <8 x i8> ...
//
// Every vector operation must work lane by lane, and no gang may touch what another writes.
#include "opt/masks/mask_ir.h"
#include "opt/memory/groups.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(WidenedGangs, Remark, "loop over narrow elements runs {0} gangs at a time", unsigned);

constexpr unsigned kMaxLanes = 64;
constexpr unsigned kMaxGangs = 4;
/// The most vector operations in the wide loop, counting each gang's.
constexpr unsigned kMaxOperations = 200;
constexpr unsigned kMaxAccesses = 24;

/// The builtins that work lane by lane on any number of lanes.
constexpr Builtin kWidthFreeBuiltins[] = {Builtin::Blend,         Builtin::Abs,        Builtin::SignedClamp,
                                          Builtin::UnsignedClamp, Builtin::FloatClamp, Builtin::Lerp};

/// A vector access whose addresses move by `step` bytes from each gang to the next.
struct Stream {
    Instruction *instruction;
    Footprint footprint;
    std::int64_t step;
    /// Lane 0's address, in the narrow loop.
    Value *first = nullptr;
};

/// A loop of one block, `do ... while ((counter += width) < end)`.
struct GangLoop {
    BasicBlock *preheader;
    BasicBlock *body;
    BasicBlock *exit;
    PHINode *counter;
    Value *end;
    SmallVector<Stream> streams;
    unsigned gangs = 1;
};

std::optional<GangLoop> matchLoop(const Loop &loop, unsigned width) {
    BasicBlock *body = loop.getHeader();
    if (loop.getNumBlocks() != 1 || !findStringMetadataForLoop(&loop, kForeachLoop) || !loop.getLoopPredecessor() ||
        !hasSingleElement(body->phis()))
        return std::nullopt;
    GangLoop found{loop.getLoopPredecessor(), body, nullptr, &*body->phis().begin()};
    Value *next = found.counter->getIncomingValueForBlock(body);
    if (!match(next, m_Add(m_Specific(found.counter), m_SpecificInt(width))) ||
        !match(body->getTerminator(), m_Br(m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(next), m_Value(found.end)),
                                           m_SpecificBB(body), m_BasicBlock(found.exit))) ||
        !loop.isLoopInvariant(found.end) || any_of(*body, [&](const Instruction &instruction) {
            return any_of(instruction.users(),
                          [&](const User *user) { return !loop.contains(cast<Instruction>(user)); });
        }))
        return std::nullopt;
    return found;
}

class Legality {
public:
    Legality(GangLoop &loop, ShapeAnalysis &shapes, AAResults &aliases, const Target &target)
        : loop(loop), shapes(shapes), aliases(aliases), target(target) {}

    /// Fills in the loop's streams and gangs, and says whether to widen it.
    bool check() {
        for (Instruction &instruction : make_range(loop.body->getFirstNonPHIIt(), std::prev(loop.body->end())))
            if (!admit(instruction))
                return false;
        if (narrowestBits > 16 || loop.streams.size() > kMaxAccesses)
            return false;
        loop.gangs =
            std::min({kMaxGangs, kMaxLanes / target.width, target.vectorBits() / (narrowestBits * target.width)});
        while (loop.gangs * operations > kMaxOperations)
            loop.gangs /= 2;
        return loop.gangs > 1 && all_of(loop.streams, [&](const Stream &first) {
                   return !first.instruction->mayWriteToMemory() ||
                          all_of(loop.streams, [&](const Stream &second) { return areIndependent(first, second); });
               });
    }

private:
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
        ++operations;
        if (const std::optional<Builtin> builtin = builtinOf(&instruction))
            return is_contained(kWidthFreeBuiltins, *builtin);
        const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
        return isLaneWise(instruction) && (!intrinsic || isTriviallyVectorizable(intrinsic->getIntrinsicID()));
    }

    bool admitAccess(Instruction &instruction) {
        const std::optional<Footprint> footprint = footprintOf(instruction, shapes);
        const std::optional<std::int64_t> step = footprint ? stepOf(footprint->shape) : std::nullopt;
        if (!step)
            return false;
        loop.streams.push_back({&instruction, *footprint, *step});
        const std::optional<Access> access = Access::of(&instruction);
        Type *type = access ? access->type() : getLoadStoreType(&instruction);
        if (!type->isVectorTy())
            return isa<LoadInst>(instruction) && *step == 0;
        if (cast<FixedVectorType>(type)->getNumElements() != target.width || type->getScalarSizeInBits() < 8)
            return false;
        narrowestBits = std::min(narrowestBits, type->getScalarSizeInBits());
        ++operations;
        if (!access || !access->isIndexed())
            return *step == footprint->bytes && (!access || target.has("avx512bw"));
        const std::optional<std::int64_t> stride = footprint->shape.stride();
        return access->isAllOn() && stride && *stride != 0 && *step == *stride * target.width &&
               AbsoluteValue(*stride) <= 4 * access->elementBytes();
    }

    std::optional<std::int64_t> stepOf(const LaneShape &address) {
        if (!address.hasUniformBase() || !shapes.symbols.pointerOf(address))
            return std::nullopt;
        std::int64_t step = 0;
        LaneShape invariant = address;
        for (const LaneShape::Term &term : address.terms()) {
            if (term.product.size() == 1 && shapes.symbols.valueOf(term.product[0]) == loop.counter) {
                step += term.coefficient[0] * target.width;
                invariant = invariant - LaneShape(term.product[0]) * term.coefficient;
            }
        }
        return shapes.symbols.isAvailableAt(invariant, loop.counter) ? std::optional(step) : std::nullopt;
    }

    /// Whether what one gang touches through `first`, no other touches through `second`.
    bool areIndependent(const Stream &first, const Stream &second) {
        const Footprint &one = first.footprint;
        const Footprint &other = second.footprint;
        if (one.shape.withoutOffsets() != other.shape.withoutOffsets())
            return areInDistinctObjects(one.shape, other.shape, shapes.symbols, aliases);
        return all_of(seq<std::int64_t>(1, loop.gangs), [&](std::int64_t apart) {
            return !mayOverlap(one.shape + apart * first.step, one.bytes, other.shape, other.bytes) &&
                   !mayOverlap(one.shape - apart * first.step, one.bytes, other.shape, other.bytes);
        });
    }

    GangLoop &loop;
    ShapeAnalysis &shapes;
    AAResults &aliases;
    const Target &target;
    unsigned narrowestBits = 64;
    unsigned operations = 0;
};

class Widener {
public:
    Widener(const GangLoop &loop, unsigned width)
        : loop(loop), width(width), builder(loop.body->getContext()), scalars(loop.gangs) {}

    void emit() {
        const auto createBlock = [&](StringRef name) {
            return BasicBlock::Create(builder.getContext(), name, loop.body->getParent(), loop.body);
        };
        BasicBlock *head = createBlock("wide.head");
        BasicBlock *body = createBlock("wide.body");
        BasicBlock *rest = createBlock("wide.rest");
        Value *start = loop.counter->getIncomingValueForBlock(loop.preheader);
        const auto constant = [&](unsigned value) { return ConstantInt::get(start->getType(), value); };
        loop.preheader->getTerminator()->replaceSuccessorWith(loop.body, head);
        loop.body->replacePhiUsesWith(loop.preheader, head);

        builder.SetInsertPoint(head);
        builder.SetCurrentDebugLocation(loop.body->getTerminator()->getDebugLoc());
        Value *wideEnd =
            builder.CreateBinaryIntrinsic(Intrinsic::ssub_sat, loop.end, constant((loop.gangs - 1) * width));
        builder.CreateCondBr(builder.CreateICmpSLT(start, wideEnd), body, loop.body);

        builder.SetInsertPoint(body);
        PHINode *counter = builder.CreatePHI(start->getType(), 2);
        for (const unsigned gang : seq(loop.gangs))
            scalars[gang][loop.counter] = gang == 0 ? counter : builder.CreateNSWAdd(counter, constant(gang * width));
        for (Instruction &instruction : make_range(loop.body->getFirstNonPHIIt(), std::prev(loop.body->end()))) {
            builder.SetCurrentDebugLocation(instruction.getDebugLoc());
            widen(instruction);
        }
        Value *next = builder.CreateNSWAdd(counter, constant(loop.gangs * width));
        counter->addIncoming(start, head);
        counter->addIncoming(next, body);
        builder.CreateCondBr(builder.CreateICmpSLT(next, wideEnd), body, rest);

        builder.SetInsertPoint(rest);
        builder.CreateCondBr(builder.CreateICmpSLT(next, loop.end), loop.body, loop.exit);
        loop.counter->addIncoming(next, rest);
        for (PHINode &phi : loop.exit->phis())
            phi.addIncoming(phi.getIncomingValueForBlock(loop.body), rest);
    }

private:
    FixedVectorType *wideType(Type *type) const {
        return FixedVectorType::get(type->getScalarType(), loop.gangs * width);
    }

    Value *scalarOf(Value *value, unsigned gang) const { return scalars[gang].lookup_or(value, value); }

    bool differsByGang(Value *scalar) const { return scalarOf(scalar, 0) != scalarOf(scalar, 1); }

    /// A scalar that differs from gang to gang becomes a vector.
    Value *wideOf(Value *value) {
        if (Value *found = vectors.lookup(value))
            return found;
        const bool isVector = value->getType()->isVectorTy();
        Value *scalar = isVector ? getSplatValue(value) : value;
        if (scalar && !differsByGang(scalar))
            return isVector ? builder.CreateVectorSplat(loop.gangs * width, scalarOf(scalar, 0)) : scalarOf(scalar, 0);
        SmallVector<Value *> parts;
        for (const unsigned gang : seq(loop.gangs))
            parts.push_back(scalar ? builder.CreateVectorSplat(width, scalarOf(scalar, gang)) : value);
        return vectors[value] = concatenateVectors(builder, parts);
    }

    void widen(Instruction &instruction) {
        const Stream *stream =
            find_if(loop.streams, [&](const Stream &held) { return held.instruction == &instruction; });
        if (stream != loop.streams.end() && stream->first)
            vectors[&instruction] = widenAccess(*stream);
        else if (!instruction.getType()->isVectorTy())
            copyScalar(instruction);
        else if (!isa<InsertElementInst>(instruction) && !getSplatValue(&instruction))
            vectors[&instruction] = widenOperation(instruction);
    }

    void copyScalar(Instruction &instruction) {
        const bool differs = any_of(instruction.operands(), [&](Value *operand) { return differsByGang(operand); });
        Instruction *copy = nullptr;
        for (const unsigned gang : seq(loop.gangs)) {
            if (differs || gang == 0) {
                copy = builder.Insert(instruction.clone());
                for (Use &operand : copy->operands())
                    operand = scalarOf(operand, gang);
            }
            scalars[gang][&instruction] = copy;
        }
    }

    Value *widenOperation(Instruction &instruction) {
        Type *type = wideType(instruction.getType());
        auto *call = dyn_cast<CallInst>(&instruction);
        SmallVector<Value *> operands;
        for (Value *operand : call ? call->args() : instruction.operands())
            operands.push_back(wideOf(operand));
        if (const std::optional<Builtin> builtin = builtinOf(&instruction))
            return callBuiltin(builder, *builtin, type, operands);
        if (call)
            return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands,
                                           isa<FPMathOperator>(call) ? call : nullptr);
        Instruction *copy = instruction.clone();
        copy->mutateType(type);
        for (auto [use, operand] : zip(copy->operands(), operands))
            use = operand;
        return builder.Insert(copy);
    }

    Value *widenAccess(const Stream &stream) {
        Instruction &instruction = *stream.instruction;
        const std::optional<Access> access = Access::of(&instruction);
        FixedVectorType *type = wideType(access ? access->type() : getLoadStoreType(&instruction));
        Value *mask = access ? wideOf(access->mask()) : Constant::getAllOnesValue(wideType(builder.getInt1Ty()));
        Value *stored = !instruction.getType()->isVoidTy()
                            ? nullptr
                            : wideOf(access ? access->stored() : instruction.getOperand(0));
        Value *address = scalarOf(stream.first, 0);
        if (access && access->isIndexed()) {
            Type *offsets = wideType(builder.getInt64Ty());
            address =
                builder.CreatePtrAdd(address, builder.CreateMul(builder.CreateStepVector(offsets),
                                                                ConstantInt::getSigned(offsets, stream.step / width)));
            return stored ? callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {address, stored, mask})
                          : callBuiltin(builder, Builtin::Gather, type, {address, mask});
        }
        if (!stored)
            return loadLanes(builder, type, address, mask);
        storeLanes(builder, stored, address, mask);
        return nullptr;
    }

    const GangLoop &loop;
    const unsigned width;
    IRBuilder<> builder;
    SmallVector<DenseMap<Value *, Value *>, kMaxGangs> scalars;
    DenseMap<Value *, Value *> vectors;
};

} // namespace

bool widenGangs(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    SmallVector<GangLoop, 0> chosen;
    {
        ShapeAnalysis shapes(analyses.getResult<DominatorTreeAnalysis>(function));
        for (const Loop *candidate : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
            std::optional<GangLoop> loop = matchLoop(*candidate, context.target.width);
            if (!loop || !Legality(*loop, shapes, analyses.getResult<AAManager>(function), context.target).check())
                continue;
            for (Stream &stream : loop->streams) {
                IRBuilder<> builder(stream.instruction);
                if (stream.step != 0)
                    stream.first = shapes.symbols.emit(builder, stream.footprint.shape.lane(0));
            }
            remark(context, *loop->body->getTerminator(), WidenedGangs, loop->gangs);
            chosen.push_back(std::move(*loop));
        }
    }
    for (const GangLoop &loop : chosen)
        Widener(loop, context.target.width).emit();
    return !chosen.empty();
}

} // namespace weft
