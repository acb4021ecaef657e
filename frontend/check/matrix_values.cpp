// Each element-wise operation becomes a function of varying numbers, which `__ispc_matrix_map` applies to every
// element.
//
//     exp(m)   =>   __ispc_matrix_map(result, f, m), where f(varying float x) returns exp(x)
//
// So a matrix has the arithmetic of the varying types, which is written once.
#include "frontend/check/matrix_values.h"

#include "builtins/builtins.h"
#include "builtins/matrix.h"
#include "frontend/check/arithmetic.h"

namespace weft::checking {
namespace {

WEFT_DIAGNOSTIC(MatrixTypesDiffer, Error,
                "'{0}' works element by element on matrices of one type, and these are '{1}' and '{2}'{3}", StringRef,
                const Type *, const Type *, StringRef);
WEFT_DIAGNOSTIC(MatrixPartner, Error, "beside a matrix, '{0}' takes another of its type or a uniform number, not '{1}'",
                StringRef, const Type *);
WEFT_DIAGNOSTIC(MatrixOperator, Error,
                "matrices have no operator '{0}'; they have + - * /, and those of integers also & | ^ << >>",
                StringRef);
WEFT_DIAGNOSTIC(MatrixNeedsIntegers, Error, "'{0}' needs integers, but this operand holds {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(MatrixNeedsFloats, Error,
                "'{0}' needs a matrix of floating-point numbers, not of {1}; 'matrix_convert' makes one", StringRef,
                StringRef);

/// The library's functions that apply to matrices of any elements, and those that need floating-point ones.
constexpr llvm::StringLiteral kFunctionsOfNumbers[] = {"min", "max", "clamp", "abs"};
constexpr llvm::StringLiteral kFunctionsOfFloats[] = {
    "round", "floor", "ceil",  "trunc", "fmod", "sqrt", "rsqrt", "rsqrt_fast", "rcp",   "rcp_fast", "cbrt",    "exp",
    "expm1", "log",   "log1p", "log10", "pow",  "sin",  "cos",   "tan",        "asin",  "acos",     "atan",    "atan2",
    "sinh",  "cosh",  "tanh",  "erf",   "erfc", "lerp", "exp2",  "log2",       "hypot", "fma",      "copysign"};

std::optional<MatrixElement> elementOf(Scalar scalar) {
    switch (scalar) {
    case Scalar::Int8:
        return MatrixElement::Int8;
    case Scalar::UInt8:
        return MatrixElement::UInt8;
    case Scalar::BFloat16:
        return MatrixElement::BFloat16;
    case Scalar::Float16:
        return MatrixElement::Float16;
    case Scalar::Float:
        return MatrixElement::Float;
    case Scalar::Int32:
        return MatrixElement::Int32;
    default:
        return std::nullopt;
    }
}

using Formula = llvm::function_ref<const Expr *(ArrayRef<const Expr *> elements)>;

/// Applies `formula` to each element. It receives `operands`, which are matrices and uniform numbers, as varying
/// numbers of type `working`.
const Expr *mapElements(Checker &checker, const Type *result, Scalar working, ArrayRef<const Expr *> operands,
                        SourceLocation location, Formula formula) {
    const auto varyingOf = [&](Scalar scalar) { return checker.types.number(scalar, Variability::Varying); };
    auto *function = checker.program->make<Function>(location);
    Type type{.kind = Type::Function, .element = varyingOf(result->scalar), .isUnmasked = true};
    llvm::SmallVector<const Expr *, 4> passed{nullptr}, elements;
    for (const Expr *operand : operands) {
        passed.push_back(isMatrix(operand) ? operand : checker.fold.convert(operand, checker.uniformOf(working)));
        auto *parameter = checker.program->make<Variable>(location);
        parameter->type = isMatrix(operand) ? varyingOf(operand->type->scalar) : passed.back()->type;
        function->parameters.push_back(parameter);
        type.parameters.push_back(parameter->type);
        elements.push_back(
            checker.fold.convert(checker.value(checker.variableRef(*parameter, location)), varyingOf(working)));
    }
    const Expr *value = formula(elements);
    if (isError(value))
        return value;

    auto *returned = checker.program->make<Return>(location);
    returned->value = checker.fold.convert(value, type.element);
    auto *body = checker.program->make<Block>(location);
    body->statements = {returned};
    function->name = "matrix.element";
    function->type = checker.types.intern(type);
    function->body = body;
    function->linkage = Function::Static;
    function->isFromLibrary = true;

    auto *address =
        checker.make<FunctionAddress>(location, checker.types.pointerTo(function->type, Variability::Uniform));
    address->function = function;
    passed.front() = address;
    return makeMatrix(checker, Builtin::MatrixMap, result, passed, location);
}

/// The type that the matrices among `operands` share, if all the others are uniform numbers; or null, which is
/// reported.
const Type *sharedType(Checker &checker, StringRef name, ArrayRef<const Expr *> operands, SourceLocation location) {
    const Type *shared = checker.unqualified((*llvm::find_if(operands, isMatrix))->type);
    for (const Expr *operand : operands) {
        const Type *type = checker.unqualified(operand->type);
        if (type == shared || (isArithmetic(type) && type->isUniform()))
            continue;
        if (!isMatrix(operand))
            checker.report(location, MatrixPartner, name, type);
        else if (name == "*" && shared->use == MatrixUse::A && type->use == MatrixUse::B)
            checker.report(location, MatrixTypesDiffer, name, shared, type, "; the matrix product is 'matrix_mad'");
        else
            checker.report(location, MatrixTypesDiffer, name, shared, type,
                           shared->rows == type->rows && shared->columns == type->columns
                               ? "; 'matrix_convert' changes the elements and the use"
                               : "");
        return nullptr;
    }
    return shared;
}

/// The type to compute in. With `wraps`, the low bits of the result depend on no higher bits of the operands.
Scalar workingScalar(const Type *matrix, ArrayRef<const Expr *> operands, bool wraps) {
    if (llvm::any_of(operands, [](const Expr *operand) { return operand->type->scalar == Scalar::Double; }))
        return Scalar::Double;
    if (llvm::any_of(operands, [](const Expr *operand) { return isFloating(operand->type->scalar); }))
        return Scalar::Float;
    Scalar working = matrix->scalar;
    for (const Expr *operand : operands) {
        const auto *known = dyn_cast<Constant>(operand);
        if (!wraps && operand->type->scalar != matrix->scalar && !(known && fitsIn(*known, matrix->scalar)))
            working = std::max({working, operand->type->scalar, Scalar::Int32});
    }
    return working;
}

} // namespace

bool isMatrixElement(Scalar scalar) {
    return elementOf(scalar).has_value();
}

const Type *matrixLike(Checker &checker, const Type *type, Scalar scalar, MatrixUse use) {
    return checker.types.intern(
        {.kind = Type::Matrix, .scalar = scalar, .rows = type->rows, .columns = type->columns, .use = use});
}

void appendShape(Checker &checker, std::vector<const Expr *> &operands, const Type *type, SourceLocation location) {
    for (const unsigned number :
         {static_cast<unsigned>(*elementOf(type->scalar)), static_cast<unsigned>(type->use), type->rows, type->columns})
        operands.push_back(checker.fold.constant(checker.uniformOf(Scalar::Int32), number, location));
}

const Expr *makeMatrix(Checker &checker, Builtin builtin, const Type *type, ArrayRef<const Expr *> operands,
                       SourceLocation location) {
    auto *call = checker.make<BuiltinCall>(location, checker.unqualified(type));
    call->builtin = builtin;
    appendShape(checker, call->arguments, type, location);
    for (const Expr *operand : operands) {
        if (isError(operand))
            return operand;
        call->arguments.push_back(operand);
        if (isMatrix(operand))
            appendShape(checker, call->arguments, operand->type, location);
    }
    return call;
}

const Expr *convertMatrix(Checker &checker, const Expr *matrix, const Type *to) {
    if (isError(matrix) || checker.unqualified(matrix->type) == checker.unqualified(to))
        return matrix;
    return mapElements(checker, to, to->scalar, matrix, matrix->location,
                       [](ArrayRef<const Expr *> elements) { return elements[0]; });
}

const Expr *applyToMatrices(Checker &checker, BinaryOp op, const Expr *left, const Expr *right,
                            SourceLocation location) {
    const StringRef name = syntax::spelling(static_cast<syntax::BinaryOperator>(op));
    if (isComparison(op) || op == BinaryOp::Remainder)
        return refuseMatrixOperator(checker, name, location);
    const std::array operands{left, right};
    const Type *type = sharedType(checker, name, operands, location);
    if (!type)
        return checker.invalid();
    for (const Expr *operand : operands)
        if ((isShift(op) || isBitwise(op)) && isFloating(operand->type->scalar))
            return checker.fail(operand->location, MatrixNeedsIntegers, name, nameOf(operand->type->scalar));
    const bool wraps = op != BinaryOp::Divide && (op != BinaryOp::ShiftRight || isMatrix(left));
    const Scalar working = workingScalar(type, operands, wraps);
    return mapElements(checker, type, working, operands, location, [&](ArrayRef<const Expr *> elements) {
        // A constant gets the warnings about dividing by zero and shifting too far.
        return checker.applyBinary(op, elements[0],
                                   isa<Constant>(right) ? checker.fold.convert(right, elements[1]->type) : elements[1],
                                   location);
    });
}

const Expr *refuseMatrixOperator(Checker &checker, StringRef spelling, SourceLocation location) {
    return checker.fail(location, MatrixOperator, spelling);
}

const Expr *negateMatrix(Checker &checker, const Expr *matrix, SourceLocation location) {
    return mapElements(
        checker, matrix->type, workingScalar(matrix->type, matrix, /*wraps=*/true), matrix, location,
        [&](ArrayRef<const Expr *> elements) { return checker.fold.unary(UnaryOp::Negate, elements[0], location); });
}

const Expr *callOnMatrices(Checker &checker, const Candidates &candidates, ArrayRef<Argument> arguments) {
    const StringRef name = candidates.name;
    if (llvm::none_of(arguments, [](const Argument &argument) { return isMatrix(argument.expr); }))
        return nullptr;
    const bool needsFloats = llvm::is_contained(kFunctionsOfFloats, name);
    if ((!needsFloats && !llvm::is_contained(kFunctionsOfNumbers, name)) ||
        checker.resolve(candidates, arguments, /*isRequired=*/false))
        return nullptr;

    llvm::SmallVector<const Expr *, 3> operands;
    for (const Argument &argument : arguments)
        if (isError(operands.emplace_back(checker.value(argument.expr))))
            return checker.invalid();
    const Type *type = sharedType(checker, name, operands, candidates.location);
    if (!type)
        return checker.invalid();
    if (needsFloats && !isFloating(type->scalar))
        return checker.fail(candidates.location, MatrixNeedsFloats, name, nameOf(type->scalar));
    // The library has no `abs` of unsigned numbers.
    const Scalar working =
        name == "abs" && type->scalar == Scalar::UInt8 ? Scalar::Int32 : workingScalar(type, operands, /*wraps=*/false);
    return mapElements(checker, type, working, operands, candidates.location, [&](ArrayRef<const Expr *> elements) {
        Arguments passed;
        for (const Expr *element : elements)
            passed.push_back({element});
        Callee *callee = checker.resolve(candidates, passed);
        const Expr *value = callee ? checker.call(*callee, passed, candidates.location) : checker.invalid();
        return checker.convertExplicitly(value, elements[0]->type, candidates.location);
    });
}

const Expr *printableMatrix(Checker &checker, const Expr *matrix) {
    const Scalar scalar = isFloating(matrix->type->scalar) ? Scalar::Float : Scalar::Int32;
    return convertMatrix(checker, matrix, matrixLike(checker, matrix->type, scalar, MatrixUse::Accumulator));
}

} // namespace weft::checking
