// Programs check only the library functions that they call, so this checks them all.
#include "frontend/check/check.h"
#include "stdlib/embedded.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

void expectValidLibrary(llvm::StringRef targetName, const Settings &settings) {
    std::string messages;
    llvm::raw_string_ostream out(messages);
    std::unique_ptr<Program> program;
    {
        Diagnostics diagnostics({}, out);
        syntax::Library library(true, diagnostics);
        for (const EmbeddedFile &file : embeddedFiles())
            if (llvm::StringRef path = file.path; path.consume_front("optional/") && path.consume_back(".ispc"))
                library.enable(path);
        program = checkLibrary(library, llvm::cantFail(findTarget(targetName)), settings, diagnostics);
    }
    ASSERT_EQ(messages, "") << targetName.str();
    ASSERT_NE(program, nullptr);
    EXPECT_GT(program->functions.size(), 1000u);
    for (const Function *function : program->functions)
        EXPECT_TRUE(function->body || function->linkage == Function::ExternC) << function->name << " has no body";
}

TEST(LibraryCheck, EveryBodyIsValidOnEveryKindOfTarget) {
    for (llvm::StringRef target : {"sse2-i32x4", "sse4.2-i8x16", "avx1-i64x4", "avx2-i32x8", "avx2vnni-i32x16",
                                   "avx512skx-x64", "avx512icl-x4", "avx512spr-x16", "avx512gnr-x32"})
        expectValidLibrary(target, {});
}

TEST(LibraryCheck, EveryBodyIsValidUnderEachOption) {
    expectValidLibrary("avx2-i32x8", {.mathLibrary = MathLibrary::Fast, .fastMath = FastMath::Aggressive});
    expectValidLibrary("avx2-i32x8", {.mathLibrary = MathLibrary::System, .fusedMultiplyAdd = false});
    expectValidLibrary("avx512skx-x16", {.fusedMultiplyAdd = false, .reproducible = true});
    expectValidLibrary("avx2-i32x8", {.addressing64 = true});
}

} // namespace
} // namespace weft
