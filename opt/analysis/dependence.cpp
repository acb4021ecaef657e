// Dependences within one iteration, by the lane shapes of the addresses.
#include "opt/analysis/dependence.h"

#include "builtins/calls.h"
#include "opt/analysis/locals.h"
#include "opt/ir/access.h"

namespace weft::analysis {

using namespace llvm;

namespace {

bool isPassedArray(const Value *object) {
    const auto *parameter = dyn_cast<Argument>(object);
    return parameter && parameter->getParent()->getAttributes().hasParamAttr(parameter->getArgNo(), kUnsharedParameter);
}

/// Whether `other` is no address that the function has itself made from `parameter`.
bool isIndependent(const Value *other, const Value *parameter) {
    return isa<Argument, GlobalVariable>(other) ||
           (isa<LoadInst>(other) && addressesIn(*const_cast<Value *>(parameter)));
}

} // namespace

bool areSameOrDisjoint(const Value *first, const Value *second) {
    return first != second && ((isPassedArray(first) && isIndependent(second, first)) ||
                               (isPassedArray(second) && isIndependent(first, second)));
}

std::optional<Footprint> Dependences::footprintOf(Instruction &instruction) {
    if (const std::optional<Access> access = Access::of(&instruction))
        return Footprint{shapes.of(access->address()).shape,
                         access->isIndexed() ? access->form().spanBytes() : access->elementBytes() * access->lanes()};
    Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || instruction.isAtomic() || instruction.isVolatile())
        return std::nullopt;
    const std::int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
    return Footprint{shapes.of(pointer).shape, bytes};
}

Value *Dependences::objectOf(const LaneShape &address) const {
    const std::optional<Symbol> pointer = shapes.symbols.pointerOf(address);
    Value *value = pointer ? shapes.symbols.valueOf(*pointer) : nullptr;
    return value && value->getType()->isPointerTy() ? value : nullptr;
}

LaneShape Dependences::inPlaceOf(const LaneShape &first, const LaneShape &second) const {
    const Value *one = objectOf(first);
    const Value *other = objectOf(second);
    if (!one || !other || !areSameOrDisjoint(one, other))
        return second;
    return second - *shapes.symbols.pointerOf(second) + *shapes.symbols.pointerOf(first);
}

bool Dependences::mayOverlap(const Footprint &first, const Footprint &second) {
    const Value *one = objectOf(first.shape);
    const Value *other = objectOf(second.shape);
    return analysis::mayOverlap(first.shape, first.bytes, inPlaceOf(first.shape, second.shape), second.bytes) &&
           !(one && other &&
             aliases.isNoAlias(MemoryLocation::getBeforeOrAfter(one), MemoryLocation::getBeforeOrAfter(other)));
}

bool Dependences::mayTouch(Instruction &instruction, const Footprint &footprint) {
    if (const std::optional<Footprint> touched = footprintOf(instruction))
        return mayOverlap(*touched, footprint);
    const Value *object = objectOf(footprint.shape);
    return !object || !instruction.willReturn() ||
           isModOrRefSet(aliases.getModRefInfo(&instruction, MemoryLocation::getBeforeOrAfter(object)));
}

} // namespace weft::analysis
