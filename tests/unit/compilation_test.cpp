// A compilation as a library: files in memory, messages as data, stages one at a time, and failures that it survives.
#include "compiler/compilation.h"
#include "compiler/threads.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <thread>

namespace weft {
namespace {

Invocation invocationOf(const std::string &text) {
    Invocation invocation{.inputs = {"nowhere/main.ispc"}, .targets = {llvm::cantFail(findTarget("avx2-i32x8"))}};
    invocation.filesInMemory["nowhere/main.ispc"] = text;
    return invocation;
}

std::string describe(const Span &span) {
    return llvm::formatv("{0} {1}:{2}-{3}:{4}", span.file, span.line, span.column, span.endLine, span.endColumn);
}

std::string assemblyOf(Invocation invocation) {
    invocation.output = "main.s";
    invocation.outputKind = OutputKind::Assembly;
    Compilation compilation(std::move(invocation));
    return compilation.run() ? compilation.outputs().front().contents.str().str() : "";
}

TEST(Compilation, IncludesFilesInMemory) {
    Invocation invocation = invocationOf("#include \"a.isph\"\n#include \"../nowhere/a.isph\"\n");
    invocation.filesInMemory["nowhere/a.isph"] = "#pragma once\nexport uniform int seven() { return 7; }";
    invocation.header = "main.h";
    Compilation compilation(invocation);
    ASSERT_TRUE(compilation.run());
    ASSERT_EQ(compilation.outputs().size(), 1U);
    EXPECT_TRUE(compilation.outputs().front().contents.str().contains("int32_t seven("));
    EXPECT_EQ(compilation.filesRead()[1], "nowhere/a.isph");
}

TEST(Compilation, GivesMessagesAsData) {
    Invocation invocation = invocationOf("\n#include \"a.isph\"\n");
    invocation.filesInMemory["nowhere/a.isph"] = "#line 90\nint first = 1;\nint first = 2;\nint f() { return frist; }";
    Compilation compilation(invocation);
    ASSERT_FALSE(compilation.run());
    ASSERT_EQ(compilation.messages().size(), 2U);

    const Message &twice = compilation.messages()[0];
    EXPECT_EQ(twice.severity, Severity::Error);
    EXPECT_EQ(describe(twice.caret), "nowhere/a.isph 3:5-3:10");
    ASSERT_EQ(twice.includedFrom.size(), 1U);
    EXPECT_EQ(twice.includedFrom[0].line, 2U);
    ASSERT_EQ(twice.notes.size(), 1U);
    EXPECT_EQ(describe(twice.notes[0].caret), "nowhere/a.isph 2:5-2:10");
    EXPECT_NE(twice.rendered.find("a.isph:91:5: error: " + twice.text), std::string::npos);

    const Message &misspelt = compilation.messages()[1];
    ASSERT_EQ(misspelt.fixes.size(), 1U);
    EXPECT_EQ(describe(misspelt.fixes[0].span), "nowhere/a.isph 4:18-4:23");
    EXPECT_EQ(misspelt.fixes[0].replacement, "first");
}

TEST(Compilation, RunsOneStageAtATime) {
    Compilation compilation(invocationOf("export void f(uniform float a[], uniform int at[]) {\n"
                                         "    a[programIndex] = a[at[programIndex]];\n}"));
    ASSERT_TRUE(compilation.runThrough(Stage::Check));
    EXPECT_EQ(compilation.variant()->analyses.front().program->functions.front()->name, "f");
    EXPECT_EQ(compilation.variant()->module, nullptr);
    EXPECT_TRUE(compilation.messages().empty());

    ASSERT_TRUE(compilation.runThrough(Stage::Optimise));
    ASSERT_EQ(compilation.messages().size(), 1U);
    EXPECT_EQ(compilation.messages()[0].severity, Severity::Performance);
    EXPECT_EQ(compilation.messages()[0].caret.line, 2U);
    EXPECT_TRUE(compilation.variant()->output.empty());
}

TEST(Compilation, SharesNothingWithOthers) {
    const Invocation att = invocationOf("export uniform double f(uniform double x) { return x * pow(1.1d, 0.3d); }");
    Invocation intel = att;
    intel.intelSyntax = true;
    const std::string expected = assemblyOf(att);
    std::thread other([&] {
        for (int round = 0; round < 5; ++round)
            EXPECT_NE(assemblyOf(intel).find(".intel_syntax noprefix"), std::string::npos);
    });
    std::fesetround(FE_UPWARD);
    for (int round = 0; round < 5; ++round)
        EXPECT_EQ(assemblyOf(att), expected);
    std::fesetround(FE_TONEAREST);
    other.join();
    EXPECT_NE(expected.find("%xmm0"), std::string::npos);
}

TEST(Compilation, GivesTheSameBytesWithUsedMachines) {
    Invocation plain = invocationOf("export void f(uniform double a[]) { a[programIndex] = 3 * a[programIndex] + 1; }");
    plain.output = "main.o";
    std::vector<Invocation> invocations(7, plain);
    invocations[1].settings.fusedMultiplyAdd = false;
    invocations[2].settings.functionSections = true;
    invocations[3].settings.optLevel = 0;
    invocations[4].largeCodeModel = true;
    invocations[5].targets = {llvm::cantFail(findTarget("avx2-i32x8", "-fma"))};
    const auto machines = std::make_shared<MachineCache>();
    for (const Invocation &invocation : invocations) {
        Compilation alone(invocation), following(invocation, machines);
        ASSERT_TRUE(alone.run() && following.run());
        EXPECT_TRUE(alone.outputs().front().contents == following.outputs().front().contents)
            << &invocation - invocations.data();
    }
}

TEST(Threads, SurviveFatalErrors) {
    surviveFatalErrors();
    const auto fatal = runOnThreads(2, [] { llvm::reportFatalInternalError("no such instruction"); });
    ASSERT_TRUE(fatal);
    EXPECT_TRUE(llvm::StringRef(fatal->text).ends_with("no such instruction"));
    const auto full = runOnThreads(1, [] { llvm::report_bad_alloc_error("vector"); });
    ASSERT_TRUE(full);
    EXPECT_EQ(full->rendered, "weft: error: out of memory\n");
    EXPECT_FALSE(runOnThreads(1, [] {}));
}

} // namespace
} // namespace weft
