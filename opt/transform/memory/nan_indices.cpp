// absorb-nan-indices: lets an index that was converted from a NaN reach the element that it reaches under ISPC.
//
//     gather(p + 4*(fptosi(x) + w*y))   =>   k = fptosi(x);  gather(p + 4*((k == INT_MIN ? 0 : k) + w*y))
//
// The conversion of a NaN, or of a number that is too large, gives INT_MIN. ISPC's byte offsets have 32 bits, so that
// adds nothing to them, and programs rely on it. weft's offsets are exact, so the INT_MIN is taken out of the index.
// Sums, products and bit operations keep the low 31 bits whatever the top one is, so that can be done to their
// operands, where accesses share it. The program's own uses of the integer see it unchanged.
//
// An integer that comes from a phi, a call or memory may be INT_MIN with something added, if a conversion can have
// reached it. But it may as well be a true number that the rest of the index makes up for. So the sign bit is taken
// from the first value, going from the address inwards, that the rest cannot bring back from below -2^30.
#include "builtins/calls.h"
#include "opt/analysis/ranges.h"
#include "opt/ir/access.h"
#include "opt/ir/masks.h"
#include "opt/transform/memory/passes.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft::transform::memory {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr std::int64_t kLeastIndex = -(std::int64_t{1} << 30);
/// A term of up to this many bits cannot make up for that.
constexpr unsigned kBitsOfSmallTerm = 24;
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
    case Instruction::Freeze:
    case Instruction::Select:
    case Instruction::GetElementPtr:
        return true;
    case Instruction::Trunc:
        return user.getType()->getScalarSizeInBits() >= 32;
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

    /// For a `value` that is no index if it lies far below zero. One that is read `asUnsigned` may rightly have its top
    /// bit set.
    Value *absorb(Value *value, bool asUnsigned, unsigned depth) {
        if (asUnsigned || !hasUnknownPart(value, depth))
            return absorbConversions(value, depth);
        if (Value *known = absorbed.lookup(value))
            return known;
        Value *result = nullptr;
        if (auto *step = dyn_cast<Instruction>(value); step && depth < kMaxDepth && keepsFar(*step))
            result = copyStep(*step, [&](Value *operand) { return absorb(operand, isa<ZExtInst>(step), depth + 1); });
        else
            result = clearSignIfFar(*absorbConversions(value, depth));
        return absorbed[value] = result;
    }

private:
    Instruction *stepOf(Value *value, unsigned depth) const {
        auto *step = dyn_cast<Instruction>(value);
        return step && passesOn(*step) && depth < kMaxDepth ? step : nullptr;
    }

    bool mayBeFar(Value *value) { return isVaryingInt(value) && ranges.of(value).getSignedMin().slt(kLeastIndex); }

    /// Whether `value` is made from one that a conversion may have reached in a way that cannot be followed.
    bool hasUnknownPart(Value *value, unsigned depth) {
        if (!converted.contains(value))
            return false;
        if (const auto known = unknownParts.find(value); known != unknownParts.end())
            return known->second;
        Instruction *step = stepOf(value, depth);
        // A uniform mask is the size of a table, less one.
        if (step && step->getOpcode() == Instruction::And && any_of(step->operand_values(), [](Value *operand) {
                return !isa<Constant>(operand) && getSplatValue(operand);
            }))
            return false;
        const bool result =
            step ? any_of(step->operand_values(), [&](Value *operand) { return hasUnknownPart(operand, depth + 1); })
                 : !isa<FPToSIInst, FPToUIInst>(value) && mayBeFar(value);
        return unknownParts[value] = result;
    }

    /// Whether the result of `step` is far from zero if an operand is, or else does not depend on that operand.
    bool keepsFar(Instruction &step) {
        switch (step.getOpcode()) {
        case Instruction::Add:
        case Instruction::Sub:
            return any_of(step.operand_values(),
                          [&](Value *term) { return ranges.fitsSigned(term, kBitsOfSmallTerm); });
        case Instruction::Mul:
        case Instruction::Shl:
            return step.hasNoSignedWrap();
        default:
            return isa<SExtInst, ZExtInst, FreezeInst, SelectInst, GetElementPtrInst>(step) ||
                   builtinOf(&step) == Builtin::Blend;
        }
    }

    Value *absorbConversions(Value *value, unsigned depth) {
        if (!converted.contains(value))
            return value;
        if (Value *known = withoutConversions.lookup(value))
            return known;
        Value *result = value;
        if (Instruction *step = stepOf(value, depth)) {
            result = copyStep(*step, [&](Value *operand) { return absorbConversions(operand, depth + 1); });
        } else if (isa<FPToSIInst>(value) && mayBeFar(value)) {
            IRBuilder<> builder(cast<Instruction>(value)->getNextNode());
            // To LLVM the conversion of a NaN is poison.
            Value *number = builder.CreateFreeze(value);
            Type *type = value->getType();
            result = builder.CreateSelect(builder.CreateICmpEQ(number, ConstantInt::getSigned(type, INT32_MIN)),
                                          Constant::getNullValue(type), number);
        }
        return withoutConversions[value] = result;
    }

    static Value *copyStep(Instruction &step, function_ref<Value *(Value *)> replace) {
        Instruction *copy = nullptr;
        for (Use &operand : step.operands()) {
            Value *replacement = replace(operand);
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

    Value *clearSignIfFar(Value &value) {
        if (!mayBeFar(&value))
            return &value;
        IRBuilder<> builder(value.getContext());
        if (auto *definition = dyn_cast<Instruction>(&value))
            builder.SetInsertPoint(*definition->getInsertionPointAfterDef());
        else
            builder.SetInsertPointPastAllocas(cast<Argument>(value).getParent());
        Type *type = value.getType();
        Value *number = builder.CreateFreeze(&value);
        Value *isFar = builder.CreateICmpSLT(number, ConstantInt::getSigned(type, kLeastIndex));
        return builder.CreateXor(number, builder.CreateShl(builder.CreateZExt(isFar, type), 31));
    }

    const Converted &converted;
    Ranges ranges;
    DenseMap<Value *, Value *> absorbed, withoutConversions;
    DenseMap<Value *, bool> unknownParts;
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
