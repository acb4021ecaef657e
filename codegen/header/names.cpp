#include "codegen/header/names.h"

#include "codegen/header.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace weft {

std::string nameWithLanes(llvm::StringRef name, const Type *type, const Target &target) {
    if (type->isVarying())
        return llvm::formatv("v{0}_varying_{1}", target.width, name);
    return type->isSoa() ? llvm::formatv("{0}_SOA{1}", name, type->soaWidth).str() : name.str();
}

namespace header {
namespace {

/// Names that ISPC code may use but a header cannot: the keywords of C and C++, and what the header itself brings in.
constexpr llvm::StringLiteral kReservedWords =
    "INTMAX_MAX INTMAX_MIN INTPTR_MAX INTPTR_MIN PTRDIFF_MAX PTRDIFF_MIN SIZE_MAX SIZE_WIDTH UINTMAX_MAX UINTPTR_MAX "
    "WCHAR_MAX WCHAR_MIN _Alignas _Alignof _Atomic _Bool _Complex _Float16 _Generic _Noreturn _Static_assert "
    "_Thread_local __asm__ __fp16 __int128 alignas alignof and and_eq asm auto bitand bitor catch char char16_t "
    "char32_t char8_t class co_await co_return co_yield compl concept const_cast consteval constexpr constinit "
    "decltype dynamic_cast explicit float16_storage float16_value friend int16_t int32_t int64_t int8_t linux long "
    "mutable namespace noexcept not not_eq nullptr offsetof operator or or_eq private protected public register "
    "reinterpret_cast requires restrict short static_assert static_cast this thread_local throw try typeid typeof "
    "typeof_unqual uint16_t uint32_t uint64_t uint8_t union unix using virtual volatile wchar_t xor xor_eq";

} // namespace

CNames::CNames(const Program &program, const Target &target) : target(target) {
    reserved.insert_range(llvm::split(kReservedWords, ' '));
    // An instance of a template yields its name to a struct that has it, and to an earlier instance.
    llvm::StringSet<> taken;
    for (const StructDecl &decl : program.structs)
        if (!decl.isInstance())
            taken.insert(decl.name);
    for (const StructDecl &decl : program.structs)
        if (decl.isInstance())
            for (std::string &name = instanceNames[&decl] = decl.name; !taken.insert(name).second;)
                name += '_';
}

std::string CNames::legalName(std::string name, llvm::ArrayRef<StringRef> neighbours) const {
    if (reserved.contains(name))
        do
            name += '_';
        while (llvm::is_contained(neighbours, name));
    return name;
}

std::string CNames::structName(const Type *type) const {
    const StructDecl &decl = *type->structDecl;
    std::string name = decl.isInstance() ? instanceNames.at(&decl) : decl.name;
    if (name.empty()) {
        for (const Field &field : decl.fields)
            name += field.type->str() + " " + field.name + ";";
        name = madeUpName(name);
    }
    return type->isVarying() || type->isSoa() ? nameWithLanes(name, type, target) : legalName(name);
}

std::string CNames::structSpelling(const Type *type) const {
    const StructDecl &decl = *type->structDecl;
    return isHostType(type) && decl.isNamedByTypedef ? decl.name : decl.keyword().str() + " " + structName(type);
}

std::string madeUpName(const std::string &members) {
    return "anonymous_" + llvm::utohexstr(llvm::xxh3_64bits(members), /*LowerCase=*/true);
}

bool isHostType(const Type *type) {
    if (type->kind == Type::Enum)
        return !type->enumDecl->hostHeader.empty() && !type->enumDecl->name.empty();
    return type->kind == Type::Struct && type->isUniform() && !type->structDecl->hostHeader.empty() &&
           !type->structDecl->name.empty();
}

} // namespace header
} // namespace weft
