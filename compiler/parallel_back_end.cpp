// An LLVM context serves one thread. So the module is written as bitcode, and each part reads its own functions into a
// context of its own, with the rest as declarations. A part is a run of functions, so the joined code keeps its order.
#include "compiler/parallel_back_end.h"

#include "compiler/join_objects.h"
#include "compiler/threads.h"
#include "opt/pipeline.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Mangler.h>
#include <llvm/Support/TimeProfiler.h>

#include <atomic>

namespace weft {
namespace {

/// A part costs a few milliseconds to set up, and this many instructions take the back end about 50.
constexpr size_t kLeastInstructions = 2000;
constexpr size_t kMostParts = 16;
/// With a section for each function and one for its relocations, more would need ELF's extended section numbers.
constexpr size_t kMostFunctions = 10000;

using Errors = std::vector<std::string>;

/// Lets every part refer to the module's local symbols, and returns the names that they would have had in the object.
llvm::StringMap<std::string> exposeLocals(llvm::Module &module) {
    llvm::StringMap<std::string> names;
    const llvm::Mangler mangler;
    for (llvm::GlobalObject &global : module.global_objects()) {
        if (!global.hasLocalLinkage())
            continue;
        llvm::SmallString<32> symbol;
        mangler.getNameWithPrefix(symbol, &global, /*CannotUsePrivateLabel=*/false);
        if (!global.hasName())
            global.setName(".unnamed");
        global.setLinkage(llvm::GlobalValue::ExternalLinkage);
        global.setVisibility(llvm::GlobalValue::HiddenVisibility);
        names[global.getName()] = symbol.str();
    }
    return names;
}

/// The first part defines the variables. The others still see their values, since the back end folds constant ones.
std::unique_ptr<llvm::Module> readPart(llvm::StringRef bitcode, const ModulePart &part, llvm::LLVMContext &context) {
    std::unique_ptr<llvm::Module> module = llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, ""}, context));
    for (auto [position, function] : llvm::enumerate(*module))
        if (!function.isDeclaration() && (position < part.begin || position >= part.end))
            function.deleteBody();
    llvm::cantFail(module->materializeAll());
    for (llvm::GlobalVariable &variable : module->globals())
        if (part.begin != 0 && variable.hasInitializer())
            variable.setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    return module;
}

void keepError(const llvm::DiagnosticInfo *info, void *errors) {
    if (info->getSeverity() != llvm::DS_Error)
        return;
    llvm::raw_string_ostream out(static_cast<Errors *>(errors)->emplace_back());
    llvm::DiagnosticPrinterRawOStream printer(out);
    info->print(printer);
}

} // namespace

std::vector<ModulePart> partition(const llvm::Module &module) {
    const auto staysWhole = [](const llvm::GlobalValue &global) {
        return !llvm::isa<llvm::GlobalObject>(global) || global.hasComdat() || global.hasAppendingLinkage();
    };
    if (module.size() > kMostFunctions || llvm::any_of(module.global_values(), staysWhole))
        return {};
    size_t total = 0;
    for (const llvm::Function &function : module)
        total += function.getInstructionCount();
    const size_t least = std::max(kLeastInstructions, total / kMostParts);
    std::vector<ModulePart> parts(1);
    for (const llvm::Function &function : module) {
        if (parts.back().instructions >= least && total >= least / 2)
            parts.push_back({parts.back().end, parts.back().end});
        const size_t size = function.getInstructionCount();
        ++parts.back().end;
        parts.back().instructions += size;
        total -= size;
    }
    return parts;
}

std::optional<Message> emitObjectInParallel(llvm::Module &module, llvm::ArrayRef<ModulePart> parts,
                                            llvm::function_ref<std::unique_ptr<llvm::TargetMachine>()> makeMachine,
                                            llvm::raw_ostream &out) {
    const llvm::TimeTraceScope scope("Back end in parts");
    const llvm::StringMap<std::string> locals = exposeLocals(module);
    llvm::SmallString<0> bitcode;
    llvm::raw_svector_ostream bitcodeStream(bitcode);
    // The order of a value's uses guides some of the back end's choices.
    llvm::WriteBitcodeToFile(module, bitcodeStream, /*ShouldPreserveUseListOrder=*/true);

    auto largestFirst = llvm::to_vector(llvm::seq(parts.size()));
    llvm::sort(largestFirst, [&](size_t a, size_t b) { return parts[a].instructions > parts[b].instructions; });
    std::vector<llvm::SmallString<0>> objects(parts.size());
    std::vector<Errors> errors(parts.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        const std::unique_ptr<llvm::TargetMachine> machine = makeMachine();
        for (size_t taken = next++; taken < parts.size(); taken = next++) {
            const size_t index = largestFirst[taken];
            llvm::LLVMContext context;
            context.setDiscardValueNames(true);
            context.setDiagnosticHandlerCallBack(keepError, &errors[index]);
            llvm::raw_svector_ostream object(objects[index]);
            emitMachineCode(*readPart(bitcode, parts[index], context), *machine, llvm::CodeGenFileType::ObjectFile,
                            object);
        }
    };
    if (std::optional<Message> failure = runOnThreads(threadsFor(parts.size()), work))
        return failure;

    for (const Errors &ofPart : errors)
        for (const std::string &error : ofPart)
            module.getContext().emitError(error);
    if (llvm::all_of(errors, [](const Errors &ofPart) { return ofPart.empty(); }))
        joinObjects(objects, locals, out);
    return std::nullopt;
}

} // namespace weft
