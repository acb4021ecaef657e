// The syntax tree: what was written, with no meaning given to it. A statement or a declaration with a syntax error is
// left out, apart from any variables that it had begun to declare.
//
// Nodes live in an arena for the whole compilation. Parentheses leave no node. The parser bounds the depth of a tree
// (see limits.h), so a consumer may recurse over it.
#pragma once

#include "frontend/tree/types.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Casting.h>

#include <cstdint>

namespace weft::syntax {

using clang::SourceLocation;
using clang::SourceRange;

struct Block;
struct Declaration;
struct Expr;
struct Parameter;
struct TypeName;

/// Gives a node class its kind, and lets llvm::isa and llvm::dyn_cast recognise it.
template <typename Base, auto OwnKind> struct OfKind : Base {
    OfKind() { this->kind = OwnKind; }
    static bool classof(const Base *node) { return node->kind == OwnKind; }
};

/// A name and its place. An overloaded operator is called "operator+" and so on.
struct Identifier {
    llvm::StringRef text;
    SourceLocation location;
};

/// `name` or `name(arguments)` inside `__attribute__((...))`, whose names the parser does not know; or `alignas(N)`.
struct Attribute {
    Identifier name;
    llvm::ArrayRef<const Expr *> arguments;
    bool isAlignas = false;
};

/// Exactly one of the two is set.
struct TemplateArgument {
    const TypeName *type = nullptr;
    const Expr *value = nullptr;
};

// Types and declarations.

/// `struct S` or `union U`, or a definition. An anonymous one has an empty name, placed at the keyword.
struct StructSpecifier {
    Identifier name;
    bool isDefinition = false;
    /// Declarations without initializers.
    llvm::ArrayRef<const Declaration *> members;
    /// Those after `struct` or after the closing brace.
    llvm::ArrayRef<Attribute> attributes;
    bool isUnion = false;
    /// The N of the `#pragma pack(N)` in force, or 0.
    unsigned packing = 0;
};

struct EnumeratorDefinition {
    Identifier name;
    /// May be null.
    const Expr *value = nullptr;
};

/// `enum E`, or a definition. An anonymous enum has an empty name, placed at the keyword.
struct EnumSpecifier {
    Identifier name;
    bool isDefinition = false;
    llvm::ArrayRef<EnumeratorDefinition> enumerators;
    /// The T of `enum E : T`, or null.
    const TypeName *underlying = nullptr;
};

/// `__like`, `__int_of`, `__uint_of`, `__float_of` and `__wider`.
enum class TypeOperator : std::uint8_t { Like, IntOf, UintOf, FloatOf, Wider };

/// The type that a declaration starts from, without its qualifiers.
struct BaseType {
    /// Specifiers that name no type, such as `unsigned` or `const uniform`, have a `Number` of `Int32`.
    enum Kind : std::uint8_t { Void, Number, Named, Instance, Struct, Enum, Matrix, Computed, Auto };
    Kind kind = Void;
    SourceLocation location;
    /// Of a `Number`, before `Specifiers::signedness` is applied.
    Scalar scalar = Scalar::Int32;
    /// Of a `Named` type: a typedef, struct, enum, template parameter or set of types; `size_t`, `ptrdiff_t`,
    /// `intptr_t` or `uintptr_t`; or an undeclared name that stands where only a type can, for the checker to report.
    /// Of an `Instance`, the struct template.
    llvm::StringRef name;
    const StructSpecifier *structSpecifier = nullptr;
    const EnumSpecifier *enumSpecifier = nullptr;
    /// Of a `Computed` type.
    TypeOperator typeOperator = TypeOperator::Like;
    /// Those of `matrix<...>` or an `Instance`, as many as were written; or of a `Computed` type, the right number.
    llvm::ArrayRef<TemplateArgument> arguments;
    /// The N of `float<N>` or `Named<N>`, or null.
    const Expr *vectorLength = nullptr;
};

/// The parser refuses two variabilities in one list.
struct Qualifiers {
    Variability variability = Variability::Unbound;
    bool isConst = false;
    /// The N of `soa<N>`, if `variability` is `Soa`.
    const Expr *soaWidth = nullptr;
};

/// All that precedes the declarators. The parser refuses two types, two storage classes, and `signed unsigned`; it
/// leaves to the checker whether a specifier suits what is declared.
struct Specifiers {
    enum Storage : std::uint8_t { None, Typedef, Static, Extern, ExternC };
    enum Signedness : std::uint8_t { Unspecified, Signed, Unsigned };
    /// Of the first token.
    SourceLocation location;
    BaseType base;
    Qualifiers qualifiers;
    Storage storage = None;
    Signedness signedness = Unspecified;
    /// With no declarator, as in `export struct S {...};` or `export enum E;`, it puts the type in the header.
    bool isExport = false;
    bool isConstexpr = false;
    bool isInline = false;
    bool isNoinline = false;
    bool isTask = false;
    bool isUnmasked = false;
    bool isVectorcall = false;
    bool isRegcall = false;
    llvm::ArrayRef<Attribute> attributes;
};

/// One step from a type to a pointer to it, a reference to it, an array of it, or a function that returns it.
struct Derivation {
    enum Kind : std::uint8_t { Pointer, Reference, Array, Function };
    Kind kind = Pointer;
    SourceLocation location;
    /// Those after the `*` or the `&`.
    Qualifiers qualifiers;
    /// Of an array; null for `[]`.
    const Expr *length = nullptr;
    /// Of a function; empty for `(void)` too.
    llvm::ArrayRef<const Parameter *> parameters;
};

struct Declarator {
    /// The text is empty if there is no name; the location is always valid.
    Identifier name;
    /// To be applied in order, starting from the specifiers' type: `int *a[2][3]` has pointer, [3], [2].
    llvm::ArrayRef<Derivation> derivations;
    /// For `f<...>` in a specialization or an explicit instantiation.
    bool hasTemplateArguments = false;
    llvm::ArrayRef<TemplateArgument> templateArguments;
    /// An initializer, which may be an `InitList`, or a default argument; or null.
    const Expr *initializer = nullptr;
    /// Of a bit-field, or null.
    const Expr *bitWidth = nullptr;
    /// Those after the declarator of a variable, a typedef or a member.
    llvm::ArrayRef<Attribute> attributes;
};

inline bool isFunction(const Declarator &declarator) {
    return !declarator.derivations.empty() && declarator.derivations.back().kind == Derivation::Function;
}

struct Parameter {
    Specifiers specifiers;
    Declarator declarator;
};

/// A type in a cast, `sizeof`, `new` or a template argument.
struct TypeName {
    Specifiers specifiers;
    llvm::ArrayRef<Derivation> derivations;
};

struct TemplateParameter {
    Identifier name;
    /// Null for `typename T`. Otherwise the type of a value, as in `int N`, or a set of types, as in
    /// `varying Floats T`, which is `Named`.
    const TypeName *type = nullptr;
    /// May be null.
    const TemplateArgument *defaultArgument = nullptr;
};

/// Declares variables, functions, typedefs, or only a struct or an enum. `extern "C" {...}` leaves no node: each
/// function in it has `ExternC` storage.
struct Declaration {
    enum Kind : std::uint8_t {
        Plain,
        /// `template <...>`, `template <>` and `template`. Each has one declarator, of a function, at file scope.
        Template,
        Specialization,
        Instantiation,
        /// `template <...> struct S`, at file scope. It has no declarators.
        StructTemplate,
        /// It has no specifiers and no declarators.
        StaticAssert,
        /// `__types Name = members;`, only in the library. It has one declarator, for the name, and no specifiers.
        TypeSet,
        /// Stands for a member of a struct that has a syntax error.
        Broken,
    };
    Kind kind = Plain;
    /// Of the first token.
    SourceLocation location;
    llvm::ArrayRef<TemplateParameter> templateParameters;
    /// They hold any definition of a struct or an enum, so resolve them once for all the declarators.
    Specifiers specifiers;
    llvm::ArrayRef<Declarator> declarators;
    /// Set for the definition of a function, which has one declarator whose last derivation is `Function`.
    const Block *body = nullptr;
    llvm::ArrayRef<const TypeName *> setMembers;
    /// Of a `static_assert`. The message may be empty.
    const Expr *condition = nullptr;
    llvm::StringRef message;
};

// Expressions.

enum class ExprKind : std::uint8_t {
    Integer,
    Floating,
    Boolean,
    Null,
    String,
    Name,
    Unary,
    Binary,
    Assign,
    Conditional,
    Cast,
    Call,
    IntrinsicCall,
    Index,
    Member,
    Sizeof,
    Offsetof,
    Alloca,
    New,
    Launch,
    InitList,
    Designated,
    TypedList,
    Predicate,
    Broken,
};

struct Expr {
    ExprKind kind = ExprKind::Null;
    /// Where a caret belongs: the operator, a member's name, or otherwise the first token.
    SourceLocation location;
    /// The first and last tokens.
    SourceRange range;
};

/// The checker chooses its type.
struct Integer : OfKind<Expr, ExprKind::Integer> {
    /// With any `k`, `M` or `G` multiplied in.
    std::uint64_t value = 0;
    bool isDecimal = true;
    bool hasUnsignedSuffix = false;
    /// 1 for `l` and 2 for `ll`.
    std::uint8_t longSuffixes = 0;
};

struct Floating : OfKind<Expr, ExprKind::Floating> {
    /// `Float16`, `Float` or `Double`.
    Scalar scalar = Scalar::Float;
    /// Already rounded to `scalar`.
    double value = 0;
};

struct Boolean : OfKind<Expr, ExprKind::Boolean> {
    bool value = false;
};

struct Null : OfKind<Expr, ExprKind::Null> {};

/// Only an argument of an attribute.
struct String : OfKind<Expr, ExprKind::String> {
    llvm::StringRef value;
};

/// `name` or `name<arguments>`. `programIndex`, `taskIndex`, `__mask`, `__active` and the like are plain names.
struct Name : OfKind<Expr, ExprKind::Name> {
    llvm::StringRef text;
    bool hasTemplateArguments = false;
    llvm::ArrayRef<TemplateArgument> templateArguments;
};

enum class UnaryOperator : std::uint8_t {
    Plus,
    Negate,
    Not,
    Complement,
    Dereference,
    AddressOf,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
};

/// Up to `GreaterEqual`, in the order of the typed tree's `BinaryOp`.
enum class BinaryOperator : std::uint8_t {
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
    Comma,
};

/// Such as "++" or "<<".
llvm::StringRef spelling(UnaryOperator op);
llvm::StringRef spelling(BinaryOperator op);

struct Unary : OfKind<Expr, ExprKind::Unary> {
    UnaryOperator op = UnaryOperator::Plus;
    const Expr *operand = nullptr;
};

struct Binary : OfKind<Expr, ExprKind::Binary> {
    BinaryOperator op = BinaryOperator::Add;
    const Expr *left = nullptr;
    const Expr *right = nullptr;
};

/// `target = value`, or `target op= value`.
struct Assign : OfKind<Expr, ExprKind::Assign> {
    bool isCompound = false;
    BinaryOperator op = BinaryOperator::Add;
    const Expr *target = nullptr;
    const Expr *value = nullptr;
};

struct Conditional : OfKind<Expr, ExprKind::Conditional> {
    const Expr *condition = nullptr;
    const Expr *whenTrue = nullptr;
    const Expr *whenFalse = nullptr;
};

struct Cast : OfKind<Expr, ExprKind::Cast> {
    const TypeName *type = nullptr;
    const Expr *operand = nullptr;
};

struct Call : OfKind<Expr, ExprKind::Call> {
    const Expr *callee = nullptr;
    llvm::ArrayRef<const Expr *> arguments;
};

/// `@llvm.name(arguments)`. The checker decides whether it is allowed.
struct IntrinsicCall : OfKind<Expr, ExprKind::IntrinsicCall> {
    /// Without the `@`.
    llvm::StringRef name;
    llvm::ArrayRef<const Expr *> arguments;
};

struct Index : OfKind<Expr, ExprKind::Index> {
    const Expr *base = nullptr;
    const Expr *index = nullptr;
};

/// `base.name` or `base->name`, which may be a swizzle.
struct Member : OfKind<Expr, ExprKind::Member> {
    const Expr *base = nullptr;
    llvm::StringRef name;
    bool isArrow = false;
};

/// `sizeof` or `alignof`. Exactly one of the two operands is set.
struct Sizeof : OfKind<Expr, ExprKind::Sizeof> {
    const TypeName *type = nullptr;
    const Expr *operand = nullptr;
    bool isAlignment = false;
};

/// `__offsetof(type, a.b[2])`, which is what the macro `offsetof` gives.
struct Offsetof : OfKind<Expr, ExprKind::Offsetof> {
    const TypeName *type = nullptr;
    /// `Member` and `Index` nodes. The innermost is a `Member` with no base.
    const Expr *path = nullptr;
};

struct Alloca : OfKind<Expr, ExprKind::Alloca> {
    const Expr *bytes = nullptr;
};

/// `{a, b}`: an initializer, an argument, what is assigned or returned, or an element of another list.
struct InitList : OfKind<Expr, ExprKind::InitList> {
    llvm::ArrayRef<const Expr *> elements;
};

/// `.member = value` or `[index] = value`, only in a list. In `.a.b = 1`, the value of `.a` is `.b = 1`.
struct Designated : OfKind<Expr, ExprKind::Designated> {
    /// Exactly one of the two is set.
    Identifier member;
    const Expr *index = nullptr;
    const Expr *value = nullptr;
};

/// `Point{a, b}` or `(uniform Point){a, b}`.
struct TypedList : OfKind<Expr, ExprKind::TypedList> {
    const TypeName *type = nullptr;
    const InitList *list = nullptr;
};

/// `variability new type`, `variability new type[count]` or `variability new type(initializers)`.
struct New : OfKind<Expr, ExprKind::New> {
    /// The one written before `new`.
    Variability variability = Variability::Unbound;
    const TypeName *type = nullptr;
    /// At most one of the two is set.
    const Expr *count = nullptr;
    const InitList *initializers = nullptr;
};

struct Launch : OfKind<Expr, ExprKind::Launch> {
    /// Up to three, the count of `taskIndex0` first, whichever way they were written.
    llvm::ArrayRef<const Expr *> counts;
    const Call *call = nullptr;
};

/// A question that library code asks about types or the compilation.
struct Predicate : OfKind<Expr, ExprKind::Predicate> {
    enum Which : std::uint8_t { IsSame, IsVarying, IsSigned, IsFloating, HasFeature, Option };
    Which which = IsSame;
    /// Two for `IsSame`, none for `HasFeature` and `Option`, otherwise one.
    llvm::ArrayRef<const TypeName *> types;
    /// The string of `HasFeature` and `Option`.
    llvm::StringRef text;
};

/// Stands for an expression that has a syntax error.
struct Broken : OfKind<Expr, ExprKind::Broken> {};

// Statements.

enum class StmtKind : std::uint8_t {
    Empty,
    Block,
    Declare,
    Evaluate,
    If,
    Loop,
    Foreach,
    ForeachActive,
    ForeachUnique,
    Switch,
    Case,
    Label,
    Goto,
    Break,
    Continue,
    Return,
    Unmasked,
    Print,
    Assert,
    Sync,
    Delete,
};

struct Stmt {
    StmtKind kind = StmtKind::Empty;
    /// Of the first token.
    SourceLocation location;
};

struct Empty : OfKind<Stmt, StmtKind::Empty> {};

struct Block : OfKind<Stmt, StmtKind::Block> {
    llvm::ArrayRef<const Stmt *> statements;
    /// The closing brace.
    SourceLocation end;
};

/// It may stand wherever a statement can, as in `if (c) int x = 1;`.
struct Declare : OfKind<Stmt, StmtKind::Declare> {
    const Declaration *declaration = nullptr;
};

struct Evaluate : OfKind<Stmt, StmtKind::Evaluate> {
    const Expr *expr = nullptr;
};

struct If : OfKind<Stmt, StmtKind::If> {
    const Expr *condition = nullptr;
    const Stmt *whenTrue = nullptr;
    /// May be null.
    const Stmt *whenFalse = nullptr;
    enum Form : std::uint8_t { Plain, Coherent, Constexpr };
    Form form = Plain;
};

/// The `#pragma unroll` or `#pragma nounroll` before a loop.
struct UnrollPragma {
    enum Kind : std::uint8_t { Absent, Never, Fully, ByCount };
    Kind kind = Absent;
    SourceLocation location;
    /// For `ByCount`. The checker sees that it is a positive constant.
    const Expr *count = nullptr;
};

/// `for`, `while` or `do`, or a coherent form of one.
struct Loop : OfKind<Stmt, StmtKind::Loop> {
    /// Any of the three may be null. `init` is a `Declare` or an `Evaluate`, in a scope around the loop.
    const Stmt *init = nullptr;
    const Expr *condition = nullptr;
    const Expr *step = nullptr;
    const Stmt *body = nullptr;
    bool testsFirst = true;
    UnrollPragma unroll;
};

struct ForeachDimension {
    Identifier index;
    const Expr *begin = nullptr;
    const Expr *end = nullptr;
    /// Of the index; null if none is written.
    const TypeName *type = nullptr;
};

struct Foreach : OfKind<Stmt, StmtKind::Foreach> {
    llvm::ArrayRef<ForeachDimension> dimensions;
    const Stmt *body = nullptr;
    bool isTiled = false;
    /// `launch foreach`.
    bool isLaunched = false;
    UnrollPragma unroll;
};

struct ForeachActive : OfKind<Stmt, StmtKind::ForeachActive> {
    Identifier lane;
    const Stmt *body = nullptr;
};

struct ForeachUnique : OfKind<Stmt, StmtKind::ForeachUnique> {
    Identifier value;
    const Expr *values = nullptr;
    const Stmt *body = nullptr;
};

struct Switch : OfKind<Stmt, StmtKind::Switch> {
    const Expr *selector = nullptr;
    const Stmt *body = nullptr;
};

/// `case value:` or `default:`, as a statement of its own. Where a label and its statement are not already in a block,
/// as in `if (c) case 1: f();`, the parser puts a `Block` around them. The same holds for `Label`.
struct Case : OfKind<Stmt, StmtKind::Case> {
    /// Null for `default`.
    const Expr *value = nullptr;
};

struct Label : OfKind<Stmt, StmtKind::Label> {
    llvm::StringRef name;
};

struct Goto : OfKind<Stmt, StmtKind::Goto> {
    Identifier label;
};

struct Break : OfKind<Stmt, StmtKind::Break> {};
struct Continue : OfKind<Stmt, StmtKind::Continue> {};

struct Return : OfKind<Stmt, StmtKind::Return> {
    /// May be null.
    const Expr *value = nullptr;
};

struct Unmasked : OfKind<Stmt, StmtKind::Unmasked> {
    const Block *body = nullptr;
};

struct Print : OfKind<Stmt, StmtKind::Print> {
    /// With escapes resolved and adjacent strings joined.
    llvm::StringRef format;
    llvm::ArrayRef<const Expr *> arguments;
};

/// `__assert("text", condition);`, which is what the macro `assert(condition)` gives.
struct Assert : OfKind<Stmt, StmtKind::Assert> {
    llvm::StringRef text;
    const Expr *condition = nullptr;
};

struct Sync : OfKind<Stmt, StmtKind::Sync> {};

/// `delete pointer;` or `delete[] pointer;`.
struct Delete : OfKind<Stmt, StmtKind::Delete> {
    const Expr *pointer = nullptr;
};

struct TranslationUnit {
    llvm::ArrayRef<const Declaration *> declarations;
    /// The names in the text that was left out because of syntax errors, which may have declared any of them.
    llvm::ArrayRef<llvm::StringRef> skippedNames;
};

} // namespace weft::syntax
