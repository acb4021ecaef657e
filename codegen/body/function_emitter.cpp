// A function's frame: its blocks, its locals, its parameters and its result.

#include "codegen/body/function_emitter.h"

#include "builtins/calls.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft {
namespace {

/// Library code keeps to IEEE arithmetic, on which its algorithms rely.
llvm::FastMathFlags floatFlags(const Settings &settings, bool isFromLibrary) {
    llvm::FastMathFlags flags;
    const FastMath mode = isFromLibrary ? FastMath::Off : settings.fastMath;
    flags.setFast(mode == FastMath::Aggressive);
    flags.setAllowReassoc(mode >= FastMath::Balanced);
    flags.setNoSignedZeros(mode >= FastMath::Balanced);
    flags.setAllowReciprocal(mode >= FastMath::Legacy);
    flags.setAllowContract(settings.fusedMultiplyAdd);
    return flags;
}

} // namespace

FunctionEmitter::FunctionEmitter(ModuleEmitter &module, llvm::Function &function)
    : module(module), types(module.types), representation(module.representation), settings(module.settings),
      function(function), builder(module.context, llvm::TargetFolder(module.module.getDataLayout())),
      prologue(llvm::BasicBlock::Create(module.context, "prologue", &function)), mask(representation.allOn()) {
    builder.SetInsertPoint(prologue);
    enter(newBlock("start"));
}

llvm::BasicBlock *FunctionEmitter::newBlock(const llvm::Twine &name) {
    return llvm::BasicBlock::Create(module.context, name, &function);
}

void FunctionEmitter::enter(llvm::BasicBlock *block) {
    if (!builder.GetInsertBlock()->getTerminator())
        builder.CreateBr(block);
    block->moveAfter(builder.GetInsertBlock());
    builder.SetInsertPoint(block);
}

void FunctionEmitter::jump(llvm::BasicBlock *block) {
    builder.CreateBr(block);
    enter(newBlock("unreachable"));
}

void FunctionEmitter::setPosition(SourceLocation location) {
    if (scope && location.isValid())
        builder.SetCurrentDebugLocation(module.debugInfo.position(location, scope));
}

llvm::AllocaInst *FunctionEmitter::allocate(llvm::Type *type, const llvm::Twine &name) {
    return new llvm::AllocaInst(type, 0, name, prologue->getTerminator()->getIterator());
}

Address FunctionEmitter::allocate(const Type *type, const llvm::Twine &name, llvm::Align alignment) {
    llvm::AllocaInst *slot =
        allocate(type->isSimple() && !type->isSoa() ? Representation::storedType(representation.valueType(type))
                                                    : llvm::ArrayType::get(builder.getInt8Ty(), types.sizeOf(type)),
                 name);
    slot->setAlignment(std::max(llvm::Align(types.alignmentOf(type)), alignment));
    if (type->isVarying())
        slot->setMetadata(kThreadPrivate, llvm::MDNode::get(module.context, {}));
    // In a loop, the object does not keep what the iteration before left in it. A jump could pass the marker by.
    if (livesInMemory(type) && type->kind != Type::Matrix && settings.optLevel > 0 && !divergence.hasSideEntrances())
        builder.CreateLifetimeStart(slot);
    return {.pointer = slot, .type = type, .isLocal = true, .declaredUnder = mask};
}

llvm::Value *FunctionEmitter::splat(llvm::Value *value) {
    return value->getType()->isVectorTy() ? value : builder.CreateVectorSplat(module.target.width, value);
}

void FunctionEmitter::bind(const Variable &variable, const Address &address, unsigned parameterNumber) {
    locals[&variable] = address;
    if (scope && settings.debugInfo && !variable.name.empty())
        module.debugInfo.declareLocal(variable.name, variable.type, parameterNumber, address.pointer, builder);
}

void FunctionEmitter::define(const Variable &variable, llvm::Value *value) {
    const Address slot = allocate(variable.type, variable.name);
    store(slot, value, variable.type);
    bind(variable, slot);
}

void FunctionEmitter::beginFunction(const Function &source, bool isWrapper) {
    this->source = &source;
    builder.setFastMathFlags(floatFlags(settings, source.isFromLibrary));
    if (source.isFromLibrary)
        return;
    function.setSubprogram(module.debugInfo.describe(source, isWrapper));
    scope = function.getSubprogram();
    setPosition(source.location);
}

void FunctionEmitter::finishFunction() {
    llvm::EliminateUnreachableBlocks(function);
    // The inliner ends the lifetimes only of the objects that have no markers of their own.
    for (llvm::BasicBlock &block : function)
        if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
            for (llvm::Instruction &slot : *prologue)
                if (llvm::any_of(slot.users(), llvm::IsaPred<llvm::LifetimeIntrinsic>))
                    llvm::IRBuilder<>(block.getTerminator()).CreateLifetimeEnd(&slot);
    llvm::MergeBlockIntoPredecessor(prologue->getSingleSuccessor());
}

void FunctionEmitter::emitBody(const Function &source) {
    beginFunction(source, /*isWrapper=*/false);
    if (takesMask(source.type)) {
        mask = function.getArg(function.arg_size() - 1);
        mask->setName("mask");
    }

    const Type *resultType = source.type->element;
    llvm::Argument *argument = function.arg_begin();
    if (livesInMemory(resultType))
        result = {.pointer = argument++, .type = resultType, .isLocal = true, .declaredUnder = mask};
    else if (resultType->kind != Type::Void)
        result = allocate(resultType, "result");

    // A debugger stops at the first instruction that has a position. By then the parameters and the mask are in place.
    builder.SetCurrentDebugLocation({});
    llvm::SmallVector<Address> parameters;
    for (const Variable *parameter : source.parameters) {
        argument->setName(parameter->name);
        if (livesInMemory(parameter->type) && !settings.debugInfo) {
            parameters.push_back(
                {.pointer = argument, .type = parameter->type, .isLocal = true, .declaredUnder = mask});
        } else {
            parameters.push_back(allocate(parameter->type, parameter->name + ".slot"));
            store(parameters.back(), argument, parameter->type);
        }
        ++argument;
    }
    if (source.type->isTask)
        for (llvm::Argument &variable : llvm::make_range(argument, argument + kTaskVariableCount))
            taskVariables.push_back(&variable);
    const Type *maskType = types.number(Scalar::Bool, Variability::Varying);
    if (scope && settings.debugInfo)
        visibleMask = allocate(maskType, "__mask").pointer;
    setPosition(source.location);
    for (auto [index, parameter] : llvm::enumerate(source.parameters))
        bind(*parameter, parameters[index], index + 1);
    if (visibleMask)
        module.debugInfo.declareLocal("__mask", maskType, 0, visibleMask, builder);

    builder.SetCurrentDebugLocation({});
    const bool returnsDiverge = divergence.jumpsOutOf(*source.body).divergent != 0;
    if (returnsDiverge)
        result.declaredUnder = nullptr;
    emitRegion(mask, returnsDiverge, newBlock("return"), [&] {
        setPosition(source.location);
        for (const Stmt *stmt : source.body->statements)
            emitStatement(*stmt);
        setPosition(source.body->end);
    });

    if (launchedTasks)
        emitSync();
    if (function.getReturnType()->isVoidTy())
        builder.CreateRetVoid();
    else
        builder.CreateRet(load(result, resultType));
    finishFunction();
}

} // namespace weft
