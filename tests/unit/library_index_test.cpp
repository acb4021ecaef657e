// The outline that indexes the library without parsing it.
#include "frontend/syntax/library.h"
#include "frontend/syntax/outline.h"

#include <gtest/gtest.h>

namespace weft::syntax {
namespace {

/// Each declaration's names, with a letter for their kind, and a `|` after it.
std::string outline(llvm::StringRef text) {
    llvm::BumpPtrAllocator arena;
    std::string result;
    while (!text.empty()) {
        for (const auto &[name, kind] : takeOutline(text, arena).names)
            result += name.str() + ":" + "?vfts"[static_cast<int>(kind)] + " ";
        result += "|";
    }
    return result;
}

TEST(LibraryIndex, FindsFunctions) {
    EXPECT_EQ(outline("int f(int a = g(1)) { if (a) { h(\"}\"); } /* } */ } void k();"), "f:f |k:f |");
    EXPECT_EQ(outline("template <typename T, int N> __like(T, U)<N> f(T<N> x) {}"), "f:f |");
    EXPECT_EQ(outline("__attribute__((symbol(\"g\"))) extern \"C\" S *f(); S operator<<(S a, S b) {}"),
              "f:f |operator<<:f |");
}

TEST(LibraryIndex, FindsTypesAndValues) {
    EXPECT_EQ(outline("struct S { int a; } s; typedef S T[2], (*F)(int b);"), "S:t s:v |T:t F:t |");
    EXPECT_EQ(outline("enum E { A = f(1, X), B, }; __types Set = int, Other;"), "E:t A:v B:v |Set:s |");
    EXPECT_EQ(outline("const int a[N] = {1, M}, b = N < 2;"), "a:v b:v |");
}

bool declares(const Declaration &declaration, llvm::StringRef name) {
    const BaseType &base = declaration.specifiers.base;
    if (base.structSpecifier && base.structSpecifier->name.text == name)
        return true;
    const auto hasName = [&](const auto &each) { return each.name.text == name; };
    if (base.enumSpecifier && (hasName(*base.enumSpecifier) || llvm::any_of(base.enumSpecifier->enumerators, hasName)))
        return true;
    return llvm::any_of(declaration.declarators, hasName);
}

TEST(LibraryIndex, AgreesWithTheParser) {
    Diagnostics diagnostics({}, llvm::errs());
    Library library(/*withStandardParts=*/true, diagnostics);
    EXPECT_FALSE(llvm::is_contained(library.names(), "amx_tile_zero"));
    ASSERT_TRUE(library.enable("amx") && library.enable("matrix"));
    EXPECT_TRUE(llvm::is_contained(library.names(), "amx_tile_zero"));
    for (const llvm::StringRef name : library.names()) {
        EXPECT_FALSE(library.lookup(name).empty()) << name.str();
        for (const Declaration *declaration : library.lookup(name))
            EXPECT_TRUE(declares(*declaration, name)) << name.str();
    }
    EXPECT_FALSE(diagnostics.hasErrors());
}

} // namespace
} // namespace weft::syntax
