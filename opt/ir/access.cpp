#include "opt/ir/access.h"

#include "builtins/calls.h"
#include "opt/ir/masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::ir {

using namespace llvm;

namespace {

constexpr StringLiteral kRare = "weft-rare";
constexpr StringLiteral kOftenEmpty = "weft-often-empty";
constexpr StringLiteral kScattered = "weft-scattered";
constexpr StringLiteral kZeros = "weft.zeros";
constexpr unsigned kPageBytes = 4096;

} // namespace

SmallVector<FieldRun, 2> IndexedForm::runs() const {
    const unsigned most = std::min(4U, 16 / elementBytes);
    SmallVector<FieldRun, 2> runs;
    for (std::uint64_t rest = fields; rest != 0;) {
        const unsigned first = countr_zero(rest);
        const std::uint64_t reached = rest >> first & maskTrailingOnes<std::uint64_t>(most);
        const unsigned count = isStore ? countr_one(reached) : bit_width(reached);
        runs.push_back({first, count});
        rest &= ~(maskTrailingOnes<std::uint64_t>(count) << first);
    }
    return runs;
}

std::optional<Access> Access::of(Value *value) {
    auto *call = dyn_cast<CallInst>(value);
    const std::optional<Builtin> builtin = call ? builtinOf(call) : std::nullopt;
    if (builtin == Builtin::MaskedLoad || builtin == Builtin::MaskedStore || builtin == Builtin::Gather ||
        builtin == Builtin::Scatter)
        return Access{call};
    return std::nullopt;
}

bool Access::isAllOn() const {
    return ir::isAllOn(mask());
}

IndexedForm Access::form() const {
    const std::uint64_t fields = hasFields() ? cast<ConstantInt>(call->arg_end()[-1])->getZExtValue() : 1;
    return {lanes(), elementBytes(), fields, isStore(), !isAllOn()};
}

std::optional<std::pair<Value *, Constant *>> Access::constantOffsets() const {
    using namespace PatternMatch;
    Value *pointer = nullptr;
    Constant *offsets = nullptr;
    if (!isIndexed() || !match(address(), m_PtrAdd(m_Value(pointer), m_Constant(offsets))) ||
        pointer->getType()->isVectorTy())
        return std::nullopt;
    return std::pair(pointer, offsets);
}

FixedVectorType *Access::type() const {
    Type *moved = accessType(*call);
    return cast<FixedVectorType>(hasFields() ? moved->getArrayElementType() : moved);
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

bool Access::isOftenEmpty() const {
    return call->hasFnAttr(kOftenEmpty);
}

void Access::markOftenEmpty() const {
    call->addFnAttr(Attribute::get(call->getContext(), kOftenEmpty));
}

bool Access::isScattered() const {
    return call->hasFnAttr(kScattered);
}

void Access::markScattered() const {
    call->addFnAttr(Attribute::get(call->getContext(), kScattered));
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

Value *ScratchMemory::slot(IRBuilderBase &builder, unsigned bytes, unsigned number) {
    AllocaInst *&found = slots[{bytes, number}];
    if (!found)
        found = new AllocaInst(ArrayType::get(builder.getInt8Ty(), bytes), 0, nullptr, Align(16), "lanes",
                               builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
    return found;
}

Value *ScratchMemory::spill(IRBuilderBase &builder, Value *vector, unsigned number) {
    Value *place = slot(builder, vector->getType()->getPrimitiveSizeInBits() / 8, number);
    builder.CreateAlignedStore(vector, place, Align(1));
    return place;
}

Value *ScratchMemory::forLanesOff(IRBuilderBase &builder, const Access &access) {
    if (access.isStore())
        return slot(builder, bit_ceil(access.form().spanBytes()), /*number=*/UINT8_MAX);
    Module &module = *access.call->getModule();
    Type *type = ArrayType::get(builder.getInt8Ty(), kReach);
    GlobalVariable *zeros = module.getOrInsertGlobal(kZeros, type, [&] {
        return new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                  Constant::getNullValue(type), kZeros);
    });
    zeros->setAlignment(Align(16));
    return zeros;
}

Value *isWithinPage(IRBuilderBase &builder, Value *first, unsigned bytes) {
    if (first->getType()->isPointerTy())
        first = builder.CreatePtrToInt(first, builder.getInt32Ty());
    return builder.CreateICmpSLE(builder.CreateAnd(first, kPageBytes - 1),
                                 ConstantInt::get(first->getType(), kPageBytes - bytes));
}

} // namespace weft::ir
