// A random program, as a tree that can be printed for the compiler and interpreted by the oracle.
//
// A program is a few phases. A phase is uniform code, or a loop over a range of positions in which what happens at one
// position does not depend on the others. So it means the same at any gang width, and the oracle can run one position
// at a time.
#pragma once

#include "tests/random/types.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace weft::random {

enum class Op : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    LogicalAnd,
    LogicalOr,
    Not,
    Negate,
    Complement,
    // The library's functions, from `Min` to `Reinterpret`.
    Min,
    Max,
    Abs,
    Clamp,
    Sqrt,
    Floor,
    Ceil,
    Round,
    PopulationCount,
    LeadingZeros,
    TrailingZeros,
    SaturatingAdd,
    SaturatingSubtract,
    /// The same bits, as an integer or as a floating-point value.
    Reinterpret,
    Select,
    Cast,
    Constant,
    /// `programIndex & 3`, which is the same at every gang width.
    Lane,
    /// `id` is a variable, and any operand an index into it.
    Variable,
    /// `id` is a short vector. Each pair of bits in `value` selects an element.
    Swizzle,
    /// `id` is a view, and the operand an index into it.
    Memory,
    /// `id` is a helper.
    Call,
};

/// As a field: the whole of a struct.
constexpr unsigned kAllFields = ~0U;

struct Expr {
    Op op = Op::Constant;
    Type type = Type::Int32;
    std::vector<Expr> operands;
    /// Of a constant.
    Value value = 0;
    unsigned id = 0;
    /// Of a struct, in a variable or in memory.
    unsigned field = 0;
    bool isVarying = false;
    /// The length of a short vector, or 0 for a scalar.
    unsigned width = 0;
    /// A guess at the magnitude, as for bitsOf(). It steers the generator away from overflow; the oracle has the last
    /// word.
    unsigned bits = 0;
};

struct Stmt {
    enum Kind : std::uint8_t {
        /// `variable` starts as `exprs`, one for each element or one for all. With none it has no value yet.
        Declare,
        /// `exprs[0] op= exprs[1]`, or `=` if `op` is `Cast`.
        Assign,
        /// Declares the struct `variable` as a copy of the element `exprs[0]`, or copies it there.
        LoadStruct,
        StoreStruct,
        /// `exprs[0]`, then `blocks[0]`, else `blocks[1]`.
        If,
        /// `blocks[0]` twice: under a constant mask, and under its complement. `labels` are a `LaneTest` and its
        /// number.
        SplitLanes,
        /// `blocks[0]` while the counter `variable` is below `exprs[0]` and `exprs[1]` holds.
        Loop,
        /// On `exprs[0]`, with a block for each of `labels`, where -1 is `default`.
        Switch,
        ForeachActive,
        /// `variable` in `exprs[0]`.
        ForeachUnique,
        Break,
        Continue,
        Return,
        /// Folds `exprs[0]` with `op` into `variable`, which nothing reads until the program ends. A search has
        /// the position in `exprs[1]`.
        Accumulate,
        /// Appends `exprs[0]` to the packed buffer.
        Pack,
        /// The rest work on the matrix `variable`. This sets each element to `exprs[0]`.
        MatrixFill,
        /// `exprs` are the first element and the stride, and then, if it is checked, the height, width, row and column.
        /// `labels[0]` is a `Layout`.
        MatrixLoad,
        MatrixStore,
        /// Adds the product of the matrices `labels[0]` and `labels[1]`.
        MatrixMultiply,
        /// From the matrix `labels[0]`.
        MatrixCopy,
        /// Sets each element to `exprs[0]`, in which the variables `labels` are its value, row and column.
        MatrixMap,
    };
    /// Ways to write an `If`, a `SplitLanes` or a `Loop`, or an `Accumulate`.
    enum Style : std::uint8_t {
        Plain,
        Coherent,
        GuardedByAny,
        SplitOnAll,
        TwoTests,
        While,
        DoWhile,
        /// It counts in a variable that its function declares at the top, and shares with other loops.
        SharedCounter,
        /// The counter goes from its last value to 0.
        Downward,
        /// Into a uniform variable.
        LaneByLane,
        /// Into a varying one, as `min(term, a)`, `if (term < a)` or `term < a ? term : a`. These pass over a NaN.
        TermFirst,
        ByBranch,
        BySelect,
    };
    enum LaneTest : std::uint8_t { OneLane, FirstLanes, LastLanes, Pattern };
    enum Layout : std::uint8_t { RowMajor, ColumnMajor, Packed };

    Kind kind = Break;
    std::vector<Expr> exprs;
    std::vector<std::vector<Stmt>> blocks;
    unsigned variable = 0;
    Op op = Op::Cast;
    Style style = Plain;
    std::vector<int> labels;
};

using Block = std::vector<Stmt>;

struct Variable {
    enum Shape : std::uint8_t { Scalar, Reference, Array, Vector, Table, Struct, MatrixA, MatrixB, MatrixAccumulator };
    std::string name;
    Type type = Type::Int32;
    bool isVarying = true;
    unsigned bits = 0;
    bool isAssignable = false;
    Shape shape = Scalar;
    /// The elements of an array, a short vector or a table, or the columns of a matrix.
    unsigned length = 1;
    unsigned rows = 1;
    /// The buffer whose elements a struct is like.
    unsigned buffer = 0;
    /// The contents of a table, or what an accumulator starts as.
    std::vector<Value> values;
    /// How an accumulator folds. A comparison makes it a search, whose second value is where the best term was.
    Op fold = Op::Add;
    /// Whether the lanes of a sum are multiplied by `programIndex & 3` at the end, so that no term may change lanes.
    bool weighsLanes = false;
    /// Of a struct that is a parameter.
    bool isByReference = false;

    bool isSearch() const { return fold >= Op::Less && fold <= Op::GreaterEqual; }
    bool seeksLeast() const { return fold == Op::Min || fold == Op::Less || fold == Op::LessEqual; }
    /// Whether, as a parameter, it is the caller's own variable.
    bool isShared() const { return shape == Reference || shape == Array || isByReference; }
};

/// An array that the caller passes. It is as long as the program turns out to need, in both directions.
struct Buffer {
    /// How an element holds its fields. Only those of a `Struct` may differ in type.
    enum Form : std::uint8_t { Scalar, Struct, ArrayInStruct, StructInStruct, Vector };
    std::vector<Type> fields;
    /// The magnitude of what it holds at first.
    unsigned bits = 0;
    Form form = Scalar;

    unsigned bitsIn(unsigned field) const { return std::min(bits, bitsOf(fields[field])); }

    unsigned offsetOf(unsigned field) const {
        const unsigned previousEnd = field == 0 ? 0 : offsetOf(field - 1) + bytesOf(fields[field - 1]);
        return llvm::alignTo(previousEnd, bytesOf(fields[field]));
    }

    unsigned elementSize() const {
        if (form == Vector)
            return std::bit_ceil(std::max<size_t>(fields.size(), 4)) * bytesOf(fields[0]);
        return llvm::alignTo(offsetOf(fields.size() - 1) + bytesOf(fields.back()),
                             bytesOf(*std::ranges::max_element(fields, {}, bytesOf)));
    }
};

/// A pointer into a buffer. The first few are the buffers themselves, and the others alias them.
struct View {
    unsigned buffer = 0;
    /// In the view's own elements.
    int shift = 0;
    /// Whether the parameter `kSmall` is added to the shift.
    bool hasRunTimeShift = false;
    bool isBytes = false;
};

enum class Linkage : std::uint8_t { Static, Inline, Noinline, Global, GlobalNoinline, Exported };

struct Helper {
    Linkage linkage = Linkage::Static;
    std::vector<unsigned> parameters;
    /// Also a parameter, under the name that it has in the caller.
    unsigned view = 0;
    Block body;
    Expr result;
    bool hasEffects = false;
};

struct Phase {
    enum Form : std::uint8_t {
        /// The body is uniform, and runs once.
        Uniform,
        /// No loop: `x` is `programIndex & 3`, so several lanes may do the work of each of the four positions.
        OneGang,
        /// `foreach (x = begin ... n)`, or the same with `programIndex` and a uniform or a varying counter.
        Foreach,
        ByProgramIndex,
        ByVaryingCounter,
        /// These have `y = 0 ... h` around them. Only in `Rows` is that an ordinary loop, which runs in order.
        Rows,
        Foreach2D,
        Tiled,
    };
    Form form = Foreach;
    unsigned x = 0;
    unsigned y = 0;
    Expr begin;
    /// If not 0, `x` ends at this constant, and `y` at `n`.
    int columns = 0;
    /// If set, a `foreach` counts in 64 bits, and its index is `x` plus this.
    std::optional<Expr> origin;
    Block body;

    bool hasRows() const { return form >= Rows; }
};

/// After the ordinary buffers come one for packed stores and one for the accumulators.
constexpr unsigned kOrdinaryBuffers = 4;
constexpr unsigned kPackedBuffer = 4;
constexpr unsigned kResultBuffer = 5;
constexpr unsigned kBuffers = 6;
/// So many views are parameters: the buffers, and then two that pass an ordinary buffer a second time.
constexpr unsigned kPointers = kBuffers + 2;

/// The first variables are the uniform int parameters: a length, a height, any small number, a divisor, and a multiple
/// of 256 that is too large to be an index.
enum Parameter : std::uint8_t { kLength, kHeight, kSmall, kDivisor, kGiant, kParameters };

struct Call {
    std::array<int, kParameters> arguments = {};
    /// Whether all the elements of a buffer start alike, so that positions have equal inputs.
    bool isFlat = false;
};

struct Program {
    std::uint64_t seed = 0;
    std::vector<Buffer> buffers;
    std::vector<View> views;
    std::vector<Variable> variables;
    std::vector<unsigned> accumulators;
    std::vector<Helper> helpers;
    std::vector<Phase> phases;
    /// It is run once with each.
    std::vector<Call> calls;
    /// The parameters that are the same in every call, and are written as constants.
    std::array<bool, kParameters> isConstant = {};
    /// Of the function that holds the phases. Unless it is exported, one that is calls it.
    Linkage linkage = Linkage::Exported;
    /// Whether that caller is the one to pass buffers twice, so that the compiler can see it.
    bool showsAliases = false;
    /// Whether the exported function lacks its form with a mask, which nothing calls and which doubles the time to
    /// compile.
    bool isExternalOnly = true;
    /// If so, it must neither notice nor change the floating-point environment.
    bool isIntegerOnly = false;

    std::string name() const { return "p" + std::to_string(seed); }
};

/// Its source text. Programs with different seeds can share a file.
std::string print(const Program &program);

} // namespace weft::random
