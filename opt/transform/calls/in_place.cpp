// version-in-place: gives a function a copy for the calls that are not in place, if knowing that would make it faster.
//
//     f(out, in) { ... }   =>   { return out != in ? f.apart(noalias out, noalias in) : f.in_place(out, in); }
//
// Most functions gain nothing, since they read an element before they write one. Those that do gain read an array again
// after writing to another, keep a value in memory throughout a loop, or multiply matrices. Only the parameters that
// gain are tested, so a call that is in place in the others still takes the copy.
#include "builtins/calls.h"
#include "opt/analysis/access_alias.h"
#include "opt/analysis/dependence.h"
#include "opt/analysis/registry.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/ir/signatures.h"
#include "opt/transform/calls/passes.h"

namespace weft::transform::calls {

using namespace llvm;

namespace {

WEFT_DIAGNOSTIC(VersionedInPlace, Remark, "this function has a faster copy for calls whose arrays are all different");

/// Budgets for compile time.
constexpr unsigned kMostInstructions = 4000;
constexpr unsigned kMostPairs = 20000;
constexpr unsigned kMostTests = 32;
constexpr unsigned kInvarianceDepth = 8;
/// A loop of up to this many iterations is likely to be unrolled.
constexpr unsigned kShortLoop = 16;

/// An instruction that touches the memory of `object`.
struct Touch {
    Instruction *instruction;
    Value *address;
    Value *object;
    bool writes;
};

bool isPrivate(const Value *object) {
    const auto *global = dyn_cast<GlobalVariable>(object);
    return isa<AllocaInst>(object) || (global && global->isConstant()) ||
           (isa<Argument>(object) && cast<Argument>(object)->hasNoAliasAttr());
}

/// All that `function` does to memory which it may reach in two ways. Fails unless that is all in parameters and
/// globals.
std::optional<SmallVector<Touch>> touchesOf(Function &function) {
    SmallVector<Touch> touches;
    const auto add = [&](Instruction &instruction, const Value *address, bool writes) {
        auto *object = const_cast<Value *>(getUnderlyingObjectAggressive(address));
        if (!isPrivate(object))
            touches.push_back({&instruction, const_cast<Value *>(address), object, writes});
        return isPrivate(object) || isa<Argument, GlobalVariable>(object);
    };
    for (Instruction &instruction : instructions(function)) {
        if (!instruction.mayReadOrWriteMemory())
            continue;
        if (const std::optional<MemoryLocation> place = accessedMemory(instruction)) {
            if (!add(instruction, place->Ptr, instruction.mayWriteToMemory()))
                return std::nullopt;
            continue;
        }
        auto *call = dyn_cast<CallInst>(&instruction);
        if (!call || !call->onlyAccessesInaccessibleMemOrArgMem())
            return std::nullopt;
        for (const Use &argument : call->args()) {
            const unsigned number = argument.getOperandNo();
            // A matrix's load writes only the matrix.
            const bool writes = !call->onlyReadsMemory() && !call->onlyReadsMemory(number) &&
                                !(builtinOf(call) == Builtin::MatrixLoad && number != 0);
            if (argument->getType()->isPointerTy() && !isa<Function>(argument) && !add(instruction, argument, writes))
                return std::nullopt;
        }
    }
    return touches;
}

/// Says whether a load and a store would be better code for being known not to overlap.
class Judge {
public:
    Judge(Function &function, FunctionAnalysisManager &analyses)
        : dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
          loops(analyses.getResult<LoopAnalysis>(function)),
          evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
          dependences(get<LikelyShapes>(function, analyses), analyses.getResult<AAManager>(function)) {}

    /// The objects that should be known to overlap nothing: neither, one or both.
    SmallVector<Value *, 2> toSetApart(const Touch &store, const Touch &load) {
        SmallVector<Value *, 2> both{store.object, load.object};
        if (const std::optional<Builtin> builtin = builtinOf(store.instruction); builtin == Builtin::MatrixStore)
            return both;
        const std::optional<Footprint> written = dependences.footprintOf(*store.instruction);
        const std::optional<Footprint> read = dependences.footprintOf(*load.instruction);
        const Loop *loop = loops.getLoopFor(store.instruction->getParent());
        while (loop && !loop->contains(load.instruction))
            loop = loop->getParentLoop();
        if (loop && accessedMemory(*load.instruction) &&
            isInvariant(addressUse(*load.instruction), *loop, kInvarianceDepth))
            return {load.object};
        if (!written || !read)
            return {};
        if (loop && isFixedIn(*loop, store, *written))
            return {store.object};
        // Whole vectors gain nothing from being moved past each other, nor do accesses to unknown places.
        const bool isScalar = !accessType(*load.instruction)->isVectorTy();
        const bool isInterleaved = isStrided(*load.instruction, *read) || isStrided(*store.instruction, *written);
        const unsigned iterations = loop ? evolution.getSmallConstantMaxTripCount(loop) : 0;
        const bool gains =
            (isInterleaved || (isScalar && loop)) && ((iterations > 1 && iterations <= kShortLoop + 1) ||
                                                      (dominators.dominates(store.instruction, load.instruction) &&
                                                       (isScalar || dependences.mayOverlap(*written, *read))));
        return gains ? both : SmallVector<Value *, 2>();
    }

private:
    static bool isStrided(Instruction &instruction, const Footprint &footprint) {
        const std::optional<Access> access = Access::of(&instruction);
        return access && access->isIndexed() && footprint.shape.isKnown() && !footprint.shape.isUniform() &&
               footprint.shape.stride() != footprint.bytes;
    }

    static bool isInvariant(const Value *value, const Loop &loop, unsigned depth) {
        if (loop.isLoopInvariant(value))
            return true;
        const auto *step = cast<Instruction>(value);
        return depth > 0 && !isa<PHINode>(step) && !step->mayWriteToMemory() &&
               all_of(step->operand_values(),
                      [&](const Value *operand) { return isInvariant(operand, loop, depth - 1); });
    }

    /// Whether `access` could leave `loop` and live in a register.
    static bool isFixedIn(const Loop &loop, const Touch &access, const Footprint &footprint) {
        const Value *address = addressUse(*access.instruction);
        return (footprint.shape.isUniform() || footprint.shape.stride() == footprint.bytes) &&
               isInvariant(address, loop, kInvarianceDepth);
    }

    const DominatorTree &dominators;
    const LoopInfo &loops;
    ScalarEvolution &evolution;
    Dependences dependences;
};

using ObjectPair = std::pair<Value *, Value *>;

struct Plan {
    /// The objects that are to overlap nothing, and the pairs that must differ for that.
    SmallPtrSet<Value *, 8> apart;
    SmallSetVector<ObjectPair, 8> tests;
};

/// It has no tests unless a copy of `function` is worth while.
Plan planTests(Function &function, FunctionAnalysisManager &analyses) {
    const std::optional<SmallVector<Touch>> touches = touchesOf(function);
    if (!touches || touches->size() * touches->size() > kMostPairs)
        return {};
    SmallSetVector<ObjectPair, 8> tests;
    SmallVector<std::pair<const Touch *, const Touch *>> conflicts;
    for (const Touch &store : *touches) {
        for (const Touch &other : *touches) {
            if (!store.writes || store.object == other.object ||
                (isa<GlobalVariable>(store.object) && isa<GlobalVariable>(other.object)))
                continue;
            if (!areSameOrDisjoint(store.object, other.object))
                return {};
            if (!tests.contains({other.object, store.object}))
                tests.insert({store.object, other.object});
            if (!other.writes)
                conflicts.emplace_back(&store, &other);
        }
    }
    if (conflicts.empty())
        return {};
    Judge judge(function, analyses);
    Plan plan;
    for (const auto &[store, load] : conflicts) {
        if (plan.apart.contains(store->object) && plan.apart.contains(load->object))
            continue;
        const SmallVector<Value *, 2> objects = judge.toSetApart(*store, *load);
        plan.apart.insert_range(objects);
        // Only a parameter can be marked.
        if (any_of(objects, IsaPred<GlobalVariable>))
            plan.apart.insert_range(std::array{store->object, load->object});
    }
    // An array that is updated gains from being apart, and is seldom passed twice: in-place calls pair an input with an
    // output.
    for (const Touch &store : *touches)
        if (store.writes && !plan.apart.empty() &&
            any_of(*touches, [&](const Touch &load) { return !load.writes && load.object == store.object; }))
            plan.apart.insert(store.object);
    tests.remove_if(
        [&](const ObjectPair &pair) { return !plan.apart.contains(pair.first) && !plan.apart.contains(pair.second); });
    if (tests.size() <= kMostTests)
        plan.tests = std::move(tests);
    return plan;
}

Function *copyOf(Function &function, StringRef suffix) {
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(&function, copies);
    copy->setName(function.getName() + suffix);
    copy->setLinkage(GlobalValue::InternalLinkage);
    copy->removeFromParent();
    function.getParent()->getFunctionList().insertAfter(function.getIterator(), copy);
    return copy;
}

/// Both versions become functions of their own, so that neither pays for the other's frame.
void version(Function &function, const Plan &plan, const PassContext &context) {
    Function *inPlace = copyOf(function, ".in_place"), *apart = copyOf(function, ".apart");
    for (Argument &parameter : function.args())
        if (plan.apart.contains(&parameter))
            apart->addParamAttr(parameter.getArgNo(), Attribute::NoAlias);

    const auto addBlock = [&] { return BasicBlock::Create(function.getContext(), "", &function, &function.front()); };
    BasicBlock *arms[] = {addBlock(), addBlock()};
    IRBuilder<> builder(addBlock());
    if (DISubprogram *scope = function.getSubprogram())
        builder.SetCurrentDebugLocation(DILocation::get(function.getContext(), scope->getLine(), 0, scope));
    Value *differ = builder.getTrue();
    for (const auto &[first, second] : plan.tests)
        differ = builder.CreateAnd(builder.CreateICmpNE(first, second), differ);
    context.remark(*builder.CreateCondBr(builder.CreateFreeze(differ), arms[0], arms[1]), VersionedInPlace);
    for (const auto [arm, callee] : zip(arms, std::array{apart, inPlace})) {
        builder.SetInsertPoint(arm);
        ir::returnFromCopy(builder, *callee);
    }
    EliminateUnreachableBlocks(function);
}

} // namespace

bool versionInPlace(Module &module, ModuleAnalysisManager &analyses, const PassContext &context) {
    FunctionAnalysisManager &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    bool changed = false;
    for (Function *function : SmallVector<Function *>(make_pointer_range(module))) {
        if (function->isDeclaration() || function->hasOptSize() || function->getInstructionCount() > kMostInstructions)
            continue;
        const Plan plan = planTests(*function, ofFunctions);
        if (plan.tests.empty())
            continue;
        version(*function, plan, context);
        changed = true;
    }
    return changed;
}

} // namespace weft::transform::calls
