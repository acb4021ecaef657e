// The types of the language. They are interned: equal types are one pointer.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct Target;
struct Type;

/// How many values a gang holds. `Unbound` stands only in typedefs and struct members, and `Soa` only in memory.
enum class Variability : std::uint8_t { Unbound, Uniform, Varying, Soa };

/// From the least general to the most, as the guide ranks them. Arithmetic departs from this twice: `Float16` outranks
/// the 32-bit integers, and `BFloat16` computes as `Float`.
enum class Scalar : std::uint8_t {
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Float16,
    BFloat16,
    Int32,
    UInt32,
    Float,
    Int64,
    UInt64,
    Double,
};

/// The size of one value in memory; a bool takes one byte.
unsigned bytesOf(Scalar scalar);
bool isFloating(Scalar scalar);
bool isSignedInteger(Scalar scalar);
/// Of 1, 2, 4 or 8 bytes.
Scalar unsignedOfSize(unsigned bytes);
/// Such as "uint8".
llvm::StringRef nameOf(Scalar scalar);

struct Field {
    /// Empty for an unnamed bit-field, and for an anonymous struct or union, whose members count as the outer one's.
    std::string name;
    /// As declared, so its variability may be unbound. TypeTable::fieldType() binds it.
    const Type *type = nullptr;
    clang::SourceLocation location;
    /// It or its struct has `__attribute__((packed))`, so its alignment is 1.
    bool isPacked = false;
    /// From `alignas(N)`, or 0.
    unsigned alignment = 0;
    std::optional<unsigned> bitWidth;

    /// An unnamed bit-field, which holds no value.
    bool isPadding() const { return bitWidth && name.empty(); }
};

/// A struct or a union.
struct StructDecl {
    /// Empty for an anonymous one that no typedef has named. For an instance of a template, such as "Stack_float_8".
    std::string name;
    /// For an instance, such as "Stack<float, 8>"; otherwise empty.
    std::string spelling;
    std::vector<Field> fields;
    bool isUnion = false;
    bool isComplete = false;
    bool isNamedByTypedef = false;
    /// From `__attribute__((aligned(N)))` or `alignas(N)`, or 0.
    unsigned alignment = 0;
    /// From `#pragma pack(N)`, or 0.
    unsigned packing = 0;
    /// If the application has this very definition, its header as an `#include` names it; otherwise empty.
    std::string hostHeader;
    clang::SourceLocation location;

    bool isInstance() const { return !spelling.empty(); }
    llvm::StringRef keyword() const { return isUnion ? "union" : "struct"; }
    /// Whether a member may lie at an address that is not a multiple of its type's alignment.
    bool mayMisalign(unsigned index) const { return packing != 0 || fields[index].isPacked; }
};

struct Enumerator {
    std::string name;
    /// Its bits, zero-extended.
    std::uint64_t value = 0;
    clang::SourceLocation location;
};

struct EnumDecl {
    std::string name;
    std::vector<Enumerator> enumerators;
    Scalar scalar = Scalar::UInt32;
    /// Whether `scalar` was written, as in `enum E : uint8`.
    bool hasUnderlyingType = false;
    bool isNamedByTypedef = false;
    /// As for a struct.
    std::string hostHeader;
    clang::SourceLocation location;
};

/// Where a bit-field lies in the bytes from its offset on, counting from the lowest bit of the first.
struct BitRange {
    unsigned offset = 0;
    unsigned width = 0;

    unsigned bytes() const { return (offset + width + 7) / 8; }
};

enum class MatrixUse : std::uint8_t { A, B, Accumulator };

struct Type {
    enum Kind : std::uint8_t { Error, Void, Number, Enum, Pointer, Reference, Array, Vector, Struct, Function, Matrix };
    Kind kind = Error;
    /// An array or a short vector has the variability and constness of its elements. A reference or a matrix is
    /// uniform.
    Variability variability = Variability::Uniform;
    bool isConst = false;
    /// The N of `soa<N>`.
    unsigned soaWidth = 0;
    /// Of a number or an enum, or of the elements of a short vector or a matrix.
    Scalar scalar = Scalar::Int32;
    /// What a pointer or a reference points to, an array or a short vector holds, or a function returns.
    const Type *element = nullptr;
    /// The length of a short vector or an array; 0 for an array of unknown length.
    std::uint64_t count = 0;
    const StructDecl *structDecl = nullptr;
    const EnumDecl *enumDecl = nullptr;

    /// Of a function. Array parameters have become uniform pointers.
    std::vector<const Type *> parameters;
    bool isUnmasked = false;
    bool isTask = false;
    /// `extern "C"`: no mask, and structs travel by the System V ABI.
    bool usesCAbi = false;

    /// Of a matrix.
    unsigned rows = 0;
    unsigned columns = 0;
    MatrixUse use = MatrixUse::A;

    bool isUniform() const { return variability == Variability::Uniform; }
    bool isVarying() const { return variability == Variability::Varying; }
    bool isSoa() const { return variability == Variability::Soa; }
    bool isBool() const { return kind == Number && scalar == Scalar::Bool; }
    /// Whether each lane has one machine value: a number, an enum, a pointer or a reference.
    bool isSimple() const { return kind == Number || kind == Enum || kind == Pointer || kind == Reference; }

    /// As a user would write it, such as "const uniform float *varying".
    std::string str() const;
};

/// `type` without any arrays around it.
inline const Type *innermostElement(const Type *type) {
    while (type->kind == Type::Array)
        type = type->element;
    return type;
}

inline bool isUnion(const Type *type) {
    return type->kind == Type::Struct && type->structDecl->isUnion;
}

/// Whether a bit-field of this type has a sign. As in C, one of a plain enum has if an enumerator is negative.
bool isSignedBitField(const Type *type);

/// Makes types, and knows their layout on one target.
class TypeTable {
public:
    explicit TypeTable(const Target &target);
    ~TypeTable();

    /// The one pointer for types equal to `type`.
    const Type *intern(const Type &type);

    const Type *error();
    const Type *voidType();
    const Type *number(Scalar scalar, Variability variability);
    const Type *pointerTo(const Type *pointee, Variability variability);
    const Type *referenceTo(const Type *referent);
    const Type *arrayOf(const Type *element, std::uint64_t count);
    const Type *vectorOf(const Type *element, std::uint64_t count);

    /// Changes the outermost variability: that of a pointer and not its pointee, and that of the elements of an array.
    const Type *withVariability(const Type *type, Variability variability, unsigned soaWidth = 0);
    const Type *withConst(const Type *type, bool isConst);

    /// The type of a member of `structType`. An unbound member takes the struct's variability, `Soa` included: a number
    /// of that variability is laid out as `soaWidth` consecutive values.
    const Type *fieldType(const Type *structType, unsigned index);

    /// In bytes. The size of an `soa<N>` type is that of one block of N.
    std::uint64_t sizeOf(const Type *type);
    std::uint64_t alignmentOf(const Type *type);
    std::uint64_t offsetOf(const Type *structType, unsigned index);
    /// Set for a uniform bit-field. Any other is stored as a whole member of its type, and holds only values that fit.
    std::optional<BitRange> bitsOf(const Type *structType, unsigned index);

    /// Whether `type` is a varying union that is stored as one uniform union for each lane. That keeps each lane's
    /// bytes together where they would mix if the varying members lay on top of each other.
    bool hasLaneCopies(const Type *type);
    /// An array of unsigned integers that covers a union, or one lane's copy of it. It has the same length for each
    /// variability, so copying its elements converts the union whatever member it holds.
    const Type *wordsOf(const Type *unionType);

private:
    struct Interned;
    struct Layout {
        struct Member {
            std::uint64_t offset = 0;
            std::optional<BitRange> bits;
        };
        std::vector<Member> members;
        std::uint64_t size = 0;
        std::uint64_t alignment = 1;
        /// Of a union: what commonWordOf() gives.
        unsigned wordBytes = 0;
        bool hasLaneCopies = false;
    };

    const Layout &layoutOf(const Type *type);
    Layout placeMembers(const Type *type);
    unsigned commonWordOf(const Type *type);

    unsigned width;
    std::unique_ptr<Interned> interned;
    llvm::DenseMap<const Type *, std::unique_ptr<Layout>> layouts;
};

} // namespace weft

/// Lets a diagnostic take a type as an argument.
template <> struct llvm::format_provider<const weft::Type *> {
    static void format(const weft::Type *const &type, raw_ostream &out, StringRef /*style*/) { out << type->str(); }
};
