// absorb-nan-indices: lets an index that was converted from a NaN reach the element that it reaches under ISPC.
//
//     gather(p + 4*(fptosi(x) + w*y))   =>   k = fptosi(x);  gather(p + 4*((k == INT_MIN ? 0 : k) + w*y))
//
// The conversion of a NaN, or of a number that is too large, gives INT_MIN. ISPC's byte offsets have 32 bits, so that
// adds nothing to them, and programs rely on it. weft's offsets are exact, so the INT_MIN is taken out of the index.
// Sums, products and bit operations keep the low 31 bits whatever the top one is, so that can be done to their
// operands, where accesses share it. The program's own uses of the integer see it unchanged.
//
// An integer that comes from a phi, a call or memory may be INT_MIN with something added. It loses its sign bit if it
// lies below -2^30, but only if a conversion can have reached it.
#include "builtins/calls.h"
#include "opt/analysis/ranges.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"

namespace weft::transform::memory {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr std::int64_t kLeastIndex = -(std::int64_t{1} << 30);
constexpr unsigned kMaxDepth = 32;

bool isVaryingInt(const Value *value) {
    return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(32);
}

/// Whether the result of `user` is near INT_MIN when its operands are, or is an address that is made from them.
bool passesOn(const Instruction &user) {
    switch (user.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::Select:
    case Instruction::GetElementPtr:
        return true;
    case Instruction::And:
        return !match(user.getOperand(1), m_NonNegative());
    default:
        return builtinOf(&user) == Builtin::Blend || match(&user, m_Intrinsic<Intrinsic::smin>()) ||
               match(&user, m_Intrinsic<Intrinsic::abs>());
    }
}

/// The varying values of a module that a conversion from floating point may have reached. All memory counts as one
/// place.
class Converted {
public:
    explicit Converted(Module &module) {
        for (Function &function : module) {
            if (!function.hasLocalLinkage() || function.hasAddressTaken())
                for (Argument &parameter : function.args())
                    addIfVaryingInt(parameter);
            for (Instruction &instruction : instructions(function))
                addSource(instruction);
        }
        for (std::size_t next = 0; next < values.size();)
            for (Use &use : values[next++]->uses())
                follow(use);
    }

    bool contains(Value *value) const { return values.contains(value); }

private:
    void addIfVaryingInt(Value &value) {
        if (isVaryingInt(&value))
            values.insert(&value);
    }

    void addSource(Instruction &instruction) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        const Function *callee = call ? call->getCalledFunction() : nullptr;
        const bool isForeign =
            call && (!callee || (callee->isDeclaration() && !callee->isIntrinsic() && !builtinOf(call)));
        if (isa<FPToSIInst, FPToUIInst>(instruction) || isForeign) {
            addIfVaryingInt(instruction);
        } else if (isa<LoadInst>(instruction) || accessMask(&instruction)) {
            // Varying integers in memory, unlike arrays of uniform ones, are mostly handed over by other ISPC code.
            if (isa<LoadInst>(instruction) && isa<Argument>(getUnderlyingObject(instruction.getOperand(0))))
                addIfVaryingInt(instruction);
            loads.push_back(&instruction);
        }
    }

    void follow(Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        auto *call = dyn_cast<CallInst>(user);
        Function *callee = call ? call->getCalledFunction() : nullptr;
        if (passesOn(*user) || isa<PHINode, ShuffleVectorInst, InsertValueInst, ExtractValueInst>(user) ||
            builtinOf(user) == Builtin::Permute) {
            if (!isMaskType(user->getType()))
                values.insert(user);
        } else if (isa<ReturnInst>(user)) {
            for (User *caller : user->getFunction()->users())
                if (isa<CallInst>(caller))
                    values.insert(caller);
        } else if (callee && !callee->isDeclaration() && use.getOperandNo() < callee->arg_size()) {
            values.insert(callee->getArg(use.getOperandNo()));
        } else if (user->mayWriteToMemory() && !use->getType()->isPtrOrPtrVectorTy()) {
            for (Instruction *load : std::exchange(loads, {}))
                addIfVaryingInt(*load);
        }
    }

    SetVector<Value *> values;
    SmallVector<Instruction *> loads;
};

/// Makes copies of the arithmetic of addresses that start from integers without the INT_MIN.
class Absorber {
public:
    explicit Absorber(const Converted &converted) : converted(converted) {}

    /// A value that is read `asUnsigned` may rightly have its top bit set.
    Value *absorb(Value *value, bool asUnsigned, unsigned depth) {
        if (!converted.contains(value))
            return value;
        if (Value *known = absorbed.lookup({value, asUnsigned}))
            return known;
        auto *step = dyn_cast<Instruction>(value);
        Value *result = step && passesOn(*step) && depth < kMaxDepth ? copyStep(*step, asUnsigned, depth)
                                                                     : absorbLeaf(*value, asUnsigned);
        return absorbed[{value, asUnsigned}] = result;
    }

private:
    Value *copyStep(Instruction &step, bool asUnsigned, unsigned depth) {
        if (isa<ZExtInst, SExtInst>(step))
            asUnsigned = isa<ZExtInst>(step);
        Instruction *copy = nullptr;
        for (Use &operand : step.operands()) {
            Value *replacement = absorb(operand, asUnsigned, depth + 1);
            if (replacement == operand)
                continue;
            if (!copy) {
                copy = step.clone();
                copy->insertAfter(&step);
            }
            copy->setOperand(operand.getOperandNo(), replacement);
        }
        return copy ? copy : &step;
    }

    Value *absorbLeaf(Value &leaf, bool asUnsigned) {
        if (!isVaryingInt(&leaf) || (asUnsigned && !isa<FPToSIInst>(leaf)) || isa<FPToUIInst>(leaf) ||
            ranges.of(&leaf).getSignedMin().sge(kLeastIndex))
            return &leaf;
        IRBuilder<> builder(leaf.getContext());
        if (auto *definition = dyn_cast<Instruction>(&leaf))
            builder.SetInsertPoint(*definition->getInsertionPointAfterDef());
        else
            builder.SetInsertPointPastAllocas(cast<Argument>(leaf).getParent());
        Type *type = leaf.getType();
        // To LLVM the conversion of a NaN is poison.
        Value *number = builder.CreateFreeze(&leaf);
        if (isa<FPToSIInst>(leaf))
            return builder.CreateSelect(builder.CreateICmpEQ(number, ConstantInt::getSigned(type, INT32_MIN)),
                                        Constant::getNullValue(type), number);
        Value *isFar = builder.CreateICmpSLT(number, ConstantInt::getSigned(type, kLeastIndex));
        return builder.CreateXor(number, builder.CreateShl(builder.CreateZExt(isFar, type), 31));
    }

    const Converted &converted;
    Ranges ranges;
    DenseMap<std::pair<Value *, unsigned>, Value *> absorbed;
};

} // namespace

bool absorbNanIndices(Module &module, ModuleAnalysisManager &, const PassContext &) {
    const Converted converted(module);
    Absorber absorber(converted);
    SmallVector<WeakTrackingVH> replaced;
    for (Function &function : module) {
        if (function.isDeclaration())
            continue;
        for (const Access &access : indexedAccessesOf(function)) {
            Value *address = absorber.absorb(access.address(), /*asUnsigned=*/false, 0);
            if (address != access.address()) {
                replaced.emplace_back(access.address());
                access.call->setArgOperand(0, address);
            }
        }
    }
    const bool changed = !replaced.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return changed;
}

} // namespace weft::transform::memory
