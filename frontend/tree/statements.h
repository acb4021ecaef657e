// The statements of the typed tree. Conditions are bools uniform or varying.
#pragma once

#include "frontend/tree/expressions.h"

#include <optional>

namespace weft {

enum class StmtKind : std::uint8_t {
    Block,
    Declare,
    Evaluate,
    If,
    Loop,
    Foreach,
    LaunchForeach,
    ForeachActive,
    ForeachUnique,
    Switch,
    Case,
    Break,
    Continue,
    Return,
    Label,
    Goto,
    Unmasked,
    Print,
    Assert,
};

struct Stmt : Node {
    StmtKind kind = StmtKind::Block;
};

struct Block : NodeOfKind<Stmt, StmtKind::Block> {
    std::vector<const Stmt *> statements;
    /// False for a block that only groups statements, such as the declarators of one declaration.
    bool opensScope = true;
    /// The closing brace, if there is one.
    clang::SourceLocation end;
};

/// Starts the life of an automatic variable and runs its initializer. Static locals are in `Program::globals`.
struct Declare : NodeOfKind<Stmt, StmtKind::Declare> {
    const Variable *variable = nullptr;
};

/// Evaluates a value, or a place without reading it.
struct Evaluate : NodeOfKind<Stmt, StmtKind::Evaluate> {
    const Expr *expr = nullptr;
};

struct If : NodeOfKind<Stmt, StmtKind::If> {
    const Expr *condition = nullptr;
    const Stmt *whenTrue = nullptr;
    /// May be null.
    const Stmt *whenFalse = nullptr;
    bool isCoherent = false;
};

/// From `#pragma unroll` and `#pragma nounroll`.
struct Unrolling {
    enum Kind : std::uint8_t { Default, Never, Fully, ByCount };
    Kind kind = Default;
    unsigned count = 0;
};

/// `while`, `do` or `for`, coherent or not. The first clause of a `for` stands before it, in a block around both.
struct Loop : NodeOfKind<Stmt, StmtKind::Loop> {
    /// Either may be null.
    const Expr *condition = nullptr;
    const Expr *step = nullptr;
    const Stmt *body = nullptr;
    bool testsFirst = true;
    Unrolling unrolling;
};

struct Foreach : NodeOfKind<Stmt, StmtKind::Foreach> {
    /// A varying int32 or int64 that runs between two uniform integers of its width. A bound of an int32 index may
    /// also be an int64, which must be tested at run time.
    struct Dimension {
        const Variable *index = nullptr;
        const Expr *begin = nullptr;
        const Expr *end = nullptr;
    };
    /// The outermost first.
    std::vector<Dimension> dimensions;
    const Stmt *body = nullptr;
    bool isTiled = false;
    Unrolling unrolling;
};

/// Calls `part` for each of some boxes that make up the range, in tasks or in place, and waits for them all.
struct LaunchForeach : NodeOfKind<Stmt, StmtKind::LaunchForeach> {
    /// As for `Foreach`. The indices belong to `part`.
    std::vector<Foreach::Dimension> dimensions;
    bool isTiled = false;
    /// It takes the begin and the end of each dimension and then `arguments`, and runs the loop over that box.
    const Function *part = nullptr;
    /// The values of the variables that the body uses, or references to them.
    std::vector<const Expr *> arguments;
    /// Whether the body has a loop or calls a function of the program, so that few iterations are worth a task.
    bool isHeavy = false;
};

struct ForeachActive : NodeOfKind<Stmt, StmtKind::ForeachActive> {
    /// A uniform int64.
    const Variable *lane = nullptr;
    const Stmt *body = nullptr;
};

struct ForeachUnique : NodeOfKind<Stmt, StmtKind::ForeachUnique> {
    /// Uniform, and otherwise of the simple varying type of `values`.
    const Variable *value = nullptr;
    const Expr *values = nullptr;
    const Stmt *body = nullptr;
};

/// A `case` or `default` label, as a statement of its own.
struct Case : NodeOfKind<Stmt, StmtKind::Case> {
    /// The bits of the value in the selector's type; none for `default`.
    std::optional<std::uint64_t> value;
};

struct Switch : NodeOfKind<Stmt, StmtKind::Switch> {
    /// An integer or an enum uniform or varying.
    const Expr *selector = nullptr;
    /// Where lanes can diverge in the switch, only blocks stand between `body` and each label.
    const Stmt *body = nullptr;
    std::vector<const Case *> cases;
};

struct Break : NodeOfKind<Stmt, StmtKind::Break> {};
struct Continue : NodeOfKind<Stmt, StmtKind::Continue> {};

struct Return : NodeOfKind<Stmt, StmtKind::Return> {
    /// Of the function's result type, which may be void; or null.
    const Expr *value = nullptr;
};

/// A label, as a statement of its own.
struct Label : NodeOfKind<Stmt, StmtKind::Label> {
    std::string name;
};

/// Neither a goto nor its label is under varying control, and it neither enters nor leaves an `unmasked` block.
struct Goto : NodeOfKind<Stmt, StmtKind::Goto> {
    const Label *label = nullptr;
};

struct Unmasked : NodeOfKind<Stmt, StmtKind::Unmasked> {
    const Stmt *body = nullptr;
};

struct Print : NodeOfKind<Stmt, StmtKind::Print> {
    /// With escapes resolved. Each '%' takes the next argument, and one that has none left is text.
    std::string format;
    /// Of simple types.
    std::vector<const Expr *> arguments;
};

struct Assert : NodeOfKind<Stmt, StmtKind::Assert> {
    const Expr *condition = nullptr;
    /// The condition as it was written.
    std::string text;
};

} // namespace weft
