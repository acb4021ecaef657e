#include "lsp/background_job.h"

#include <llvm/Support/FileSystem.h>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace weft::lsp {

BackgroundJob::BackgroundJob(llvm::function_ref<json::Value()> work) {
    int ends[2];
    if (pipe(ends) != 0)
        return;
    output = ends[0];
    child = fork();
    if (child == 0) {
        // It ends with the server, and gives way to the server's answers.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::ignore = nice(10);
        const json::Value result = work();
        llvm::raw_fd_ostream out(ends[1], /*shouldClose=*/false);
        out << result;
        out.flush();
        _exit(0);
    }
    close(ends[1]);
}

BackgroundJob::~BackgroundJob() {
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }
    if (output >= 0)
        close(output);
}

json::Value BackgroundJob::result() const {
    llvm::SmallString<0> text;
    llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(output, text));
    return llvm::expectedToOptional(json::parse(text)).value_or(nullptr);
}

} // namespace weft::lsp
