// The state of checking one source file. Its functions are grouped by the file that defines them.
//
// A function that meets an error reports it and returns something of the error type, never null. Whatever receives that
// type stays silent, so one mistake gives one message.
#pragma once

#include "frontend/check/check.h"
#include "frontend/check/evaluation/evaluator.h"
#include "frontend/check/indexer.h"
#include "frontend/check/jumps.h"
#include "frontend/check/name_lookup.h"
#include "frontend/check/struct_templates.h"
#include "frontend/check/type_traits.h"
#include "frontend/check/unset_variables.h"

#include <llvm/Support/SaveAndRestore.h>

namespace weft::checking {

using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// An argument of a call. It may be a place or an overloaded name, since the parameter decides how it is used.
struct Argument {
    const Expr *expr = nullptr;
    /// Literals and enumerators adapt to the other arguments rather than decide among overloads.
    bool isLiteral = false;
};

using Arguments = llvm::SmallVector<Argument, 4>;

/// A list in braces that waits for a conversion to give it a type. Its values are checked once, however many types are
/// tried.
struct UntypedList {
    explicit UntypedList(const syntax::InitList &written) : written(&written) {}

    const syntax::InitList *written;
    llvm::DenseMap<const syntax::Expr *, const Expr *> values;
    bool hasVaryingValue = false;
};

/// How an implicit conversion changes a value.
enum class Conversion : std::uint8_t { Identity, AddsConst, Widening, Arbitrary, DropsConst, Impossible };

struct Attributes {
    unsigned alignment = 0;
    bool isPacked = false;
    bool isNoEscape = false;
    bool isUnmangled = false;
    bool isExternalOnly = false;
    std::optional<StringRef> deprecation;
    StringRef symbol;
};

/// What a declaration declares, which decides the specifiers and attributes that it may have.
enum class Declared : std::uint8_t { Function, Variable, Parameter, Member, Type, Struct, Index };

/// How deep and how large a type is. Typedefs and nested structs can multiply these without limit, so they are bounded.
struct Complexity {
    unsigned depth = 0;
    unsigned parts = 0;
};

class LaunchedBody;

/// The function whose body is being checked.
struct Body {
    Body(const Function &function, Diagnostics &diagnostics, const NameLookup &names)
        : function(function), jumps(diagnostics, names) {}

    const Function &function;
    Jumps jumps;
    UnsetVariables unset;
    /// Set if it is the body of a `launch foreach`.
    LaunchedBody *launched = nullptr;
    /// Whether it has a loop, or calls a function of the program.
    bool isHeavy = false;
};

/// What becomes of an error.
enum class Mode : std::uint8_t {
    Reporting,
    /// It only means that a template does not apply.
    Trying,
    /// It is dropped. A template is being read only for the index, with its parameters standing for errors.
    Sketching,
};

class Checker {
public:
    Checker(syntax::Library &library, const Target &target, const Settings &settings, Diagnostics &diagnostics,
            const CheckOptions &options);

    // check.cpp
    void checkTopLevel(const syntax::Declaration &declaration);
    void checkWholeLibrary();
    std::unique_ptr<Program> finish();

    // names.cpp
    /// The binding for a new variable or constant in this scope, or null if the name is taken, which is reported.
    Binding *bindValue(const syntax::Identifier &name);
    void reportRedefinition(const syntax::Identifier &name, SourceLocation earlier);
    const Expr *checkName(const syntax::Name &name);
    void reportUnknownType(StringRef name, SourceLocation location);

    // type_names.cpp
    /// The type that the specifiers name, whose variability may be unbound. `deduced` is what `auto` stands for.
    const Type *specifiedType(const syntax::Specifiers &specifiers, const Type *deduced = nullptr);
    const Type *derivedType(const Type *type, const syntax::Specifiers &specifiers,
                            ArrayRef<syntax::Derivation> derivations);
    const Type *resolveType(const syntax::TypeName &name);
    /// With arrays and functions turned into pointers.
    const Type *parameterType(const syntax::Parameter &parameter);
    const Type *bindVariability(const Type *type, Variability variability = Variability::Varying);
    /// Reports unless objects of `type` can exist.
    bool requireObjectType(const Type *type, SourceLocation location);
    /// Reports unless a type of this complexity is within the limits.
    bool requireManageable(Complexity complexity, SourceLocation location);
    const Type *sizeType();

    // records.cpp
    const Type *structType(const syntax::StructSpecifier &specifier);
    const Type *enumType(const syntax::EnumSpecifier &specifier);
    const Type *tagType(const Binding &binding);

    // members.cpp
    void defineMembers(StructDecl &record, const syntax::StructSpecifier &specifier);

    // attributes.cpp
    /// Also reports the specifiers that do not suit what is declared. `trailing` are those after the declarator.
    Attributes checkSpecifiers(const syntax::Specifiers &specifiers, Declared declared, const Type *type,
                               ArrayRef<syntax::Attribute> trailing = {});
    Attributes checkAttributes(ArrayRef<syntax::Attribute> attributes, Declared declared, const Type *type);

    // declarations.cpp
    /// Adds a `Declare` to `statements` for each automatic variable.
    void checkDeclaration(const syntax::Declaration &declaration, std::vector<const Stmt *> &statements);
    Variable *declareAutomatic(const syntax::Identifier &name, const Type *type, bool isParameter = false);

    // initializers.cpp
    /// Gives the unknown lengths in an array `type` those of the initializer.
    const Expr *checkInitializer(const syntax::Expr &initializer, const Type *&type);
    /// The same for a list, whose values may have been checked.
    const Expr *checkList(const UntypedList &list, const Type *&type);

    // list_values.cpp
    /// An expression that waits for a conversion.
    const Expr *checkUntypedList(const syntax::InitList &list);
    /// The list that `expr` is if it is such an expression, or null.
    const UntypedList *untypedList(const Expr *expr) const;
    const Expr *checkTypedList(const syntax::TypedList &list);

    // signatures.cpp
    /// Reports specifiers that contradict each other, and what C cannot pass to an exported function.
    void checkSignature(const syntax::Specifiers &specifiers, const syntax::Declarator &declarator, const Type *type,
                        const Attributes &attributes);

    // functions.cpp
    void declareFunction(const syntax::Declaration &declaration, const syntax::Declarator &declarator,
                         const Type *type);
    Callee &newCallee(const syntax::Declaration &declaration, const syntax::Declarator &declarator, const Type *type);
    /// The overloads of `name` at file or library scope, or null if the name is a variable's, which is reported.
    Overloads *overloadsToExtend(const syntax::Identifier &name);
    /// The callee's function, which for the library and for templates is made at the first use.
    Function *use(Callee &callee, SourceLocation location);
    /// Gives the callee a body, which is checked if the function exists.
    void define(Callee &callee, const syntax::Declaration &declaration, const syntax::Declarator &declarator);
    /// Reads a definition whose signature is not known, for the index alone.
    void sketchFunction(const syntax::Declaration &declaration);
    void checkPendingBodies();
    /// The body of a function that is being evaluated, which is checked now if it was waiting. See `BodySource`.
    const Block *bodyToEvaluate(const Function &function, bool &hasErrors);
    void checkUndefinedFunctions();

    // templates.cpp
    void declareTemplate(const syntax::Declaration &declaration);
    void declareInstance(const syntax::Declaration &declaration);
    void declareTypeSet(const syntax::Declaration &declaration);
    /// Counts an instance at the end of a chain of `depth`, and sets `hasRunaway` if it goes past a limit.
    void countInstance(StringRef name, unsigned depth, SourceLocation location);
    /// False if one of them has an error.
    bool checkTemplateArguments(ArrayRef<syntax::TemplateArgument> written, TemplateArguments &arguments);
    /// Null if the arguments do not suit the template.
    Callee *instantiate(Template &pattern, const TemplateArguments &arguments);
    /// Such as "add<varying int32, 4>".
    std::string nameWithArguments(const Callee &callee);
    /// Says which uses led to the body of `innermost` being checked.
    void addInstantiationNotes(const Callee &innermost);

    // deduction.cpp
    /// The set that a template's parameter ranges over, or null.
    const TypeSet *typeSetOf(const syntax::TemplateParameter &parameter);
    /// The instance of `pattern` for a call, or null.
    Callee *deduce(Template &pattern, const TemplateArguments &given, ArrayRef<Argument> arguments);

    // overloads.cpp
    /// The best overload for a call, or null. That none fits is reported only if `isRequired`.
    Callee *resolve(const Candidates &candidates, ArrayRef<Argument> arguments, bool isRequired = true);
    /// The overload that a pointer of `type` can point to, or null.
    Callee *overloadFor(const Candidates &candidates, const Type *type);

    // calls.cpp
    Argument checkArgument(const syntax::Expr &expr);
    /// Arguments that have just the types of a function's parameters, to choose an overload by. They are never
    /// evaluated.
    Arguments argumentsLike(const Type *function, SourceLocation location);
    const Expr *checkCall(const syntax::Call &call);
    const Expr *checkLaunch(const syntax::Launch &launch);
    const Expr *call(Callee &callee, ArrayRef<Argument> arguments, SourceLocation location);
    const Expr *addressOfFunction(Callee &callee, SourceLocation location);
    /// A pointer to the only candidate, or an expression that waits for a conversion to choose among several.
    const Expr *functionName(Candidates candidates);
    /// What `expr` may mean if it is such an overloaded name, or null.
    const Candidates *overloadedName(const Expr *expr) const;

    // intrinsics.cpp
    const Expr *checkIntrinsicCall(const syntax::IntrinsicCall &call);

    // matrix.cpp
    /// `matrix<...>`.
    const Type *matrixType(const syntax::BaseType &base);
    /// A call of a name that the program has not declared. Null unless it is one of the matrix operations.
    const Expr *checkMatrixCall(StringRef name, const syntax::Call &call);

    // conversions.cpp
    /// Loads a place, and lets an array decay to a pointer.
    const Expr *value(const Expr *expr);
    /// The type that value() would give.
    const Type *valueType(const Expr *expr) { return checking::valueType(types, expr); }
    Conversion classify(const Expr *expr, const Type *to);
    /// Converts implicitly, or binds a reference.
    const Expr *convert(const Expr *expr, const Type *to);
    /// Converts as a cast does.
    const Expr *convertExplicitly(const Expr *expr, const Type *to, SourceLocation location);
    /// Converts to a scalar, keeping the variability.
    const Expr *convertKeepingVariability(const Expr *expr, Scalar scalar);
    const Expr *condition(const Expr *expr) { return convertKeepingVariability(expr, Scalar::Bool); }
    /// There are no integer promotions, so this warns that `int sum = byte + byte` does not do what it does in C.
    void checkNarrowArithmetic(const Expr *expr, const Type *to);
    /// Reports unless each lane can have its own object of `type`, which rules out matrices and references.
    bool requirePerLane(const Type *type, SourceLocation location);

    // constants.cpp
    /// The value `expr` in the form that a static initializer has. Otherwise it is null, and `reportError` is called
    /// before the notes that say why.
    const Expr *constantValue(const Expr *expr, llvm::function_ref<void()> reportError);
    /// Whether a constant condition holds in all lanes, or nothing after an error. `owner` is the construct.
    std::optional<bool> constantCondition(const syntax::Expr &condition, StringRef owner);
    void checkStaticAssert(const syntax::Declaration &assertion);
    /// A constant integer, bool or enum that is the same in each lane; or null, which is reported as `what`.
    const Constant *integralConstant(const syntax::Expr &expr, StringRef what);
    /// Such a constant between two bounds.
    std::optional<std::int64_t> integerBetween(const syntax::Expr &expr, std::int64_t least, std::int64_t most,
                                               StringRef what);

    // expressions.cpp
    /// A value, a place or an overloaded name.
    const Expr *checkExpr(const syntax::Expr &expr);
    const Expr *checkValue(const syntax::Expr &expr) { return value(checkExpr(expr)); }
    /// For an expression whose result is not used, so a place is not read.
    const Expr *discard(const Expr *expr);

    // sizes.cpp
    const Expr *checkSizeof(const syntax::Sizeof &size);
    const Expr *checkOffsetof(const syntax::Offsetof &offset);

    // places.cpp
    const Expr *variableRef(const Variable &variable, SourceLocation location);
    const Expr *checkIndex(const syntax::Index &index);
    /// As the target of an assignment, a swizzle is a place.
    const Expr *checkMember(const syntax::Member &member, bool isTarget = false);
    /// The indices that lead to a member of a struct; or none, which is reported.
    llvm::SmallVector<unsigned, 2> findMemberPath(const Type *type, const syntax::Identifier &name);
    /// Whether a pointer or a reference can be to `place`.
    static bool isAddressable(const Place *place) { return !bitFieldOf(place) && !isa<Elements>(place); }
    const Expr *dereference(const Expr *pointer, SourceLocation location);
    const Expr *checkAddressOf(const syntax::Unary &unary);
    /// `type` is a pointer or a reference.
    const Expr *addressOf(const Place *place, const Type *type);
    /// What `expr` refers to if it is a reference, and otherwise `expr`.
    const Expr *throughReference(const Expr *expr);
    /// `expr`, or a temporary that holds it.
    const Place *asPlace(const Expr *expr);

    // operators.cpp
    const Expr *checkUnary(const syntax::Unary &unary);
    const Expr *checkBinary(const syntax::Binary &binary);
    const Expr *checkConditional(const syntax::Conditional &conditional);
    /// A built-in operator on two values.
    const Expr *applyBinary(BinaryOp op, const Expr *left, const Expr *right, SourceLocation location);
    const Expr *pointerAdd(const Expr *pointer, const Expr *index, bool subtracts, SourceLocation location);
    /// An integer of the same variability.
    const Expr *asIndex(const Expr *index);
    /// A call of the program's `operator<spelling>`, or null if none applies. Unless the operator also has a built-in
    /// meaning for structs, operands that fit none of its overloads are an error.
    const Expr *overloadedOperator(StringRef spelling, ArrayRef<Argument> operands, SourceLocation location);

    // assignments.cpp
    const Expr *checkAssign(const syntax::Assign &assign);
    const Expr *checkIncrement(const syntax::Unary &unary);

    // statements.cpp
    const Block *checkBlock(const syntax::Block &block);

    /// Says nothing while a template is being tried, and gives no warnings about the library's code.
    template <typename... Args>
    void report(const Caret &where, const Diagnostic<Args...> &kind, const std::type_identity_t<Args> &...args) {
        if (kind.severity != Severity::Note)
            isDroppingNotes = mode != Mode::Reporting || (names.isInLibrary() && kind.severity != Severity::Error);
        errorCount += kind.severity == Severity::Error && !isDroppingNotes;
        if (!isDroppingNotes)
            diagnostics.report(where, kind, args...);
    }

    /// Reports `what` if it is in a program that may use only ISPC's language.
    void useAddition(SourceLocation location, const llvm::Twine &what) {
        if (mode == Mode::Reporting && !names.isInLibrary())
            dialect.useAddition(location, what);
    }

    /// Reports an error, and returns an expression to stand for it.
    template <typename... Args>
    const Expr *fail(const Caret &where, const Diagnostic<Args...> &kind, const std::type_identity_t<Args> &...args) {
        report(where, kind, args...);
        return invalid();
    }

    const Expr *invalid() const { return fold.invalid(); }
    template <typename T> T *make(SourceLocation location, const Type *type) { return fold.make<T>(location, type); }

    const Type *uniformOf(Scalar scalar) { return types.number(scalar, Variability::Uniform); }
    const Type *unqualified(const Type *type) { return types.withConst(type, false); }

    syntax::Library &library;
    const Target &target;
    const Settings &settings;
    Diagnostics &diagnostics;
    std::unique_ptr<Program> program;
    TypeTable &types;
    NameLookup names;
    Folder fold;
    Evaluator evaluator;
    StructTemplates structTemplates;
    Indexer index;

    /// Null outside a function.
    Body *body = nullptr;
    /// The function whose body or default arguments are being checked, or null.
    const Callee *user = nullptr;
    Mode mode = Mode::Reporting;
    /// Whether the members being checked are those of a union, or of anonymous structs in one.
    bool isInUnion = false;
    /// How many default template arguments are being checked, one inside another.
    unsigned defaultDepth = 0;

    std::deque<Callee> callees;
    std::deque<Template> templates;
    std::deque<Overloads> overloadSets;
    std::deque<TypeSet> typeSets;
    /// Bodies wait for the end of the top-level declaration that needs them, so that checking nests only for a
    /// constant that calls one.
    std::vector<Callee *> pendingBodies;
    llvm::DenseSet<const Function *> faultyFunctions;
    /// It counts repeated messages too, which are not shown.
    unsigned errorCount = 0;
    /// Of function and struct templates.
    unsigned instanceCount = 0;
    /// Whether templates have gone past a limit, after which no more are instantiated.
    bool hasRunaway = false;
    /// Globals by name, with those that only a block has declared.
    llvm::DenseMap<StringRef, Variable *> linkedVariables;
    /// Of types as they are spelt, and of structs with all that they hold.
    llvm::DenseMap<const Type *, Complexity> typeComplexities;
    llvm::DenseMap<const StructDecl *, Complexity> structComplexities;

private:
    void declareFromLibrary(const syntax::Declaration &declaration);

    const syntax::Dialect dialect;
    /// An address on the stack from before the checking began.
    const std::uintptr_t stackStart;
    bool isDroppingNotes = false;
    llvm::DenseMap<const Expr *, std::unique_ptr<UntypedList>> untypedLists;
    llvm::DenseMap<const Expr *, std::unique_ptr<Candidates>> overloadedNames;
};

/// Opens a scope for as long as it lives.
class NestedScope {
public:
    explicit NestedScope(Checker &checker) : NestedScope(checker, checker.names.scope->end) {}
    NestedScope(Checker &checker, SourceLocation end)
        : scope{.parent = checker.names.scope, .isLibrary = checker.names.isInLibrary(), .end = end},
          restore(checker.names.scope, &scope) {}

private:
    Scope scope;
    llvm::SaveAndRestore<Scope *> restore;
};

/// For as long as it lives, checking goes on in `scope`, outside the function that was being checked.
class OtherScope {
public:
    OtherScope(Checker &checker, Scope *scope) : scope(checker.names.scope, scope), body(checker.body, nullptr) {}

private:
    llvm::SaveAndRestore<Scope *> scope;
    llvm::SaveAndRestore<Body *> body;
};

/// Whether a declaration of the library is one that ISPC's lacks.
inline bool isLibraryAddition(const syntax::Declaration &declaration) {
    return llvm::any_of(declaration.specifiers.attributes,
                        [](const syntax::Attribute &attribute) { return attribute.name.text == "fallback"; });
}

/// The parameters as written, or none if the function's type comes from a typedef.
inline ArrayRef<const syntax::Parameter *> parametersOf(const syntax::Declarator &declarator) {
    return declarator.derivations.empty() ? ArrayRef<const syntax::Parameter *>()
                                          : declarator.derivations.back().parameters;
}

} // namespace weft::checking
