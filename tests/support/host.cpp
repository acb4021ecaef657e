// What a test program is linked with. It calls the program's check(), and supplies what the program may declare.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

/// Whole pages of zeroes that hold at least `bytes`, between two pages that cannot be read.
struct GuardedPages {
    explicit GuardedPages(size_t bytes) {
        const size_t page = sysconf(_SC_PAGESIZE);
        const size_t size = (bytes + page - 1) / page * page;
        void *all = mmap(nullptr, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        begin = static_cast<int8_t *>(all) + page;
        end = begin + size;
        mprotect(begin, size, PROT_READ | PROT_WRITE);
    }

    int8_t *begin;
    int8_t *end;
};

using Task = void (*)(void *, int, int, int, int, int, int, int, int, int, int);

} // namespace

extern "C" {

int check();

/// Zeroed memory that ends where an unreadable page begins.
int8_t *guarded_end(int32_t bytes) {
    return GuardedPages(bytes).end - bytes;
}

/// Zeroed memory that begins where an unreadable page ends.
int8_t *guarded_start(int32_t bytes) {
    return GuardedPages(bytes).begin;
}

/// Hides a value from the optimiser.
int32_t opaque(int32_t value) {
    return value;
}

/// Runs the tasks at once, one after another.
void ISPCLaunch(void **handle, void *task, void *data, int nx, int ny, int nz) {
    *handle = data ? data : task;
    const int count = nx * ny * nz;
    for (int i = 0; i < count; ++i)
        reinterpret_cast<Task>(task)(data, 0, 1, i, count, i % nx, i / nx % ny, i / (nx * ny), nx, ny, nz);
}

void *ISPCAlloc(void **handle, int64_t size, int32_t alignment) {
    return *handle = aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

void ISPCSync(void * /*handle*/) {}
}

int main() {
    const int result = check();
    if (result != 0)
        std::printf("check() returned %d\n", result);
    return result != 0;
}
