// The known-mask analysis.
#include "opt/analysis/known_masks.h"
#include "opt/ir/masks.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/SourceMgr.h>

namespace weft::analysis {
namespace {

constexpr unsigned kWidth = 2;

bool describes(const MaskFacts &facts, std::uint64_t bits) {
    const std::uint64_t off = ~bits & 3;
    return (facts.lanesOn() & off) == 0 && (facts.lanesOff() & bits) == 0 && (!facts.anyOn() || bits != 0) &&
           (!facts.anyOff() || off != 0);
}

TEST(MaskFacts, OperationsHoldForEveryMaskDescribed) {
    std::vector<MaskFacts> all{MaskFacts::unknown(kWidth), MaskFacts::someOn(kWidth), ~MaskFacts::someOn(kWidth)};
    for (std::uint64_t first = 0; first < 4; ++first)
        for (std::uint64_t second = 0; second <= first; ++second)
            all.push_back(MaskFacts::constant(kWidth, first).join(MaskFacts::constant(kWidth, second)));
    for (const MaskFacts &left : all) {
        for (const MaskFacts &right : all) {
            for (std::uint64_t pair = 0; pair < 16; ++pair) {
                const std::uint64_t a = pair & 3;
                const std::uint64_t b = pair >> 2;
                if (!describes(left, a) || !describes(right, b))
                    continue;
                EXPECT_TRUE(describes(~left, ~a & 3) && describes(left & right, a & b) &&
                            describes(left | right, a | b));
                EXPECT_TRUE(describes(left.join(right), a) && describes(left.join(right), b));
                EXPECT_TRUE(a != b || describes(left.meet(right), a));
            }
        }
    }
}

TEST(MaskFacts, KeepWhatIsKnown) {
    const MaskFacts on = MaskFacts::constant(64, ~std::uint64_t(0));
    EXPECT_TRUE(on.allOn() && (~on).allOff() && (on | MaskFacts::unknown(64)).allOn());
    EXPECT_TRUE((on & MaskFacts::someOn(64)).anyOn());
    EXPECT_FALSE((MaskFacts::someOn(64) & MaskFacts::someOn(64)).anyOn());
}

class KnownMask : public testing::Test {
protected:
    llvm::Value *value(llvm::StringRef name) const { return function->getValueSymbolTable()->lookup(name); }
    MaskFacts factsIn(llvm::StringRef block, llvm::StringRef mask) const {
        return known.factsOf(value(mask), llvm::cast<llvm::BasicBlock>(value(block))->back());
    }

    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(R"(
        declare <4 x i1> @__ispc_first_lanes(i32)
        define void @f(<4 x i1> %m, <4 x i1> %c, <4 x i1> %d, i32 %n) {
        entry:
          %then = select <4 x i1> %m, <4 x i1> %c, <4 x i1> zeroinitializer
          %notC = xor <4 x i1> %c, splat (i1 true)
          %else = and <4 x i1> %m, %notC
          %both = or <4 x i1> %then, %else
          %tail = call <4 x i1> @__ispc_first_lanes(i32 %n)
          %three = call <4 x i1> @__ispc_first_lanes(i32 3)
          %thenBits = bitcast <4 x i1> %then to i4
          %all = icmp eq i4 %thenBits, -1
          br i1 %all, label %whole, label %partial
        whole:
          br label %loop
        partial:
          br label %loop
        loop:
          %shrinking = phi <4 x i1> [ %then, %whole ], [ %m, %partial ], [ %fewer, %body ]
          %growing = phi <4 x i1> [ %then, %whole ], [ %m, %partial ], [ %more, %body ]
          %fewer = and <4 x i1> %shrinking, %d
          %more = or <4 x i1> %growing, %d
          %bits = bitcast <4 x i1> %fewer to i4
          %none = icmp eq i4 %bits, 0
          br i1 %none, label %done, label %body
        body:
          br label %loop
        done:
          ret void
        })",
                                                                     error, context);
    llvm::Function *function = module->getFunction("f");
    llvm::DominatorTree dominators{*function};
    KnownMasks known{*function, dominators};
};

TEST_F(KnownMask, UsesDominatingTests) {
    EXPECT_TRUE(factsIn("whole", "m").allOn());
    EXPECT_TRUE(factsIn("whole", "else").allOff());
    EXPECT_TRUE(factsIn("partial", "then").anyOff());
    EXPECT_FALSE(factsIn("partial", "m").anyOff());
    EXPECT_FALSE(factsIn("loop", "m").anyOn());
    EXPECT_TRUE(factsIn("body", "shrinking").anyOn());
    EXPECT_TRUE(factsIn("done", "fewer").allOff());
    EXPECT_FALSE(factsIn("done", "shrinking").allOff());
}

TEST_F(KnownMask, RelatesTheSidesOfABranch) {
    EXPECT_TRUE(known.isSubset(value("then"), value("m")));
    EXPECT_FALSE(known.isSubset(value("m"), value("then")));
    EXPECT_TRUE(known.areDisjoint(value("then"), value("else")));
    EXPECT_FALSE(known.areDisjoint(value("then"), value("d")));
    EXPECT_TRUE(known.isSubset(value("both"), value("m")));
    EXPECT_TRUE(known.isSubset(value("m"), value("both")));
}

TEST_F(KnownMask, ReasonsAboutLoopsByInduction) {
    EXPECT_TRUE(known.isSubset(value("fewer"), value("m")));
    EXPECT_TRUE(known.isSubset(value("shrinking"), value("growing")));
    EXPECT_TRUE(known.isSubset(value("then"), value("growing")));
    EXPECT_FALSE(known.isSubset(value("growing"), value("m")));
    EXPECT_FALSE(known.isSubset(value("shrinking"), value("fewer")));
}

TEST_F(KnownMask, FindsPrefixes) {
    EXPECT_EQ(prefixLength(value("tail")), value("n"));
    EXPECT_EQ(factsIn("entry", "tail").lanesOn(), 1U);
    EXPECT_EQ(factsIn("entry", "three").lanesOff(), 8U);
}

} // namespace
} // namespace weft::analysis
