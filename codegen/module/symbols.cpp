#include "codegen/module/symbols.h"

#include "target/target.h"

namespace weft {
namespace {

llvm::StringRef scalarCode(Scalar scalar) {
    // In the order of `Scalar`.
    static constexpr llvm::StringLiteral kCodes[] = {"b", "t", "T", "s", "S", "h", "H", "i", "u", "f", "I", "U", "d"};
    return kCodes[static_cast<unsigned>(scalar)];
}

void writeVariability(llvm::raw_ostream &out, const Type *type) {
    if (type->isSoa())
        out << "soa" << type->soaWidth;
    else
        out << (type->isUniform() ? "un" : "vy");
}

void writeType(llvm::raw_ostream &out, const Type *type);

void writeParameters(llvm::raw_ostream &out, const Type *function) {
    out << "___" << (function->isUnmasked ? "UM_" : "");
    for (const Type *parameter : function->parameters)
        writeType(out, parameter);
}

// Brackets are spelt by their character codes: _3C_ and _3E_ are angle brackets, _5B_ and _5D_ square ones.
void writeType(llvm::raw_ostream &out, const Type *type) {
    switch (type->kind) {
    case Type::Error:
    case Type::Void:
        out << (type->isConst ? "Cunv" : "unv");
        break;
    case Type::Number:
        writeVariability(out << (type->isConst ? "C" : ""), type);
        out << scalarCode(type->scalar);
        break;
    case Type::Enum:
        writeVariability(out << (type->isConst ? "C" : ""), type);
        out << "enum_5B_" << type->enumDecl->name << "_5D_";
        break;
    case Type::Pointer:
        writeVariability(out, type);
        writeType(out << "_3C_", type->element);
        out << "_3E_";
        break;
    case Type::Reference:
        writeType(out << "REF", type->element);
        break;
    case Type::Array:
        writeType(out, type->element);
        out << "_5B_" << type->count << "_5D_";
        break;
    case Type::Vector:
        writeType(out, type->element);
        out << "_3C_" << type->count << "_3E_";
        break;
    case Type::Struct:
        writeVariability(out << "s_5B_" << (type->isConst ? "_c_" : ""), type);
        out << type->structDecl->name << "_5D_";
        break;
    case Type::Function:
        writeParameters(out, type);
        break;
    case Type::Matrix:
        out << (type->isConst ? "C" : "") << "m_3C_" << scalarCode(type->scalar) << type->rows << 'x' << type->columns
            << "abc"[static_cast<unsigned>(type->use)] << "_3E_";
        break;
    }
}

/// ISPC pads a uniform short vector by the width of the mask's lanes, and weft always as ISPC does for 32 bits.
bool padsShortVectorsAlike(const Target &target) {
    return target.maskBits == 1 ? target.width <= 16 : target.maskBits == 32;
}

bool hasOwnConvention(const Type *function, const Target &target);

/// Whether weft and ISPC disagree on what a pointer to `type` is or reaches. A struct is not looked into, since the
/// name must be the same in a file that only declares it.
bool differsInMemory(const Type *type, const Target &target) {
    if (type->kind == Type::Function)
        return hasOwnConvention(type, target);
    if (type->isSoa())
        return true;
    if (type->kind == Type::Vector && type->isUniform())
        return !padsShortVectorsAlike(target);
    return type->element && differsInMemory(type->element, target);
}

/// Whether weft and ISPC call a function of this type differently. A task's arguments lie in a block whose layout each
/// compiler chooses.
bool hasOwnConvention(const Type *function, const Target &target) {
    const auto differs = [&](const Type *type) {
        if (type->kind == Type::Pointer || type->kind == Type::Reference)
            return differsInMemory(type->element, target);
        return type->kind == Type::Struct || type->kind == Type::Vector;
    };
    return function->isTask || differs(function->element) || llvm::any_of(function->parameters, differs);
}

} // namespace

std::string maskedSymbol(const Function &function, const Target &target) {
    if (function.isUnmangled && function.linkage != Function::Export)
        return function.name;
    std::string name = function.name;
    llvm::raw_string_ostream out(name);
    if (!function.templateArguments.empty())
        out << "___" << function.templateArguments;
    writeParameters(out, function.type);
    if (hasOwnConvention(function.type, target))
        out << "_weft";
    return name;
}

std::string cSymbol(const Function &function) {
    return (function.isRegcall ? "__regcall3__" : "") + function.name;
}

bool isVisibleToOtherFiles(const Function &function) {
    return function.linkage != Function::Static && !function.isFromLibrary && !function.isImplicitInstance;
}

bool mayRepeat(const Function &function) {
    return !function.templateArguments.empty() ||
           (function.linkage == Function::Public && function.inlining == Function::Always);
}

} // namespace weft
