// Interning, layout and printing of types.
#include "frontend/tree/types.h"

#include "target/target.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <array>
#include <unordered_set>

namespace weft {

unsigned bytesOf(Scalar scalar) {
    switch (scalar) {
    case Scalar::Bool:
    case Scalar::Int8:
    case Scalar::UInt8:
        return 1;
    case Scalar::Int16:
    case Scalar::UInt16:
    case Scalar::Float16:
    case Scalar::BFloat16:
        return 2;
    case Scalar::Int32:
    case Scalar::UInt32:
    case Scalar::Float:
        return 4;
    case Scalar::Int64:
    case Scalar::UInt64:
    case Scalar::Double:
        return 8;
    }
    llvm_unreachable("unknown scalar");
}

bool isFloating(Scalar scalar) {
    return llvm::is_contained({Scalar::Float16, Scalar::BFloat16, Scalar::Float, Scalar::Double}, scalar);
}

bool isSignedInteger(Scalar scalar) {
    return llvm::is_contained({Scalar::Int8, Scalar::Int16, Scalar::Int32, Scalar::Int64}, scalar);
}

llvm::StringRef nameOf(Scalar scalar) {
    constexpr std::array kNames{"bool",  "int8",   "uint8", "int16", "uint16", "float16", "bfloat16",
                                "int32", "uint32", "float", "int64", "uint64", "double"};
    return kNames[static_cast<unsigned>(scalar)];
}

namespace {

constexpr std::uint64_t kPointerBytes = 8;
constexpr std::uint64_t kMatrixAlignment = 64;
/// A uniform short vector is padded to a power of two, and to at least this many elements.
constexpr std::uint64_t kLeastStoredElements = 4;

std::string qualifiersOf(const Type &type) {
    std::string text = type.isConst ? "const " : "";
    if (type.isSoa())
        return text + "soa<" + std::to_string(type.soaWidth) + "> ";
    if (type.variability != Variability::Unbound)
        text += type.isUniform() ? "uniform " : "varying ";
    return text;
}

std::string nameOrAnonymous(const std::string &name, llvm::StringRef keyword) {
    return name.empty() ? ("unnamed " + keyword).str() : name;
}

/// The type around `inner`, which is what C calls its declarator.
std::string spell(const Type &type, const std::string &inner) {
    auto leaf = [&](const std::string &name) {
        return inner.empty() || inner.front() == '[' ? name + inner : name + " " + inner;
    };
    auto indirect = [&](const std::string &text) {
        bool needsParentheses = type.element->kind == Type::Array || type.element->kind == Type::Function;
        return spell(*type.element, needsParentheses ? "(" + text + ")" : text);
    };
    switch (type.kind) {
    case Type::Error:
        return leaf("<error>");
    case Type::Void:
        return leaf(type.isConst ? "const void" : "void");
    case Type::Number:
        return leaf(qualifiersOf(type) + nameOf(type.scalar).str());
    case Type::Enum:
        return leaf(qualifiersOf(type) + nameOrAnonymous(type.enumDecl->name, "enum"));
    case Type::Struct:
        return leaf(qualifiersOf(type) + nameOrAnonymous(type.structDecl->name, "struct"));
    case Type::Vector:
        return leaf(llvm::formatv("{0}{1}<{2}>", qualifiersOf(type), nameOf(type.scalar), type.count));
    case Type::Matrix: {
        constexpr std::array kUses{"matrix_a", "matrix_b", "matrix_acc"};
        return leaf(llvm::formatv("{0}matrix<{1}, {2}, {3}, {4}>", type.isConst ? "const " : "", nameOf(type.scalar),
                                  type.rows, type.columns, kUses[static_cast<unsigned>(type.use)]));
    }
    case Type::Pointer:
        return indirect(llvm::StringRef("*" + qualifiersOf(type) + inner).rtrim().str());
    case Type::Reference:
        return indirect("&" + inner);
    case Type::Array:
        return spell(*type.element, inner + "[" + (type.count ? std::to_string(type.count) : "") + "]");
    case Type::Function: {
        auto parameters = llvm::map_range(type.parameters, [](const Type *parameter) { return parameter->str(); });
        std::string prefix = std::string(type.isTask ? "task " : "") + (type.isUnmasked ? "unmasked " : "");
        return prefix + spell(*type.element, inner + "(" + llvm::join(parameters, ", ") + ")");
    }
    }
    llvm_unreachable("unknown kind of type");
}

auto identityOf(const Type &type) {
    return std::tie(type.kind, type.variability, type.isConst, type.soaWidth, type.scalar, type.element, type.count,
                    type.structDecl, type.enumDecl, type.parameters, type.isUnmasked, type.isTask, type.usesCAbi,
                    type.rows, type.columns, type.use);
}

struct HashType {
    std::size_t operator()(const Type &type) const {
        return llvm::hash_combine(type.kind, type.variability, type.isConst, type.scalar, type.element, type.count,
                                  type.structDecl, type.enumDecl, llvm::ArrayRef(type.parameters));
    }
};

struct SameType {
    bool operator()(const Type &a, const Type &b) const { return identityOf(a) == identityOf(b); }
};

struct StructLayout {
    std::vector<std::uint64_t> offsets;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
};

/// Sizes saturate, so that the checker can refuse a type that is too large.
std::uint64_t alignSaturating(std::uint64_t size, std::uint64_t alignment) {
    return llvm::SaturatingAdd(size, (0 - size) & (alignment - 1));
}

} // namespace

std::string Type::str() const {
    return spell(*this, "");
}

struct TypeTable::State {
    unsigned width = 0;
    std::unordered_set<Type, HashType, SameType> types;
    llvm::DenseMap<const Type *, std::unique_ptr<StructLayout>> layouts;

    /// How many values of a simple type lie side by side.
    std::uint64_t lanesOf(const Type *type) const {
        return type->isSoa() ? type->soaWidth : type->isVarying() ? width : 1;
    }

    const StructLayout &layoutOf(TypeTable &table, const Type *type) {
        if (auto found = layouts.find(type); found != layouts.end())
            return *found->second;
        assert(type->structDecl->isComplete && "the layout of an incomplete struct");
        auto layout = std::make_unique<StructLayout>();
        layout->alignment = std::max(1u, type->structDecl->alignment);
        for (unsigned index = 0; index < type->structDecl->fields.size(); ++index) {
            const Type *field = table.fieldType(type, index);
            std::uint64_t alignment = type->structDecl->fields[index].isPacked ? 1 : table.alignmentOf(field);
            layout->alignment = std::max(layout->alignment, alignment);
            layout->offsets.push_back(alignSaturating(layout->size, alignment));
            layout->size = llvm::SaturatingAdd(layout->offsets.back(), table.sizeOf(field));
        }
        layout->size = alignSaturating(std::max<std::uint64_t>(layout->size, 1), layout->alignment);
        return *(layouts[type] = std::move(layout));
    }
};

TypeTable::TypeTable(const Target &target) : state(std::make_unique<State>()) {
    state->width = target.width;
}

TypeTable::~TypeTable() = default;

const Type *TypeTable::intern(const Type &type) {
    return &*state->types.insert(type).first;
}

const Type *TypeTable::error() {
    return intern({.kind = Type::Error});
}

const Type *TypeTable::voidType() {
    return intern({.kind = Type::Void});
}

const Type *TypeTable::number(Scalar scalar, Variability variability) {
    return intern({.kind = Type::Number, .variability = variability, .scalar = scalar});
}

const Type *TypeTable::pointerTo(const Type *pointee, Variability variability) {
    return intern({.kind = Type::Pointer, .variability = variability, .element = pointee});
}

const Type *TypeTable::referenceTo(const Type *referent) {
    return intern({.kind = Type::Reference, .element = referent});
}

const Type *TypeTable::arrayOf(const Type *element, std::uint64_t count) {
    return intern({.kind = Type::Array,
                   .variability = element->variability,
                   .isConst = element->isConst,
                   .soaWidth = element->soaWidth,
                   .element = element,
                   .count = count});
}

const Type *TypeTable::vectorOf(const Type *element, std::uint64_t count) {
    return intern({.kind = Type::Vector,
                   .variability = element->variability,
                   .isConst = element->isConst,
                   .soaWidth = element->soaWidth,
                   .scalar = element->scalar,
                   .element = element,
                   .count = count});
}

const Type *TypeTable::withVariability(const Type *type, Variability variability, unsigned soaWidth) {
    if (variability != Variability::Soa)
        soaWidth = 0;
    if (type->variability == variability && type->soaWidth == soaWidth)
        return type;
    switch (type->kind) {
    case Type::Array:
        return arrayOf(withVariability(type->element, variability, soaWidth), type->count);
    case Type::Vector:
        return vectorOf(withVariability(type->element, variability, soaWidth), type->count);
    case Type::Number:
    case Type::Enum:
    case Type::Pointer:
    case Type::Struct: {
        Type changed = *type;
        changed.variability = variability;
        changed.soaWidth = soaWidth;
        return intern(changed);
    }
    default:
        return type;
    }
}

const Type *TypeTable::withConst(const Type *type, bool isConst) {
    if (type->isConst == isConst)
        return type;
    switch (type->kind) {
    case Type::Array:
        return arrayOf(withConst(type->element, isConst), type->count);
    case Type::Vector:
        return vectorOf(withConst(type->element, isConst), type->count);
    case Type::Error:
    case Type::Reference:
    case Type::Function:
        return type;
    default: {
        Type changed = *type;
        changed.isConst = isConst;
        return intern(changed);
    }
    }
}

const Type *TypeTable::fieldType(const Type *structType, unsigned index) {
    const Type *type = structType->structDecl->fields[index].type;
    if (type->variability == Variability::Unbound)
        type = withVariability(type, structType->variability, structType->soaWidth);
    return structType->isConst ? withConst(type, true) : type;
}

std::uint64_t TypeTable::sizeOf(const Type *type) {
    switch (type->kind) {
    case Type::Number:
    case Type::Enum:
        return bytesOf(type->scalar) * state->lanesOf(type);
    case Type::Pointer:
    case Type::Reference:
        return kPointerBytes * state->lanesOf(type);
    case Type::Vector:
        if (type->isUniform())
            return std::max(llvm::PowerOf2Ceil(type->count), kLeastStoredElements) * sizeOf(type->element);
        [[fallthrough]];
    case Type::Array:
        return llvm::SaturatingMultiply(type->count, sizeOf(type->element));
    case Type::Struct:
        return state->layoutOf(*this, type).size;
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
        return state->layoutOf(*this, type).alignment;
    case Type::Matrix:
        return kMatrixAlignment;
    default:
        return type->isSoa() ? sizeOf(type) / type->soaWidth : sizeOf(type);
    }
}

std::uint64_t TypeTable::offsetOf(const Type *structType, unsigned index) {
    return state->layoutOf(*this, structType).offsets[index];
}

} // namespace weft
