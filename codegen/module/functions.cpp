// Which functions a module has, their names, signatures and attributes, and the order in which it is emitted.

#include "builtins/calls.h"
#include "codegen/body/function_emitter.h"
#include "codegen/module/symbols.h"

namespace weft {
namespace {

WEFT_DIAGNOSTIC(SymbolDefinedTwice, Error, "the object file would have two definitions of the symbol '{0}'",
                llvm::StringRef);

llvm::FunctionType *taskEntryType(llvm::LLVMContext &context) {
    llvm::SmallVector<llvm::Type *> parameters{llvm::PointerType::getUnqual(context)};
    parameters.append(kTaskVariableCount, llvm::Type::getInt32Ty(context));
    return llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters, /*isVarArg=*/false);
}

/// Whether `function` is an export that other weft files can call too.
bool hasMaskedTwin(const Function &function, const Settings &settings) {
    return function.linkage == Function::Export && settings.internalExportFunctions && !function.isExternalOnly;
}

} // namespace

ModuleEmitter::ModuleEmitter(Program &program, const Resolution &resolution, const Target &target,
                             const Settings &settings, Diagnostics &diagnostics, llvm::Module &module)
    : program(program), types(program.types), resolution(resolution), target(target), settings(settings),
      diagnostics(diagnostics), module(module), context(module.getContext()), representation(context, types, target),
      debugInfo(module, types, target, settings, diagnostics.sources()) {}

void ModuleEmitter::emit() {
    module.setPICLevel(settings.relocation == Relocation::BigPic ? llvm::PICLevel::BigPIC : llvm::PICLevel::SmallPIC);

    for (const Variable *variable : program.globals)
        if (variable->storage == Variable::Public || (settings.debugInfo && variable->storage == Variable::Internal &&
                                                      !variable->owner && !variable->isFromLibrary))
            globalOf(*variable);
    std::vector<const Function *> withBothConventions;
    for (const Function *function : program.functions) {
        if (!function->body || !isVisibleToOtherFiles(*function))
            continue;
        const bool isExport = function->linkage == Function::Export;
        if (isExport)
            createEntry(*function, cSymbol(*function), /*hasMask=*/false, llvm::GlobalValue::ExternalLinkage);
        if (!isExport || hasMaskedTwin(*function, settings))
            symbolOf(*function);
        if (fastestConvention(*function) != Convention::SystemV) {
            bodyOf(*function);
            withBothConventions.push_back(function);
        }
    }

    while (!jobs.empty() || !uninitialised.empty()) {
        if (jobs.empty()) {
            for (const Variable *variable : std::exchange(uninitialised, {}))
                initialise(*variable);
            continue;
        }
        const Job job = jobs.front();
        jobs.pop_front();
        FunctionEmitter emitter(*this, *job.function);
        if (job.kind == Job::Body)
            emitter.emitBody(*job.source);
        else if (job.kind == Job::Wrapper)
            emitter.emitWrapper(*job.source, job.hasMask);
        else if (job.kind == Job::TaskEntry)
            emitter.emitTaskEntry(*job.source);
        else
            emitter.emitLoopTask(*job.loop);
    }
    for (const Function *function : withBothConventions)
        emitBothWrappers(*function);
    if (settings.debugInfo)
        describeGangConstants();
    debugInfo.finish();
}

/// One calls the other, so that only one gets a copy of the body. That is the one which pointers lead to, if this file
/// takes the function's address. Where several files define a function, they must agree on which it is.
void ModuleEmitter::emitBothWrappers(const Function &function) {
    Convention direct = Convention::ByMembers;
    Convention indirect = Convention::SystemV;
    if (!symbolOf(function)->use_empty() && !mayRepeat(function))
        std::swap(direct, indirect);
    llvm::Function *first = symbolOf(function, direct);
    FunctionEmitter(*this, *first).emitWrapper(function, takesMask(function.type), direct);
    FunctionEmitter(*this, *symbolOf(function, indirect))
        .emitWrapper(function, takesMask(function.type), indirect, first);
}

Convention ModuleEmitter::fastestConvention(const Function &function) const {
    const auto typeUnder = [&](Convention convention) {
        return outsideSignature(function.type, takesMask(function.type), convention, representation, types).type;
    };
    return (function.linkage == Function::Public || hasMaskedTwin(function, settings)) &&
                   isVisibleToOtherFiles(function) && !function.isUnmangled && !function.isRegcall &&
                   !function.type->isTask && typeUnder(Convention::ByMembers) != typeUnder(Convention::SystemV)
               ? Convention::ByMembers
               : Convention::SystemV;
}

llvm::Function *ModuleEmitter::createFunction(llvm::FunctionType *type, llvm::GlobalValue::LinkageTypes linkage,
                                              const llvm::Twine &name) {
    llvm::AttrBuilder attributes(context);
    attributes.addAttribute(llvm::Attribute::NoUnwind).addUWTableAttr(llvm::UWTableKind::Async);
    if (settings.keepFramePointer || settings.sanitizeAddress || settings.optLevel == 0)
        attributes.addAttribute("frame-pointer", "all");
    if (settings.sanitizeAddress)
        attributes.addAttribute(llvm::Attribute::SanitizeAddress);
    if (settings.stackProtector != StackProtector::None)
        attributes.addAttribute(settings.stackProtector == StackProtector::On ? llvm::Attribute::StackProtect
                                : settings.stackProtector == StackProtector::Strong
                                    ? llvm::Attribute::StackProtectStrong
                                    : llvm::Attribute::StackProtectReq);
    llvm::Function *function = llvm::Function::Create(type, linkage, name, module);
    function->addFnAttrs(attributes);
    return function;
}

llvm::Function *ModuleEmitter::bodyOf(const Function &function) {
    const Function *definition = function.body ? &function : resolution.definitions.at(&function);
    if (llvm::Function *known = bodies.lookup(definition))
        return known;
    const bool hasMask = takesMask(definition->type);

    // The objects behind the addresses that stand for values belong to this call alone.
    const Type *result = function.type->element;
    llvm::SmallVector<const Type *> values(function.type->parameters.begin(), function.type->parameters.end());
    if (livesInMemory(result))
        values.insert(values.begin(), result);
    llvm::SmallVector<llvm::Type *> parameters;
    for (const Type *value : values)
        parameters.push_back(representation.valueType(value));
    if (function.type->isTask)
        parameters.append(kTaskVariableCount, llvm::Type::getInt32Ty(context));
    if (hasMask)
        parameters.push_back(representation.maskType());

    auto *type = llvm::FunctionType::get(representation.valueType(livesInMemory(result) ? types.voidType() : result),
                                         parameters, /*isVarArg=*/false);
    const std::string sharedName = resolution.bodyNames.lookup(definition);
    llvm::Function *body = sharedName.empty()
                               ? createFunction(type, llvm::GlobalValue::InternalLinkage, function.name + ".body")
                               : createFunction(type, llvm::GlobalValue::ExternalLinkage, sharedName);
    bodies[definition] = body;
    if (!function.body)
        return body;

    if (function.inlining != Function::Default)
        body->addFnAttr(function.inlining == Function::Always ? llvm::Attribute::AlwaysInline
                                                              : llvm::Attribute::NoInline);
    // The library keeps its rare cases out of line. Its loops end, so a call of one may be moved or dropped.
    if (function.isFromLibrary && function.inlining == Function::Never)
        body->addFnAttr(llvm::Attribute::Cold);
    if (function.isFromLibrary)
        body->setMustProgress();
    if (hasMask)
        body->addParamAttr(parameters.size() - 1, llvm::Attribute::get(context, kMaskParameter));
    for (auto [index, value] : llvm::enumerate(values))
        if (livesInMemory(value))
            body->addParamAttrs(index, llvm::AttrBuilder(context)
                                           .addDereferenceableAttr(types.sizeOf(value))
                                           .addAlignmentAttr(types.alignmentOf(value)));
    for (unsigned index = 0; index < function.parameters.size(); ++index)
        describePointer(function, index, *body->getArg(index + (livesInMemory(result) ? 1 : 0)));

    jobs.push_back({Job::Body, &function, body, hasMask});
    return body;
}

void ModuleEmitter::claimName(llvm::GlobalValue &definition, llvm::StringRef name, SourceLocation location) {
    llvm::GlobalValue *other = module.getNamedValue(name);
    if (other && !definition.hasLocalLinkage()) {
        if (other->hasLocalLinkage()) {
            other->setName(name + ".local");
        } else if (other->isDeclaration() &&
                   llvm::none_of(jobs, [&](const Job &job) { return job.function == other; })) {
            other->replaceAllUsesWith(&definition);
            other->setName("");
        } else {
            diagnostics.report(location, SymbolDefinedTwice, name);
        }
    }
    definition.setName(name);
}

llvm::Function *ModuleEmitter::createEntry(const Function &function, const std::string &name, bool hasMask,
                                           llvm::GlobalValue::LinkageTypes linkage, Convention convention) {
    OutsideSignature signature;
    if (function.type->isTask)
        signature.type = taskEntryType(context);
    else
        signature = outsideSignature(function.type, hasMask, convention, representation, types);

    // A C function that is only declared is the application's, and has one form for all targets.
    const std::string symbol =
        function.body || function.linkage != Function::ExternC ? name + settings.symbolSuffix : name;
    llvm::Function *entry = nullptr;
    if (function.body) {
        entry = createFunction(signature.type, linkage, "");
        claimName(*entry, symbol, function.location);
        if (fastestConvention(function) == Convention::SystemV ||
            (function.linkage == Function::Export && name == cSymbol(function)))
            jobs.push_back({function.type->isTask ? Job::TaskEntry : Job::Wrapper, &function, entry, hasMask});
    } else if (llvm::Function *known = module.getFunction(symbol)) {
        return known;
    } else {
        entry = llvm::Function::Create(signature.type, llvm::GlobalValue::ExternalLinkage, "", module);
        claimName(*entry, symbol, function.location);
    }
    entry->setAttributes(llvm::AttributeList::get(
        context, {entry->getAttributes(), function.body ? signature.calleeAttributes : signature.callerAttributes}));
    if (function.body && function.linkage == Function::Export && name != cSymbol(function))
        entry->addFnAttr(kMaskedTwin);
    if (function.isRegcall)
        entry->setCallingConv(llvm::CallingConv::X86_RegCall);
    return entry;
}

llvm::Function *ModuleEmitter::taskOf(const LaunchForeach &loop) {
    llvm::Function *task =
        createFunction(taskEntryType(context), llvm::GlobalValue::InternalLinkage, loop.part->name + ".task");
    jobs.push_back({Job::LoopTask, loop.part, task, /*hasMask=*/false, &loop});
    return task;
}

llvm::Function *ModuleEmitter::symbolOf(const Function &function, Convention convention) {
    if (llvm::Function *known = symbols.lookup({&function, convention}))
        return known;
    const auto linkage = !isVisibleToOtherFiles(function) ? llvm::GlobalValue::InternalLinkage
                         : mayRepeat(function)            ? llvm::GlobalValue::WeakODRLinkage
                                                          : llvm::GlobalValue::ExternalLinkage;
    const std::string name = function.linkage == Function::ExternC ? cSymbol(function) : maskedSymbol(function, target);
    llvm::Function *symbol = createEntry(function, convention == Convention::SystemV ? name : name + "_regs",
                                         takesMask(function.type), linkage, convention);
    return symbols[{&function, convention}] = symbol;
}

} // namespace weft
