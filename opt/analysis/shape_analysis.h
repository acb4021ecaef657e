// Finds the lane shape of the integers and pointers in a function.
//
// A shape equals its value in every lane that is not poison. Extensions are pushed down to the operands of arithmetic
// that cannot wrap, so lane 0 of a shape is a sound base even when lane 0 is off and has overflowed. What cannot be
// taken apart becomes a symbol, so every value has a shape.
#pragma once

#include "opt/analysis/ranges.h"
#include "opt/analysis/symbols.h"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::analysis {

/// A test that `lowest <= value <= highest`, where `value` is uniform.
struct Condition {
    enum class Kind : std::uint8_t {
        /// That a 32- or 64-bit index is far from overflow, or not negative: all but certain.
        NoOverflow,
        /// That a narrow or periodic index does not start again within the gang.
        NoWrap,
        /// That the whole gang is on the inner side of a clamp or comparison.
        Interior,
    };

    Kind kind;
    LaneShape value;
    std::int64_t lowest = INT64_MIN;
    std::int64_t highest = INT64_MAX;
};

/// A shape that holds when all its conditions do.
struct LikelyShape {
    LaneShape shape;
    llvm::SmallVector<Condition, 0> conditions;
};

/// Remembers its answers, so no value that it has seen may be deleted, nor a block split, while it is in use.
class ShapeAnalysis {
public:
    explicit ShapeAnalysis(const llvm::DominatorTree &dominators, bool speculates = false)
        : symbols(dominators), dominators(dominators), speculates(speculates) {}

    /// The shape of a pointer, or of an integer's sign extension. It has conditions only in `LikelyShapes`.
    LikelyShape of(llvm::Value *value) { return of(value, Reading::Signed); }

    /// The shape of an integer as far as its own bits go.
    LaneShape wrappingOf(llvm::Value *value) { return of(value, Reading::Wrapping).shape; }

    /// The interval of a varying symbol, at 64 bits.
    llvm::ConstantRange rangeOf(Symbol symbol);

    Symbols symbols;
    Ranges ranges;

private:
    using Result = std::optional<LikelyShape>;
    using Key = std::pair<llvm::Value *, unsigned>;

    // In shape_analysis.cpp: arithmetic that is linear.
    LikelyShape of(llvm::Value *value, Reading reading);
    void remember(Key key, const LikelyShape &shape);
    LikelyShape compute(llvm::Value *value, Reading reading);
    Result takeApart(llvm::Value *value, Reading reading);
    Result ofConstant(llvm::Constant &constant, Reading reading);
    Result ofArithmetic(llvm::BinaryOperator &operation, Reading reading);
    Result ofCast(llvm::CastInst &cast, Reading reading);
    Result ofAddress(llvm::GEPOperator &address);
    Result ofPhi(llvm::PHINode &phi, Reading reading);
    Result ofUniformSelect(llvm::SelectInst &select, Reading reading);
    Result unwrap(llvm::Value *value, Reading reading);
    bool isUniform(llvm::Value *value, unsigned levels);

    // In shape_piecewise.cpp: operations that are linear only over part of their range.
    Result ofExact(llvm::Value *value, Reading reading);
    Result ofShiftRight(llvm::BinaryOperator &shift, Reading reading);
    Result ofPointerTag(llvm::BinaryOperator &shift);
    Result ofBitwise(llvm::BinaryOperator &operation, Reading reading);
    Result ofPeriodicAnd(llvm::BinaryOperator &operation);
    Result ofAlignedDivision(llvm::BinaryOperator &division, Reading operands);
    Result ofDivision(llvm::BinaryOperator &division, Reading reading);
    Result ofMinMax(llvm::MinMaxIntrinsic &call, Reading reading);
    Result ofAbs(llvm::CallInst &call, Reading reading);
    Result ofEdgeSelect(llvm::Instruction &select, Reading reading);
    std::optional<bool> likelyOutcome(llvm::Value *test, llvm::SmallVectorImpl<Condition> &conditions, unsigned levels);
    bool assume(llvm::CmpInst::Predicate predicate, llvm::Value *left, llvm::Value *right,
                llvm::SmallVectorImpl<Condition> &conditions);

    const llvm::DominatorTree &dominators;
    const bool speculates;
    llvm::DenseMap<Key, LikelyShape> known;
    /// The keys of `known` in the order found, so that what rested on a wrong guess about a phi can be forgotten.
    llvm::SmallVector<Key> history;
    llvm::DenseSet<Key> shapelessPhis;
    unsigned depth = 0;
};

/// The same analysis, but that it takes clamps, edge tests and wrapping to do nothing, on condition.
struct LikelyShapes : ShapeAnalysis {
    explicit LikelyShapes(const llvm::DominatorTree &dominators) : ShapeAnalysis(dominators, /*speculates=*/true) {}
};

} // namespace weft::analysis
