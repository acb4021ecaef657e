// The promises: every failure has an error with a place, and every success has valid IR.
#include "tests/fuzz/exercise.h"

#include "codegen/codegen.h"
#include "codegen/header.h"
#include "frontend/frontend.h"
#include "opt/pipeline.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/xxhash.h>

namespace weft::fuzz {
namespace {

/// Where the samples find their headers.
constexpr const char *kIncludeDirectories[] = {WEFT_PROGRAMS "/language", WEFT_PROGRAMS "/library",
                                               WEFT_PROGRAMS "/memory"};

struct Choices {
    llvm::StringRef target;
    Settings settings;
};

Choices choose(llvm::StringRef text) {
    static constexpr llvm::StringLiteral kTargets[] = {"avx2-i32x8", "avx512skx-x16", "sse4.2-i8x16", "avx512gnr-x16",
                                                       "avx2-i64x4", "sse2-i32x4",    "avx2-i32x8",   "avx512icl-x32"};
    const std::uint64_t hash = llvm::xxh3_64bits(text);
    Choices result{kTargets[hash % std::size(kTargets)]};
    result.settings.debugInfo = (hash >> 8) % 4 == 0;
    result.settings.optLevel = (hash >> 16) % 4 == 0 ? 0 : 2;
    return result;
}

void require(bool condition, const char *promise) {
    if (!condition)
        llvm::reportFatalInternalError(promise);
}

void compile(llvm::StringRef text, Depth depth, Diagnostics &diagnostics) {
    const auto [name, settings] = choose(text);
    const Target target = llvm::cantFail(findTarget(name));
    const Source source{llvm::MemoryBufferRef(text, "input.ispc"),
                        {std::begin(kIncludeDirectories), std::end(kIncludeDirectories)}};
    const Analysis analysis = analyse(source, target, settings, diagnostics);
    llvm::raw_null_ostream discarded;
    Diagnostics editorDiagnostics({}, discarded);
    SourceIndex index;
    require(analyseForEditor(source, target, settings, editorDiagnostics, index).program != nullptr,
            "an editor must get a program");
    require(editorDiagnostics.hasErrors() == diagnostics.hasErrors(), "an editor must agree with the compiler");
    require(diagnostics.hasErrors() == !analysis.program, "there must be either a program or an error");
    if (!analysis.program)
        return;

    llvm::LLVMContext context;
    llvm::Module module("input.ispc", context);
    const std::unique_ptr<llvm::TargetMachine> machine = createMachine(describeMachine(target, settings));
    module.setTargetTriple(machine->getTargetTriple());
    module.setDataLayout(machine->createDataLayout());
    const TranslationUnit unit{source.file.getBufferIdentifier(), analysis.program.get()};
    emitProgram(unit, Resolution(), target, settings, diagnostics, module);
    if (diagnostics.hasErrors())
        return;
    require(!llvm::verifyModule(module, &llvm::errs()), "codegen must give valid IR");
    require(!printHeader(describeInterface(*analysis.program, target), {}).empty(), "there must be a header");
    if (depth == Depth::Codegen)
        return;

    optimise(module, *createMachine(describeOptimiserMachine(target, settings)), {target, settings, diagnostics});
    if (diagnostics.hasErrors())
        return;
    require(!llvm::verifyModule(module, &llvm::errs()), "the optimiser must give valid IR");
    llvm::raw_null_ostream object;
    emitMachineCode(module, *machine, llvm::CodeGenFileType::ObjectFile, object);
}

} // namespace

bool exercise(llvm::StringRef text, Depth depth) {
    llvm::raw_null_ostream discarded;
    Diagnostics diagnostics({}, discarded);
    compile(text, depth, diagnostics);
    const auto hasPlace = [](llvm::StringRef message) {
        return !message.starts_with("weft: ") || message.contains("input.ispc");
    };
    require(!diagnostics.hasErrors() || llvm::any_of(diagnostics.messages(), hasPlace), "an error must have a place");
    return !diagnostics.hasErrors();
}

std::string describeOptions(llvm::StringRef text) {
    const auto [target, settings] = choose(text);
    return llvm::formatv("--target={0} -O{1}{2} -I {3:$[:]}", target, settings.optLevel,
                         settings.debugInfo ? " -g" : "", llvm::iterator_range(kIncludeDirectories));
}

} // namespace weft::fuzz
