#include "opt/memory/overlap.h"

#include "builtins/calls.h"
#include "opt/masks/locals.h"

namespace weft {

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

} // namespace weft
