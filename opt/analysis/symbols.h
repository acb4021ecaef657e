// What the symbols of lane shapes stand for in a function, and the scalar code that computes a shape.
#pragma once

#include "opt/analysis/lane_shape.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include <deque>

namespace weft::analysis {

/// How a value of fewer than 64 bits is to be taken as one of 64.
enum class Reading : std::uint8_t {
    Signed,
    Unsigned,
    /// Any upper bits will do.
    Wrapping,
};

class Symbols {
public:
    explicit Symbols(const llvm::DominatorTree &dominators) : dominators(dominators) {}

    /// A value that is not taken apart. A vector that is not varying stands for its lane 0.
    Symbol ofValue(llvm::Value *value, Reading reading, bool isVarying);
    /// The low `bits` bits of a uniform shape, extended.
    LaneShape extended(const LaneShape &operand, unsigned bits, Reading reading);
    /// An operation on two uniform shapes. Dividing by zero gives some value.
    LaneShape combined(llvm::Instruction::BinaryOps opcode, const LaneShape &left, const LaneShape &right);
    /// The scalar counterpart of a vector phi or select. Its operands follow through `setChoices`.
    Symbol ofChoice(llvm::Instruction *choice, bool isPointer);
    void setChoices(Symbol symbol, llvm::SmallVector<LaneShape, 2> choices);

    /// The value behind a symbol from `ofValue`, otherwise null.
    llvm::Value *valueOf(Symbol symbol) const;
    Reading readingOf(Symbol symbol) const { return meanings[symbol.number].reading; }
    /// The uniform pointer from which an address counts, if it has one.
    std::optional<Symbol> pointerOf(const LaneShape &address) const;
    /// How many low bits are certainly zero in the symbolic part of a shape.
    unsigned trailingZeros(const LaneShape &shape) const;
    bool isAvailableAt(const LaneShape &shape, const llvm::Instruction *place) const;

    /// Computes a uniform shape, as a pointer if it has one and otherwise as an i64.
    llvm::Value *emit(llvm::IRBuilderBase &builder, const LaneShape &shape);
    /// Computes a known shape that has a pointer, as a vector of pointers.
    llvm::Value *emitAddresses(llvm::IRBuilderBase &builder, const LaneShape &shape, unsigned lanes);

private:
    enum class Kind : std::uint8_t { Value, Extended, Combined, Choice };

    struct Meaning {
        Kind kind;
        llvm::TrackingVH<llvm::Value> value;
        Reading reading = Reading::Signed;
        /// The bits of an extension or the opcode of a combination.
        unsigned detail = 0;
        llvm::SmallVector<LaneShape, 2> operands;
        bool isPointer = false;
        llvm::Value *emittedChoice = nullptr;
        llvm::WeakVH lastEmitted;
    };

    Symbol derived(Meaning meaning);
    unsigned depthOf(Symbol symbol) const;
    llvm::Value *emit(llvm::IRBuilderBase &builder, Symbol symbol);
    llvm::Value *compute(llvm::IRBuilderBase &builder, Meaning &meaning);
    llvm::Value *emitProduct(llvm::IRBuilderBase &builder, llvm::ArrayRef<Symbol> product);
    llvm::Value *emitChoice(Meaning &meaning);

    const llvm::DominatorTree &dominators;
    std::deque<Meaning> meanings;
    llvm::DenseMap<std::pair<llvm::Value *, unsigned>, unsigned> numberOfValue;
    llvm::StringMap<unsigned> numberOfDerived;
};

} // namespace weft::analysis
