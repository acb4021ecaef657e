// Runs the kernels of generate_products.py on seeded random sizes and compares them with a scalar product. Every array
// touches an unreadable page with its first or its last byte, and the gaps in it hold NaN and must keep it.
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

enum Element : int { Int8, UInt8, BFloat16, Float16, Float, Int32 };
enum Layout : int { RowMajor, ColumnMajor, Packed };

struct Kernel {
    Element a, b, c;
    int rows, columns, depth;
    Layout aLayout, bLayout, cLayout, aCopyLayout, bCopyLayout;
    int isChecked, accumulates, copies, addsCoordinates;
};

struct Array {
    void *base;
    int stride, height, width;
};

struct Job {
    Array a, b, c, aCopy, bCopy;
    int firstRow, firstColumn, firstDepth;
};

extern "C" {
extern int kernel_count;
extern Kernel kernel_descriptions[];
void run_kernel(int number, const Job *job);
}

namespace {

int between(int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
}

class GuardedArray {
public:
    GuardedArray(Element element, Layout layout, int height, int width)
        : element(element), layout(layout), size(element <= UInt8     ? 1
                                                 : element <= Float16 ? 2
                                                                      : 4) {
        const int line = layout == ColumnMajor ? height : layout == Packed ? width * 4 / size : width;
        array = {nullptr, line + between(0, 1) * between(1, 70), height, width};
        bytes = height * width == 0 ? 0 : offsetOf(height - 1, width - 1) + size;
        const std::size_t inner = (bytes + kPage - 1) / kPage * kPage;
        mapped = inner + 2 * kPage;
        pages = static_cast<char *>(mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        mprotect(pages + kPage, inner, PROT_READ | PROT_WRITE);
        array.base = pages + kPage + between(0, 1) * (inner - bytes);
        std::memset(array.base, kGap, bytes);
    }
    GuardedArray(const GuardedArray &) = delete;
    ~GuardedArray() { munmap(pages, mapped); }

    /// With `hasSpecials`, a few floats are infinite.
    void randomise(bool hasSpecials) {
        for (int row = 0; row < array.height; ++row)
            for (int column = 0; column < array.width; ++column) {
                const std::uint32_t bits = randomBits(hasSpecials && between(0, 999) == 0);
                std::memcpy(address(row, column), &bits, size);
            }
    }

    /// Row by row, with zeros up to the given size.
    std::vector<double> values(int height, int width) const {
        std::vector<double> all(static_cast<std::size_t>(height) * width);
        for (int row = 0; row < array.height; ++row)
            for (int column = 0; column < array.width; ++column)
                all[row * width + column] = at(row, column);
        return all;
    }

    std::vector<double> values() const { return values(array.height, array.width); }

    /// Erases the elements.
    bool hasIntactGaps() {
        for (int row = 0; row < array.height; ++row)
            for (int column = 0; column < array.width; ++column)
                std::memset(address(row, column), kGap, size);
        const auto *first = static_cast<unsigned char *>(array.base);
        return std::all_of(first, first + bytes, [](unsigned char byte) { return byte == kGap; });
    }

    Array array;

private:
    static constexpr std::size_t kPage = 4096;
    static constexpr unsigned char kGap = 0xff;

    std::size_t offsetOf(int row, int column) const {
        const int group = layout == Packed ? 4 / size : 1;
        if (layout == ColumnMajor)
            std::swap(row, column);
        return static_cast<std::size_t>(row / group * array.stride + column * group + row % group) * size;
    }

    char *address(int row, int column) const { return static_cast<char *>(array.base) + offsetOf(row, column); }

    std::uint32_t randomBits(bool isInfinite) const {
        const auto bits = static_cast<std::uint32_t>(random() * 3);
        if (element <= UInt8 || element == Int32)
            return between(0, 3) ? bits : between(0, 1) ? 0xffffff80 : 0x7fffffff;
        if (element == Float16)
            return isInfinite ? 0x7c00 : (bits & 0x83ff) | between(0, 18) << 10;
        const std::uint32_t single = isInfinite ? 0x7f800000 : (bits & 0x807fffff) | between(120, 130) << 23;
        return element == BFloat16 ? single >> 16 : single;
    }

    double at(int row, int column) const {
        std::uint32_t bits = 0;
        std::memcpy(&bits, address(row, column), size);
        if (element == Int8)
            return static_cast<std::int8_t>(bits);
        if (element == UInt8 || element == Int32)
            return static_cast<std::int32_t>(bits);
        if (element == Float16) {
            const int exponent = static_cast<int>(bits >> 10 & 31), fraction = static_cast<int>(bits & 1023);
            const double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                                     : exponent     ? std::ldexp(1024 + fraction, exponent - 25)
                                                    : std::ldexp(fraction, -24);
            return bits & 0x8000 ? -magnitude : magnitude;
        }
        bits <<= element == BFloat16 ? 16 : 0;
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }

    Element element;
    Layout layout;
    int size;
    std::size_t bytes, mapped;
    char *pages;
};

bool agrees(Element element, double result, double expected, double tolerance) {
    if (element == Int32)
        return static_cast<std::int32_t>(static_cast<std::int64_t>(expected)) == result;
    if (std::isnan(expected))
        return std::isnan(result);
    return result == expected || (std::isfinite(expected) && std::abs(result - expected) <= tolerance);
}

/// What is wrong, or null.
const char *tryOnce(int number) {
    const Kernel &kernel = kernel_descriptions[number];
    const auto sizeFor = [&](int block, int least, int most) {
        const bool isRagged = kernel.isChecked && between(0, 3);
        return isRagged ? between(least, most * block) : block * between(least, most);
    };
    const auto startFor = [&](int block) { return kernel.isChecked && !between(0, 3) ? -between(0, block + 1) : 0; };
    const auto perhapsLess = [&](int size) { return kernel.isChecked && !between(0, 3) ? between(0, size) : size; };
    const int m = sizeFor(kernel.rows, 1, 2), n = sizeFor(kernel.columns, 1, 2);
    // Enough depth, at times, to fill a batch.
    const int k = sizeFor(kernel.depth, 0, between(0, 3) ? 3 : std::min(40, 1500 / kernel.depth + 2));

    GuardedArray a(kernel.a, kernel.aLayout, perhapsLess(m), perhapsLess(k));
    GuardedArray b(kernel.b, kernel.bLayout, perhapsLess(k), perhapsLess(n));
    GuardedArray c(kernel.c, kernel.cLayout, m, n);
    GuardedArray aCopy(kernel.a, kernel.aCopyLayout, a.array.height, a.array.width);
    GuardedArray bCopy(kernel.b, kernel.bCopyLayout, b.array.height, b.array.width);
    const bool hasSpecials = !between(0, 2);
    a.randomise(hasSpecials);
    b.randomise(hasSpecials);
    c.randomise(false);
    const std::vector<double> left = a.values(m, k), right = b.values(k, n), before = c.values();

    Job job{a.array, b.array, c.array, aCopy.array, bCopy.array};
    job.firstRow = startFor(kernel.rows);
    job.firstColumn = startFor(kernel.columns);
    job.firstDepth = startFor(kernel.depth);
    run_kernel(number, &job);

    const std::vector<double> after = c.values();
    for (int row = 0; row < m; ++row)
        for (int column = 0; column < n; ++column) {
            const double coordinates = kernel.addsCoordinates ? 3 * row - column : 0;
            const double start = kernel.accumulates ? before[row * n + column] : 5;
            double sum = start + coordinates, magnitude = std::abs(start) + std::abs(coordinates);
            for (int depth = 0; depth < k; ++depth) {
                sum += left[row * k + depth] * right[depth * n + column];
                magnitude += std::abs(left[row * k + depth] * right[depth * n + column]);
            }
            if (!agrees(kernel.c, after[row * n + column], sum, (k + 1) * 0x1p-23 * magnitude))
                return "the product is wrong";
        }
    if (kernel.copies && (aCopy.values() != a.values() || bCopy.values() != b.values()))
        return "a stored operand is wrong";
    if (!c.hasIntactGaps() || !aCopy.hasIntactGaps() || !bCopy.hasIntactGaps())
        return "a store went outside its array";
    return nullptr;
}

} // namespace

/// The argument is the number of trials for each kernel.
int main(int, char **argv) {
    int failures = 0;
    for (int number = 0; number < kernel_count; ++number)
        for (int trial = 0; trial < std::strtol(argv[1], nullptr, 10); ++trial) {
            srandom(1000 * number + trial + 1);
            if (const char *fault = tryOnce(number)) {
                std::printf("kernel %d, trial %d: %s\n", number, trial, fault);
                ++failures;
                break;
            }
        }
    return failures != 0;
}
