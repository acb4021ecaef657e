#include "opt/memory/access.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral kRare = "weft-rare";
constexpr StringLiteral kZeros = "weft.zeros";
constexpr unsigned kPageBytes = 4096;

} // namespace

std::optional<Access> Access::of(Value *value) {
    auto *call = dyn_cast<CallInst>(value);
    const std::optional<Builtin> builtin = call ? builtinOf(call) : std::nullopt;
    if (builtin == Builtin::MaskedLoad || builtin == Builtin::MaskedStore || builtin == Builtin::Gather ||
        builtin == Builtin::Scatter)
        return Access{call};
    return std::nullopt;
}

bool Access::isAllOn() const {
    return weft::isAllOn(mask());
}

FixedVectorType *Access::type() const {
    return cast<FixedVectorType>(isStore() ? stored()->getType() : call->getType());
}

unsigned Access::elementBytes() const {
    return call->getDataLayout().getTypeStoreSize(type()->getElementType());
}

FixedVectorType *Access::machineType() const {
    Type *element = type()->getElementType();
    if (element->isFloatTy() || element->isDoubleTy())
        return type();
    return FixedVectorType::get(Type::getIntNTy(call->getContext(), 8 * elementBytes()), lanes());
}

bool Access::isRare() const {
    return call->hasFnAttr(kRare) || call->getFunction()->hasOptSize();
}

void Access::markRare() const {
    call->addFnAttr(Attribute::get(call->getContext(), kRare));
}

Replacements::~Replacements() {
    SmallVector<WeakTrackingVH> operands;
    for (const auto &[call, result] : calls) {
        // A pass may have gone on using the call.
        if (result)
            call->replaceAllUsesWith(result);
        operands.append(call->arg_begin(), call->arg_end());
        call->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(operands);
}

void Replacements::replace(const Access &access, Value *result) {
    if (!access.isStore())
        access.call->replaceAllUsesWith(result);
    calls.emplace_back(access.call, access.isStore() ? nullptr : result);
}

SmallVector<Access> accessesOf(Function &function) {
    SmallVector<Access> accesses;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
        for (Instruction &instruction : *block)
            if (const std::optional<Access> access = Access::of(&instruction))
                accesses.push_back(*access);
    return accesses;
}

SmallVector<Access> indexedAccessesOf(Function &function) {
    SmallVector<Access> accesses = accessesOf(function);
    erase_if(accesses, [](const Access &access) { return !access.isIndexed(); });
    return accesses;
}

bool isAllOn(const Value *mask) {
    const auto *constant = dyn_cast<Constant>(mask);
    return constant && constant->isAllOnesValue();
}

unsigned lanesOf(const Value *vector) {
    return cast<FixedVectorType>(vector->getType())->getNumElements();
}

Value *maskBits(IRBuilderBase &builder, Value *mask) {
    return builder.CreateBitCast(mask, builder.getIntNTy(lanesOf(mask)));
}

Value *offsetBy(IRBuilderBase &builder, Value *pointer, std::int64_t bytes) {
    return bytes == 0 ? pointer : builder.CreatePtrAdd(pointer, builder.getInt64(bytes));
}

Value *loadLanes(IRBuilderBase &builder, FixedVectorType *type, Value *first, Value *mask, Align alignment) {
    if (isAllOn(mask))
        return builder.CreateAlignedLoad(type, first, alignment);
    return callBuiltin(builder, Builtin::MaskedLoad, type, {first, mask});
}

void storeLanes(IRBuilderBase &builder, Value *value, Value *first, Value *mask, Align alignment) {
    if (isAllOn(mask))
        builder.CreateAlignedStore(value, first, alignment);
    else
        callBuiltin(builder, Builtin::MaskedStore, builder.getVoidTy(), {first, value, mask});
}

Value *emitConsecutive(IRBuilderBase &builder, const Access &access, Value *first, Align alignment) {
    if (!access.isStore())
        return loadLanes(builder, access.type(), first, access.mask(), alignment);
    storeLanes(builder, access.stored(), first, access.mask(), alignment);
    return nullptr;
}

std::optional<std::uint64_t> variableBytes(const Value *pointer) {
    std::uint64_t bytes = 0;
    if (const auto *local = dyn_cast_or_null<AllocaInst>(pointer))
        bytes = local->getAllocationSize(local->getDataLayout()).value_or(TypeSize::getZero());
    else if (const auto *global = dyn_cast_or_null<GlobalVariable>(pointer); global && !global->isDeclaration())
        bytes = global->getDataLayout().getTypeAllocSize(global->getValueType());
    return bytes == 0 ? std::nullopt : std::optional(bytes);
}

AllocaInst *createSlot(IRBuilderBase &builder, unsigned bytes) {
    return new AllocaInst(ArrayType::get(builder.getInt8Ty(), bytes), 0, nullptr, Align(16), "lanes",
                          builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
}

Value *SpareMemory::addressFor(IRBuilderBase &builder, const Access &access) {
    if (access.isAllOn())
        return nullptr;
    if (access.isStore()) {
        sink = sink ? sink : createSlot(builder, 2 * kReach);
        return offsetBy(builder, sink, kReach);
    }
    Module &module = *access.call->getModule();
    Type *type = ArrayType::get(builder.getInt8Ty(), 2 * kReach);
    GlobalVariable *zeros = module.getOrInsertGlobal(kZeros, type, [&] {
        return new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                  Constant::getNullValue(type), kZeros);
    });
    zeros->setAlignment(Align(16));
    return offsetBy(builder, zeros, kReach);
}

Value *isWithinPage(IRBuilderBase &builder, Value *first, unsigned bytes) {
    Value *inPage = builder.CreateAnd(builder.CreatePtrToInt(first, builder.getInt32Ty()), kPageBytes - 1);
    return builder.CreateICmpULE(inPage, builder.getInt32(kPageBytes - bytes));
}

} // namespace weft
