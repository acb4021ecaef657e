// Joins the stages. Each target has a front end, a module and messages of its own, so targets compile side by side.
// They meet once, between codegen and the optimiser, to settle what the dispatch object holds.
#include "compiler/compilation.h"

#include "codegen/codegen.h"
#include "codegen/dispatch.h"
#include "codegen/header.h"
#include "codegen/instrument.h"
#include "compiler/dependencies.h"
#include "compiler/files.h"
#include "compiler/parallel_back_end.h"
#include "compiler/threads.h"
#include "opt/lower/stack_probes.h"
#include "opt/pipeline.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TimeProfiler.h>

#include <atomic>

namespace weft {
namespace {

void appendToText(Message &message, const std::string &suffix) {
    if (const size_t start = message.rendered.find(message.text); start != std::string::npos)
        message.rendered.insert(start + message.text.size(), suffix);
    message.text += suffix;
}

WEFT_DIAGNOSTIC(CannotRead, Error, "cannot read '{0}': {1}", llvm::StringRef, std::string);

/// "a.b.o" and "_avx2" give "a.b_avx2.o".
std::string withSuffix(llvm::StringRef path, llvm::StringRef suffix) {
    if (path == "/dev/null")
        return path.str();
    const llvm::StringRef extension = llvm::sys::path::extension(path);
    return (path.drop_back(extension.size()) + suffix + extension).str();
}

} // namespace

Variant::Variant(const Invocation &invocation, const Target &target)
    : target(target), settings(invocation.settings), diagnostics(invocation.diagnostics, discarded) {
    if (invocation.targets.size() > 1)
        settings.symbolSuffix = "_" + target.suffix().str();
}

struct Compilation::State {
    State(Invocation given, std::shared_ptr<MachineCache> machines)
        : invocation(std::move(given)), machines(std::move(machines)), files(fileSystemWith(invocation.filesInMemory)),
          diagnostics(invocation.diagnostics, discarded) {
        for (const Target &target : invocation.targets)
            variants.emplace_back(invocation, target);
        readSources();
    }

    ~State() {
        for (Variant &variant : variants)
            machines->keep(std::move(variant.machine));
    }

    bool runThrough(Stage last) {
        advance(std::min(last, Stage::Generate));
        if (last > Stage::Generate && !hasErrors && variants.size() > 1 && !dispatcher)
            addDispatcher();
        advance(last);
        return !hasErrors;
    }

    bool run() {
        if (invocation.outputKind == OutputKind::Preprocessed) {
            forEachVariant([&](Variant &variant) { preprocessOnly(variant); });
        } else {
            // A run with no outputs at all is for its messages, and the optimiser gives some of those.
            const bool onlyChecks =
                !invocation.header.empty() || !invocation.makeRule.empty() || !invocation.dependencyList.empty();
            const Stage last = !invocation.output.empty() ? Stage::Emit : onlyChecks ? Stage::Check : Stage::Optimise;
            if (runThrough(std::min(last, Stage::Generate)) && !invocation.header.empty())
                addHeaders();
            runThrough(last);
        }
        if (!hasErrors)
            gatherOutputs();
        if (hasErrors)
            outputs.clear();
        return !hasErrors;
    }

    std::vector<std::string> filesRead() const {
        std::vector<std::string> paths = invocation.inputs;
        llvm::erase(paths, kStandardStream);
        llvm::StringSet<> seen(llvm::from_range, paths);
        for (const Variant &variant : variants)
            for (const Analysis &analysis : variant.analyses)
                for (const std::string &file : analysis.includedFiles)
                    if (seen.insert(file).second)
                        paths.push_back(file);
        return paths;
    }

    const Invocation invocation;
    const std::shared_ptr<MachineCache> machines;
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
    std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
    std::vector<Source> sources;
    llvm::raw_null_ostream discarded;
    /// For what belongs to no target.
    Diagnostics diagnostics;
    std::deque<Variant> variants;
    std::vector<Message> messages;
    std::vector<OutputFile> outputs;
    bool hasErrors = false;
    /// A thread was stopped in the middle of its work, so the variants may be in any state.
    bool isBroken = false;

private:
    void readSources() {
        for (const std::string &input : invocation.inputs) {
            const bool isStream = input == kStandardStream && !invocation.filesInMemory.contains(input);
            // A volatile file is copied. One that was mapped would fault if another program shortened it.
            auto file = isStream ? llvm::MemoryBuffer::getSTDIN()
                                 : files->getBufferForFile(input, /*FileSize=*/-1, /*RequiresNullTerminator=*/true,
                                                           /*IsVolatile=*/true);
            if (!file) {
                diagnostics.report({}, CannotRead, input, file.getError().message());
                continue;
            }
            const llvm::MemoryBuffer &buffer = *buffers.emplace_back(std::move(*file));
            sources.push_back({{buffer.getBuffer(), isStream ? buffer.getBufferIdentifier() : input},
                               invocation.includeDirectories,
                               invocation.definitions,
                               invocation.expandsMacros,
                               files.get(),
                               invocation.allowsAdditions});
        }
        collectMessages();
    }

    void addMessages(llvm::ArrayRef<Message> more) {
        for (const Message &message : more) {
            hasErrors |= message.severity == Severity::Error;
            if (shown.insert(message.rendered).second)
                messages.push_back(message);
        }
    }

    /// Adds the new messages of the targets. One that only some of them gave names those.
    void addMessagesOfEachTarget() {
        std::vector<Message> all;
        llvm::StringMap<llvm::SmallSetVector<llvm::StringRef, 4>> givers;
        for (const Variant &variant : variants) {
            const size_t first = all.size();
            llvm::append_range(all, messagesOf(variant.diagnostics));
            llvm::append_range(all, variant.laterMessages);
            for (const Message &message : llvm::drop_begin(all, first))
                givers[message.rendered].insert(variant.target.name);
        }
        for (Message &message : all) {
            const auto &targets = givers[message.rendered];
            const size_t before = messages.size();
            addMessages(message);
            if (messages.size() != before && targets.size() != variants.size())
                appendToText(messages.back(), " [for " + llvm::join(targets, ", ") + "]");
        }
    }

    void collectMessages() {
        for (const Variant &variant : variants) {
            addMessages(messagesOf(variant.diagnostics));
            addMessages(variant.laterMessages);
        }
        addMessages(messagesOf(diagnostics));
    }

    /// Runs the stages that have not run yet, up to `last`. Each target stops at its first error.
    void advance(Stage last) {
        if (reached >= last)
            return;
        const auto isDue = [before = std::exchange(reached, last), last](Stage stage, const Variant &variant) {
            return before < stage && stage <= last && !variant.diagnostics.hasErrors();
        };
        forEachVariant([&](Variant &variant) {
            if (isDue(Stage::Check, variant))
                check(variant);
            if (isDue(Stage::Generate, variant))
                generate(variant);
            if (isDue(Stage::Optimise, variant) && invocation.outputKind != OutputKind::UnoptimisedIr)
                optimise(variant);
            if (isDue(Stage::Emit, variant))
                emit(variant);
        });
    }

    bool writesIr() const {
        return invocation.outputKind == OutputKind::Ir || invocation.outputKind == OutputKind::UnoptimisedIr;
    }

    /// Unless there have been errors, runs `step` on each variant, on as many threads as help.
    void forEachVariant(llvm::function_ref<void(Variant &)> step) {
        if (hasErrors)
            return;
        const bool isTraced = llvm::timeTraceProfilerEnabled();
        const size_t threads = invocation.inspection.printAfterEach ? 1 : threadsFor(variants.size());
        std::atomic<size_t> next = 0;
        const std::optional<Message> failure = runOnThreads(threads, [&] {
            const bool startsTrace = isTraced && !llvm::timeTraceProfilerEnabled();
            if (startsTrace)
                llvm::timeTraceProfilerInitialize(invocation.timeTraceGranularity, "weft");
            for (size_t index = next++; index < variants.size(); index = next++) {
                const llvm::TimeTraceScope scope("Target", variants[index].target.name);
                step(variants[index]);
            }
            if (startsTrace)
                llvm::timeTraceProfilerFinishThread();
        });
        isBroken = failure.has_value();
        if (isBroken)
            addMessages(*failure);
        else
            addMessagesOfEachTarget();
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
        MachineDescription description = describeMachine(target, settings);
        if (invocation.largeCodeModel)
            description.codeModel = llvm::CodeModel::Large;
        if (invocation.intelSyntax)
            description.options.MCOptions.OutputAsmVariant = llvm::InlineAsm::AD_Intel;
        return machines->take(description);
    }

    void check(const Source &source, Variant &variant) const {
        const llvm::StringRef path = source.file.getBufferIdentifier();
        const llvm::TimeTraceScope scope("Front end", path);
        if (variant.diagnostics.hasErrors()) {
            // The front end takes any earlier error for one in this file, and would stop after parsing.
            Diagnostics own(invocation.diagnostics, variant.discarded);
            analyse(source, variant.target, variant.settings, own);
            llvm::append_range(variant.laterMessages, messagesOf(own));
            return;
        }
        variant.analyses.push_back(analyse(source, variant.target, variant.settings, variant.diagnostics));
        variant.units.push_back({path, variant.analyses.back().program.get()});
    }

    void check(Variant &variant) const {
        for (const Source &source : sources)
            check(source, variant);
        if (!variant.diagnostics.hasErrors())
            variant.resolution = resolveSymbols(variant.units, variant.target, variant.settings, variant.diagnostics);
    }

    void generate(Variant &variant) const {
        const llvm::TimeTraceScope scope("Codegen");
        variant.context.setDiscardValueNames(!writesIr() && !invocation.inspection.printAfterEach);
        variant.machine = machineFor(variant.target, variant.settings);
        variant.module = createModule(variant, *variant.machine);
        emitProgram(variant.units, variant.resolution, variant.target, variant.settings, variant.diagnostics,
                    *variant.module);
        if (invocation.instrument && !variant.diagnostics.hasErrors())
            instrument(*variant.module);
    }

    void optimise(Variant &variant) const {
        std::unique_ptr<llvm::TargetMachine> machine =
            machines->take(describeOptimiserMachine(variant.target, variant.settings));
        weft::optimise(*variant.module, *machine, {variant.target, variant.settings, variant.diagnostics},
                       invocation.inspection);
        machines->keep(std::move(machine));
    }

    void emit(Variant &variant) {
        emit(variant, *variant.module, *variant.machine, variant.output);
        if (dispatcher && &dispatcher->getContext() == &variant.context)
            finishDispatcher(variant);
    }

    void finishDispatcher(Variant &owner) {
        // The shared globals need the sanitizer's guard zones.
        if (invocation.settings.sanitizeAddress)
            llvm::cantFail(runPasses({"asan"}, *dispatcher, *dispatcherMachine,
                                     {owner.target, owner.settings, owner.diagnostics}, invocation.inspection));
        emit(owner, *dispatcher, *dispatcherMachine, dispatcherOutput);
    }

    void emit(Variant &variant, llvm::Module &module, llvm::TargetMachine &machine,
              llvm::SmallString<0> &output) const {
        if (invocation.outputKind != OutputKind::UnoptimisedIr)
            lower::probeStacks(module);
        llvm::raw_svector_ostream out(output);
        // LLVM writes this line only under its own option for the syntax, which is global.
        if (invocation.outputKind == OutputKind::Assembly && invocation.intelSyntax)
            out << "\t.intel_syntax noprefix\n";
        if (writesIr())
            module.print(out, nullptr);
        else if (invocation.outputKind == OutputKind::Bitcode)
            llvm::WriteBitcodeToFile(module, out);
        else if (invocation.outputKind == OutputKind::Assembly)
            emitMachineCode(module, machine, llvm::CodeGenFileType::AssemblyFile, out);
        else
            emitObject(variant, module, machine, out);
    }

    void emitObject(Variant &variant, llvm::Module &module, llvm::TargetMachine &machine,
                    llvm::raw_pwrite_stream &out) const {
        // Several targets keep the cores busy by themselves.
        const std::vector<ModulePart> parts =
            variants.size() > 1 || variant.settings.debugInfo ? std::vector<ModulePart>() : partition(module);
        if (parts.size() <= 1)
            return emitMachineCode(module, machine, llvm::CodeGenFileType::ObjectFile, out);
        if (std::optional<Message> failure =
                emitObjectInParallel(module, parts, [&] { return machineFor(variant.target, variant.settings); }, out))
            variant.laterMessages.push_back(std::move(*failure));
    }

    void addHeaders() {
        std::vector<CInterface> interfaces;
        for (Variant &variant : variants) {
            llvm::SmallVector<CInterface, 1> ofFiles;
            for (const TranslationUnit &unit : variant.units)
                ofFiles.push_back(describeInterface(*unit.program, variant.target));
            interfaces.push_back(joinInterfaces(ofFiles, variant.diagnostics));
            headers.push_back({withSuffix(invocation.header, variant.settings.symbolSuffix),
                               llvm::StringRef(printHeader(interfaces.back(), invocation.headerOptions))});
        }
        if (variants.size() > 1) {
            const CInterface shared = mergeInterfaces(interfaces, variants.front().diagnostics);
            headers.push_back({invocation.header, llvm::StringRef(printHeader(shared, invocation.headerOptions))});
        }
        collectMessages();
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

    void gatherOutputs() {
        if (!invocation.output.empty()) {
            for (Variant &variant : variants)
                outputs.push_back(
                    {withSuffix(invocation.output, variant.settings.symbolSuffix), std::move(variant.output)});
            if (dispatcher)
                outputs.push_back({invocation.output, std::move(dispatcherOutput)});
        }
        llvm::append_range(outputs, headers);
        llvm::append_range(outputs, describeDependencies(invocation, filesRead(), diagnostics));
        addMessages(messagesOf(diagnostics));
    }

    std::optional<Stage> reached;
    llvm::StringSet<> shown;
    std::vector<OutputFile> headers;
    /// It lives in the first variant's context.
    std::unique_ptr<llvm::Module> dispatcher;
    std::unique_ptr<llvm::TargetMachine> dispatcherMachine;
    llvm::SmallString<0> dispatcherOutput;
};

Compilation::Compilation(Invocation invocation, std::shared_ptr<MachineCache> machines)
    : state(std::make_unique<State>(std::move(invocation), std::move(machines))) {}

Compilation::~Compilation() {
    if (state->isBroken)
        llvm::BuryPointer(std::move(state));
}

bool Compilation::run() {
    return state->run();
}

bool Compilation::runThrough(Stage last) {
    return state->runThrough(last);
}

llvm::ArrayRef<Message> Compilation::messages() const {
    return state->messages;
}

llvm::ArrayRef<OutputFile> Compilation::outputs() const {
    return state->outputs;
}

std::vector<std::string> Compilation::filesRead() const {
    return state->filesRead();
}

Variant *Compilation::variant(size_t index) const {
    return state->isBroken ? nullptr : &state->variants[index];
}

} // namespace weft
