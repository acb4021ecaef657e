#include "opt/matrix/values/element_loops.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"
#include "opt/matrix/ir/routines.h"
#include "opt/matrix/values/graph.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::matrix {
namespace {

using namespace llvm;

WEFT_DIAGNOSTIC(ElementLoopNotFused, Remark,
                "this loop over elements is not fused with the code around it, because {0}", StringRef);

/// The most instructions that one element may depend on.
constexpr unsigned kMostInstructions = 500;

bool isOnElement(const Value &value) {
    const std::optional<Builtin> builtin = builtinOf(&value);
    return builtin >= Builtin::MatrixGet && builtin <= Builtin::MatrixColumn;
}

/// The scalar from which a vector of addresses is reached by indexing, or null.
Value *baseOf(Value *addresses) {
    while (isa<GetElementPtrInst>(addresses) && addresses->getType()->isVectorTy())
        addresses = cast<GetElementPtrInst>(addresses)->getPointerOperand();
    return addresses->getType()->isVectorTy() ? getSplatValue(addresses) : addresses;
}

class ElementLoop {
public:
    ElementLoop(Loop &loop, ScalarEvolution &evolution, Aliasing &aliasing, unsigned width)
        : loop(loop), evolution(evolution), aliasing(aliasing), width(width) {}

    /// Why it cannot become maps, or nothing.
    StringRef findObstacle() {
        BasicBlock *header = loop.getHeader();
        body = loop.getLoopLatch();
        if (!body || !loop.getLoopPredecessor() || loop.getNumBlocks() > 2 || loop.getExitingBlock() != header ||
            !loop.getExitBlock())
            return "it has branches";
        for (BasicBlock *block : loop.blocks())
            for (Instruction &instruction : *block)
                if (const StringRef obstacle = visit(instruction); !obstacle.empty())
                    return obstacle;
        const SCEV *count = evolution.getBackedgeTakenCount(&loop);
        if (!isa<SCEVConstant>(count) ||
            cast<SCEVConstant>(count)->getAPInt() != size.elements() / width - (body == header))
            return "it does not go over all of them";
        for (CallInst *set : sets) {
            if (isa<Argument>(maskOf(*set)))
                return "this copy of its function is for calls in which some program instances may be off";
            SetVector<Value *> needed;
            if (!collect(set, needed))
                return "it does not work on each element by itself";
        }
        for (const CallInst *set : sets)
            if (any_of(read, [&](const Memory &memory) {
                    return memory.location.Ptr != matrixOf(*set).home &&
                           aliasing.mayOverlap(memory, memoryOf(matrixOf(*set)));
                }))
                return "what it sets may overlap what it reads";
        return {};
    }

    /// Puts the maps in the loop's body, and has that run once.
    void raise() {
        IRBuilder<> builder(body->getTerminator());
        SmallVector<std::pair<Matrix, Value *>> results;
        for (CallInst *set : sets)
            if (lastSets.lookup(matrixOf(*set).home) == set) {
                builder.SetCurrentDebugLocation(set->getDebugLoc());
                results.emplace_back(matrixOf(*set), emitMap(builder, *set));
            }
        for (const auto &[matrix, result] : results)
            builder.CreateMemCpy(matrix.home, Align(1), result, Align(1), matrix.shape.paddedBytes());

        BasicBlock *header = loop.getHeader(), *exit = loop.getExitBlock();
        Value *test = cast<BranchInst>(header->getTerminator())->getCondition();
        for (PHINode &phi : make_early_inc_range(header->phis())) {
            phi.replaceAllUsesWith(PoisonValue::get(phi.getType()));
            phi.eraseFromParent();
        }
        ReplaceInstWithInst(header->getTerminator(), BranchInst::Create(body));
        ReplaceInstWithInst(body->getTerminator(), BranchInst::Create(exit));
        exit->replacePhiUsesWith(header, body);
        RecursivelyDeleteTriviallyDeadInstructions(test);
        for (Instruction &instruction : make_early_inc_range(reverse(*body)))
            if (is_contained(sets, &instruction) || (instruction.use_empty() && isOnElement(instruction)) ||
                isInstructionTriviallyDead(&instruction))
                instruction.eraseFromParent();
    }

private:
    StringRef visit(Instruction &instruction) {
        if (any_of(instruction.users(), [&](User *user) { return !loop.contains(cast<Instruction>(user)); }))
            return "it computes something else as well";
        if (instruction.isTerminator())
            return isa<BranchInst>(instruction) ? "" : "it has branches";
        if (isa<PHINode>(instruction) ||
            any_of(instruction.operand_values(), [&](Value *operand) { return varying.contains(operand); }) ||
            isOnElement(instruction))
            varying.insert(&instruction);
        if (isOnElement(instruction))
            return instruction.getParent() == body ? visitElement(cast<CallInst>(instruction)) : "it has branches";
        if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->isSimple())
            read.push_back(memoryAround(load->getPointerOperand()));
        else if (Value *base = builtinOf(&instruction) == Builtin::Gather ? baseOf(instruction.getOperand(0)) : nullptr)
            read.push_back(memoryAround(base));
        else if (instruction.mayHaveSideEffects() || instruction.mayReadFromMemory())
            return "it has other effects";
        return {};
    }

    StringRef visitElement(CallInst &call) {
        const Matrix matrix = matrixOf(call);
        const BlockShape own{matrix.shape.rows, matrix.shape.columns};
        if (size.rows != 0 && size != own)
            return "its matrices differ in shape";
        size = own;
        const auto *index = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(call.getArgOperand(kMatrixOperands)));
        if (!index || index->getLoop() != &loop || !index->getStart()->isZero() ||
            !index->getStepRecurrence(evolution)->isOne() || varying.contains(matrix.home))
            return "it does not go over all of them";
        if (builtinOf(&call) == Builtin::MatrixRow || builtinOf(&call) == Builtin::MatrixColumn)
            return {};
        read.push_back(memoryOf(matrix));
        earlierSets[&call] = lastSets.lookup(matrix.home);
        if (builtinOf(&call) == Builtin::MatrixSet) {
            sets.push_back(&call);
            lastSets[matrix.home] = &call;
        }
        return {};
    }

    static Value *maskOf(const CallInst &set) { return set.getArgOperand(kMatrixOperands + 2); }

    /// Whether a get or a set needs what the matrix held before it.
    static bool readsMatrix(const CallInst &call) {
        return builtinOf(&call) == Builtin::MatrixGet ||
               (builtinOf(&call) == Builtin::MatrixSet && !ir::isAllOn(maskOf(call)));
    }

    /// Adds to `needed` all that `value` depends on, and then `value`. A set stands for its matrix's new element.
    bool collect(Value *value, SetVector<Value *> &needed, unsigned depth = 0) {
        if (needed.contains(value))
            return true;
        SmallVector<Value *, 4> operands;
        auto *instruction = dyn_cast<Instruction>(value);
        if (isOnElement(*value)) {
            auto *call = cast<CallInst>(value);
            if (!loop.contains(call))
                return false;
            if (builtinOf(call) == Builtin::MatrixSet)
                operands = {call->getArgOperand(kMatrixOperands + 1), maskOf(*call)};
            if (CallInst *earlier = readsMatrix(*call) ? earlierSets.lookup(call) : nullptr)
                operands.push_back(earlier);
        } else if (!value->getType()->isVectorTy()) {
            if (varying.contains(value))
                return false;
        } else if (Value *shared = getSplatValue(value)) {
            operands = {shared};
        } else if (instruction && isElementWise(*instruction) &&
                   (loop.contains(instruction) || !instruction->mayReadFromMemory())) {
            append_range(operands, instruction->operand_values());
        } else {
            return false;
        }
        if (depth + needed.size() > kMostInstructions ||
            !all_of(operands, [&](Value *operand) { return collect(operand, needed, depth + 1); }))
            return false;
        needed.insert(value);
        return true;
    }

    /// Computes the new value of a set's matrix, and returns its address.
    Value *emitMap(IRBuilderBase &builder, CallInst &set) {
        SetVector<Value *> needed;
        collect(&set, needed);
        const Matrix result{allocateBytes(builder, matrixOf(set).shape.paddedBytes(), "elements"), matrixOf(set).shape};
        SmallVector<Value *> operands;
        appendMatrix(operands, result);
        operands.push_back(nullptr);
        // A get or a set stands for the element that it finds in memory.
        SmallVector<Value *> parameters;
        SmallVector<Type *> types;
        for (Value *value : needed) {
            if (isOnElement(*value) && readsMatrix(*cast<CallInst>(value)) &&
                !earlierSets.lookup(cast<CallInst>(value))) {
                const Matrix matrix = matrixOf(*cast<CallInst>(value));
                appendMatrix(operands, matrix);
                types.push_back(FixedVectorType::get(elementTypeOf(builder.getContext(), matrix.shape), width));
            } else if (!isOnElement(*value) && !value->getType()->isVectorTy() &&
                       (!isa<Constant>(value) || (value->getType()->isPointerTy() && !isa<Function>(value)))) {
                operands.push_back(value);
                types.push_back(value->getType());
            } else {
                continue;
            }
            parameters.push_back(value);
        }
        Type *resultType = set.getArgOperand(kMatrixOperands + 1)->getType();
        Function *function = Function::Create(FunctionType::get(resultType, types, /*isVarArg=*/false),
                                              Function::InternalLinkage, "matrix.element", set.getModule());
        defineFunction(*function, parameters, needed.getArrayRef());
        operands[kMatrixOperands] = function;
        callBuiltin(builder, Builtin::MatrixMap, builder.getVoidTy(), operands);
        return result.home;
    }

    void defineFunction(Function &function, ArrayRef<Value *> parameters, ArrayRef<Value *> needed) {
        IRBuilder<> builder(BasicBlock::Create(function.getContext(), "entry", &function));
        DenseMap<Value *, Value *> passed, made;
        for (auto [value, parameter] : zip(parameters, function.args()))
            passed[value] = &parameter;
        for (Value *value : needed) {
            Value *result = passed.lookup(value);
            if (const std::optional<Builtin> builtin = builtinOf(value);
                isOnElement(*value) && (builtin == Builtin::MatrixGet || builtin == Builtin::MatrixSet)) {
                auto *call = cast<CallInst>(value);
                Value *before = result ? result : made.lookup(earlierSets.lookup(call));
                Value *given =
                    builtin == Builtin::MatrixSet ? made.at(call->getArgOperand(kMatrixOperands + 1)) : nullptr;
                result = !given               ? before
                         : readsMatrix(*call) ? builder.CreateSelect(made.at(maskOf(*call)), given, before)
                                              : given;
            } else if (!value->getType()->isVectorTy()) {
                result = result ? result : value;
            } else if (Value *shared = getSplatValue(value)) {
                result = builder.CreateVectorSplat(width, made.at(shared));
            } else {
                Instruction *copy = builder.Insert(cast<Instruction>(value)->clone());
                copy->setDebugLoc({});
                // All that a coordinate depends on is constant but for its matrix and its index.
                for (Use &operand : copy->operands())
                    operand = made.contains(operand) && !isOnElement(*value) ? made.at(operand)
                              : isa<Constant>(operand) ? operand.get()
                                                       : Constant::getNullValue(operand->getType());
                result = copy;
            }
            made[value] = result;
        }
        builder.CreateRet(made.at(needed.back()));
    }

    Loop &loop;
    ScalarEvolution &evolution;
    Aliasing &aliasing;
    unsigned width;

    BasicBlock *body = nullptr;
    BlockShape size;
    /// What may differ between iterations.
    SmallPtrSet<Value *, 16> varying;
    SmallVector<Memory> read;
    SmallVector<CallInst *> sets;
    /// For each matrix, and for each get or set, the set that last changed the element.
    DenseMap<Value *, CallInst *> lastSets;
    DenseMap<CallInst *, CallInst *> earlierSets;
};

/// Whether a block does nothing but set elements under a mask, so that it may as well run when no lane is on.
bool onlySetsUnder(Value *mask, const BasicBlock &block) {
    bool sets = false;
    for (const Instruction &instruction : drop_end(block)) {
        const bool isSet = builtinOf(&instruction) == Builtin::MatrixSet;
        if (isSet ? instruction.getOperand(kMatrixOperands + 2) != mask
                  : !isOnElement(instruction) && !isSafeToSpeculativelyExecute(&instruction))
            return false;
        sets |= isSet;
    }
    return sets;
}

/// Drops the tests that skip the arms of a varying `if` which only set elements. Returns whether there were any.
bool flattenBranches(Function &function, FunctionAnalysisManager &analyses, unsigned width) {
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const auto staysInRange = [&](Instruction &instruction) {
        if (!isOnElement(instruction))
            return true;
        const MatrixShape shape = matrixOf(cast<CallInst>(instruction)).shape;
        const SCEV *index = evolution.getSCEV(instruction.getOperand(kMatrixOperands));
        const SCEV *length = evolution.getConstant(index->getType(), shape.rows * shape.columns / width);
        return isa<AllocaInst>(matrixOf(cast<CallInst>(instruction)).home) && evolution.isKnownNonNegative(index) &&
               evolution.isKnownPredicateAt(CmpInst::ICMP_SLT, index, length, &instruction);
    };
    SmallVector<ir::AnyBranch> tests;
    for (BasicBlock &block : function)
        if (const std::optional<ir::AnyBranch> test = ir::matchAnyBranch(block.getTerminator());
            test && test->ifAny->getSinglePredecessor() && test->ifAny->getSingleSuccessor() == test->ifNone &&
            test->ifNone->phis().empty() && onlySetsUnder(test->mask, *test->ifAny) &&
            all_of(*test->ifAny, staysInRange))
            tests.push_back(*test);
    for (const ir::AnyBranch &test : tests) {
        Value *condition = test.branch->getCondition();
        ReplaceInstWithInst(test.branch, BranchInst::Create(test.ifAny));
        RecursivelyDeleteTriviallyDeadInstructions(condition);
    }
    return !tests.empty();
}

void joinBlocks(Function &function, FunctionAnalysisManager &analyses) {
    analyses.invalidate(function, PreservedAnalyses::none());
    for (BasicBlock &block : make_early_inc_range(function))
        MergeBlockIntoPredecessor(&block);
}

} // namespace

void raiseElementLoops(Function &function, FunctionAnalysisManager &analyses, const PassContext &context) {
    while (flattenBranches(function, analyses, context.target.width))
        joinBlocks(function, analyses);
    const Variables variables = findVariables(function);
    Aliasing aliasing(analyses.getResult<AAManager>(function), variables);
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    std::vector<ElementLoop> found;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        const Instruction *set = nullptr;
        for (BasicBlock *block : loop->blocks())
            for (const Instruction &instruction : *block)
                if (builtinOf(&instruction) == Builtin::MatrixSet && loop->isInnermost())
                    set = &instruction;
        if (!set)
            continue;
        ElementLoop candidate(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function), aliasing,
                              context.target.width);
        if (const StringRef obstacle = candidate.findObstacle(); obstacle.empty())
            found.push_back(std::move(candidate));
        else
            context.remark(*set, ElementLoopNotFused, obstacle);
    }
    if (found.empty())
        return;
    for (ElementLoop &loop : found)
        loop.raise();
    joinBlocks(function, analyses);
}

} // namespace weft::matrix
