// Joins the stages. Each target has a front end, a module and messages of its own, so targets compile side by side.
// They meet once, between codegen and the optimiser, to settle what the dispatch object holds.
#include "driver/compile.h"

#include "codegen/codegen.h"
#include "codegen/dispatch.h"
#include "codegen/header.h"
#include "codegen/instrument.h"
#include "driver/dependencies.h"
#include "opt/lower/stack_probes.h"
#include "opt/pipeline.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/thread.h>

#include <atomic>

namespace weft {
namespace {

/// The stages recurse as deeply as the program nests. Only the pages that are used cost memory.
constexpr unsigned kStackBytes = 256U << 20;
/// So many stacks still fit in 4 GB of address space.
constexpr unsigned kMostThreads = 6;

/// "a.b.o" and "_avx2" give "a.b_avx2.o".
std::string withSuffix(llvm::StringRef path, llvm::StringRef suffix) {
    if (path == "/dev/null")
        return path.str();
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    return (path.drop_back(extension.size()) + suffix + extension).str();
}

/// The compilation for one target.
struct Variant {
    Variant(const Invocation &invocation, const Target &target)
        : target(target), settings(invocation.settings), diagnostics(invocation.diagnostics, discarded) {
        if (invocation.targets.size() > 1)
            settings.symbolSuffix = "_" + target.suffix().str();
    }

    const Target &target;
    Settings settings;
    llvm::raw_null_ostream discarded;
    /// One for all the source files, since the optimiser mixes their code.
    Diagnostics diagnostics;
    /// Of the files that follow one with errors.
    std::vector<std::string> laterMessages;
    std::vector<Analysis> analyses;
    std::vector<TranslationUnit> units;
    llvm::LLVMContext context;
    std::unique_ptr<llvm::TargetMachine> machine;
    std::unique_ptr<llvm::Module> module;
    llvm::SmallString<0> output;
};

class Compilation {
public:
    Compilation(const Invocation &invocation, llvm::ArrayRef<llvm::MemoryBufferRef> files, llvm::raw_ostream &messages)
        : invocation(invocation), messages(messages) {
        for (const llvm::MemoryBufferRef file : files)
            sources.push_back({file, invocation.includeDirectories, invocation.definitions, invocation.expandsMacros});
        for (const Target &target : invocation.targets)
            variants.emplace_back(invocation, target);
    }

    /// Whether it succeeded.
    bool run() {
        if (invocation.outputKind == OutputKind::Preprocessed)
            return forEachVariant([&](Variant &variant) { preprocessOnly(variant); });
        if (!forEachVariant([&](Variant &variant) { generate(variant); }))
            return false;
        if (!invocation.header.empty())
            addHeaders();
        if (!showMessages())
            return false;
        if (!needsCode())
            return true;
        if (variants.size() > 1)
            addDispatcher();
        return forEachVariant([&](Variant &variant) { finish(variant); });
    }

    Compiled takeResult() {
        if (!invocation.output.empty()) {
            for (Variant &variant : variants)
                result.outputs.push_back(
                    {withSuffix(invocation.output, variant.settings.symbolSuffix), std::move(variant.output)});
            if (dispatcher)
                result.outputs.push_back({invocation.output, std::move(dispatcherOutput)});
        }
        result.inputs = invocation.inputs;
        llvm::erase(result.inputs, kStandardStream);
        llvm::StringSet<> seen(llvm::from_range, result.inputs);
        for (const Variant &variant : variants)
            for (const Analysis &analysis : variant.analyses)
                for (const std::string &file : analysis.includedFiles)
                    if (seen.insert(file).second)
                        result.inputs.push_back(file);
        return std::move(result);
    }

private:
    /// A run with no outputs at all is for its messages, and the optimiser gives some of those.
    bool needsCode() const {
        return !invocation.output.empty() ||
               (invocation.header.empty() && invocation.makeRule.empty() && invocation.dependencyList.empty());
    }

    bool writesIr() const {
        return invocation.outputKind == OutputKind::Ir || invocation.outputKind == OutputKind::UnoptimisedIr;
    }

    size_t threadCount() const {
        if (variants.size() == 1 || invocation.inspection.printAfterEach)
            return 1;
        return std::min<size_t>({variants.size(), llvm::hardware_concurrency().compute_thread_count(), kMostThreads});
    }

    /// Runs `step` on each variant, on as many threads as help, and returns whether there have been no errors.
    bool forEachVariant(llvm::function_ref<void(Variant &)> step) {
        std::atomic<size_t> next = 0;
        const auto work = [&] {
            if (!invocation.timeTrace.empty())
                llvm::timeTraceProfilerInitialize(invocation.timeTraceGranularity, "weft");
            for (size_t index = next++; index < variants.size(); index = next++) {
                const llvm::TimeTraceScope scope("Target", variants[index].target.name);
                step(variants[index]);
            }
            if (!invocation.timeTrace.empty())
                llvm::timeTraceProfilerFinishThread();
        };
        std::vector<llvm::thread> threads;
        while (threads.size() < threadCount())
            threads.emplace_back(std::optional(kStackBytes), work);
        for (llvm::thread &thread : threads)
            thread.join();
        return showMessages();
    }

    /// Returns whether there have been no errors.
    bool showMessages() {
        for (const Variant &variant : variants)
            for (const std::string &message :
                 llvm::concat<const std::string>(variant.diagnostics.messages(), variant.laterMessages))
                if (shown.insert(message).second)
                    messages << message;
        return llvm::none_of(variants, [](const Variant &variant) { return variant.diagnostics.hasErrors(); });
    }

    void preprocessOnly(Variant &variant) const {
        llvm::raw_svector_ostream out(variant.output);
        variant.analyses.emplace_back().includedFiles = preprocess(
            sources.front(), variant.target, variant.settings, invocation.preprocessedOutput, out, variant.diagnostics);
    }

    std::unique_ptr<llvm::Module> createModule(Variant &variant, const llvm::TargetMachine &machine) const {
        auto module = std::make_unique<llvm::Module>(sources.front().file.getBufferIdentifier(), variant.context);
        module->setTargetTriple(machine.getTargetTriple());
        module->setDataLayout(machine.createDataLayout());
        return module;
    }

    std::unique_ptr<llvm::TargetMachine> machineFor(const Target &target, const Settings &settings) const {
        std::unique_ptr<llvm::TargetMachine> machine = createMachine(target, settings);
        if (invocation.largeCodeModel)
            machine->setCodeModel(llvm::CodeModel::Large);
        return machine;
    }

    void check(const Source &source, Variant &variant) const {
        const llvm::StringRef path = source.file.getBufferIdentifier();
        const llvm::TimeTraceScope scope("Front end", path);
        if (variant.diagnostics.hasErrors()) {
            // The front end takes any earlier error for one in this file, and would stop after parsing.
            Diagnostics own(invocation.diagnostics, variant.discarded);
            analyse(source, variant.target, variant.settings, own);
            llvm::append_range(variant.laterMessages, own.messages());
            return;
        }
        variant.analyses.push_back(analyse(source, variant.target, variant.settings, variant.diagnostics));
        variant.units.push_back({path, variant.analyses.back().program.get()});
    }

    /// From the sources to width-generic IR.
    void generate(Variant &variant) const {
        for (const Source &source : sources)
            check(source, variant);
        if (variant.diagnostics.hasErrors())
            return;
        const Resolution resolution =
            resolveSymbols(variant.units, variant.target, variant.settings, variant.diagnostics);
        if (variant.diagnostics.hasErrors() || !needsCode())
            return;
        const llvm::TimeTraceScope scope("Codegen");
        variant.context.setDiscardValueNames(!writesIr() && !invocation.inspection.printAfterEach);
        variant.machine = machineFor(variant.target, variant.settings);
        variant.module = createModule(variant, *variant.machine);
        emitProgram(variant.units, resolution, variant.target, variant.settings, variant.diagnostics, *variant.module);
        if (invocation.instrument && !variant.diagnostics.hasErrors())
            instrument(*variant.module);
    }

    /// From width-generic IR to the output.
    void finish(Variant &variant) {
        if (invocation.outputKind != OutputKind::UnoptimisedIr)
            optimise(*variant.module, {variant.target, variant.settings, variant.diagnostics}, invocation.inspection);
        if (variant.diagnostics.hasErrors() || invocation.output.empty())
            return;
        emit(*variant.module, *variant.machine, variant.output);
        if (dispatcher && &dispatcher->getContext() == &variant.context)
            finishDispatcher(variant);
    }

    void finishDispatcher(Variant &owner) {
        // The shared globals need the sanitizer's guard zones.
        if (invocation.settings.sanitizeAddress)
            llvm::cantFail(runPasses({"asan"}, *dispatcher, *dispatcherMachine,
                                     {owner.target, owner.settings, owner.diagnostics}, invocation.inspection));
        emit(*dispatcher, *dispatcherMachine, dispatcherOutput);
    }

    void emit(llvm::Module &module, llvm::TargetMachine &machine, llvm::SmallString<0> &output) const {
        if (invocation.outputKind != OutputKind::UnoptimisedIr)
            lower::probeStacks(module);
        llvm::raw_svector_ostream out(output);
        if (writesIr())
            module.print(out, nullptr);
        else if (invocation.outputKind == OutputKind::Bitcode)
            llvm::WriteBitcodeToFile(module, out);
        else if (invocation.outputKind == OutputKind::Assembly)
            emitMachineCode(module, machine, llvm::CodeGenFileType::AssemblyFile, out);
        else
            emitMachineCode(module, machine, llvm::CodeGenFileType::ObjectFile, out);
    }

    void addHeaders() {
        std::vector<CInterface> interfaces;
        for (Variant &variant : variants) {
            llvm::SmallVector<CInterface, 1> ofFiles;
            for (const TranslationUnit &unit : variant.units)
                ofFiles.push_back(describeInterface(*unit.program, variant.target));
            interfaces.push_back(joinInterfaces(ofFiles, variant.diagnostics));
            result.outputs.push_back({withSuffix(invocation.header, variant.settings.symbolSuffix),
                                      llvm::StringRef(printHeader(interfaces.back(), invocation.headerOptions))});
        }
        if (variants.size() > 1) {
            const CInterface shared = mergeInterfaces(interfaces, variants.front().diagnostics);
            result.outputs.push_back(
                {invocation.header, llvm::StringRef(printHeader(shared, invocation.headerOptions))});
        }
    }

    void addDispatcher() {
        llvm::SmallVector<DispatchVariant> parts;
        for (Variant &variant : variants)
            parts.push_back({variant.target, variant.settings, variant.units, *variant.module});
        Variant &first = variants.front();
        dispatcherMachine = machineFor(llvm::cantFail(findTarget("sse2")), invocation.settings);
        dispatcher = createModule(first, *dispatcherMachine);
        emitDispatcher(parts, first.diagnostics, *dispatcher);
    }

    const Invocation &invocation;
    std::vector<Source> sources;
    llvm::raw_ostream &messages;
    llvm::StringSet<> shown;
    std::deque<Variant> variants;
    /// It lives in the first variant's context.
    std::unique_ptr<llvm::Module> dispatcher;
    std::unique_ptr<llvm::TargetMachine> dispatcherMachine;
    llvm::SmallString<0> dispatcherOutput;
    Compiled result;
};

OutputFile takeTimeTrace(const Invocation &invocation) {
    OutputFile trace{invocation.timeTrace};
    llvm::raw_svector_ostream out(trace.contents);
    llvm::timeTraceProfilerWrite(out);
    llvm::timeTraceProfilerCleanup();
    return trace;
}

} // namespace

std::optional<Compiled> compile(const Invocation &invocation, llvm::ArrayRef<llvm::MemoryBufferRef> files,
                                Diagnostics &diagnostics, llvm::raw_ostream &messages) {
    if (invocation.intelSyntax) {
        // LLVM has no other way to choose it.
        const char *const arguments[] = {"weft", "-x86-asm-syntax=intel"};
        llvm::cl::ParseCommandLineOptions(std::size(arguments), arguments);
    }
    if (!invocation.timeTrace.empty())
        llvm::timeTraceProfilerInitialize(invocation.timeTraceGranularity, "weft");

    // The process is about to end, so freeing the trees and modules would only waste time.
    auto *compilation = new Compilation(invocation, files, messages);
    llvm::BuryPointer(compilation);
    if (!compilation->run())
        return std::nullopt;

    Compiled compiled = compilation->takeResult();
    llvm::append_range(compiled.outputs, describeDependencies(invocation, compiled.inputs, diagnostics));
    if (!invocation.timeTrace.empty())
        compiled.outputs.push_back(takeTimeTrace(invocation));
    if (diagnostics.hasErrors())
        return std::nullopt;
    return compiled;
}

} // namespace weft
