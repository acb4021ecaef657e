// The expressions of the typed tree. Every conversion, load and use of a reference is written out.
//
// An expression is a place or a value. A place's type is that of the object as it lies in memory, and
// `Place::hasVaryingAddress` says whether each lane names a different object. A value of reference type is an address:
// it is made by `AddressOf` and used by `Deref`, like a uniform pointer.
#pragma once

#include "frontend/tree/types.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Casting.h>

namespace weft {

enum class Builtin : std::uint16_t;
struct Function;
struct Variable;

/// Anything that a Program owns.
struct Node {
    virtual ~Node() = default;
    clang::SourceLocation location;
};

/// Gives a node class its kind, and lets llvm::isa and llvm::dyn_cast recognise it.
template <typename Base, auto OwnKind> struct NodeOfKind : Base {
    NodeOfKind() { this->kind = OwnKind; }
    static bool classof(const auto *node) { return node->kind == OwnKind; }
};

enum class ExprKind : std::uint8_t {
    // Places.
    VariableRef,
    Deref,
    Member,
    Index,
    Elements,
    Temporary,
    // Values.
    Invalid,
    Constant,
    GangValue,
    Load,
    AddressOf,
    FunctionAddress,
    Convert,
    Unary,
    Binary,
    Logical,
    Conditional,
    PointerAdd,
    PointerDifference,
    Assign,
    Update,
    UpdateInput,
    Comma,
    Swizzle,
    InitList,
    Call,
    IndirectCall,
    BuiltinCall,
    IntrinsicCall,
    Launch,
    Sync,
    New,
    Delete,
    Alloca,
};

struct Expr : Node {
    ExprKind kind = ExprKind::Invalid;
    const Type *type = nullptr;
};

struct Place : Expr {
    bool hasVaryingAddress = false;
    static bool classof(const Expr *expr) { return expr->kind <= ExprKind::Temporary; }
};

struct VariableRef : NodeOfKind<Place, ExprKind::VariableRef> {
    const Variable *variable = nullptr;
};

/// `*pointer`, of a pointer or a reference. `p[i]` is `*(p + i)`.
struct Deref : NodeOfKind<Place, ExprKind::Deref> {
    const Expr *pointer = nullptr;
};

/// A member of a struct or a union. In an `soa` struct, a simple member has a uniform type, and any other stays `Soa`.
/// In a union with a copy for each lane, it is uniform and has a varying address. A value that is assigned to a
/// bit-field, or initializes one, has already been cut to fit.
struct Member : NodeOfKind<Place, ExprKind::Member> {
    const Place *base = nullptr;
    unsigned field = 0;
};

/// An element of an array or a short vector, with the same rule for `Soa` as `Member`. The index has any integer type.
/// In an `soa` array it counts whole blocks; only `PointerAdd` counts the elements within them.
struct Index : NodeOfKind<Place, ExprKind::Index> {
    const Place *base = nullptr;
    const Expr *index = nullptr;
};

/// Two or more elements of a short vector, as the target of an assignment. It has no address.
struct Elements : NodeOfKind<Place, ExprKind::Elements> {
    const Place *base = nullptr;
    llvm::SmallVector<unsigned, 4> elements;
};

/// A place that holds a value, so that it can be indexed or bound to a reference.
struct Temporary : NodeOfKind<Place, ExprKind::Temporary> {
    const Expr *value = nullptr;
};

/// Stands for an expression with an error. It never reaches codegen.
struct InvalidExpr : NodeOfKind<Expr, ExprKind::Invalid> {};

/// A number, an enum or a null pointer. `programIndex` is one too.
struct Constant : NodeOfKind<Expr, ExprKind::Constant> {
    /// The bits of each lane, zero-extended; a single entry if all lanes are equal.
    llvm::SmallVector<std::uint64_t, 1> lanes;
};

/// The execution mask, a varying bool, or one of a task's uniform int variables, in the order of the tasking ABI.
struct GangValue : NodeOfKind<Expr, ExprKind::GangValue> {
    enum Which : std::uint8_t {
        ThreadIndex,
        ThreadCount,
        TaskIndex,
        TaskCount,
        TaskIndex0,
        TaskIndex1,
        TaskIndex2,
        TaskCount0,
        TaskCount1,
        TaskCount2,
        Mask,
    };
    /// Of those before `Mask`.
    static constexpr llvm::StringLiteral kTaskNames[] = {"threadIndex", "threadCount", "taskIndex",  "taskCount",
                                                         "taskIndex0",  "taskIndex1",  "taskIndex2", "taskCount0",
                                                         "taskCount1",  "taskCount2"};
    Which which = Mask;
};

/// The value in a place. Its type is varying if the address is, and otherwise uniform if the place is `Soa`.
struct Load : NodeOfKind<Expr, ExprKind::Load> {
    const Place *place = nullptr;
};

/// `&place`, an array that decays to a pointer, or a place bound to a reference; `type` says which.
struct AddressOf : NodeOfKind<Expr, ExprKind::AddressOf> {
    const Place *place = nullptr;
};

/// A uniform pointer to a function.
struct FunctionAddress : NodeOfKind<Expr, ExprKind::FunctionAddress> {
    const Function *function = nullptr;
};

/// Any change of type, in one step: between simple types, from uniform to varying (structs too), from a simple type
/// to a short vector, between short vectors of one length, or to void.
struct Convert : NodeOfKind<Expr, ExprKind::Convert> {
    const Expr *operand = nullptr;
};

enum class UnaryOp : std::uint8_t { Negate, Not, Complement };

/// On a number or a short vector of the result's type. `Not` is on bools.
struct Unary : NodeOfKind<Expr, ExprKind::Unary> {
    UnaryOp op = UnaryOp::Negate;
    const Expr *operand = nullptr;
};

enum class BinaryOp : std::uint8_t {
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
    // Comparisons.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
};

/// Both operands have one type, apart from const: a number, an enum, a short vector or, to compare, a pointer.
struct Binary : NodeOfKind<Expr, ExprKind::Binary> {
    BinaryOp op = BinaryOp::Add;
    const Expr *left = nullptr;
    const Expr *right = nullptr;
};

/// `&&` or `||` of two bools. `left` keeps its own variability, and `right` has the result's. Short vectors use
/// `Binary`.
struct Logical : NodeOfKind<Expr, ExprKind::Logical> {
    bool isAnd = true;
    const Expr *left = nullptr;
    const Expr *right = nullptr;
};

/// The condition is a bool uniform or varying, or a short vector of bools with the result's variability. Both arms are
/// values of the result's type, which may be void.
struct Conditional : NodeOfKind<Expr, ExprKind::Conditional> {
    const Expr *condition = nullptr;
    const Expr *whenTrue = nullptr;
    const Expr *whenFalse = nullptr;
};

/// `pointer + index` or `pointer - index`. Each keeps its own variability, and the index has any integer type.
struct PointerAdd : NodeOfKind<Expr, ExprKind::PointerAdd> {
    const Expr *pointer = nullptr;
    const Expr *index = nullptr;
    bool subtracts = false;
};

/// The distance in elements between two pointers of one variability, as an int64.
struct PointerDifference : NodeOfKind<Expr, ExprKind::PointerDifference> {
    const Expr *left = nullptr;
    const Expr *right = nullptr;
};

/// `value` and the result have the type that a `Load` of `target` would have.
struct Assign : NodeOfKind<Expr, ExprKind::Assign> {
    const Place *target = nullptr;
    const Expr *value = nullptr;
};

/// A compound assignment, `++` or `--`. It evaluates `operand`, which may be null, and the target's address once each,
/// and stores `newValue`, in which `UpdateInput` nodes stand for the operand and the target's old value.
struct Update : NodeOfKind<Expr, ExprKind::Update> {
    const Place *target = nullptr;
    const Expr *operand = nullptr;
    const Expr *newValue = nullptr;
    bool yieldsOldValue = false;
};

struct UpdateInput : NodeOfKind<Expr, ExprKind::UpdateInput> {
    bool isOldValue = true;
};

/// `first` may be a place, which is evaluated and not read.
struct Comma : NodeOfKind<Expr, ExprKind::Comma> {
    const Expr *first = nullptr;
    const Expr *second = nullptr;
};

/// A short vector made of two or more elements of another.
struct Swizzle : NodeOfKind<Expr, ExprKind::Swizzle> {
    const Expr *operand = nullptr;
    llvm::SmallVector<unsigned, 4> elements;
};

/// The leading members of a struct or elements of an array or a short vector, each of exactly its type; the rest are
/// zero. For a simple varying type it has one uniform value for each lane.
struct InitList : NodeOfKind<Expr, ExprKind::InitList> {
    std::vector<const Expr *> elements;
    /// A union has at most one element, for this member. It is 0 for any other type.
    unsigned unionMember = 0;
};

/// Arguments have their parameters' types, and default arguments are filled in.
struct Call : NodeOfKind<Expr, ExprKind::Call> {
    const Function *callee = nullptr;
    std::vector<const Expr *> arguments;
};

/// A call through a pointer. If the pointer is varying, so is the result.
struct IndirectCall : NodeOfKind<Expr, ExprKind::IndirectCall> {
    const Expr *pointer = nullptr;
    std::vector<const Expr *> arguments;
};

/// A call to a builtin, which receives exactly these arguments and no mask.
struct BuiltinCall : NodeOfKind<Expr, ExprKind::BuiltinCall> {
    Builtin builtin{};
    std::vector<const Expr *> arguments;
};

/// `@llvm.name(...)`, with arguments and a result that fit what resolveIntrinsic() gave.
struct IntrinsicCall : NodeOfKind<Expr, ExprKind::IntrinsicCall> {
    std::string name;
    std::vector<const Expr *> arguments;
};

struct Launch : NodeOfKind<Expr, ExprKind::Launch> {
    /// A uniform pointer to a task.
    const Expr *task = nullptr;
    std::vector<const Expr *> arguments;
    /// Up to three uniform ints, the count of `taskIndex0` first.
    llvm::SmallVector<const Expr *, 3> counts;
};

struct Sync : NodeOfKind<Expr, ExprKind::Sync> {};

/// Allocates `type->element`, once if `type` is a uniform pointer and otherwise once for each active lane.
struct New : NodeOfKind<Expr, ExprKind::New> {
    /// An int64 of the pointer's variability, or null for one object.
    const Expr *count = nullptr;
    /// What to assign to the object, as for `Assign`, or null.
    const Expr *initializer = nullptr;
};

struct Delete : NodeOfKind<Expr, ExprKind::Delete> {
    const Expr *pointer = nullptr;
};

struct Alloca : NodeOfKind<Expr, ExprKind::Alloca> {
    /// A uniform uint64.
    const Expr *bytes = nullptr;
};

} // namespace weft
