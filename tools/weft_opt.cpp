// weft-opt runs passes on a file of LLVM IR and prints the result, so that each pass can be tested alone.
#include "builtins/calls.h"
#include "opt/pipeline.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>

namespace {

namespace cl = llvm::cl;
using namespace weft;

struct Options {
    cl::OptionCategory category{"weft-opt"};
    cl::cat listed{category};
    cl::opt<std::string> input{cl::Positional, cl::desc("<file.ll>"), cl::init("-"), listed};
    cl::opt<std::string> target{"target", cl::desc("The target"), cl::init("avx2-i32x8"), listed};
    cl::opt<std::string> features{"cpu-features", cl::desc("Changes to the target's features"), listed};
    cl::opt<std::string> tune{"tune", cl::desc("The row of the CPU model"), cl::init("generic"), listed};
    cl::opt<std::string> passes{"passes", cl::desc("Passes, as for LLVM's opt (default: the pipeline)"), listed};
    cl::opt<unsigned> level{"O", cl::Prefix, cl::desc("The optimisation level"), cl::init(2), listed};
    cl::opt<AmxMode> amx{"amx", cl::desc("How tiles are lowered"), listed,
                         cl::values(clEnumValN(AmxMode::Auto, "auto", ""), clEnumValN(AmxMode::Native, "native", ""),
                                    clEnumValN(AmxMode::Vector, "vector", ""))};
    cl::opt<MathLibrary> mathLibrary{"math-lib", cl::desc("The maths functions"), listed,
                                     cl::values(clEnumValN(MathLibrary::Default, "default", ""),
                                                clEnumValN(MathLibrary::Fast, "fast", ""),
                                                clEnumValN(MathLibrary::System, "system", ""))};
    cl::opt<bool> aligned{"force-aligned-memory", cl::desc("Vector accesses are aligned"), listed};
    cl::opt<bool> addressing32{"addressing-32", cl::desc("Varying offsets fit 32 bits"), listed};
    cl::opt<bool> noGathers{"disable-gathers", cl::desc("Use no gather instructions"), listed};
    cl::opt<bool> noScatters{"disable-scatters", cl::desc("Use no scatter instructions"), listed};
    cl::opt<bool> sanitize{"sanitize-address", cl::desc("Compile for AddressSanitizer"), listed};
    cl::opt<bool> debugInfo{"g", cl::desc("Keep variables for a debugger"), listed};
    cl::opt<bool> remarks{"remarks", cl::desc("Say what the passes did"), listed};
    cl::opt<bool> printEach{"print-after-each", cl::desc("Print the IR after each pass"), listed};
    cl::opt<bool> assembly{"emit-asm", cl::desc("Print assembly in place of IR"), listed};
    cl::opt<bool> object{"emit-obj", cl::desc("Write an object file in place of IR"), listed};

    Settings settings() const {
        Settings settings;
        settings.optLevel = level;
        settings.amx = amx;
        settings.mathLibrary = mathLibrary;
        settings.forceAlignedMemory = aligned;
        settings.addressing32 = addressing32;
        settings.gatherInstructions = !noGathers;
        settings.scatterInstructions = !noScatters;
        settings.sanitizeAddress = sanitize;
        settings.debugInfo = debugInfo;
        settings.remarks = remarks;
        return settings;
    }
};

/// Splits a list of passes at the commas that are outside parentheses.
llvm::SmallVector<llvm::StringRef> splitPasses(llvm::StringRef list) {
    llvm::SmallVector<llvm::StringRef> passes;
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i <= list.size(); ++i) {
        if (i == list.size() || (list[i] == ',' && depth == 0)) {
            passes.push_back(list.slice(start, i));
            start = i + 1;
        } else {
            depth += (list[i] == '(') - (list[i] == ')');
        }
    }
    return passes;
}

/// Gives the builtins that a test declares their attributes, so that no test has to spell them out.
void describeBuiltins(llvm::Module &module) {
    for (llvm::Function &function : module)
        if (const std::optional<Builtin> builtin = builtinOf(&function))
            describeBuiltin(function, *builtin);
}

} // namespace

int main(int argc, char **argv) {
    const llvm::InitLLVM init(argc, argv);
    Options options;
    cl::HideUnrelatedOptions(options.category);
    cl::ParseCommandLineOptions(argc, argv, "Runs weft's passes on LLVM IR\n");
    const llvm::ExitOnError orExit("weft-opt: ");

    Target target = orExit(findTarget(options.target, options.features));
    target.model = orExit(findCpuModel(options.tune));
    const Settings settings = options.settings();
    Diagnostics diagnostics({}, llvm::errs());
    const PassContext context{target, settings, diagnostics};
    const std::unique_ptr<llvm::TargetMachine> machine = createMachine(describeMachine(target, settings));

    llvm::LLVMContext llvmContext;
    llvm::SMDiagnostic error;
    const llvm::ParserCallbacks layout([&](llvm::StringRef, llvm::StringRef) {
        return std::optional(machine->createDataLayout().getStringRepresentation());
    });
    const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(options.input, error, llvmContext, layout);
    if (!module) {
        error.print("weft-opt", llvm::errs());
        return 1;
    }
    module->setTargetTriple(machine->getTargetTriple());
    describeBuiltins(*module);

    const Inspection inspection{options.printEach ? &llvm::errs() : nullptr, /*verifyEach=*/true};
    if (options.passes.empty())
        optimise(*module, *createMachine(describeOptimiserMachine(target, settings)), context, inspection);
    else
        orExit(runPasses(splitPasses(options.passes), *module, *machine, context, inspection));
    if (diagnostics.hasErrors())
        return 1;

    if (options.assembly)
        emitMachineCode(*module, *machine, llvm::CodeGenFileType::AssemblyFile, llvm::outs());
    else if (options.object)
        emitMachineCode(*module, *machine, llvm::CodeGenFileType::ObjectFile, llvm::outs());
    else
        llvm::outs() << *module;
    return diagnostics.hasErrors() ? 1 : 0;
}
