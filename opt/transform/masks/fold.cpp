// fold-masks: removes the masking that the known-mask analysis shows to be needless.
//
//     blend(m, a, a), blend(m, a, undef), blend(all on, a, b)   =>   a
//     blend(m, blend(n, a, b), c), where m is within n          =>   blend(m, a, c)
//     m & n, where m is within n                                =>   m
//     (m & c) | (m & ~c)                                        =>   m
//     m & ~(m & c)                                              =>   m & ~c
//     m & splat(any(m))                                         =>   m
//     any(m & splat(c))                                         =>   any(m) && c
//     any(m) ? blend(m, a, b) : b                               =>   blend(m, a, b)
//     any(m & c) ? m & ~c : m, as a select or as a phi          =>   m & ~c
//     movmsk(known), any(m) where m has a lane on               =>   a constant
//     masked_load(p, all on), masked_store(p, v, all on)        =>   load p, store v to p
//     masked_store(p, v, all off)                               =>   nothing
//
// Every lane keeps its value, bar those that were undefined. Branches are left for SimplifyCFG to remove.
#include "builtins/calls.h"
#include "opt/analysis/known_masks.h"
#include "opt/analysis/registry.h"
#include "opt/analysis/truth_tables.h"
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::masks {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

WEFT_DIAGNOSTIC(AccessUnmasked, Remark, "this {0} needs no mask, since every lane is on", StringRef);

Constant *constantMask(Type *type, std::uint64_t bits) {
    SmallVector<Constant *, 16> lanes;
    for (unsigned lane = 0; lane < lanesOf(type); ++lane)
        lanes.push_back(ConstantInt::getBool(type->getContext(), (bits >> lane & 1) != 0));
    return ConstantVector::get(lanes);
}

/// Whether `mask` is `select guard, ..., false`, perhaps nested, and so off rather than poison outside `guard`.
bool isGuardedBy(Value *mask, Lanes guard) {
    constexpr unsigned kDeepest = 8;
    for (unsigned depth = 0; depth < kDeepest && !guard.inverted; ++depth) {
        const std::optional<Blend> blend = matchBlend(mask);
        if (!blend || !match(blend->off, m_Zero()))
            return false;
        if (blend->mask == guard.mask)
            return true;
        mask = blend->mask;
    }
    return false;
}

/// Whether `first` and `second` are masks that agree outside `lanes`.
bool differOnlyIn(Value *first, Value *second, Value *lanes) {
    if (first->getType() != lanes->getType())
        return false;
    // In deep nests `second` is made of more masks than a table has room for.
    TruthTables tables(isa<Constant>(second) ? ArrayRef<Value *>() : second);
    const TruthTables::Table all[] = {tables.of(first), tables.of(second), tables.of(lanes)};
    return !is_contained(all, std::nullopt) && ((*all[0] ^ *all[1]) & ~*all[2]) == 0;
}

/// A mask under a condition that is the same in all lanes. Whichever comes second may be poison where the first is off.
struct Gated {
    Value *mask;
    Value *condition;
    bool conditionIsFirst;
};

std::optional<Gated> matchGated(Value *value) {
    if (Value *condition = isa<Constant>(value) ? nullptr : getSplatValue(value))
        return Gated{Constant::getAllOnesValue(value->getType()), condition, true};
    Value *first = nullptr;
    Value *second = nullptr;
    if (!match(value, m_LogicalAnd(m_Value(first), m_Value(second))))
        return std::nullopt;
    if (Value *condition = getSplatValue(second))
        return Gated{first, condition, false};
    if (Value *condition = getSplatValue(first))
        return Gated{second, condition, true};
    return std::nullopt;
}

/// Rewrites `m & (c & n)` as `c & (m & n)`, where a test of the mask can find `c`.
Value *hoistGate(Instruction &mask) {
    Value *outer = nullptr;
    Value *inner = nullptr;
    if (!match(&mask, m_LogicalAnd(m_Value(outer), m_Value(inner))) || getSplatValue(outer) || getSplatValue(inner))
        return nullptr;
    const std::optional<Gated> gated = matchGated(inner);
    if (!gated)
        return nullptr;
    IRBuilder<> builder(&mask);
    const ElementCount lanes = cast<VectorType>(mask.getType())->getElementCount();
    Value *gate = builder.CreateVectorSplat(lanes, builder.CreateFreeze(gated->condition));
    return builder.CreateLogicalAnd(gate, builder.CreateLogicalAnd(outer, gated->mask));
}

class Folder {
public:
    Folder(Function &function, FunctionAnalysisManager &analyses, const PassContext &context)
        : function(function), dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
          known(get<KnownMasks>(function, analyses)), context(context),
          query(function.getDataLayout(), /*TLI=*/nullptr, &dominators) {}

    bool run() {
        for (BasicBlock *block : post_order(&function))
            for (Instruction &instruction : reverse(*block))
                worklist.insert(&instruction);
        while (!worklist.empty())
            visit(*worklist.pop_back_val());
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
        return changed;
    }

private:
    void visit(Instruction &instruction) {
        if (isInstructionTriviallyDead(&instruction)) {
            unused.emplace_back(&instruction);
            changed = true;
            return;
        }
        for (Use &operand : instruction.operands())
            if (isMaskType(operand->getType()) && !isa<Constant>(operand))
                refineMask(operand);
        if (Value *mask = accessMask(&instruction))
            foldAccess(cast<CallInst>(instruction), mask);
        else if (Value *simpler = instruction.use_empty() ? nullptr : simplify(instruction))
            replace(instruction, simpler);
    }

    /// Replaces one use of a mask with what the mask is known to be there.
    void refineMask(Use &use) {
        const MaskFacts facts = known.factsOf(use);
        if (facts.isConstant())
            setOperand(use, constantMask(use->getType(), facts.lanesOn()));
        else if (const std::optional<Gated> gated = facts.anyOn() ? matchGated(use) : std::nullopt)
            setOperand(use, gated->mask);
    }

    Value *simplify(Instruction &instruction) {
        if (const std::optional<Blend> blend = matchBlend(&instruction))
            if (Value *simpler = simplifyBlend(instruction, *blend))
                return simpler;
        if (auto *select = dyn_cast<SelectInst>(&instruction))
            if (Value *simpler = dropTest(*select))
                return simpler;
        if (auto *phi = dyn_cast<PHINode>(&instruction))
            if (Value *simpler = dropTest(*phi))
                return simpler;
        if (isMaskType(instruction.getType()))
            if (Value *simpler = simplifyLogic(instruction))
                return simpler;
        // The arms of a chain of `else if` that all store to one place.
        if (instruction.getOpcode() == Instruction::Or && any_of(instruction.users(), accessMask) &&
            TruthTables().of(&instruction) == ~std::uint64_t{0})
            return Constant::getAllOnesValue(instruction.getType());
        if (const CallInst *call = asBuiltinCall(&instruction, Builtin::Movmsk)) {
            const MaskFacts facts = known.factsOf(call->getArgOperandUse(0));
            return facts.isConstant() ? ConstantInt::get(call->getType(), facts.lanesOn()) : nullptr;
        }
        if (const std::optional<MaskTest> test = matchMaskTest(&instruction)) {
            const MaskFacts facts = known.factsOf(test->mask, instruction);
            if (test->lanes ? facts.anyOff() : facts.anyOn())
                return ConstantInt::getBool(instruction.getContext(), test->negated);
            if (const std::optional<Gated> gated = test->lanes ? std::nullopt : matchGated(test->mask))
                return testGated(instruction, *gated, test->negated);
        }
        return simplifyInstruction(&instruction, query.getWithInstruction(&instruction));
    }

    /// The side of `select` for when a mask has a lane on, if that is right for an empty mask too. If one side is an
    /// undefined vector, it is the other.
    Value *dropTest(SelectInst &select) const {
        const std::optional<MaskTest> test = matchMaskTest(select.getCondition());
        if (!test || test->lanes)
            return nullptr;
        Value *ifAny = select.getOperand(test->negated ? 1 : 2);
        Value *ifNone = select.getOperand(test->negated ? 2 : 1);
        const std::optional<Blend> blend = matchBlend(ifAny);
        if (blend && blend->off == ifNone && known.isSubset(blend->mask, test->mask))
            return ifAny;
        if (isa<UndefValue>(ifAny) && select.getType()->isVectorTy())
            return ifNone;
        const bool isSame =
            isa<UndefValue>(ifNone) ? select.getType()->isVectorTy() : differOnlyIn(ifAny, ifNone, test->mask);
        return isSame ? ifAny : nullptr;
    }

    /// Whether `mask` goes on, through a few steps, to the accesses of the next iteration of a loop.
    bool isCarried(const Instruction &mask, unsigned steps) const {
        return any_of(mask.users(), [&](const User *user) {
            const auto &next = cast<Instruction>(*user);
            return isMaskType(next.getType()) &&
                   ((isa<PHINode>(next) && dominators.dominates(next.getParent(), mask.getParent()) &&
                     any_of(next.users(), accessMask)) ||
                    (steps > 0 && isCarried(next, steps - 1)));
        });
    }

    /// The same for the lanes that remain after a branch in which all of its own leave, as by `return`. After a `break`
    /// the phi is better, since the next iteration then need not wait for a condition that was predicted to fail.
    Value *dropTest(PHINode &phi) const {
        if (!isMaskType(phi.getType()) || phi.getNumIncomingValues() != 2 || isCarried(phi, /*steps=*/3))
            return nullptr;
        BasicBlock *head = dominators.getNode(phi.getParent())->getIDom()->getBlock();
        const std::optional<AnyBranch> branch = matchAnyBranch(head->getTerminator());
        if (!branch || branch->ifNone != phi.getParent() || branch->ifAny == branch->ifNone)
            return nullptr;
        const int skipped = phi.getBasicBlockIndex(head);
        Value *ifAny = phi.getIncomingValue(1 - skipped);
        return dominators.dominates(branch->ifAny, phi.getIncomingBlock(1 - skipped)) &&
                       differOnlyIn(ifAny, phi.getIncomingValue(skipped), branch->mask) &&
                       hoistLogic(ifAny, *branch->branch)
                   ? ifAny
                   : nullptr;
    }

    /// Moves the logic that computes `mask` to before `place`. If that fails, a part may have moved.
    bool hoistLogic(Value *mask, Instruction &place) const {
        if (dominators.dominates(mask, &place))
            return true;
        auto *step = cast<Instruction>(mask);
        if (!isMaskLogic(*step) ||
            !all_of(step->operand_values(), [&](Value *part) { return hoistLogic(part, place); }))
            return false;
        step->moveBefore(place.getIterator());
        step->dropPoisonGeneratingFlags();
        return true;
    }

    Value *testGated(Instruction &test, const Gated &gated, bool wantsAny) const {
        IRBuilder<> builder(&test);
        Value *any = gated.condition;
        if (!known.factsOf(gated.mask, test).anyOn()) {
            Value *lanes = createAnyTest(builder, gated.mask);
            any = gated.conditionIsFirst ? builder.CreateLogicalAnd(any, lanes) : builder.CreateLogicalAnd(lanes, any);
        }
        return wantsAny ? any : builder.CreateNot(any);
    }

    Value *simplifyBlend(Instruction &instruction, const Blend &blend) {
        Value *on = valueIn(blend.mask, blend.on);
        Value *off = valueIn(~Lanes(blend.mask), blend.off);
        if (on == off || isa<UndefValue>(off) || match(blend.mask, m_AllOnes()))
            return on;
        if (isa<UndefValue>(on) || match(blend.mask, m_Zero()))
            return off;
        setOperand(instruction.getOperandUse(1), on);
        setOperand(instruction.getOperandUse(2), off);
        return simplifySelectInst(blend.mask, on, off, query);
    }

    /// A simpler value that equals `value` in `lanes`.
    Value *valueIn(Lanes lanes, Value *value) const {
        // The blends of masks are logic, whose form keeps poison out of other lanes.
        if (isMaskType(value->getType()))
            return value;
        const std::optional<Blend> inner = matchBlend(value);
        if (inner && known.isSubset(lanes, inner->mask))
            return inner->on;
        if (inner && known.areDisjoint(lanes, inner->mask))
            return inner->off;
        return value;
    }

    /// `outer & inner` without a gate in `inner` that any lane of the rest would open. A `return true` that some lanes
    /// skip leaves such a gate.
    static Value *dropGate(Instruction &mask, Lanes outer, Lanes inner) {
        const auto parts = splitIntersection(inner);
        const auto [rest, gate] = parts.value_or(std::pair(outer, inner));
        Value *condition = isa<Constant>(gate.mask) ? nullptr : getSplatValue(gate.mask);
        const std::optional<MaskTest> test = condition ? matchMaskTest(condition) : std::nullopt;
        if (!test || test->negated == gate.inverted || test->mask->getType() != mask.getType())
            return nullptr;
        TruthTables tables;
        std::uint64_t unopened = ~std::uint64_t{0};
        for (const Lanes lanes : {outer, rest, Lanes(test->mask, !test->lanes)}) {
            const TruthTables::Table table = tables.of(lanes.mask);
            if (!table)
                return nullptr;
            unopened &= lanes.inverted ? ~*table : *table;
        }
        if (unopened != 0)
            return nullptr;
        IRBuilder<> builder(&mask);
        const auto valueOf = [&](Lanes lanes) { return lanes.inverted ? builder.CreateNot(lanes.mask) : lanes.mask; };
        Value *first = valueOf(outer);
        return parts ? builder.CreateLogicalAnd(first, valueOf(rest)) : first;
    }

    Value *simplifyLogic(Instruction &mask) const {
        for (const bool inverted : {false, true}) {
            const Lanes whole(&mask, inverted);
            const auto parts = splitIntersection(whole);
            if (!parts)
                continue;
            const auto [first, second] = *parts;
            if (known.areDisjoint(first, second))
                return ConstantInt::getBool(mask.getType(), inverted);
            if (first.inverted == inverted && known.isSubset(first, second))
                return first.mask;
            if (Value *ungated = inverted ? nullptr : dropGate(mask, first, second))
                return ungated;
            if (!inverted && !second.inverted && isGuardedBy(second.mask, first))
                return second.mask;
            // The lanes that stay when some leave.
            const auto leaving = inverted || first.inverted ? std::nullopt : splitIntersection(~second);
            if (leaving && known.isSubset(first, leaving->first)) {
                IRBuilder<> builder(&mask);
                const auto [condition, isInverted] = leaving->second;
                return builder.CreateLogicalAnd(first.mask, isInverted ? condition : builder.CreateNot(condition));
            }
            // The two sides of a branch come together again.
            const auto side = inverted ? splitIntersection(~first) : std::nullopt;
            if (side && !side->first.inverted && known.isSubset(~second, side->first) &&
                known.isSubset(side->first, &mask))
                return side->first.mask;
        }
        return hoistGate(mask);
    }

    void foldAccess(CallInst &call, Value *mask) {
        const bool isLoad = !call.getType()->isVoidTy();
        if (match(mask, m_Zero())) {
            replace(call, isLoad ? Constant::getNullValue(call.getType()) : nullptr);
            return;
        }
        Value *address = call.getArgOperand(0);
        if (!isLoad)
            setOperand(call.getArgOperandUse(1), valueIn(mask, call.getArgOperand(1)));
        if (!match(mask, m_AllOnes()) || address->getType()->isVectorTy())
            return;
        context.remark(call, AccessUnmasked, isLoad ? "load" : "store");
        Type *type = accessType(call);
        const Align alignment = call.getParamAlign(0).value_or(query.DL.getABITypeAlign(type->getScalarType()));
        IRBuilder<> builder(&call);
        if (isLoad)
            replace(call, builder.CreateAlignedLoad(type, address, alignment, call.getName()));
        else
            replace(call, builder.CreateAlignedStore(call.getArgOperand(1), address, alignment));
    }

    void setOperand(Use &use, Value *value) {
        if (use == value)
            return;
        if (isa<Instruction>(use))
            unused.emplace_back(use.get());
        use.set(value);
        changed = true;
    }

    void replace(Instruction &instruction, Value *value) {
        for (User *user : instruction.users())
            if (user != &instruction && dominators.isReachableFromEntry(cast<Instruction>(user)->getParent()))
                worklist.insert(cast<Instruction>(user));
        if (!instruction.getType()->isVoidTy())
            instruction.replaceAllUsesWith(value);
        for (Value *operand : instruction.operand_values())
            if (isa<Instruction>(operand))
                unused.emplace_back(operand);
        if (!instruction.mayHaveSideEffects() || accessMask(&instruction))
            instruction.eraseFromParent();
        changed = true;
    }

    Function &function;
    const DominatorTree &dominators;
    const KnownMasks &known;
    const PassContext &context;
    const SimplifyQuery query;
    SetVector<Instruction *> worklist;
    SmallVector<WeakTrackingVH> unused;
    bool changed = false;
};

} // namespace

bool foldMasks(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    return Folder(function, analyses, context).run();
}

} // namespace weft::transform::masks
