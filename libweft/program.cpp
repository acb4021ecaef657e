// From a weft_input to a weft_program: reads the options, compiles, and perhaps loads.
#include "libweft/program.h"

#include "driver/invocation.h"
#include "libweft/defaults.h"
#include "libweft/descriptions.h"
#include "libweft/exports.h"
#include "libweft/imports.h"
#include "target/x86/cpuid.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>

namespace weft::library {
namespace {

using llvm::StringRef;

WEFT_DIAGNOSTIC(FileWithoutPath, Error, "a source or a header has no path; text in memory needs one too, for messages");
WEFT_DIAGNOSTIC(TraceInLibrary, Error, "only a whole run of the command can write a time trace");
WEFT_DIAGNOSTIC(NotLoadable, Error, "code cannot be loaded into the process with {0}", StringRef);
WEFT_DIAGNOSTIC(TargetCannotRun, Error, "code for '{0}' cannot be loaded, since this CPU lacks {1}", StringRef,
                std::string);
WEFT_DIAGNOSTIC(CannotLink, Error, "cannot link the code into the process: {0}", std::string);

/// A header in memory is in the working folder, and also here, so that a source in any folder finds it.
constexpr const char *kHeaderFolder = "/<headers>";

void checkLoadable(const Invocation &invocation, Diagnostics &diagnostics) {
    if (invocation.targets.size() > 1)
        return diagnostics.report({}, NotLoadable, "several targets");
    if (invocation.outputKind != OutputKind::Object)
        diagnostics.report({}, NotLoadable, "an output that is not an object");
    if (invocation.settings.sanitizeAddress)
        diagnostics.report({}, NotLoadable, "'--sanitize=address'");

    static const llvm::StringMap<bool> host = llvm::sys::getHostCPUFeatures();
    const Target &target = invocation.targets.front();
    llvm::SetVector<StringRef> missing;
    for (const x86::Requirement &requirement : x86::kRequirements)
        if (target.has(requirement.feature) && !host.lookup(requirement.feature))
            missing.insert(requirement.feature);
    if (!missing.empty())
        diagnostics.report({}, TargetCannotRun, target.name, llvm::join(missing, ", "));
}

std::optional<Invocation> readInput(const weft_input &input, Goal goal, Diagnostics &diagnostics) {
    const llvm::ArrayRef sources(input.sources, input.source_count), headers(input.headers, input.header_count);
    llvm::StringMap<std::string> texts;
    for (const weft_file &file : llvm::concat<const weft_file>(headers, sources)) {
        if (StringRef(file.path).empty()) {
            diagnostics.report({}, FileWithoutPath);
            return std::nullopt;
        }
        if (file.text)
            texts[file.path] = file.text;
    }
    std::vector<std::string> paths;
    for (const weft_file &source : sources)
        paths.emplace_back(source.path);

    std::optional<Invocation> invocation = readOptions({input.options, input.option_count}, paths, diagnostics);
    if (!invocation)
        return std::nullopt;
    for (const weft_file &header : headers)
        if (header.text && llvm::sys::path::is_relative(header.path))
            texts[std::string(kHeaderFolder) + "/" + header.path] = header.text;
    if (!headers.empty())
        invocation->includeDirectories.insert(invocation->includeDirectories.begin(), kHeaderFolder);
    invocation->filesInMemory = std::move(texts);
    const bool namesOthers =
        !invocation->header.empty() || !invocation->makeRule.empty() || !invocation->dependencyList.empty();
    if (invocation->output.empty() && (goal == Goal::Load || !namesOthers))
        invocation->output = llvm::sys::path::stem(invocation->inputs.front()).str() + ".o";
    if (!invocation->timeTrace.empty())
        diagnostics.report({}, TraceInLibrary);
    if (goal == Goal::Load)
        checkLoadable(*invocation, diagnostics);
    return diagnostics.hasErrors() ? std::nullopt : std::move(invocation);
}

/// Null if it reports an error to the variant.
std::unique_ptr<LoadedObject> load(const OutputFile &file, llvm::ArrayRef<weft_symbol> given, Variant &variant) {
    const Object object = llvm::cantFail(Object::create({file.contents, file.path}));
    const Symbols imports = resolveImports(object, given, variant);
    if (variant.diagnostics.hasErrors())
        return nullptr;
    llvm::Expected<std::unique_ptr<LoadedObject>> loaded = LoadedObject::load(object, imports);
    if (loaded)
        return std::move(*loaded);
    variant.diagnostics.report({}, CannotLink, llvm::toString(loaded.takeError()));
    return nullptr;
}

} // namespace

std::unique_ptr<OwnedProgram> build(const weft_input &input, Goal goal) {
    llvm::raw_null_ostream discarded;
    Diagnostics diagnostics({}, discarded);
    const std::optional<Invocation> invocation = readInput(input, goal, diagnostics);
    if (!invocation)
        return failedProgram(messagesOf(diagnostics));

    static const auto machines = std::make_shared<MachineCache>();
    Compilation compilation(*invocation, machines);
    if (goal == Goal::Load && compilation.runThrough(Stage::Check))
        addDefaultArguments(*compilation.variant());
    // After the optimiser, which would copy each function into its stub.
    if (goal == Goal::Load && compilation.runThrough(Stage::Optimise))
        addCallStubs(*compilation.variant());
    if (!compilation.run())
        return failedProgram(compilation.messages());

    auto program = std::make_unique<OwnedProgram>();
    Variant &variant = *compilation.variant();
    if (goal == Goal::Load) {
        program->code = load(compilation.outputs().front(), {input.symbols, input.symbol_count}, variant);
        if (!program->code)
            return failedProgram(messagesOf(variant.diagnostics));
    }

    program->succeeded = true;
    describeMessages(compilation.messages(), *program, program->arena);
    describeInterface(variant, program->code ? program->code->symbols : Symbols(), *program, program->arena);
    std::vector<weft_output> outputs;
    for (const OutputFile &file : compilation.outputs())
        outputs.push_back({program->arena.keep(file.path), program->arena.keep(file.contents), file.contents.size()});
    program->outputs = program->arena.keep(outputs, program->output_count);
    return program;
}

std::unique_ptr<OwnedProgram> failedProgram(llvm::ArrayRef<Message> messages) {
    auto program = std::make_unique<OwnedProgram>();
    describeMessages(messages, *program, program->arena);
    return program;
}

} // namespace weft::library
