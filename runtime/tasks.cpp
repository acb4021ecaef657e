// The three functions behind `launch` and `sync`, on oneTBB. An application that defines them itself is used instead.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <cstdint>
#include <memory>
#include <memory_resource>

namespace {

using Task = void (*)(void *arguments, int threadIndex, int threadCount, int taskIndex, int taskCount, int index0,
                      int index1, int index2, int count0, int count1, int count2);

/// What one call of a function has launched since it last waited.
struct Launches {
    std::pmr::monotonic_buffer_resource arguments;
    /// Tasks round, and treat denormals, as the thread that launched them does.
    tbb::task_group_context context{tbb::task_group_context::bound, tbb::task_group_context::fp_settings};
    tbb::task_group group{context};
};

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
    launchesOf(handle).group.run([=] {
        const int threads = tbb::this_task_arena::max_concurrency();
        tbb::parallel_for(0, count, [=](int index) {
            reinterpret_cast<Task>(function)(arguments, tbb::this_task_arena::current_thread_index(), threads, index,
                                             count, index % count0, index / count0 % count1, index / (count0 * count1),
                                             count0, count1, count2);
        });
    });
}

[[gnu::visibility("default")]] void ISPCSync(void *handle) {
    if (const std::unique_ptr<Launches> launches{static_cast<Launches *>(handle)})
        launches->group.wait();
}
}
