// Interning and printing of types.
#include "frontend/tree/types.h"

#include "target/target.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringExtras.h>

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

Scalar unsignedOfSize(unsigned bytes) {
    constexpr std::array kUnsigned{Scalar::UInt8, Scalar::UInt16, Scalar::UInt32, Scalar::UInt64};
    return kUnsigned[llvm::Log2_32(bytes)];
}

llvm::StringRef nameOf(Scalar scalar) {
    constexpr std::array kNames{"bool",  "int8",   "uint8", "int16", "uint16", "float16", "bfloat16",
                                "int32", "uint32", "float", "int64", "uint64", "double"};
    return kNames[static_cast<unsigned>(scalar)];
}

bool isSignedBitField(const Type *type) {
    if (type->kind == Type::Enum && !type->enumDecl->hasUnderlyingType)
        return llvm::any_of(type->enumDecl->enumerators, [](const Enumerator &each) { return each.value > INT32_MAX; });
    return isSignedInteger(type->scalar);
}

namespace {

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
        return leaf(qualifiersOf(type) + (type.structDecl->isInstance()
                                              ? type.structDecl->spelling
                                              : nameOrAnonymous(type.structDecl->name, type.structDecl->keyword())));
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

} // namespace

std::string Type::str() const {
    return spell(*this, "");
}

struct TypeTable::Interned {
    std::unordered_set<Type, HashType, SameType> types;
};

TypeTable::TypeTable(const Target &target) : width(target.width), interned(std::make_unique<Interned>()) {}

TypeTable::~TypeTable() = default;

const Type *TypeTable::intern(const Type &type) {
    return &*interned->types.insert(type).first;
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

} // namespace weft
