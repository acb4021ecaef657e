// LLVM's handlers of fatal errors must not return, and its code cannot be unwound, so they jump to the thread's start.
// Its CrashRecoveryContext does the same, but takes over the signals of the whole process.
#include "compiler/threads.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Threading.h>

#include <pthread.h>

#include <cfenv>
#include <clocale>
#include <csetjmp>
#include <cstdio>
#include <new>

namespace weft {
namespace {

/// The stages recurse as deeply as the program nests. Only the pages that are used cost memory.
constexpr size_t kStackBytes = 256U << 20;
/// So many stacks still fit in 4 GB of address space.
constexpr size_t kMostThreads = 6;
constexpr const char *kOutOfMemory = "out of memory";

struct Thread {
    llvm::function_ref<void()> work;
    pthread_t handle{};
    std::jmp_buf start{};
    /// Empty unless it was stopped. There may be no memory to put a string in.
    char failure[1024] = "";
};

thread_local Thread *current = nullptr;

void runHere(Thread &thread) {
    Thread *const outer = std::exchange(current, &thread);
    if (setjmp(thread.start) == 0)
        thread.work();
    current = outer;
}

void *runThread(void *thread) {
    std::fesetenv(FE_DFL_ENV);
    const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    uselocale(plain);
    runHere(*static_cast<Thread *>(thread));
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(plain);
    return nullptr;
}

/// Starts as many of `threads` as it can, and returns those.
llvm::MutableArrayRef<Thread> start(llvm::MutableArrayRef<Thread> threads) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    const auto started = threads.take_while(
        [&](Thread &thread) { return pthread_create(&thread.handle, &attributes, runThread, &thread) == 0; });
    pthread_attr_destroy(&attributes);
    return started;
}

/// Returns only on another kind of thread.
void stopThread(const char *prefix, const char *reason) {
    if (!current)
        return;
    std::snprintf(current->failure, sizeof current->failure, "%s%s", prefix, reason);
    std::longjmp(current->start, 1);
}

Message errorSaying(const std::string &text) {
    return {.text = text, .rendered = "weft: error: " + text + "\n"};
}

} // namespace

size_t threadsFor(size_t jobs) {
    return jobs == 1 ? 1 : std::min<size_t>({jobs, llvm::hardware_concurrency().compute_thread_count(), kMostThreads});
}

std::optional<Message> runOnThreads(size_t count, llvm::function_ref<void()> work) {
    std::vector<Thread> threads(count, {work});
    const bool takesPart = current != nullptr;
    const auto started = start(llvm::MutableArrayRef(threads).drop_front(takesPart ? 1 : 0));
    if (takesPart)
        runHere(threads.front());
    for (const Thread &thread : started)
        pthread_join(thread.handle, nullptr);

    if (started.empty() && !takesPart)
        return errorSaying("cannot start a thread: out of memory, or too many threads");
    for (const Thread &thread : threads)
        if (*thread.failure)
            return errorSaying(thread.failure);
    return std::nullopt;
}

void surviveFatalErrors() {
    llvm::remove_fatal_error_handler();
    llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
        stopThread("internal error; please report it, with the source and the options: ", reason);
        llvm::errs() << "weft: internal error: " << reason << "\n";
    });
    llvm::remove_bad_alloc_error_handler();
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
        stopThread("", kOutOfMemory);
        std::abort();
    });
    std::set_new_handler([] { llvm::report_bad_alloc_error(kOutOfMemory); });
}

} // namespace weft
