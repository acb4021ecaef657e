// Runs a straight-line `foreach` over 8- or 16-bit data two or four gangs at a time, so that its loads and stores fill
// whole registers.
//
//   for (; i < end; i += 8)  <8 x i8> ...        for (; i < end - 24; i += 32)  <32 x i8> ...
//                                                for (; i < end; i += 8)        <8 x i8> ...
//
// Every vector operation must work lane by lane, and no gang may touch what another writes. Where that is not proved
// it is tested, and so is being clear of any edge at which an index is clamped: the narrow loop takes the other gangs.
#include "opt/arithmetic/lane_sums.h"
#include "opt/loops/versioning.h"
#include "opt/memory/gang_loop.h"
#include "opt/memory/guards.h"
#include "opt/memory/passes.h"
#include "opt/memory/remark.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace weft {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(WidenedGangs, Remark, "loop over narrow elements runs {0} gangs at a time", unsigned);

class Widener {
public:
    /// Emits what the loop does not change, while `symbols` is still valid.
    Widener(GangLoop planned, Symbols &symbols, const Target &target)
        : loop(std::move(planned)), target(target), builder(loop.preheader->getTerminator()), scalars(loop.gangs) {
        for (const Stream &stream : loop.streams)
            streamBases.push_back(symbols.emit(builder, stream.first.invariant));
        const auto emitNumber = [&](const Linear &linear) {
            return builder.CreateBitOrPointerCast(symbols.emit(builder, linear.invariant), builder.getInt64Ty());
        };
        for (const GangTest &test : loop.tests) {
            Value *base = emitNumber(test.value);
            testBases.push_back(
                builder.CreateFreeze(test.other ? builder.CreateSub(base, emitNumber(*test.other)) : base));
        }
        for (PHINode *sum : loop.sums)
            allowLanesToWrap(*sum);
        wideEnd = builder.CreateBinaryIntrinsic(Intrinsic::ssub_sat, loop.end, lanesIn(loop.gangs - 1));
    }

    void emit() {
        BasicBlock *head = createBlock("wide.head");
        BasicBlock *body = createBlock("wide.body");
        BasicBlock *rest = createBlock("wide.rest");
        emitHead(head);
        builder.CreateCondBr(emitFits(entering(*loop.counter, head)), body, loop.body);

        builder.SetInsertPoint(body);
        counter = builder.CreatePHI(loop.counter->getType(), 2);
        emitBody();
        Value *next = builder.CreateNSWAdd(counter, lanesIn(loop.gangs));
        counter->addIncoming(entering(*loop.counter, head), head);
        counter->addIncoming(next, body);
        SmallVector<Value *, 1> totals;
        for (const auto &[left, right, isDifferenceOfBytes] : loop.packings)
            totals.push_back(emitPackedSum(builder, {wideOf(left), wideOf(right), isDifferenceOfBytes}, head, target));
        keepLoopSmall(*builder.CreateCondBr(emitFits(next), body, rest));
        keepLoopSmall(*loop.body->getTerminator());

        builder.SetInsertPoint(rest);
        for (PHINode &phi : loop.exit->phis())
            phi.addIncoming(phi.getIncomingValueForBlock(loop.body), rest);
        SmallVector<Value *, 1> sums;
        for (const auto &[sum, total] : zip(loop.sums, totals))
            sums.push_back(addToSum(builder, entering(*sum, head), total));
        builder.CreateCondBr(builder.CreateICmpSLT(next, loop.end), loop.body, loop.exit);
        loop.counter->addIncoming(next, rest);
        for (const auto &[sum, value] : zip(loop.sums, sums))
            leaveWith(*sum, value, rest);
        if (loop.hasEdges)
            retryAfterEachGang(head);
    }

private:
    BasicBlock *createBlock(StringRef name) {
        return BasicBlock::Create(builder.getContext(), name, loop.body->getParent(), loop.body);
    }

    Constant *lanesIn(unsigned gangs) const { return ConstantInt::get(loop.counter->getType(), gangs * target.width); }
    static Value *entering(PHINode &phi, BasicBlock *head) { return phi.getIncomingValueForBlock(head); }

    void emitHead(BasicBlock *head) {
        loop.preheader->getTerminator()->replaceSuccessorWith(loop.body, head);
        builder.SetInsertPoint(head);
        builder.SetCurrentDebugLocation(loop.body->getTerminator()->getDebugLoc());
        for (PHINode &phi : loop.body->phis()) {
            PHINode *copy = builder.CreatePHI(phi.getType(), 2);
            copy->addIncoming(phi.getIncomingValueForBlock(loop.preheader), loop.preheader);
            phi.setIncomingValueForBlock(loop.preheader, copy);
            phi.replaceIncomingBlockWith(loop.preheader, head);
        }
    }

    /// Hands a sum on from `rest` to the narrow loop and to what follows it.
    void leaveWith(PHINode &sum, Value *value, BasicBlock *rest) {
        Value *narrowResult = sum.getIncomingValueForBlock(loop.body);
        sum.addIncoming(value, rest);
        SSAUpdater updater;
        updater.Initialize(sum.getType(), "");
        updater.AddAvailableValue(loop.body, narrowResult);
        updater.AddAvailableValue(rest, value);
        for (Use &use : make_early_inc_range(narrowResult->uses()))
            if (cast<Instruction>(use.getUser())->getParent() != loop.body)
                updater.RewriteUse(use);
    }

    void retryAfterEachGang(BasicBlock *head) {
        for (PHINode &phi : loop.body->phis())
            cast<PHINode>(entering(phi, head))->addIncoming(phi.removeIncomingValue(loop.body), loop.body);
        loop.body->getTerminator()->replaceSuccessorWith(loop.body, head);
    }

    Value *emitMoved(Value *position, std::int64_t perLane) {
        return builder.CreateMul(builder.CreateSExt(position, builder.getInt64Ty()), builder.getInt64(perLane));
    }

    /// Whether the gangs from `position` on can run as one.
    Value *emitFits(Value *position) {
        Value *fits = builder.CreateICmpSLT(position, wideEnd);
        for (const auto &[test, base] : zip(loop.tests, testBases)) {
            Value *value = builder.CreateAdd(
                base, emitMoved(position, test.value.perLane - (test.other ? test.other->perLane : 0)));
            Value *isWithin = builder.CreateAnd(builder.CreateICmpSGE(value, builder.getInt64(test.lowest)),
                                                builder.CreateICmpSLE(value, builder.getInt64(test.highest)));
            fits = builder.CreateAnd(fits, test.other ? builder.CreateNot(isWithin) : isWithin);
        }
        return fits;
    }

    void emitBody() {
        for (const unsigned gang : seq(loop.gangs))
            scalars[gang][loop.counter] = gang == 0 ? counter : builder.CreateNSWAdd(counter, lanesIn(gang));
        unsigned stream = 0;
        for (Instruction &instruction : *loop.body) {
            if (!loop.needed.contains(&instruction))
                continue;
            builder.SetCurrentDebugLocation(instruction.getDebugLoc());
            if (instruction.mayReadOrWriteMemory())
                widenAccess(stream++);
            else if (!instruction.getType()->isVectorTy())
                copyScalar(instruction);
            else if (!isa<InsertElementInst>(instruction) && !getSplatValue(&instruction))
                define(instruction, widenOperation(instruction));
        }
    }

    void define(Instruction &narrow, Value *wide) { vectors[&narrow] = wide; }

    FixedVectorType *wideType(Type *type) const {
        return FixedVectorType::get(type->getScalarType(), loop.gangs * target.width);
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
            return isVector ? builder.CreateVectorSplat(loop.gangs * target.width, scalarOf(scalar, 0))
                            : scalarOf(scalar, 0);
        SmallVector<Value *> parts;
        for (const unsigned gang : seq(loop.gangs))
            parts.push_back(scalar ? builder.CreateVectorSplat(target.width, scalarOf(scalar, gang)) : value);
        return vectors[value] = concatenateVectors(builder, parts);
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

    void widenAccess(unsigned number) {
        const Stream &stream = loop.streams[number];
        Instruction &instruction = *stream.instruction;
        Value *address = builder.CreatePtrAdd(streamBases[number], emitMoved(counter, stream.first.perLane));
        if (stream.first.perLane == 0) {
            Value *scalar =
                builder.CreateAlignedLoad(instruction.getType(), address, getLoadStoreAlignment(&instruction));
            for (DenseMap<Value *, Value *> &ofGang : scalars)
                ofGang[&instruction] = scalar;
            return;
        }

        const std::optional<Access> access = Access::of(&instruction);
        Value *mask = access ? wideOf(access->mask()) : Constant::getAllOnesValue(wideType(builder.getInt1Ty()));
        const bool isIndexed = access && access->isIndexed();
        if (isIndexed) {
            Type *offsets = wideType(builder.getInt64Ty());
            address =
                builder.CreatePtrAdd(address, builder.CreateMul(builder.CreateStepVector(offsets),
                                                                ConstantInt::getSigned(offsets, stream.first.perLane)));
        }
        if (instruction.getType()->isVoidTy()) {
            Value *stored = wideOf(access ? access->stored() : instruction.getOperand(0));
            if (isIndexed)
                callBuiltin(builder, Builtin::Scatter, builder.getVoidTy(), {address, stored, mask});
            else
                storeLanes(builder, stored, address, mask);
            return;
        }
        FixedVectorType *type = wideType(instruction.getType());
        define(instruction, isIndexed ? callBuiltin(builder, Builtin::Gather, type, {address, mask})
                                      : loadLanes(builder, type, address, mask));
    }

    const GangLoop loop;
    const Target &target;
    IRBuilder<> builder;
    SmallVector<Value *> streamBases;
    SmallVector<Value *> testBases;
    Value *wideEnd = nullptr;
    PHINode *counter = nullptr;
    SmallVector<DenseMap<Value *, Value *>, 4> scalars;
    DenseMap<Value *, Value *> vectors;
};

/// Addresses must be made of values from before the loop.
bool hoistScalars(const Loop &loop, const GangLoop &parts) {
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(*parts.body))
        if (!instruction.getType()->isVectorTy() && loop.hasLoopInvariantOperands(&instruction))
            loop.makeLoopInvariant(&instruction, changed, parts.preheader->getTerminator());
    return changed;
}

/// One loop may lead straight into the next, whose set-up must not land in a body that the wide loop can skip.
bool addPreheaders(LoopInfo &loops, DominatorTree &dominators, unsigned width) {
    bool changed = false;
    for (Loop *loop : loops.getLoopsInPreorder())
        if (!loop->getLoopPreheader() && matchGangLoop(*loop, width))
            changed |= InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false) != nullptr;
    return changed;
}

} // namespace

bool widenGangs(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    if (function.hasOptSize())
        return false;
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    bool changed = addPreheaders(loops, dominators, context.target.width);
    std::deque<Widener> wideners;
    {
        ShapeAnalysis shapes(dominators, ShapeAnalysis::Certainty::Likely);
        for (const Loop *candidate : loops.getLoopsInPreorder()) {
            std::optional<GangLoop> loop = matchGangLoop(*candidate, context.target.width);
            if (!loop)
                continue;
            changed |= hoistScalars(*candidate, *loop);
            if (!planWidening(*loop, shapes, analyses.getResult<AAManager>(function), context.target))
                continue;
            remark(context, *loop->body->getTerminator(), WidenedGangs, loop->gangs);
            wideners.emplace_back(std::move(*loop), shapes.symbols, context.target);
        }
    }
    for (Widener &widener : wideners)
        widener.emit();
    return changed || !wideners.empty();
}

} // namespace weft
