#include "tests/random/compare.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstring>
#include <unordered_map>

namespace weft::random {
namespace {

std::uint64_t bitsAt(Bytes bytes, size_t offset, Type type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], bytesOf(type));
    return bits;
}

bool areAlike(std::uint64_t first, std::uint64_t second, Type type) {
    return first == second || (isNan(static_cast<Value>(first), type) && isNan(static_cast<Value>(second), type));
}

std::int64_t fromPointer(const Image &image, size_t offset) {
    return image.start + static_cast<std::int64_t>(offset);
}

} // namespace

std::string findWrongByte(const Buffer &buffer, const Image &image, Bytes actual, bool mayFuse) {
    if (actual == Bytes(image.after))
        return "";
    std::vector<std::uint8_t> expected = image.after;
    const auto accept = [&](size_t offset, size_t size) { std::memcpy(&expected[offset], &actual[offset], size); };
    for (const size_t offset : image.padding)
        accept(offset, 1);
    if (mayFuse)
        for (const OpenValue &value : image.open)
            accept(value.offset, bytesOf(value.type));
    for (const auto [field, type] : llvm::enumerate(buffer.fields))
        for (size_t offset = buffer.offsetOf(field); offset < actual.size(); offset += buffer.elementSize())
            if (areAlike(bitsAt(actual, offset, type), bitsAt(expected, offset, type), type))
                accept(offset, bytesOf(type));

    const auto [found, wanted] = std::ranges::mismatch(actual, expected);
    if (found == actual.end())
        return "";
    return llvm::formatv("byte {0} (elements have {1}) is {2:x2}, not {3:x2}",
                         fromPointer(image, found - actual.begin()), buffer.elementSize(), *found, *wanted);
}

std::string findUnevenValues(const Image &image, Bytes actual) {
    std::unordered_map<std::uint64_t, size_t> firstOffsets;
    for (const auto &[offset, type, history] : image.open) {
        const size_t first = firstOffsets.try_emplace(history, offset).first->second;
        if (!areAlike(bitsAt(actual, first, type), bitsAt(actual, offset, type), type))
            return llvm::formatv("equal inputs give {0:x} at byte {1} and {2:x} at byte {3}",
                                 bitsAt(actual, first, type), fromPointer(image, first), bitsAt(actual, offset, type),
                                 fromPointer(image, offset));
    }
    return "";
}

std::string findDifferentValues(const Image &image, Bytes first, Bytes second) {
    for (const auto &[offset, type, history] : image.open)
        if (!areAlike(bitsAt(first, offset, type), bitsAt(second, offset, type), type))
            return llvm::formatv("the back ends give {0:x} and {1:x} at byte {2}", bitsAt(first, offset, type),
                                 bitsAt(second, offset, type), fromPointer(image, offset));
    return "";
}

} // namespace weft::random
