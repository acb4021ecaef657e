// weft-mutate: compiles seeded mutants of sample programs, each in a process of its own, and keeps those that make the
// compiler crash, hang or give invalid IR.
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/mutator.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/thread.h>
#include <llvm/Support/xxhash.h>

#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::fuzz {
namespace {

namespace cl = llvm::cl;

constexpr unsigned kSecondsEach = 60;
/// As much as the driver gives.
constexpr unsigned kStackBytes = 256U << 20;

struct Options {
    cl::OptionCategory group{"Options"};
    cl::list<std::string> folders{cl::Positional, cl::desc("<folders of samples>"), cl::OneOrMore, cl::cat(group)};
    cl::opt<std::uint64_t> first{"seed", cl::desc("The first mutant"), cl::init(1), cl::cat(group)};
    cl::opt<unsigned> count{"count", cl::desc("How many mutants (default 1000)"), cl::init(1000), cl::cat(group)};
    cl::opt<bool> optimises{"optimise", cl::desc("Go on from codegen to an object"), cl::cat(group)};
    cl::opt<bool> prints{"print", cl::desc("Only print the mutants, each with a zero byte after it"), cl::cat(group)};
    cl::opt<std::string> keep{"keep", cl::desc("The folder for mutants that fail"), cl::init("."), cl::cat(group)};
};

/// The text of every .ispc file, in an order that does not depend on the file system.
std::vector<std::string> readSamples(llvm::ArrayRef<std::string> folders) {
    std::vector<std::string> samples;
    std::error_code error;
    for (const std::string &folder : folders)
        for (llvm::sys::fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error))
            if (entry->path().ends_with(".ispc"))
                if (const auto file = llvm::MemoryBuffer::getFile(entry->path()))
                    samples.push_back((*file)->getBuffer().str());
    llvm::sort(samples);
    return samples;
}

/// The status of a process that exits with 0 if `text` compiles and 2 if it is refused. A sanitizer exits with 1.
int compileApart(llvm::StringRef text, Depth depth) {
    const pid_t child = fork();
    if (child < 0)
        llvm::reportFatalUsageError("cannot start a process");
    if (child == 0) {
        alarm(kSecondsEach);
        llvm::thread(std::optional(kStackBytes), [&] { _exit(exercise(text, depth) ? 0 : 2); }).join();
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

void keepFailure(const std::string &path, llvm::StringRef text, int status) {
    llvm::ExitOnError("weft-mutate: ")(llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
        out << text;
        return llvm::Error::success();
    }));
    llvm::outs() << "FAIL " << path << " " << describeOptions(text) << ": "
                 << (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "error exit") << "\n";
    llvm::outs().flush();
}

int runTool(int argc, char **argv) {
    Options options;
    cl::HideUnrelatedOptions(options.group);
    cl::ParseCommandLineOptions(argc, argv, "Checks that damaged programs do not crash the compiler.\n");
    const std::vector<std::string> samples = readSamples(*&options.folders);
    if (samples.empty())
        llvm::reportFatalUsageError("there are no .ispc files in those folders");
    const auto seeds = llvm::seq<std::uint64_t>(options.first, options.first + options.count);
    const auto mutantOf = [&](std::uint64_t seed) {
        return mutate(samples[llvm::xxh3_64bits(std::to_string(seed)) % samples.size()], seed);
    };
    if (options.prints) {
        for (const std::uint64_t seed : seeds)
            llvm::outs() << mutantOf(seed) << '\0';
        return 0;
    }
    // LLVM sets itself up once, and not in every child.
    exercise("void f() {}", Depth::Object);

    unsigned compiled = 0;
    unsigned failures = 0;
    for (const std::uint64_t seed : seeds) {
        const std::string mutant = mutantOf(seed);
        const int status = compileApart(mutant, options.optimises ? Depth::Object : Depth::Codegen);
        compiled += status == 0;
        if (status != 0 && !(WIFEXITED(status) && WEXITSTATUS(status) == 2)) {
            ++failures;
            keepFailure(llvm::formatv("{0}/mutant-{1}.ispc", options.keep.getValue(), seed), mutant, status);
        }
    }
    llvm::outs() << llvm::formatv("{0} mutants, {1} compiled, {2} failures\n", options.count.getValue(), compiled,
                                  failures);
    return failures != 0;
}

} // namespace
} // namespace weft::fuzz

int main(int argc, char **argv) {
    return weft::fuzz::runTool(argc, argv);
}
