#include "opt/matrix/ir/aliasing.h"

#include "builtins/calls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::matrix {
namespace {

using namespace llvm;

bool hasOnlyWholeUses(const AllocaInst &local, const Variables &shapes) {
    const MatrixShape shape = shapes.lookup(const_cast<AllocaInst *>(&local));
    const std::uint64_t bytes = local.getAllocationSize(local.getDataLayout()).value_or(TypeSize::getZero());
    return bytes == shape.paddedBytes() && all_of(local.uses(), [&](const Use &use) {
               const auto *user = cast<Instruction>(use.getUser());
               if (const auto *copy = dyn_cast<MemCpyInst>(user)) {
                   const auto *other = shapes.find(copy->getArgOperand(1 - use.getOperandNo()));
                   return copy->getLengthInBytes() == APInt(64, bytes) &&
                          (other == shapes.end() || other->second == shape);
               }
               const std::optional<Matrix> matrix = matrixAt(use);
               return matrix ? matrix->shape == shape : user->isLifetimeStartOrEnd();
           });
}

} // namespace

Variables findVariables(Function &function) {
    Variables shapes;
    const auto add = [&](Value *home, MatrixShape shape) {
        if (const auto *local = dyn_cast<AllocaInst>(home); local && local->isStaticAlloca())
            shapes.try_emplace(home, shape);
    };
    for (Instruction &instruction : instructions(function))
        for (const MatrixAccess &access : matricesOf(instruction))
            add(access.matrix.home, access.matrix.shape);
    // Some are only ever copied.
    for (size_t next = 0; next < shapes.size(); ++next) {
        const auto [home, shape] = *(shapes.begin() + next);
        for (User *user : home->users())
            if (auto *copy = dyn_cast<MemCpyInst>(user))
                add(copy->getRawDest() == home ? copy->getRawSource() : copy->getRawDest(), shape);
    }
    Variables variables;
    for (const auto &entry : shapes)
        if (hasOnlyWholeUses(*cast<AllocaInst>(entry.first), shapes))
            variables.insert(entry);
    return variables;
}

Memory memoryOf(const Matrix &matrix) {
    return {MemoryLocation(matrix.home, LocationSize::precise(matrix.shape.bytes())), matrix.shape};
}

Memory memoryAround(const Value *pointer) {
    return {MemoryLocation::getBeforeOrAfter(pointer)};
}

bool Aliasing::mayOverlap(const Memory &first, const Memory &second) {
    if (isVariable(first.location.Ptr) || isVariable(second.location.Ptr))
        return first.location.Ptr == second.location.Ptr;
    // Matrices of different types never share memory.
    if (first.shape && second.shape && *first.shape != *second.shape)
        return false;
    if (results.isNoAlias(first.location, second.location))
        return false;
    // Alias analysis gives up on a pointer that advances through nested loops, though it stays in one array.
    SmallVector<const Value *, 4> firstObjects, secondObjects;
    getUnderlyingObjects(first.location.Ptr, firstObjects, /*LI=*/nullptr, /*MaxLookup=*/0);
    getUnderlyingObjects(second.location.Ptr, secondObjects, /*LI=*/nullptr, /*MaxLookup=*/0);
    return any_of(firstObjects, [&](const Value *one) {
        return any_of(secondObjects, [&](const Value *other) {
            return !results.isNoAlias(memoryAround(one).location, memoryAround(other).location);
        });
    });
}

SmallVector<MatrixAccess, 4> Aliasing::accessesOf(Instruction &instruction) const {
    if (auto *copy = dyn_cast<MemCpyInst>(&instruction))
        for (Value *side : {copy->getRawDest(), copy->getRawSource()})
            if (const auto *found = variables.find(side); found != variables.end())
                return {{{copy->getRawDest(), found->second}, ModRefInfo::Mod, 0},
                        {{copy->getRawSource(), found->second}, ModRefInfo::Ref, 1}};
    return matricesOf(instruction);
}

ModRefInfo Aliasing::effectOn(Instruction &instruction, const Memory &memory) {
    if (!instruction.mayReadOrWriteMemory())
        return ModRefInfo::NoModRef;
    const auto accesses = accessesOf(instruction);
    if (accesses.empty() && isVariable(memory.location.Ptr))
        return is_contained(instruction.operand_values(), memory.location.Ptr) ? ModRefInfo::Mod : ModRefInfo::NoModRef;
    if (accesses.empty())
        return results.getModRefInfo(&instruction, memory.location);

    ModRefInfo effect = ModRefInfo::NoModRef;
    for (const MatrixAccess &access : accesses)
        if (mayOverlap(memoryOf(access.matrix), memory))
            effect |= access.effect;
    for (const Value *array : arraysOf(instruction))
        if (mayOverlap(memoryAround(array), memory))
            effect |= builtinOf(&instruction) == Builtin::MatrixStore ? ModRefInfo::Mod : ModRefInfo::Ref;
    return effect;
}

} // namespace weft::matrix
