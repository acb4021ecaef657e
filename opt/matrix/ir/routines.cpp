// The internal functions that passes generate and call, and room in a function's frame.
#include "opt/matrix/ir/routines.h"

#include "opt/matrix/ir/rows.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::matrix {
namespace {

using namespace llvm;

/// LLVM keeps to narrow registers only in a function that has both of the widths.
bool isInherited(const Attribute &attribute) {
    if (attribute.isStringAttribute())
        return is_contained({"prefer-vector-width", "min-legal-vector-width", "frame-pointer", "target-features"},
                            attribute.getKindAsString());
    return is_contained({Attribute::SanitizeAddress, Attribute::UWTable}, attribute.getKindAsEnum());
}

} // namespace

Function *defineRoutine(Function &caller, const Twine &name, ArrayRef<Type *> parameters, RoutineBody body) {
    IRBuilder<> builder(caller.getContext());
    Function *routine = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, /*isVarArg=*/false),
                                         Function::InternalLinkage, name, caller.getParent());
    for (const Attribute &attribute : caller.getAttributes().getFnAttrs())
        if (isInherited(attribute))
            routine->addFnAttr(attribute);
    routine->setDoesNotThrow();
    routine->addFnAttr(Attribute::NoInline);
    builder.SetInsertPoint(BasicBlock::Create(caller.getContext(), "entry", routine));
    builder.SetInsertPoint(builder.CreateRetVoid());
    body(builder, SmallVector<Value *>(make_pointer_range(routine->args())));
    // This also ends the paths that abort.
    removeUnreachableBlocks(*routine);
    return routine;
}

void callRoutine(IRBuilderBase &builder, const Twine &name, ArrayRef<Value *> arguments, RoutineBody body) {
    Function &caller = *builder.GetInsertBlock()->getParent();
    Function *routine = caller.getParent()->getFunction(name.str());
    if (!routine)
        routine =
            defineRoutine(caller, name, map_to_vector(arguments, [](Value *value) { return value->getType(); }), body);
    builder.CreateCall(routine, arguments);
}

AllocaInst *allocateBytes(IRBuilderBase &builder, std::uint64_t bytes, const Twine &name) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return new AllocaInst(ArrayType::get(builder.getInt8Ty(), bytes), /*AddrSpace=*/0, nullptr, Align(kCacheLineBytes),
                          name, entry.begin());
}

} // namespace weft::matrix
