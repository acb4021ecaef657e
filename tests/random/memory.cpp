#include "tests/random/memory.h"

#include "tests/random/samples.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace weft::random {

Memory::Bytes Memory::initialBytes(std::int64_t index) const {
    Bytes bytes = {};
    for (const auto [field, type] : llvm::enumerate(buffer.fields)) {
        const std::uint64_t hash = mix(seed + (isFlat ? 0 : index * kMostFields) + field);
        const unsigned bits = buffer.bitsIn(field);
        const Value value = isFlat && bits == kAnyReal ? ordinaryReal(hash, type) : sample(hash, type, bits);
        std::memcpy(&bytes[buffer.offsetOf(field)], &value, bytesOf(type));
    }
    return bytes;
}

Memory::Element &Memory::element(std::int64_t index) {
    const auto [entry, isNew] = touched.try_emplace(index, elements.size());
    return isNew ? elements.emplace_back(Element{.bytes = initialBytes(index)}) : elements[entry->second];
}

unsigned Memory::fieldAt(unsigned offset) const {
    unsigned field = buffer.fields.size() - 1;
    while (buffer.offsetOf(field) > offset)
        --field;
    return field;
}

std::optional<Scalar> Memory::access(std::int64_t offset, Type type, Position position, std::optional<Scalar> written) {
    const std::int64_t index = llvm::divideFloorSigned(offset, elementSize);
    const unsigned first = offset - index * elementSize;
    Element &reached = element(index);

    const auto isAnother = [&](unsigned other) { return other >= position.firstOfLoop && other != position.number; };
    for (unsigned byte = first; byte < first + bytesOf(type); ++byte) {
        if (isAnother(reached.writer[byte]) || (written && isAnother(reached.firstReader[byte])))
            return std::nullopt;
        if (written)
            reached.writer[byte] = position.number;
        else if (reached.firstReader[byte] < position.firstOfLoop)
            reached.firstReader[byte] = position.number;
    }

    const unsigned field = fieldAt(first);
    Scalar &stored = reached.stored[field];
    if (type != buffer.fields[field] && (stored.certainty != Scalar::Fixed || (written && written->certainty)))
        return std::nullopt;
    if (written) {
        std::memcpy(&reached.bytes[first], &written->bits, bytesOf(type));
        return stored = *written;
    }
    Value bits = 0;
    std::memcpy(&bits, &reached.bytes[first], bytesOf(type));
    return Scalar{wrap(bits, type), stored.certainty, stored.history};
}

Image Memory::image() const {
    Image result;
    if (touched.empty())
        return result;
    const std::int64_t first = *llvm::min_element(touched.keys());
    const std::int64_t last = *llvm::max_element(touched.keys());
    result.start = first * elementSize;
    for (std::int64_t index = first; index <= last; ++index)
        llvm::append_range(result.before, llvm::ArrayRef<std::uint8_t>(initialBytes(index)).take_front(elementSize));
    result.after = result.before;

    for (const auto &[index, place] : touched) {
        const Element &reached = elements[place];
        const size_t start = (index - first) * elementSize;
        std::memcpy(&result.after[start], reached.bytes.data(), elementSize);
        result.isWritten |= llvm::any_of(reached.writer, [](unsigned writer) { return writer != 0; });
        for (const auto [field, type] : llvm::enumerate(buffer.fields))
            if (reached.stored[field].certainty == Scalar::Open)
                result.open.push_back({start + buffer.offsetOf(field), type, reached.stored[field].history});
        for (unsigned byte = 0; reached.isPaddingSpoilt && byte < elementSize; ++byte)
            if (const unsigned field = fieldAt(byte); byte >= buffer.offsetOf(field) + bytesOf(buffer.fields[field]))
                result.padding.push_back(start + byte);
    }
    llvm::sort(result.open, [](const OpenValue &left, const OpenValue &right) { return left.offset < right.offset; });
    return result;
}

} // namespace weft::random
