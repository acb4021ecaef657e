// weft-random: compiles and runs seeded random programs, and says which of them the compiler gets wrong.
#include "tests/random/rotation.h"
#include "tests/random/trial.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace weft::random {
namespace {

namespace cl = llvm::cl;

struct Options {
    cl::OptionCategory group{"Options"};
    cl::opt<std::uint64_t> first{"seed", cl::desc("The first program"), cl::init(1), cl::cat(group)};
    cl::opt<unsigned> count{"count", cl::desc("How many programs (default 1)"), cl::init(1), cl::cat(group)};
    cl::opt<unsigned> batch{"batch", cl::desc("Programs in each compiled file (default 10)"), cl::init(10),
                            cl::cat(group)};
    cl::list<std::string> targets{"targets", cl::desc("Default: all kinds that this CPU runs"), cl::CommaSeparated,
                                  cl::cat(group)};
    cl::list<std::string> levels{"levels", cl::desc("Optimisation levels (default 0,2)"), cl::CommaSeparated,
                                 cl::cat(group)};
    cl::opt<bool> rotate{"rotate", cl::desc("Give each file one of the targets, in turn, and some further options"),
                         cl::cat(group)};
    cl::opt<bool> backEnds{"back-ends", cl::desc("Compare the back ends of -O0 and -O2 on the final IR"),
                           cl::cat(group)};
    cl::list<std::string> flags{"flag", cl::desc("A further flag for the compiler"), cl::cat(group)};
    cl::opt<std::string> compiler{"compiler", cl::desc("Its path (default: the weft beside this tool)"),
                                  cl::cat(group)};
    cl::opt<bool> reduces{"reduce", cl::desc("Stop at the first failure, shrink the program and print it"),
                          cl::cat(group)};
    cl::opt<bool> prints{"print", cl::desc("Only print the programs"), cl::cat(group)};
};

class Session {
public:
    Session(const Options &options, Tools tools)
        : options(options), tools(std::move(tools)),
          targets(options.targets.empty() ? runnableTargets() : *&options.targets),
          levels(options.levels.empty() ? std::vector<std::string>{"0", "2"} : *&options.levels) {}

    /// Returns the number of failures.
    unsigned run() {
        const unsigned batch = std::max(1U, options.batch.getValue());
        for (unsigned done = 0; done < options.count && !isFinished(); done += batch) {
            std::vector<Case> cases;
            for (unsigned index = done; index < std::min<unsigned>(done + batch, options.count); ++index)
                cases.push_back(generate(options.first + index));
            for (const Configuration &configuration : configurationsFor((options.first + done) / batch))
                if (!isFinished())
                    tryBatch(cases, configuration);
        }
        llvm::outs() << llvm::formatv("{0} runs, {1} failures\n", runs, failures);
        return failures;
    }

private:
    bool isFinished() const { return options.reduces && failures != 0; }

    std::vector<Configuration> configurationsFor(std::uint64_t file) const {
        std::vector<Configuration> result;
        for (const std::string &level : levels) {
            if (options.rotate)
                result.push_back(rotate({"", level, *&options.flags, options.backEnds}, targets, file));
            else
                for (const std::string &target : targets)
                    result.push_back({target, level, *&options.flags, options.backEnds});
        }
        return result;
    }

    void tryBatch(llvm::ArrayRef<Case> cases, const Configuration &configuration) {
        for (const auto &[test, verdict] : llvm::zip_equal(cases, tryCases(cases, tools, configuration))) {
            if (isFinished())
                return;
            ++runs;
            if (!verdict.failed())
                continue;
            ++failures;
            llvm::outs() << llvm::formatv("FAIL --seed={0} {1}: {2}\n", test.program.seed, configuration.options(),
                                          verdict.detail);
            llvm::outs().flush();
            if (options.reduces) {
                const Case small = reduce(test, verdict.kind, tools, configuration);
                llvm::outs() << "// " << tryCases(small, tools, configuration).front().detail << "\n"
                             << print(small.program);
            }
        }
    }

    const Options &options;
    Tools tools;
    std::vector<std::string> targets;
    std::vector<std::string> levels;
    unsigned runs = 0;
    unsigned failures = 0;
};

int runTool(int argc, char **argv) {
    Options options;
    cl::HideUnrelatedOptions(options.group);
    cl::ParseCommandLineOptions(argc, argv, "Checks the compiler with random programs.\n");
    if (options.prints) {
        for (unsigned index = 0; index < options.count; ++index)
            llvm::outs() << print(generate(options.first + index).program);
        return 0;
    }

    llvm::SmallString<128> folder;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("weft-random", folder))
        llvm::reportFatalUsageError(llvm::errorCodeToError(error));
    const std::string self = llvm::sys::fs::getMainExecutable(argv[0], nullptr);
    const std::string beside = llvm::sys::path::parent_path(self).str();
    const Tools tools{.compiler = options.compiler.empty() ? beside + "/weft" : options.compiler,
                      .backEnd = beside + "/weft-opt",
                      .linker = WEFT_LLD,
                      .folder = std::string(folder)};
    const unsigned failures = Session(options, tools).run();
    return llvm::sys::fs::remove_directories(folder) || failures != 0;
}

} // namespace
} // namespace weft::random

int main(int argc, char **argv) {
    return weft::random::runTool(argc, argv);
}
