// Threads that are fit to run the compiler on, whatever the program around it has done to its own.
#pragma once

#include "diagnostics/message.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

namespace weft {

/// How many threads are worth having for so many jobs.
size_t threadsFor(size_t jobs);

/// Runs `work` on up to `count` threads at once, and waits for them. Each has a large stack, the C locale and the
/// default floating-point environment. If the caller is such a thread, it is one of them. Returns an error if no thread
/// could start, or if one was stopped.
std::optional<Message> runOnThreads(size_t count, llvm::function_ref<void()> work);

/// From now on, running out of memory or a fatal error of LLVM's stops only the thread of `runOnThreads` that meets
/// it. That thread's memory is not freed, and what it was changing must not be used again. A program that outlives a
/// compilation calls this once: it replaces LLVM's handlers and that of `operator new`.
void surviveFatalErrors();

} // namespace weft
