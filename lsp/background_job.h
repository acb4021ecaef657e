// Work in a child process, which can be stopped at any moment, and whose crash the server survives.
#pragma once

#include "lsp/protocol.h"

#include <sys/types.h>

namespace weft::lsp {

class BackgroundJob {
public:
    /// Runs `work` on a copy of this process, which must have no other thread.
    explicit BackgroundJob(llvm::function_ref<json::Value()> work);
    BackgroundJob(const BackgroundJob &) = delete;
    /// Stops the work.
    ~BackgroundJob();

    /// It becomes readable when the work has ended, and is negative if that could not start.
    int descriptor() const { return output; }
    /// Waits for the result, which is null if the work failed.
    json::Value result() const;

private:
    pid_t child = -1;
    int output = -1;
};

} // namespace weft::lsp
