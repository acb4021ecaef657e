// weft-random: compiles and runs seeded random programs, and says which of them the compiler gets wrong.
#include "tests/random/trial.h"

#include <llvm/ADT/StringExtras.h>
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
    cl::opt<bool> rotate{"rotate", cl::desc("Give each file one of the targets, in turn"), cl::cat(group)};
    cl::list<std::string> flags{"flag", cl::desc("A further flag for the compiler"), cl::cat(group)};
    cl::opt<std::string> compiler{"compiler", cl::desc("Its path (default: the weft beside this tool)"),
                                  cl::cat(group)};
    cl::opt<bool> reduces{"reduce", cl::desc("Stop at the first failure, shrink the program and print it"),
                          cl::cat(group)};
    cl::opt<bool> prints{"print", cl::desc("Only print the programs"), cl::cat(group)};
};

std::vector<std::string> runnableTargets() {
    const std::pair<bool, std::vector<std::string>> families[] = {
        {true, {"sse2-i32x4"}},
        {__builtin_cpu_supports("sse4.2"), {"sse4.2-i32x4", "sse4.2-i16x8", "sse4.2-i8x16"}},
        {__builtin_cpu_supports("avx"), {"avx1-i32x8"}},
        {__builtin_cpu_supports("avx2"), {"avx2-i32x8", "avx2-i32x16", "avx2-i64x4", "avx2-i16x16", "avx2-i8x32"}},
        {__builtin_cpu_supports("avx512vl"), {"avx512skx-x16", "avx512skx-x4", "avx512skx-x8", "avx512skx-x32"}},
        {__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi2"),
         {"avx512icl-x16", "avx512icl-x64"}},
    };
    std::vector<std::string> result;
    for (const auto &[runs, targets] : families) {
        if (runs)
            llvm::append_range(result, targets);
        else
            llvm::outs() << "skipped, as this CPU cannot run them: " << llvm::join(targets, " ") << "\n";
    }
    return result;
}

class Session {
public:
    Session(const Options &options, Build build)
        : options(options), build(std::move(build)),
          targets(options.targets.empty() ? runnableTargets() : *&options.targets),
          levels(options.levels.empty() ? std::vector<std::string>{"0", "2"} : *&options.levels) {}

    /// Returns the number of failures.
    unsigned run() {
        const unsigned batch = std::max(1U, options.batch.getValue());
        for (unsigned done = 0; done < options.count && !isFinished(); done += batch) {
            std::vector<Case> cases;
            for (unsigned index = done; index < std::min<unsigned>(done + batch, options.count); ++index) {
                const Program program = generate(options.first + index);
                cases.push_back({program, *interpret(program)});
            }
            const llvm::ArrayRef<std::string> all = targets;
            for (const std::string &target :
                 options.rotate ? all.slice((options.first + done) / batch % all.size(), 1) : all)
                for (const std::string &level : levels)
                    if (!isFinished())
                        tryBatch(cases, target, level);
        }
        llvm::outs() << llvm::formatv("{0} runs, {1} failures\n", runs, failures);
        return failures;
    }

private:
    bool isFinished() const { return options.reduces && failures != 0; }

    void tryBatch(llvm::ArrayRef<Case> cases, const std::string &target, const std::string &level) {
        build.flags = {"--target=" + target, "-O" + level};
        llvm::append_range(build.flags, options.flags);
        for (const auto &[test, verdict] : llvm::zip_equal(cases, tryCases(cases, build))) {
            if (isFinished())
                return;
            ++runs;
            if (verdict.kind == Verdict::Right)
                continue;
            ++failures;
            llvm::outs() << llvm::formatv("FAIL --seed={0} --targets={1} --levels={2}: {3}\n", test.program.seed,
                                          target, level, verdict.detail);
            llvm::outs().flush();
            if (options.reduces) {
                const Case small = reduce(test, verdict.kind, build);
                llvm::outs() << "// " << tryCases(small, build).front().detail << "\n" << print(small.program);
            }
        }
    }

    const Options &options;
    Build build;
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
            llvm::outs() << print(generate(options.first + index));
        return 0;
    }

    llvm::SmallString<128> folder;
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("weft-random", folder))
        llvm::reportFatalUsageError(llvm::errorCodeToError(error));
    const std::string self = llvm::sys::fs::getMainExecutable(argv[0], nullptr);
    const std::string compiler =
        options.compiler.empty() ? (llvm::sys::path::parent_path(self) + "/weft").str() : options.compiler;
    const unsigned failures =
        Session(options, {.compiler = compiler, .linker = WEFT_LLD, .folder = std::string(folder)}).run();
    return llvm::sys::fs::remove_directories(folder) || failures != 0;
}

} // namespace
} // namespace weft::random

int main(int argc, char **argv) {
    return weft::random::runTool(argc, argv);
}
