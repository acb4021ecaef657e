#include "tests/random/compile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace weft::random {
namespace {

constexpr unsigned kSecondsToCompile = 300;

/// Runs one of the tools, with its standard output in `output` if that is given.
Verdict execute(llvm::ArrayRef<llvm::StringRef> command, const Tools &tools, llvm::StringRef output = "") {
    const std::string log = tools.folder + "/log";
    if (llvm::sys::fs::remove(log) || (!output.empty() && llvm::sys::fs::remove(output)))
        llvm::reportFatalUsageError("cannot replace the files in " + llvm::Twine(tools.folder));
    const int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt,
                                                 {std::nullopt, output.empty() ? log : output, log}, kSecondsToCompile);
    if (status == 0)
        return {};
    const auto messages = llvm::MemoryBuffer::getFile(log);
    return {
        status == 1 ? Verdict::Refused : Verdict::CompilerCrashed,
        llvm::formatv("{0} failed: {1}", command.front(), messages ? (*messages)->getBuffer().split('\n').first : "")};
}

} // namespace

bool Configuration::mayFuse() const {
    const bool lacksInstruction = target.starts_with("sse") || target.starts_with("avx1-");
    return !lacksInstruction && !llvm::is_contained(flags, "--opt=disable-fma");
}

std::string Configuration::options() const {
    std::string result = "--targets=" + target + " --levels=" + level;
    for (const std::string &flag : flags)
        result += " --flag=" + flag;
    return result + (comparesBackEnds ? " --back-ends" : "");
}

Verdict compile(llvm::ArrayRef<Case> cases, const Tools &tools, const Configuration &configuration,
                std::vector<std::string> &libraries) {
    const std::string source = tools.folder + "/programs.ispc";
    const std::string ir = tools.folder + "/programs.ll";
    const std::string object = tools.folder + "/programs.o";
    llvm::cantFail(llvm::writeToOutput(source, [&](llvm::raw_ostream &out) {
        for (const Case &test : cases)
            out << print(test.program);
        return llvm::Error::success();
    }));
    const auto link = [&] {
        libraries.push_back(llvm::formatv("{0}/programs{1}.so", tools.folder, libraries.size()));
        return execute({tools.linker, "-shared", "--threads=1", object, "-o", libraries.back()}, tools);
    };

    const std::string target = "--target=" + configuration.target;
    const std::string level = "-O" + configuration.level;
    std::vector<llvm::StringRef> command = {tools.compiler, source, "--pic", "--woff", target, level};
    llvm::append_range(command, configuration.flags);
    if (configuration.comparesBackEnds)
        llvm::append_values(command, "--emit-llvm-text", "-o", ir);
    else
        llvm::append_values(command, "-o", object);
    Verdict verdict = execute(command, tools);
    if (!configuration.comparesBackEnds)
        return verdict.failed() ? verdict : link();

    for (const char *backEndLevel : {"-O2", "-O0"}) {
        if (!verdict.failed())
            verdict =
                execute({tools.backEnd, ir, target, backEndLevel, "--passes=verify", "--emit-obj"}, tools, object);
        if (!verdict.failed())
            verdict = link();
    }
    return verdict;
}

} // namespace weft::random
