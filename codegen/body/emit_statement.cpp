// The dispatch over kinds of statement, with blocks, declarations and jumps.

#include "codegen/body/function_emitter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft {

void FunctionEmitter::emitStatement(const Stmt &stmt) {
    if (const auto *block = llvm::dyn_cast<Block>(&stmt)) {
        emitBlock(*block);
        return;
    }
    setPosition(stmt.location);
    requireActiveLane();
    switch (stmt.kind) {
    case StmtKind::Declare:
        return emitDeclaration(*llvm::cast<Declare>(stmt).variable);
    case StmtKind::Evaluate:
        return emitForEffect(*llvm::cast<Evaluate>(stmt).expr);
    case StmtKind::If:
        return emitIf(llvm::cast<If>(stmt));
    case StmtKind::Loop: {
        const auto &loop = llvm::cast<Loop>(stmt);
        return divergence.diverges(loop) ? emitDivergentLoop(loop) : emitUniformLoop(loop);
    }
    case StmtKind::Foreach:
        return emitForeach(llvm::cast<Foreach>(stmt));
    case StmtKind::LaunchForeach:
        return emitLaunchForeach(llvm::cast<LaunchForeach>(stmt));
    case StmtKind::ForeachActive:
        return emitForeachActive(llvm::cast<ForeachActive>(stmt));
    case StmtKind::ForeachUnique:
        return emitForeachUnique(llvm::cast<ForeachUnique>(stmt));
    case StmtKind::Switch:
        return emitSwitch(llvm::cast<Switch>(stmt));
    case StmtKind::Case:
    case StmtKind::Label:
        enter(blockOf(stmt));
        // In a region that no lane has left, every way here has the region's own mask.
        return rejoin(mask, regions.back().remaining != nullptr);
    case StmtKind::Goto:
        return jump(blockOf(*llvm::cast<Goto>(stmt).label));
    case StmtKind::Break:
        return emitJump(&JumpTarget::onBreak);
    case StmtKind::Continue:
        return emitJump(&JumpTarget::onContinue);
    case StmtKind::Return:
        return emitReturn(llvm::cast<Return>(stmt));
    case StmtKind::Unmasked:
        return emitUnmasked(llvm::cast<Unmasked>(stmt));
    case StmtKind::Print:
        return emitPrint(llvm::cast<Print>(stmt));
    case StmtKind::Assert:
        return emitAssert(llvm::cast<Assert>(stmt));
    case StmtKind::Block:
        llvm_unreachable("handled above");
    }
}

void FunctionEmitter::inScope(SourceLocation location, Action body) {
    const bool isDescribed = scope && settings.debugInfo;
    const llvm::SaveAndRestore inner(scope, isDescribed ? module.debugInfo.openBlock(scope, location) : scope);
    if (isDescribed)
        setPosition(location);
    body();
}

void FunctionEmitter::emitBlock(const Block &block) {
    const auto emitStatements = [&] {
        for (const Stmt *stmt : block.statements)
            emitStatement(*stmt);
    };
    if (block.opensScope)
        inScope(block.location, emitStatements);
    else
        emitStatements();
}

llvm::BasicBlock *FunctionEmitter::blockOf(const Stmt &label) {
    llvm::BasicBlock *&block = labels[&label];
    if (!block)
        block = newBlock("label");
    return block;
}

void FunctionEmitter::emitDeclaration(const Variable &variable) {
    const Type *type = variable.type;
    // A table that cannot change needs no copy on the stack.
    if (type->isConst && type->kind == Type::Array && variable.initializer && !settings.debugInfo)
        if (llvm::Constant *table = module.constantObject(*variable.initializer, type)) {
            bind(variable, {.pointer = module.privateConstant(table, module.alignmentOf(variable)), .type = type});
            return;
        }

    const Address object = allocate(type, variable.name, module.alignmentOf(variable));
    bind(variable, object);
    if (variable.initializer)
        initialise(object, *variable.initializer);
    else if (type->isSimple() && !type->isSoa() && settings.optLevel > 0)
        // In a loop, the variable does not keep what the iteration before left in it.
        storeSimple(object, llvm::UndefValue::get(representation.valueType(type)));
}

void FunctionEmitter::emitJump(std::optional<JumpTarget::Destination> JumpTarget::*which) {
    const auto target =
        llvm::find_if(llvm::reverse(jumpTargets), [&](const JumpTarget &target) { return target.*which; });
    const JumpTarget::Destination destination = *((*target).*which);
    if (destination.block)
        jump(destination.block);
    else
        leaveRegions(destination.region);
}

void FunctionEmitter::emitReturn(const Return &stmt) {
    if (stmt.value && result.pointer && !keepsInactiveLanes(result) && result.declaredUnder)
        initialise(result, *stmt.value);
    else if (llvm::Value *value = stmt.value ? emitValue(*stmt.value) : nullptr)
        store(result, value, stmt.value->type);
    setPosition(stmt.location);
    leaveRegions(0);
}

void FunctionEmitter::emitUnmasked(const Unmasked &stmt) {
    llvm::Value *before = mask;
    emitRegion(representation.allOn(), divergence.jumpsOutOf(*stmt.body).divergent != 0, newBlock("unmasked.end"),
               [&] { emitStatement(*stmt.body); });
    rejoin(before, divergence.jumpsOutOf(stmt).divergent != 0);
}

} // namespace weft
