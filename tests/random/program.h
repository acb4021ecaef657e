// A random program, as a tree that can be printed for the compiler and interpreted by the oracle.
//
// A program is a few loops over a range of positions. In one loop, what it does at a position does not depend on the
// others, so it means the same at any gang width, and the oracle can run one position at a time.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::random {

/// Floating-point values are whole numbers small enough to be exact, so rounding and contraction cannot matter.
enum class Type : std::uint8_t { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float, Double, Bool };

/// A value of any type, extended to 64 bits as its type says.
using Value = std::int64_t;

inline bool isFloating(Type type) {
    return type == Type::Float || type == Type::Double;
}
inline bool isUnsigned(Type type) {
    return type <= Type::UInt64 && static_cast<int>(type) % 2 == 1;
}
inline unsigned bytesOf(Type type) {
    return type <= Type::UInt64 ? 1U << (static_cast<int>(type) / 2) : type == Type::Float ? 4 : 8;
}
/// The magnitude of a value of the type is at most two to this power.
inline unsigned bitsOf(Type type) {
    return isFloating(type) ? 24 : bytesOf(type) * 8 - !isUnsigned(type);
}

/// The low bits of `value`, as an integer type holds them.
inline Value wrap(Value value, Type type) {
    const unsigned unused = 64 - bytesOf(type) * 8;
    const std::uint64_t shifted = static_cast<std::uint64_t>(value) << unused;
    return isUnsigned(type) ? static_cast<Value>(shifted >> unused) : static_cast<Value>(shifted) >> unused;
}

/// Scrambles the bits of a number (SplitMix64).
inline std::uint64_t mix(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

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
    Min,
    Max,
    Abs,
    Clamp,
    Select,
    Cast,
    Constant,
    /// `id` is a variable, and any operand an index into it.
    Variable,
    /// `id` is a view, and the operand an index into it.
    Memory,
    /// `id` is a helper.
    Call,
};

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
    /// A guess at the magnitude, as for bitsOf(). It steers the generator away from overflow; the oracle has the last
    /// word.
    unsigned bits = 0;
};

struct Stmt {
    enum Kind : std::uint8_t {
        /// `variable` starts as `exprs`, one for each element.
        Declare,
        /// `exprs[0] op= exprs[1]`, or `=` if `op` is `Cast`.
        Assign,
        /// Declares the struct `variable` as a copy of the element `exprs[0]`, or copies it there.
        LoadStruct,
        StoreStruct,
        /// `exprs[0]`, then `blocks[0]`, else `blocks[1]`.
        If,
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
        /// Folds `exprs[0]` with `op` into `variable`, which nothing reads until the program ends.
        Accumulate,
        /// Appends `exprs[0]` to the packed buffer.
        Pack,
    };
    /// Ways to write an `If` or a `Loop`, or an `Accumulate` into a uniform variable.
    enum Style : std::uint8_t { Plain, Coherent, GuardedByAny, SplitOnAll, While, DoWhile, LaneByLane };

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
    enum Shape : std::uint8_t { Scalar, Reference, Array, Table, Struct };
    std::string name;
    Type type = Type::Int32;
    bool isVarying = true;
    unsigned bits = 0;
    bool isAssignable = false;
    Shape shape = Scalar;
    /// Of an array or a table, a power of two.
    unsigned length = 1;
    /// The buffer whose elements a struct is like.
    unsigned buffer = 0;
    /// The contents of a table, or what an accumulator starts as.
    std::vector<Value> values;
    /// How an accumulator folds.
    Op fold = Op::Add;
};

/// An array that the caller passes. It is as long as the program turns out to need, in both directions.
struct Buffer {
    /// One, or those of a struct without padding.
    std::vector<Type> fields;
    /// The magnitude of what it holds at first.
    unsigned bits = 0;

    unsigned offsetOf(unsigned field) const {
        unsigned offset = 0;
        for (unsigned before = 0; before < field; ++before)
            offset += bytesOf(fields[before]);
        return offset;
    }
    unsigned elementSize() const { return offsetOf(fields.size()); }
};

/// A pointer into a buffer. The first few are the buffers themselves, and the others alias them.
struct View {
    unsigned buffer = 0;
    /// In the view's own elements.
    int shift = 0;
    bool isBytes = false;
};

struct Helper {
    enum Linkage : std::uint8_t { Static, Inline, Noinline, Global };
    Linkage linkage = Static;
    std::vector<unsigned> parameters;
    /// Also a parameter, under the name that it has in the caller.
    unsigned view = 0;
    Block body;
    Expr result;
    bool hasEffects = false;
};

/// One loop over all positions.
struct Phase {
    enum Form : std::uint8_t {
        /// `foreach (x = begin ... n)`, or the same with `programIndex` and a uniform or a varying counter.
        Foreach,
        ByProgramIndex,
        ByVaryingCounter,
        /// These have `y = 0 ... h` around them. Only in `Rows` is that an ordinary loop, whose turns are in order.
        Rows,
        Foreach2D,
        Tiled,
    };
    Form form = Foreach;
    unsigned x = 0;
    unsigned y = 0;
    Expr begin;
    Block body;

    bool hasRows() const { return form >= Rows; }
};

/// After the ordinary buffers come one for packed stores and one for the accumulators.
constexpr unsigned kOrdinaryBuffers = 4;
constexpr unsigned kPackedBuffer = 4;
constexpr unsigned kResultBuffer = 5;
constexpr unsigned kBuffers = 6;

/// The first variables are the uniform int parameters: a length, a height, any small number, and a divisor.
enum Parameter : std::uint8_t { kLength, kHeight, kSmall, kDivisor, kParameters };
using Arguments = std::array<int, kParameters>;

struct Program {
    std::uint64_t seed = 0;
    std::vector<Buffer> buffers;
    std::vector<View> views;
    std::vector<Variable> variables;
    std::vector<unsigned> accumulators;
    std::vector<Helper> helpers;
    std::vector<Phase> phases;
    /// It is run once with each.
    std::vector<Arguments> calls;

    std::string name() const { return "p" + std::to_string(seed); }
};

/// The program for a seed. Its behaviour is defined for each of its calls.
Program generate(std::uint64_t seed);

/// Its source text. Programs with different seeds can share a file.
std::string print(const Program &program);

} // namespace weft::random
