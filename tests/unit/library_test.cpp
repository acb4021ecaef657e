// Checks every body of the library, since a compilation checks only those that it calls.
#include "frontend/check/check.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

std::string messagesOfLibrary(llvm::StringRef targetName, const Settings &settings = {}) {
    std::string messages;
    llvm::raw_string_ostream out(messages);
    Diagnostics diagnostics({}, out);
    syntax::Library library(/*withStandardParts=*/true, diagnostics);
    EXPECT_TRUE(library.enable("short_vec"));
    EXPECT_NE(checkLibrary(library, llvm::cantFail(findTarget(targetName)), settings, diagnostics), nullptr);
    return messages;
}

TEST(Library, HasNoErrorForAnyInstructionSet) {
    for (const char *target : {"sse2-i32x4", "avx2-i8x32", "avx512skx-x64"})
        EXPECT_EQ(messagesOfLibrary(target), "") << target;
}

TEST(Library, HasNoErrorWithAnyMathLibrary) {
    for (const MathLibrary choice : {MathLibrary::Fast, MathLibrary::System})
        EXPECT_EQ(messagesOfLibrary("avx2-i32x8", {.mathLibrary = choice}), "");
}

} // namespace
} // namespace weft
