// Checks the parsed options and gathers them into an Invocation.
#include "driver/invocation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace weft {
namespace {

using llvm::StringRef;
using llvm::opt::Arg;
using llvm::opt::ArgList;

WEFT_DIAGNOSTIC(UnknownOption, Error, "unknown option '{0}'{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(UnsupportedOption, Error, "the option '{0}' is not supported: {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(BadOptionValue, Error, "'{0}' needs {1}, not '{2}'", StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(NotReproducible, Error, "'--opt=reproducible' cannot be combined with '{0}', {1}", StringRef,
                StringRef);
WEFT_DIAGNOSTIC(NoInput, Error, "no source file was given; --help lists the options");
WEFT_DIAGNOSTIC(InputRepeated, Error, "the source file '{0}' was given twice", StringRef);
WEFT_DIAGNOSTIC(SeveralInputsToPreprocess, Error,
                "one source file is preprocessed at a time, but '{0}' and '{1}' were given", StringRef, StringRef);
WEFT_DIAGNOSTIC(BadTarget, Error, "{0}", std::string);
WEFT_DIAGNOSTIC(TargetsShareSuffix, Error,
                "the targets '{0}' and '{1}' cannot be built together: both name their files and symbols '_{2}'",
                StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(CpuWithSeveralTargets, Error, "'--cpu' names the processor of one target, but several were given");
WEFT_DIAGNOSTIC(SeveralTargetsToStream, Error,
                "several targets cannot be written to standard output; name a file with '{0}'", StringRef);
WEFT_DIAGNOSTIC(NoTarget, Warning,
                "no --target was given, so the code is for '{0}' and may not run on other processors", StringRef);
WEFT_DIAGNOSTIC(NoOutput, Warning, "nothing will be written; name an object file with -o, or a header with -h");

constexpr StringRef kApxParts[] = {"egpr", "ndd", "push2pop2", "ppx", "ccmp", "cf", "nf", "zu"};
/// LLVM 22 never emits it, so there is nothing to turn off.
constexpr StringRef kUnusedApxPart = "jmpabs";
constexpr unsigned kMostAlignment = 1U << 28;

/// Applies an option that only stores a constant in the settings.
void applySetting(unsigned id, Settings &settings) {
    using namespace option;
    // clang-format off
    switch (id) {
    case O0: settings.optLevel = 0; break;
    case O1: settings.optLevel = 1; break;
    case O2: settings.optLevel = 2; break;
    case O3: settings.optLevel = 3; break;
    case SmallPic: settings.relocation = Relocation::SmallPic; break;
    case BigPic: settings.relocation = Relocation::BigPic; break;
    case MathDefault: settings.mathLibrary = MathLibrary::Default; break;
    case MathFast: settings.mathLibrary = MathLibrary::Fast; break;
    case MathSystem: settings.mathLibrary = MathLibrary::System; break;
    case FastMathLegacy: settings.fastMath = FastMath::Legacy; break;
    case FastMathBalanced: settings.fastMath = FastMath::Balanced; break;
    case FastMathAggressive: settings.fastMath = FastMath::Aggressive; break;
    case AmxAuto: settings.amx = AmxMode::Auto; break;
    case AmxNative: settings.amx = AmxMode::Native; break;
    case AmxVector: settings.amx = AmxMode::Vector; break;
    case ProtectNone: settings.stackProtector = StackProtector::None; break;
    case ProtectOn: settings.stackProtector = StackProtector::On; break;
    case ProtectStrong: settings.stackProtector = StackProtector::Strong; break;
    case ProtectAll: settings.stackProtector = StackProtector::All; break;
    case DisableAssertions: settings.assertions = false; break;
    case DisableFma: settings.fusedMultiplyAdd = false; break;
    case DisableUnrolling: settings.loopUnrolling = false; break;
    case DisableGathers: settings.gatherInstructions = false; break;
    case DisableScatters: settings.scatterInstructions = false; break;
    case FastMaskedLoads: settings.mayLoadPastEnd = true; break;
    case ForceAlignedMemory: settings.forceAlignedMemory = true; break;
    case ResetFtzDaz: settings.resetFtzDaz = true; break;
    case WrapSignedInt: settings.wrapSignedIntegers = true; break;
    case NoWrapSignedInt: settings.wrapSignedIntegers = false; break;
    case Addressing32: settings.addressing32 = true; settings.addressing64 = false; break;
    case Addressing64: settings.addressing32 = false; settings.addressing64 = true; break;
    case NoStandardLibrary: settings.standardLibrary = false; break;
    case LlvmIntrinsics: settings.llvmIntrinsics = true; break;
    case InternalExports: settings.internalExportFunctions = true; break;
    case NoInternalExports: settings.internalExportFunctions = false; break;
    case DebugInfo:
    case DwarfVersion: settings.debugInfo = true; break;
    case KeepFramePointer: settings.keepFramePointer = true; break;
    case FunctionSections: settings.functionSections = true; break;
    case NoFunctionSections: settings.functionSections = false; break;
    case SanitizeAddress: settings.sanitizeAddress = true; break;
    case Remarks: settings.remarks = true; break;
    default: break;
    }
    // clang-format on
}

class Reader {
public:
    Reader(const ParsedWords &words, bool isCommand, Diagnostics &diagnostics)
        : table(words.table), arguments(words.arguments), isCommand(isCommand), diagnostics(diagnostics) {}

    std::optional<Invocation> read(llvm::ArrayRef<std::string> sources) {
        refuseUnknownOptions();
        if (diagnostics.hasErrors())
            return std::nullopt;
        readSource(sources);
        readSettings();
        readTargets();
        readOutputs();
        readDiagnostics();
        if (diagnostics.hasErrors())
            return std::nullopt;
        if (isCommand)
            warnOfDefaults();
        return std::move(invocation);
    }

private:
    void refuseUnknownOptions() {
        for (const Arg *argument : arguments.filtered(option::UNKNOWN, option::UnsupportedGroup)) {
            const StringRef written = arguments.getArgString(argument->getIndex());
            if (argument->getOption().matches(option::UNKNOWN))
                diagnostics.report({}, UnknownOption, written, table.advice(written));
            else
                diagnostics.report({}, UnsupportedOption, written, argument->getOption().getHelpText());
        }
    }

    void refuseValue(const Arg &argument, StringRef wanted) {
        diagnostics.report({}, BadOptionValue, argument.getSpelling(), wanted, argument.getValue());
    }

    /// Sets `number` if the option is there.
    void readNumber(option::Id id, unsigned &number, StringRef wanted = "a number",
                    bool (*isValid)(unsigned) = nullptr) {
        const Arg *argument = arguments.getLastArg(id);
        if (argument && (!llvm::to_integer(argument->getValue(), number, 10) || (isValid && !isValid(number))))
            refuseValue(*argument, wanted);
    }

    std::string readPath(option::Id id) {
        const Arg *argument = arguments.getLastArg(id);
        if (argument && StringRef(argument->getValue()).empty())
            refuseValue(*argument, "the name of a file");
        const StringRef path = arguments.getLastArgValue(id);
        return (path == "/dev/stdout" ? StringRef(kStandardStream) : path).str();
    }

    void requireOneOf(option::Id id, llvm::ArrayRef<StringRef> values, StringRef reason) {
        for (const Arg *argument : arguments.filtered(id))
            if (!llvm::is_contained(values, StringRef(argument->getValue())))
                diagnostics.report({}, UnsupportedOption, argument->getAsString(arguments), reason);
    }

    void readSource(std::vector<std::string> inputs) {
        llvm::append_range(inputs, arguments.getAllArgValues(option::INPUT));
        if (inputs.empty())
            diagnostics.report({}, NoInput);
        else if (inputs.size() > 1 && inputs[0] == "link")
            diagnostics.report({}, UnsupportedOption, "link", "join bitcode files with llvm-link");
        else if (inputs.size() > 1 && readOutputKind() == OutputKind::Preprocessed)
            diagnostics.report({}, SeveralInputsToPreprocess, inputs[0], inputs[1]);
        for (const std::string &input : inputs)
            if (llvm::count(inputs, input) > 1)
                diagnostics.report({}, InputRepeated, input);
        invocation.inputs = inputs;
        for (const std::string &list : arguments.getAllArgValues(option::Include))
            for (const StringRef folder : llvm::split(list, ':'))
                invocation.includeDirectories.push_back(folder.str());
        invocation.expandsMacros = !arguments.hasArg(option::NoMacros);
        invocation.allowsAdditions = arguments.hasFlag(option::WeftLanguage, option::IspcLanguage, /*Default=*/true);
        invocation.definitions = arguments.getAllArgValues(option::Define);
    }

    void readSettings() {
        Settings &settings = invocation.settings;
        for (const Arg *argument : arguments)
            applySetting(argument->getOption().getID(), settings);
        if (arguments.hasArg(option::Reproducible))
            makeReproducible(settings);
        readNumber(option::DwarfVersion, settings.dwarfVersion, "2, 3, 4 or 5",
                   [](unsigned version) { return version >= 2 && version <= 5; });
        readNumber(option::ForceAlignment, settings.forcedAlignment, "a power of two, at most 2^28",
                   [](unsigned bytes) { return llvm::popcount(bytes) <= 1 && bytes <= kMostAlignment; });
        invocation.instrument = arguments.hasArg(option::Instrument);
        invocation.largeCodeModel = arguments.hasFlag(option::LargeCodeModel, option::SmallCodeModel, false);
        invocation.intelSyntax = arguments.hasFlag(option::IntelSyntax, option::AttSyntax, false);
    }

    void makeReproducible(Settings &settings) {
        using namespace option;
        settings.reproducible = true;
        settings.fusedMultiplyAdd = false;
        settings.wrapSignedIntegers = arguments.hasFlag(WrapSignedInt, NoWrapSignedInt, true);
        if (const Arg *fastMath = arguments.getLastArg(FastMathLegacy, FastMathBalanced, FastMathAggressive))
            diagnostics.report({}, NotReproducible, fastMath->getSpelling(), "which lets the optimiser change results");
        if (settings.mathLibrary == MathLibrary::System)
            diagnostics.report({}, NotReproducible, "--math-lib=system", "whose results depend on the C library");
        if (settings.resetFtzDaz)
            diagnostics.report({}, NotReproducible, "--opt=reset-ftz-daz",
                               "which does not affect what is computed at compile time");
    }

    std::string readFeatureChanges() {
        std::vector<std::string> changes = arguments.getAllArgValues(option::CpuFeatures);
        if (arguments.hasArg(option::DisableApx))
            for (const StringRef part : kApxParts)
                changes.push_back("-" + part.str());
        for (const Arg *argument : arguments.filtered(option::DisableApxParts)) {
            for (const StringRef part : llvm::split(argument->getValue(), ',')) {
                if (llvm::is_contained(kApxParts, part))
                    changes.push_back("-" + part.str());
                else if (part != kUnusedApxPart)
                    diagnostics.report({}, BadOptionValue, argument->getSpelling(),
                                       "some of " + llvm::join(llvm::ArrayRef(kApxParts), ", "), part);
            }
        }
        return llvm::join(changes, ",");
    }

    void readTargets() {
        requireOneOf(option::Architecture, {"x86-64", "x86_64"},
                     "weft compiles for x86-64 only, not for 32-bit x86, ARM or GPUs");
        requireOneOf(option::TargetOs, {"linux"}, "weft compiles for Linux only");

        const StringRef names = arguments.getLastArgValue(option::Targets, "host");
        const StringRef cpu = arguments.getLastArgValue(option::Cpu);
        if (names.contains(',') && !cpu.empty()) {
            diagnostics.report({}, CpuWithSeveralTargets);
            return;
        }
        const std::string changes = readFeatureChanges();
        const bool isNamed = arguments.hasArg(option::Targets, option::Cpu) || !isCommand;
        for (const StringRef name : llvm::split(names, ',')) {
            if (llvm::Expected<Target> target = isNamed ? findTarget(name, changes, cpu) : defaultTarget(changes))
                addTarget(std::move(*target));
            else
                diagnostics.report({}, BadTarget, llvm::toString(target.takeError()));
        }
        llvm::sort(invocation.targets, [](const Target &a, const Target &b) { return a.isa < b.isa; });
        if (const Arg *name = arguments.getLastArg(option::Tune))
            tuneFor(name->getValue());
    }

    void tuneFor(StringRef name) {
        llvm::Expected<const CpuModel *> model = findCpuModel(name);
        if (!model)
            return diagnostics.report({}, BadTarget, llvm::toString(model.takeError()));
        for (Target &target : invocation.targets)
            target.model = *model;
    }

    void addTarget(Target target) {
        if (arguments.hasArg(option::DisableZmm))
            target.avoidZmm();
        for (const Target &other : invocation.targets)
            if (other.suffix() == target.suffix())
                diagnostics.report({}, TargetsShareSuffix, other.name, target.name, target.suffix());
        invocation.targets.push_back(std::move(target));
    }

    OutputKind readOutputKind() const {
        using namespace option;
        if (arguments.hasArg(Preprocess, KeepMacros, OnlyMacros))
            return OutputKind::Preprocessed;
        const Arg *kind = arguments.getLastArg(EmitObject, EmitAssembly, EmitBitcode, EmitIr, EmitUnoptimisedIr);
        switch (kind ? kind->getOption().getID() : EmitObject) {
        case EmitAssembly:
            return OutputKind::Assembly;
        case EmitBitcode:
            return OutputKind::Bitcode;
        case EmitIr:
            return OutputKind::Ir;
        case EmitUnoptimisedIr:
            return OutputKind::UnoptimisedIr;
        default:
            return OutputKind::Object;
        }
    }

    /// The file that the output goes to, or else the object file that the first source would usually become.
    std::string nominalOutput() const {
        if (!invocation.output.empty() && invocation.output != kStandardStream)
            return invocation.output;
        return llvm::sys::path::stem(invocation.inputs.empty() ? "" : invocation.inputs.front()).str() + ".o";
    }

    void readOutputs() {
        invocation.outputKind = readOutputKind();
        invocation.output = readPath(option::Output);
        invocation.header = readPath(option::Header);
        invocation.headerOptions = {.pragmaOnce = !arguments.hasArg(option::NoPragmaOnce),
                                    .declaresInstrument = invocation.instrument};
        if (invocation.outputKind == OutputKind::Preprocessed && invocation.output.empty())
            invocation.output = kStandardStream;
        if (const Arg *macros = arguments.getLastArg(option::KeepMacros, option::OnlyMacros))
            invocation.preprocessedOutput = macros->getOption().matches(option::OnlyMacros)
                                                ? PreprocessedOutput::Macros
                                                : PreprocessedOutput::TextAndMacros;
        if (invocation.targets.size() > 1 && invocation.output == kStandardStream)
            diagnostics.report({}, SeveralTargetsToStream, "-o");
        if (invocation.targets.size() > 1 && invocation.header == kStandardStream)
            diagnostics.report({}, SeveralTargetsToStream, "-h");

        invocation.makeRule = readPath(option::MakeRuleFile);
        if (invocation.makeRule.empty() && arguments.hasArg(option::MakeRule))
            invocation.makeRule = kStandardStream;
        invocation.makeRuleTarget = arguments.getLastArgValue(option::MakeRuleTarget, nominalOutput());
        invocation.dependencyList = readPath(option::DependencyList);

        invocation.timeTrace = readPath(option::TimeTraceFile);
        if (invocation.timeTrace.empty() && arguments.hasArg(option::TimeTrace))
            invocation.timeTrace = nominalOutput() + ".json";
        readNumber(option::TimeTraceGranularity, invocation.timeTraceGranularity);
    }

    void readDiagnostics() {
        invocation.diagnostics = readDiagnosticOptions(arguments);
        if (!isCommand)
            invocation.diagnostics.colour = arguments.hasArg(option::Colour);
        invocation.diagnostics.warningsAreErrors = arguments.hasArg(option::WarningsAreErrors);
        readNumber(option::ErrorLimit, invocation.diagnostics.errorLimit);
        invocation.inspection = {.printAfterEach = arguments.hasArg(option::PrintAfterEach) ? &llvm::errs() : nullptr,
                                 .verifyEach = arguments.hasArg(option::VerifyEach)};
    }

    void warnOfDefaults() {
        if (!arguments.hasArg(option::Targets, option::Cpu) && invocation.outputKind != OutputKind::Preprocessed)
            diagnostics.report({}, NoTarget, invocation.targets.front().name);
        if (invocation.output.empty() && invocation.header.empty() && invocation.makeRule.empty() &&
            invocation.dependencyList.empty())
            diagnostics.report({}, NoOutput);
    }

    const OptionTable &table;
    const ArgList &arguments;
    bool isCommand;
    Diagnostics &diagnostics;
    Invocation invocation;
};

} // namespace

DiagnosticOptions readDiagnosticOptions(const ArgList &arguments) {
    return {.warnings = !arguments.hasArg(option::NoWarnings),
            .performanceWarnings = !arguments.hasArg(option::NoPerformanceWarnings),
            .colour = arguments.hasArg(option::Colour) || llvm::sys::Process::StandardErrHasColors()};
}

std::optional<Invocation> readInvocation(const ParsedWords &words, Diagnostics &diagnostics) {
    return Reader(words, /*isCommand=*/true, diagnostics).read({});
}

std::optional<Invocation> readOptions(llvm::ArrayRef<const char *> options, llvm::ArrayRef<std::string> sources,
                                      Diagnostics &diagnostics) {
    const ParsedWords words(options);
    return words.check(diagnostics) ? Reader(words, /*isCommand=*/false, diagnostics).read(sources) : std::nullopt;
}

} // namespace weft
