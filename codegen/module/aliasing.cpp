// What the optimiser may assume of pointer parameters. It rests on no other thread touching their memory during the
// call, and would let `flag` be read only once in
//
//     void wait(uniform int flag[]) { while (flag[0] == 0) memory_barrier(); }

#include "builtins/calls.h"
#include "codegen/module/module_emitter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace weft {
namespace {

bool callsThroughPointer(const llvm::Function &function) {
    return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
        const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        return call && call->isIndirectCall();
    });
}

void addUsers(llvm::Function &used, llvm::SetVector<llvm::Function *> &functions) {
    for (llvm::User *user : used.users())
        if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(user))
            functions.insert(instruction->getFunction());
}

} // namespace

/// Tasks share their data with other threads.
void ModuleEmitter::describePointer(const Function &source, unsigned index, llvm::Argument &argument) const {
    const Variable &parameter = *source.parameters[index];
    if (!argument.getType()->isPointerTy() || !parameter.type->isSimple())
        return;
    if (parameter.isNoEscape)
        argument.addAttr(llvm::Attribute::getWithCaptureInfo(context, llvm::CaptureInfo::none()));
    const Type *pointee = parameter.type->element;
    if (source.isFromLibrary || source.type->isTask || source.isLoopPart || pointee->kind == Type::Function)
        return;
    const bool isObject = pointee->kind == Type::Struct
                              ? pointee->structDecl->isComplete
                              : parameter.type->kind == Type::Reference && pointee->kind != Type::Array;
    argument.addAttr(
        llvm::Attribute::get(context, kUnsharedParameter, isObject ? std::to_string(types.sizeOf(pointee)) : ""));
}

/// Takes the promise back from each function that reaches a barrier or a global atomic through the module's own code.
/// Such a function, and one that launches tasks, may share its variables too.
void allowForOtherThreads(llvm::Module &module) {
    // Those are the builtins whose effects have no bounds.
    llvm::SetVector<llvm::Function *> synchronising;
    for (llvm::Function &function : module)
        if (const std::optional<Builtin> builtin = builtinOf(&function);
            builtin && infoOf(*builtin).effects == Effects::Unknown)
            synchronising.insert(&function);

    bool followsPointers = false;
    for (std::size_t next = 0; next < synchronising.size(); ++next) {
        llvm::Function *function = synchronising[next];
        for (llvm::Argument &argument : function->args())
            function->removeParamAttr(argument.getArgNo(), kUnsharedParameter);
        addUsers(*function, synchronising);
        if (function->hasAddressTaken() && !std::exchange(followsPointers, true))
            synchronising.insert_range(llvm::make_pointer_range(llvm::make_filter_range(module, callsThroughPointer)));
    }

    llvm::SetVector<llvm::Function *> sharing = std::move(synchronising);
    if (llvm::Function *launch = module.getFunction("ISPCLaunch"))
        addUsers(*launch, sharing);
    for (llvm::Function *function : sharing)
        for (llvm::Instruction &instruction : llvm::instructions(*function))
            instruction.setMetadata(kThreadPrivate, nullptr);
}

} // namespace weft
