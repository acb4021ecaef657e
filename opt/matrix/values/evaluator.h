// Computes pieces of a graph's nodes in registers.
#pragma once

#include "opt/matrix/ir/emitter.h"
#include "opt/matrix/values/graph.h"

#include <map>

namespace weft::matrix {

/// Where a node is in memory, or null if it must be computed.
using ViewFinder = llvm::function_ref<const View *(const Node &)>;

/// It computes each piece once, so it serves one stretch of straight code.
class Evaluator {
public:
    Evaluator(const MatrixEmitter &out, ViewFinder viewOf) : out(out), builder(out.builder), viewOf(viewOf) {}

    llvm::Value *evaluate(const Node &node, const Piece &piece);
    /// Gives the value of a node that is computed by other means.
    void provide(const Node &node, const Piece &piece, llvm::Value *value) { known[keyOf(node, piece)] = value; }

private:
    using Key = std::tuple<const Node *, llvm::Value *, unsigned, unsigned, llvm::Value *, unsigned, unsigned>;
    static Key keyOf(const Node &node, const Piece &piece);

    llvm::Value *compute(const Node &node, const Piece &piece);
    llvm::Value *computeMap(const Node &node, const Piece &piece);
    llvm::Value *contract(const Node &sum, const Piece &piece);
    llvm::Value *applyToGangs(const Node &node, llvm::ArrayRef<llvm::Value *> operands, unsigned lanes);

    const MatrixEmitter &out;
    llvm::IRBuilderBase &builder;
    ViewFinder viewOf;
    std::map<Key, llvm::Value *> known;
};

} // namespace weft::matrix
