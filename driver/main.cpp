// The `weft` command.
#include "driver/command.h"
#include "lsp/server.h"

#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Signals.h>

#include <malloc.h>
#include <sysexits.h>

#include <csignal>
#include <cstdlib>

namespace weft {
namespace {

constexpr const char *kBugReport = "weft: internal error; please report it, with the source file and the options\n";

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
    std::vector<std::string> words(argv + 1, argv + argc);
    const bool succeeded = std::erase(words, "--lsp") != 0
                               ? weft::lsp::runServer(std::move(words))
                               : weft::runCommand({argv + 1, argv + argc}, /*ownsProcess=*/true);
    // Everything has been written, and LLVM's static destructors take time.
    std::_Exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}
