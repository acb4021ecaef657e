#include "tests/random/placement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <sys/mman.h>

namespace weft::random {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kGuard = 256 * kPage;
constexpr std::uint8_t kCanary = 0xa5;
/// More than the widest vector, so that a store that overruns by one finds them.
constexpr size_t kLeastCanaries = 512;

} // namespace

Placement::Placement(const Image &image, bool isAtEnd) : start(image.start) {
    const size_t used = image.before.size();
    const size_t size = used == 0 ? 0 : llvm::alignTo(used + kLeastCanaries, kPage);
    void *reserved = mmap(nullptr, size + 2 * kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == MAP_FAILED)
        llvm::reportFatalUsageError("cannot map a buffer");
    const llvm::MutableArrayRef pages(static_cast<std::uint8_t *>(reserved) + kGuard, size);
    data = isAtEnd ? pages.take_back(used) : pages.take_front(used);
    canaries = isAtEnd ? pages.drop_back(used) : pages.drop_front(used);
    if (size == 0)
        return;
    mprotect(pages.data(), size, PROT_READ | PROT_WRITE);
    llvm::fill(canaries, kCanary);
    llvm::copy(image.before, data.begin());
    if (!image.isWritten)
        mprotect(pages.data(), size, PROT_READ);
}

std::optional<std::int64_t> Placement::findDeadCanary() const {
    const std::uint8_t *dead = llvm::find_if(canaries, [](std::uint8_t byte) { return byte != kCanary; });
    return dead == canaries.end() ? std::nullopt : std::optional(dead - data.data() + start);
}

} // namespace weft::random
