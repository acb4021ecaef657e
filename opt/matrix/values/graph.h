// A stretch of matrix code as a graph of values, from what it reads to what it writes.
//
// A value that is the same in every row has one row, and likewise for columns. Its users repeat it as they need.
#pragma once

#include "opt/context.h"
#include "opt/matrix/vector/plan.h"

#include <llvm/IR/ConstantRange.h>

#include <deque>

namespace weft::matrix {

/// The height of an array and the row at which a block starts in it, as integers of any width.
struct RowBounds {
    llvm::Value *height = nullptr;
    llvm::Value *row = nullptr;

    bool operator==(const RowBounds &) const = default;
};

struct Node {
    enum Kind : std::uint8_t {
        /// `value` in every element.
        Scalar,
        /// Each element's coordinate, as an i32.
        RowNumber,
        ColumnNumber,
        /// `block`, as it is before any of the graph's writes.
        Read,
        /// Element by element: `value` is an instruction to copy or a function of the gang, or else there is a
        /// `formula`.
        Map,
        /// Its operand in memory, at the full `shape` and in lines of `group` rows. With a wider `element`, it is
        /// another view of the memory of a `Copy`.
        Copy,
        /// `operands[0] + operands[1] * operands[2]`. The left operand is a `Copy`.
        Product,
        /// Its operand, the home of a sum, plus the products that `batch` has yet to run.
        BatchEnd,
        /// Over the side that is 1 in `shape` and not in the operand's.
        Reduce,
        /// Of a `Copy`, to the layout of `block.shape`.
        Transpose,
        /// Of its operand to `block`.
        Write,
    };
    using Formula = std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *>)>;

    Kind kind = Scalar;
    llvm::Type *element = nullptr;
    BlockShape shape{1, 1};
    llvm::SmallVector<Node *, 3> operands;

    llvm::Value *value = nullptr;
    Formula formula;
    StoredBlock block;
    /// What a `Read`, a `Write` or a `Map` that gathers may touch.
    std::optional<Memory> memory;
    /// For a `Read` of bytes, all that they may be, if that is known.
    std::optional<llvm::ConstantRange> range;
    /// For a `Read` of a variable: whether nothing after the graph, and no other node, reads that value.
    bool isLastRead = false;
    unsigned group = 1;
    ProductKind productKind = ProductKind::Float;
    const Batch *batch = nullptr;
    bool usesTiles = false;
    std::optional<Operand> streamed;
    MatrixReduction reduction = MatrixReduction::Sum;

    /// For a `Write`: whether it is to a variable, and the nodes whose memory it may change.
    bool isToVariable = false;
    llvm::SmallVector<Node *, 2> overwritten;

    /// Operands come before their users.
    unsigned number = 0;
    llvm::DebugLoc position;
    /// Whether it depends on memory, and about how many instructions it takes to compute one vector of it from there.
    bool isData = false;
    unsigned weight = 0;
    /// Whether it is the same in each iteration of the graph's loop, and can be computed before that without harm.
    bool isInvariant = false;

    /// What fusion decides: a root has a kernel of its own, and is kept in memory for its users.
    bool isRoot = false;
    unsigned users = 0;

    /// If only the rows inside these bounds matter, the others may be left with any contents.
    std::optional<RowBounds> neededRows;
    /// For a `Read` that is only the left operand of products: its other rows need not be in memory at all.
    bool isShort = false;

    /// The weight of a call, a division or a product.
    static constexpr unsigned kHeavy = 100;
    /// Whether its sums are added up in blocks of vector registers.
    bool isInRegisterBlocks() const { return kind == BatchEnd || (kind == Product && !usesTiles); }
    /// All that it reads or writes by itself.
    llvm::SmallVector<Memory, 2> touched() const;
    /// Whether this is a `Map` that works only on vectors of the gang's width.
    bool needsGang() const;
    /// Whether this is a `Map` that takes many instructions.
    bool isHeavyMap() const;
    /// Whether a `Map` is sure not to fault or to trap, whatever its operands hold.
    bool isHarmless() const;
    /// Whether it is better computed again than kept in memory.
    bool isLight() const { return weight <= 4; }
};

/// Whether a `Map` can copy this instruction of a function on elements.
bool isElementWise(const llvm::Instruction &instruction);

/// The bits that the elements of an integer node may have.
llvm::ConstantRange rangeOf(const Node &node);

/// Makes nodes. Shapes that are passed in are those of the program's matrices.
class Graph {
public:
    explicit Graph(const PassContext &context) : context(context) {}

    Node *scalar(llvm::Value *value);
    Node *read(const StoredBlock &block, const Memory &memory);
    /// `node` inside the bounds, and zero outside.
    Node *within(Node *node, BlockShape shape, const Bounds &bounds);
    /// Each of `arguments` stands for a parameter of `function`.
    Node *map(llvm::Function &function, BlockShape shape, llvm::ArrayRef<Node *> arguments);
    Node *product(const llvm::CallInst &mad, bool usesTiles, Node *sum, Node *left, Node *right);
    Node *endBatch(const Batch &batch, Node *sum);
    Node *reduce(Node *node, BlockShape shape, bool isOfRows, MatrixReduction reduction);
    Node *transpose(Node *node, const MatrixShape &result);
    Node *write(Node *node, const StoredBlock &block, const Memory &memory);

    /// Whether it matters if `instruction` runs before or after the nodes, but for `ignored`.
    bool conflictsWith(llvm::Instruction &instruction, Aliasing &aliasing, const Node *ignored = nullptr) const;

    std::deque<Node> nodes;
    /// In the order in which they are to be done.
    llvm::SmallVector<Node *, 4> writes;
    /// Of the nodes that are made next.
    llvm::DebugLoc position;
    /// The end of the code before the innermost loop around the graph, or null.
    llvm::Instruction *beforeLoop = nullptr;

private:
    Node *add(Node node);
    Node *coordinate(Node::Kind kind, BlockShape shape, llvm::LLVMContext &types);
    Node *apply(llvm::Type *element, llvm::ArrayRef<Node *> operands, llvm::Value *pattern, Node::Formula formula = {});
    Node *isInside(Node::Kind side, BlockShape shape, const Bounds &bounds);
    Node *zeroUnless(Node *condition, Node *node);
    Node *copy(Node *node, BlockShape shape, unsigned group);

    // products.cpp
    Node *widenFloats(Node *node);
    std::array<Node *, 2> widenBytes(Node *node, const MatrixShape &shape);
    /// The operands are the sum, the left and the right one.
    Node *multiply(ProductKind kind, bool usesTiles, BlockShape leftShape, unsigned columns,
                   std::array<Node *, 3> operands);
    Node *multiplyFlipped(ProductKind flipped, BlockShape leftShape, unsigned columns, std::array<Node *, 3> operands);

    const PassContext &context;
    /// For each result of multiplyFlipped(), its two products. A further one continues both.
    llvm::DenseMap<const Node *, std::pair<Node *, Node *>> differences;
};

} // namespace weft::matrix
