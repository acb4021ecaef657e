// scalarise-uniforms: does once the work that is the same in all lanes.
//
//     splat(a) + splat(b)              =>   splat(a + b)
//     phi [splat(a)], [that + 1]       =>   splat(phi [a], [that + 1])
//     extractelement (load p), 3       =>   load (p + 3 elements)
//
// A varying loop counter that starts the same in all lanes so becomes a scalar, and so do the addresses made from it.
#include "opt/ir/masks.h"
#include "opt/ir/vectors.h"
#include "opt/transform/masks/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::transform::masks {

using namespace llvm;

namespace {

/// The lane that `user` takes from its first operand, if it takes just one.
std::optional<unsigned> laneTaken(const User &user) {
    const unsigned lanes = lanesOf(user.getOperand(0));
    std::uint64_t lane = lanes;
    if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&user))
        lane = static_cast<std::uint64_t>(getSplatIndex(shuffle->getShuffleMask()));
    else if (const auto *index = dyn_cast<ConstantInt>(user.getOperand(1)))
        lane = index->getLimitedValue();
    return lane < lanes ? std::optional<unsigned>(lane) : std::nullopt;
}

bool readLanesAsScalars(LoadInst &load) {
    const auto *type = dyn_cast<FixedVectorType>(load.getType());
    if (!type || !load.isSimple() || !load.getDataLayout().typeSizeEqualsStoreSize(type->getElementType()))
        return false;
    const std::uint64_t size = load.getDataLayout().getTypeStoreSize(type->getElementType());
    bool changed = false;
    for (User *user : SmallSetVector<User *, 8>(load.user_begin(), load.user_end())) {
        const bool picks = isa<ExtractElementInst, ShuffleVectorInst>(user) && user->getOperand(0) == &load;
        const std::optional<unsigned> lane = picks ? laneTaken(*user) : std::nullopt;
        if (!lane)
            continue;
        IRBuilder<> builder(&load);
        Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), load.getPointerOperand(), *lane * size);
        Value *value =
            builder.CreateAlignedLoad(type->getElementType(), address, commonAlignment(load.getAlign(), *lane * size));
        if (const auto *vector = dyn_cast<VectorType>(user->getType()))
            value = builder.CreateVectorSplat(vector->getElementCount(), value);
        user->replaceAllUsesWith(value);
        cast<Instruction>(user)->eraseFromParent();
        changed = true;
    }
    if (changed && load.use_empty())
        load.eraseFromParent();
    return changed;
}

/// Whether the lanes of an integer `vector` are as cheap to compute one by one as to take out of a register.
bool isCheapByLanes(const Value *vector, unsigned depth) {
    if (getSplatValue(vector) || isa<Constant>(vector))
        return true;
    const auto *operation = dyn_cast<BinaryOperator>(vector);
    return isa<LoadInst>(vector) ||
           (depth > 0 && operation && operation->getType()->isIntOrIntVectorTy() && !operation->isIntDivRem() &&
            all_of(operation->operand_values(),
                   [&](const Value *operand) { return isCheapByLanes(operand, depth - 1); }));
}

/// Computes as scalars an operation of which only single lanes are read, as in an unrolled `foreach_active`.
bool computeLanesAsScalars(BinaryOperator &operation) {
    constexpr unsigned kMostOperations = 2;
    const auto takesLane = [](const User *user) { return isa<ExtractElementInst>(user) && laneTaken(*user); };
    if (!operation.getType()->isVectorTy() || operation.use_empty() || !all_of(operation.users(), takesLane) ||
        !isCheapByLanes(&operation, kMostOperations))
        return false;
    for (User *user : make_early_inc_range(operation.users())) {
        auto *lane = cast<ExtractElementInst>(user);
        IRBuilder<> builder(lane);
        const auto laneOf = [&](Value *vector) {
            Value *scalar = getSplatValue(vector);
            return scalar ? scalar : builder.CreateExtractElement(vector, lane->getIndexOperand());
        };
        Value *left = laneOf(operation.getOperand(0));
        lane->replaceAllUsesWith(builder.CreateBinOp(operation.getOpcode(), left, laneOf(operation.getOperand(1))));
        lane->eraseFromParent();
    }
    operation.eraseFromParent();
    return true;
}

class Scalariser {
public:
    /// Takes every instruction with a scalar form to be uniform, then strikes out those with an operand that is not.
    explicit Scalariser(Function &function) {
        for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
            for (Instruction &instruction : *block) {
                if (hasScalarForm(instruction) && (isa<PHINode>(instruction) || hasUniformOperands(instruction))) {
                    uniform.push_back(&instruction);
                    scalars[&instruction] = nullptr;
                }
            }
        }
        SmallVector<Instruction *> suspects(uniform);
        while (!suspects.empty()) {
            Instruction *suspect = suspects.pop_back_val();
            if (!scalars.contains(suspect) || hasUniformOperands(*suspect))
                continue;
            scalars.erase(suspect);
            for (User *user : suspect->users())
                suspects.push_back(cast<Instruction>(user));
        }
        erase_if(uniform, [&](Instruction *instruction) { return !scalars.contains(instruction); });
    }

    bool rewrite() {
        for (Instruction *vector : uniform)
            scalars[vector] = createScalar(*vector);
        for (Instruction *vector : uniform)
            if (auto *phi = dyn_cast<PHINode>(vector))
                for (const Use &incoming : phi->incoming_values())
                    cast<PHINode>(scalars[phi])->addIncoming(scalarOf(incoming), phi->getIncomingBlock(incoming));

        SmallVector<WeakTrackingVH> splats;
        for (Instruction *vector : uniform) {
            IRBuilder<> builder(vector);
            if (isa<PHINode>(vector))
                builder.SetInsertPoint(vector->getParent()->getFirstInsertionPt());
            splats.push_back(
                builder.CreateVectorSplat(cast<VectorType>(vector->getType())->getElementCount(), scalars[vector]));
            vector->replaceAllUsesWith(splats.back());
            vector->eraseFromParent();
        }
        RecursivelyDeleteTriviallyDeadInstructionsPermissive(splats);
        return !uniform.empty();
    }

private:
    bool hasUniformOperands(const Instruction &instruction) const {
        return all_of(instruction.operand_values(), [&](const Value *operand) {
            return !operand->getType()->isVectorTy() || scalars.contains(operand) || isa<UndefValue>(operand) ||
                   getSplatValue(operand);
        });
    }

    Value *scalarOf(Value *value) const {
        if (!value->getType()->isVectorTy())
            return value;
        if (const auto *undefined = dyn_cast<UndefValue>(value))
            return undefined->getSequentialElement();
        Value *scalar = scalars.lookup(value);
        return scalar ? scalar : getSplatValue(value);
    }

    Value *createScalar(Instruction &vector) const {
        IRBuilder<> builder(&vector);
        Type *type = vector.getType()->getScalarType();
        if (const auto *phi = dyn_cast<PHINode>(&vector))
            return builder.CreatePHI(type, phi->getNumIncomingValues(), vector.getName());
        return createScalarForm(builder, vector, [&](Value *operand) { return scalarOf(operand); });
    }

    /// In an order where only phis use what comes later.
    SmallVector<Instruction *> uniform;
    DenseMap<const Value *, Value *> scalars;
};

} // namespace

bool scalariseUniforms(Function &function, FunctionAnalysisManager &, const PassContext &) {
    bool changed = false;
    for (BasicBlock *block : post_order(&function))
        for (Instruction &instruction : make_early_inc_range(reverse(*block)))
            if (auto *operation = dyn_cast<BinaryOperator>(&instruction))
                changed |= computeLanesAsScalars(*operation);
    SmallVector<LoadInst *> loads;
    for (Instruction &instruction : instructions(function))
        if (auto *load = dyn_cast<LoadInst>(&instruction))
            loads.push_back(load);
    for (LoadInst *load : loads)
        changed |= readLanesAsScalars(*load);
    return Scalariser(function).rewrite() || changed;
}

} // namespace weft::transform::masks
