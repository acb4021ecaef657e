// Sizes, alignments and offsets. Uniform data follows the System V ABI, as GCC and Clang do.
#include "frontend/tree/types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weft {
namespace {

constexpr std::uint64_t kPointerBytes = 8;
constexpr std::uint64_t kMatrixAlignment = 64;
/// A uniform short vector is padded to a power of two, and to at least this many elements.
constexpr std::uint64_t kLeastStoredElements = 4;

/// Sizes saturate, so that the checker can refuse a type that is too large.
std::uint64_t alignSaturating(std::uint64_t size, std::uint64_t alignment) {
    return llvm::SaturatingAdd(size, (0 - size) & (alignment - 1));
}

/// The first bit that no member has taken.
struct Position {
    std::uint64_t byte = 0;
    unsigned bit = 0;

    std::uint64_t wholeBytes() const { return llvm::SaturatingAdd<std::uint64_t>(byte, bit != 0); }
    void alignTo(std::uint64_t alignment) { *this = {alignSaturating(wholeBytes(), alignment)}; }
};

std::uint64_t capped(std::uint64_t alignment, const StructDecl &record) {
    return record.packing != 0 ? std::min<std::uint64_t>(alignment, record.packing) : alignment;
}

/// The size of the smallest elements of the short vectors in `type`, and at most that of a pointer.
std::uint64_t smallestVectorElement(const Type *type) {
    type = innermostElement(type);
    std::uint64_t bytes = type->kind == Type::Vector ? bytesOf(type->scalar) : kPointerBytes;
    if (type->kind == Type::Struct)
        for (const Field &field : type->structDecl->fields)
            bytes = std::min(bytes, smallestVectorElement(field.type));
    return bytes;
}

} // namespace

const TypeTable::Layout &TypeTable::layoutOf(const Type *type) {
    if (auto found = layouts.find(type); found != layouts.end())
        return *found->second;
    assert(type->structDecl->isComplete && "the layout of an incomplete struct");
    auto layout = std::make_unique<Layout>(placeMembers(type));
    if (isUnion(type)) {
        layout->wordBytes = commonWordOf(type);
        const bool hasLanes = llvm::any_of(type->structDecl->fields, [](const Field &field) {
            return field.type->variability == Variability::Unbound;
        });
        if (type->isVarying() && hasLanes) {
            const Layout &lane = layoutOf(withVariability(type, Variability::Uniform));
            layout->size = llvm::SaturatingMultiply<std::uint64_t>(lane.size, width);
            layout->hasLaneCopies = layout->wordBytes == 0 || lane.size % layout->wordBytes != 0;
            if (layout->hasLaneCopies)
                layout->alignment = lane.alignment;
        }
    }
    return *(layouts[type] = std::move(layout));
}

TypeTable::Layout TypeTable::placeMembers(const Type *type) {
    const StructDecl &record = *type->structDecl;
    Layout layout{.alignment = std::max(1U, record.alignment)};
    Position next;
    for (const auto [index, field] : llvm::enumerate(record.fields)) {
        const Type *member = fieldType(type, index);
        const std::uint64_t natural = alignmentOf(member);
        std::uint64_t alignment =
            capped(std::max<std::uint64_t>(field.isPacked ? 1 : natural, field.alignment), record);
        if (record.isUnion)
            next = {};
        if (field.bitWidth && member->isUniform()) {
            // A bit-field starts a new unit of its type rather than straddle two, unless it is packed.
            const bool straddles = 8 * (next.byte % natural) + next.bit + *field.bitWidth > 8 * natural;
            if (field.bitWidth == 0U || (straddles && !field.isPacked && record.packing == 0))
                next.alignTo(natural);
            layout.members.push_back({next.byte, BitRange{next.bit, *field.bitWidth}});
            next = {llvm::SaturatingAdd<std::uint64_t>(next.byte, (next.bit + *field.bitWidth) / 8),
                    (next.bit + *field.bitWidth) % 8};
            if (record.packing != 0)
                alignment = capped(natural, record);
        } else if (field.isPadding()) {
            layout.members.push_back({next.byte});
        } else {
            next.alignTo(alignment);
            layout.members.push_back({next.byte});
            next.byte = llvm::SaturatingAdd(next.byte, sizeOf(member));
        }
        if (!field.isPadding())
            layout.alignment = std::max(layout.alignment, alignment);
        layout.size = std::max(layout.size, next.wholeBytes());
    }
    layout.size = alignSaturating(std::max<std::uint64_t>(layout.size, 1), layout.alignment);
    return layout;
}

/// The size of the numbers and pointers in `type`, if they all have one size and lie in the same order, with the same
/// gaps, whether it is uniform or varying. Otherwise 0.
unsigned TypeTable::commonWordOf(const Type *type) {
    const Type *uniform = withVariability(type, Variability::Uniform);
    const Type *varying = withVariability(type, Variability::Varying);
    if (type->isSimple())
        return sizeOf(uniform);
    if (type->kind == Type::Vector || type->kind == Type::Array)
        return sizeOf(varying->element) == width * sizeOf(uniform->element) ? commonWordOf(type->element) : 0;
    if (type->kind != Type::Struct)
        return 0;
    unsigned word = 0;
    for (const auto [index, field] : llvm::enumerate(type->structDecl->fields)) {
        const unsigned own = field.bitWidth ? 0 : commonWordOf(field.type);
        if (own == 0 || (word != 0 && own != word) || hasLaneCopies(innermostElement(fieldType(varying, index))))
            return 0;
        if (!isUnion(type) &&
            (offsetOf(varying, index) != width * offsetOf(uniform, index) || offsetOf(uniform, index) % own != 0))
            return 0;
        word = own;
    }
    return word;
}

std::uint64_t TypeTable::sizeOf(const Type *type) {
    const std::uint64_t lanes = type->isSoa() ? type->soaWidth : type->isVarying() ? width : 1;
    switch (type->kind) {
    case Type::Number:
    case Type::Enum:
        return bytesOf(type->scalar) * lanes;
    case Type::Pointer:
    case Type::Reference:
        return kPointerBytes * lanes;
    case Type::Vector:
        if (type->isUniform())
            return std::max(llvm::PowerOf2Ceil(type->count), kLeastStoredElements) * sizeOf(type->element);
        [[fallthrough]];
    case Type::Array:
        return llvm::SaturatingMultiply(type->count, sizeOf(type->element));
    case Type::Struct:
        return layoutOf(type).size;
    case Type::Matrix:
        return llvm::alignTo(std::uint64_t{type->rows} * type->columns * bytesOf(type->scalar), kMatrixAlignment);
    case Type::Error:
    case Type::Void:
    case Type::Function:
        return 1;
    }
    llvm_unreachable("unknown kind of type");
}

std::uint64_t TypeTable::alignmentOf(const Type *type) {
    switch (type->kind) {
    case Type::Vector:
        return type->isUniform() ? sizeOf(type) : alignmentOf(type->element);
    case Type::Array:
        return alignmentOf(type->element);
    case Type::Struct:
        return layoutOf(type).alignment;
    case Type::Matrix:
        return kMatrixAlignment;
    default:
        return type->isSoa() ? sizeOf(type) / type->soaWidth : sizeOf(type);
    }
}

std::uint64_t TypeTable::offsetOf(const Type *structType, unsigned index) {
    return layoutOf(structType).members[index].offset;
}

std::optional<BitRange> TypeTable::bitsOf(const Type *structType, unsigned index) {
    return layoutOf(structType).members[index].bits;
}

bool TypeTable::hasLaneCopies(const Type *type) {
    return isUnion(type) && type->structDecl->isComplete && layoutOf(type).hasLaneCopies;
}

const Type *TypeTable::wordsOf(const Type *unionType) {
    const Type *varying = withVariability(unionType, Variability::Varying);
    const std::uint64_t size = sizeOf(withVariability(unionType, Variability::Uniform));
    const bool hasVaryingWords = sizeOf(varying) != size && !hasLaneCopies(varying);
    // The padding of a short vector is poison to LLVM, and must not share a word with an element.
    const std::uint64_t word =
        hasVaryingWords ? layoutOf(varying).wordBytes : llvm::MinAlign(size, smallestVectorElement(unionType));
    return arrayOf(number(unsignedOfSize(word), hasVaryingWords ? unionType->variability : Variability::Uniform),
                   size / word);
}

} // namespace weft
