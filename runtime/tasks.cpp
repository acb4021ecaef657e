// The three functions behind `launch` and `sync`, on oneTBB. An application that defines them itself is used instead.
#define TBB_PREVIEW_ISOLATED_TASK_GROUP 1
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <memory_resource>

namespace {

using Task = void (*)(void *arguments, int threadIndex, int threadCount, int taskIndex, int taskCount, int index0,
                      int index1, int index2, int count0, int count1, int count2);

/// What one call of a function has launched since it last waited.
struct Launches {
    std::pmr::monotonic_buffer_resource arguments;
    /// `sync` cannot report that tasks were skipped, so cancelling the caller's group does not reach them. They round,
    /// and treat denormals, as the thread that launched them does.
    tbb::task_group_context context{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
    /// A thread that waits for these tasks runs no others, which could overwrite the waiting code's per-thread data.
    tbb::isolated_task_group group{context};
};

/// A bound on the indices of the threads in the current arena. An arena for one thread has a second slot, which another
/// of the application's threads can take.
int threadCount() {
    return std::max(2, tbb::this_task_arena::max_concurrency());
}

Launches &launchesOf(void **handle) {
    if (!*handle)
        *handle = new Launches;
    return *static_cast<Launches *>(*handle);
}

} // namespace

extern "C" {

[[gnu::visibility("default")]] void *ISPCAlloc(void **handle, std::int64_t size, std::int32_t alignment) {
    return launchesOf(handle).arguments.allocate(size, alignment);
}

[[gnu::visibility("default")]] void ISPCLaunch(void **handle, void *function, void *arguments, int count0, int count1,
                                               int count2) {
    if (count0 <= 0 || count1 <= 0 || count2 <= 0)
        return;
    const int count = count0 * count1 * count2;
    const auto runTasks = [=, threads = threadCount()](const tbb::blocked_range<int> &indices) {
        // A task may call C++ that waits in oneTBB, and its thread must not start another task meanwhile.
        tbb::this_task_arena::isolate([&] {
            const int thread = tbb::this_task_arena::current_thread_index();
            for (int index = indices.begin(); index != indices.end(); ++index)
                reinterpret_cast<Task>(function)(arguments, thread, threads, index, count, index % count0,
                                                 index / count0 % count1, index / (count0 * count1), count0, count1,
                                                 count2);
        });
    };
    launchesOf(handle).group.run([=] { tbb::parallel_for(tbb::blocked_range(0, count), runTasks); });
}

[[gnu::visibility("default")]] void ISPCSync(void *handle) {
    if (const std::unique_ptr<Launches> launches{static_cast<Launches *>(handle)})
        launches->group.wait();
}
}
