// What an editor gets from the front end: checking after syntax errors, and the meaning of each name.
#include "frontend/frontend.h"

#include <clang/Basic/SourceManager.h>
#include <gtest/gtest.h>

namespace weft {
namespace {

class Analysed {
public:
    explicit Analysed(llvm::StringRef text)
        : analysis(analyseForEditor({llvm::MemoryBufferRef(text, "edited.ispc")}, target, {}, diagnostics, index)) {}

    /// The lines that have an error.
    std::vector<unsigned> errorLines() const {
        std::vector<unsigned> lines;
        for (llvm::StringRef line : llvm::split(messages, '\n'))
            if (line.contains(": error: ") && line.consume_front("edited.ispc:"))
                line.consumeInteger(10, lines.emplace_back());
        return lines;
    }

    unsigned lineOf(SourceLocation location) const { return diagnostics.sources().getPresumedLineNumber(location); }

    /// The last entry for `name` on a line.
    const Occurrence &at(unsigned line, llvm::StringRef name) const {
        static const Occurrence kMissing;
        for (const Occurrence &occurrence : llvm::reverse(index.occurrences))
            if (occurrence.name == name && lineOf(occurrence.location) == line)
                return occurrence;
        ADD_FAILURE() << "no '" << name.str() << "' on line " << line;
        return kMissing;
    }

    /// Such as "2: uniform int32": the line of the declaration, and the type.
    std::string meaning(unsigned line, llvm::StringRef name) const {
        const Occurrence &occurrence = at(line, name);
        return occurrence.type ? std::to_string(lineOf(occurrence.declaration)) + ": " + occurrence.type->str() : "";
    }

    std::string messages;
    llvm::raw_string_ostream out{messages};
    Target target = llvm::cantFail(findTarget("avx2-i32x8"));
    Diagnostics diagnostics{{}, out};
    SourceIndex index;
    Analysis analysis;
};

TEST(SourceIndex, EachUseKnowsItsDeclarationAndType) {
    const Analysed file(R"(enum Kind { Solid, Glass = 7 };
        struct Ray { float x; };
        typedef Ray Beam;
        const uniform int limit = 4;
        float twice(float value);
        float twice(float x) { return 2 * x; }
        uniform float twice(uniform float x) { return 2 * x; }
        float use(uniform Beam beam) {
            float table[limit] = {Glass};
            return twice(table[0]) +
                   twice(beam.x) + sqrt(table[1]);
        })");
    EXPECT_EQ(file.messages, "");
    EXPECT_EQ(file.meaning(3, "Ray"), "2: Ray");
    EXPECT_EQ(file.meaning(8, "Beam"), "3: Ray");
    EXPECT_EQ(file.meaning(9, "limit"), "4: const uniform int32");
    EXPECT_EQ(file.meaning(9, "Glass"), "1: uniform Kind");
    EXPECT_EQ(file.at(9, "Glass").value->lanes.front(), 7U);
    EXPECT_EQ(file.meaning(10, "table"), "9: varying float[4]");
    EXPECT_EQ(file.meaning(10, "twice"), "5: varying float (varying float)");
    EXPECT_EQ(file.lineOf(file.at(10, "twice").definition), 6U);
    EXPECT_EQ(file.meaning(11, "twice"), "7: uniform float (uniform float)");
    EXPECT_EQ(file.meaning(11, "x"), "2: uniform float");
    EXPECT_EQ(file.at(11, "beam").kind, Occurrence::Parameter);
    EXPECT_TRUE(file.diagnostics.sources().getBufferName(file.at(11, "sqrt").declaration).starts_with("<weft>/"));
    EXPECT_TRUE(file.at(9, "table").isDeclaration);
    EXPECT_EQ(file.lineOf(file.at(9, "table").scopeEnd), 12U);
}

TEST(SourceIndex, ATemplateThatIsNeverUsedIsIndexedWithoutErrors) {
    const Analysed file(R"(uniform int scale;
        template <typename T, int N> T times(T x) {
            T result = x * scale * N + declaredLater;
            return result;
        })");
    EXPECT_EQ(file.messages, "");
    EXPECT_EQ(file.meaning(3, "scale"), "1: uniform int32");
    EXPECT_EQ(file.meaning(3, "N"), "2: <error>");
    EXPECT_EQ(file.meaning(4, "result"), "3: <error>");
}

TEST(SourceIndex, ASyntaxErrorGivesOneMessageAndCheckingGoesOn) {
    const Analysed file(R"(struct Pair { int first; int 2 second; };
        uniform int broken = 1 +;
        float halve(float x y) { return x / 2; }
        float use(Pair pair) {
            float sum = (pair.first + ;
            int a b, c;
            Pair other = {1, 2};
            sum += halve(pair.second) + broken + a + c;
            return sum + missing;
        })");
    EXPECT_EQ(file.errorLines(), (std::vector<unsigned>{1, 2, 3, 5, 6, 9})) << file.messages;
    EXPECT_EQ(file.meaning(9, "sum"), "5: varying float");
    EXPECT_EQ(file.meaning(8, "broken"), "2: uniform int32");
}

TEST(SourceIndex, WhatTheParserRefusesIsSafeToCheck) {
    const Analysed file(R"(struct Pair { int first; };
        uniform soa<4> Pair blocks[2];
        int notAFunction { return 1; }
        void tasks(int count) { launch count; })");
    EXPECT_EQ(file.errorLines(), (std::vector<unsigned>{2, 3, 4})) << file.messages;
}

TEST(SourceIndex, TheFunctionAtTheEndOfAnUnfinishedFileIsKept) {
    const Analysed file(R"(struct Pair { int first; };
        void unfinished(uniform Pair *uniform pair) {
            if (pair) {
                pair->fir;)");
    EXPECT_EQ(file.errorLines(), (std::vector<unsigned>{4, 4})) << file.messages;
    ASSERT_EQ(file.index.memberAccesses.size(), 1U);
    EXPECT_EQ(file.index.memberAccesses.front().type->str(), "uniform Pair");
    ASSERT_EQ(file.analysis.program->functions.size(), 1U);
    EXPECT_NE(file.analysis.program->functions.front()->body, nullptr);
}

} // namespace
} // namespace weft
