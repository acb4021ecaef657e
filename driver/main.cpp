// The `weft` command.
#include "driver/compile.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <malloc.h>
#include <sysexits.h>

#include <csignal>
#include <cstdlib>

namespace weft {
namespace {

using llvm::StringRef;
using Words = llvm::SmallVector<const char *, 32>;

WEFT_DIAGNOSTIC(BadResponseFile, Error, "{0}", std::string);
WEFT_DIAGNOSTIC(MissingOptionValue, Error, "the option '{0}' needs a value after it", StringRef);
WEFT_DIAGNOSTIC(CannotRead, Error, "cannot read '{0}': {1}", StringRef, std::string);

constexpr const char *kBugReport = "weft: internal error; please report it, with the source file and the options\n";

/// The real files, with a record of those that are opened.
struct RecordingFileSystem : llvm::vfs::ProxyFileSystem {
    RecordingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override {
        opened.push_back(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

    std::vector<std::string> opened;
};

/// Adds the words of $ISPC_ARGS, and replaces each `@file` with the words in that file.
llvm::Error expand(Words &words, llvm::BumpPtrAllocator &allocator, llvm::vfs::FileSystem &files) {
    llvm::StringSaver saver(allocator);
    if (const char *more = std::getenv("ISPC_ARGS"))
        llvm::cl::TokenizeGNUCommandLine(more, saver, words);
    if (llvm::Error error =
            llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine, &files).expandResponseFiles(words))
        return error;
    for (const StringRef word : words)
        if (word.starts_with("@"))
            return llvm::createStringError("cannot find the file of options '" + word.drop_front() + "'");
    return llvm::Error::success();
}

/// Returns whether it succeeded. `inputs` are the files that have been read so far.
bool compileAndWrite(const Invocation &invocation, std::vector<std::string> inputs, Diagnostics &diagnostics,
                     llvm::raw_ostream &messages) {
    std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
    std::vector<llvm::MemoryBufferRef> files;
    for (const std::string &input : invocation.inputs) {
        if (auto file = llvm::MemoryBuffer::getFileOrSTDIN(input))
            files.emplace_back(*buffers.emplace_back(std::move(*file)));
        else
            diagnostics.report({}, CannotRead, input, file.getError().message());
    }
    if (diagnostics.hasErrors())
        return false;
    const std::optional<Compiled> compiled = compile(invocation, files, diagnostics, messages);
    if (!compiled)
        return false;
    llvm::append_range(inputs, compiled->inputs);
    if (llvm::is_contained(invocation.inputs, kStandardStream))
        inputs.emplace_back("/dev/stdin");
    writeOutputs(compiled->outputs, inputs, diagnostics);
    return !diagnostics.hasErrors();
}

/// Returns whether it succeeded.
bool run(Words words) {
    llvm::BumpPtrAllocator allocator;
    RecordingFileSystem responseFiles;
    llvm::Error expansion = expand(words, allocator, responseFiles);

    const OptionTable table;
    unsigned missingIndex = 0;
    unsigned missingCount = 0;
    const llvm::opt::InputArgList arguments = table.ParseArgs(words, missingIndex, missingCount);
    llvm::raw_ostream &messages = arguments.hasArg(option::Quiet) ? llvm::nulls() : llvm::errs();
    Diagnostics diagnostics(readDiagnosticOptions(arguments), messages);
    if (expansion)
        diagnostics.report({}, BadResponseFile, llvm::toString(std::move(expansion)));
    if (missingCount != 0)
        diagnostics.report({}, MissingOptionValue, words[missingIndex]);
    if (diagnostics.hasErrors())
        return false;

    OutputFile answer{kStandardStream.str()};
    if (llvm::raw_svector_ostream out(answer.contents); table.answerQuery(arguments, out)) {
        writeOutputs(answer, {}, diagnostics);
        return !diagnostics.hasErrors();
    }
    const std::optional<Invocation> invocation = readInvocation(table, arguments, diagnostics);
    return invocation && compileAndWrite(*invocation, responseFiles.opened, diagnostics, messages);
}

/// A closed pipe or a limit on the size of files then fails the write, which is reported, instead of ending the run.
void blockWriteSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

/// By default glibc grows and shrinks a thread's heap a few pages at a time, with a system call for each step.
void growHeapInLargeSteps() {
    constexpr int kStepBytes = 16 << 20;
    mallopt(M_TOP_PAD, kStepBytes);
    mallopt(M_MMAP_THRESHOLD, kStepBytes);
    mallopt(M_TRIM_THRESHOLD, 4 * kStepBytes);
}

/// Ends the run in weft's words, not LLVM's, if memory runs out or LLVM gives up.
void installLastResorts() {
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
        llvm::errs() << "weft: error: out of memory\n";
        llvm::sys::RunInterruptHandlers();
        std::_Exit(EXIT_FAILURE);
    });
    llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
        llvm::errs() << kBugReport << reason << "\n";
        std::_Exit(EX_SOFTWARE);
    });
    llvm::setBugReportMsg(kBugReport);
}

} // namespace
} // namespace weft

int main(int argc, char **argv) {
    const llvm::InitLLVM crashReports(argc, argv, /*InstallPipeSignalExitHandler=*/false);
    weft::installLastResorts();
    weft::blockWriteSignals();
    weft::growHeapInLargeSteps();
    const bool succeeded = weft::run(weft::Words(argv + 1, argv + argc));
    // Everything has been written, and LLVM's static destructors take time.
    std::_Exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}
