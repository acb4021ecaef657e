// The matrix type and its operations, which become calls to the builtins in builtins/matrix.def.

#include "builtins/matrix.h"
#include "builtins/builtins.h"
#include "frontend/check/matrix_operations.h"
#include "frontend/check/matrix_values.h"
#include "frontend/check/spelling.h"

namespace weft::checking {
namespace {

WEFT_DIAGNOSTIC(MatrixTypeArguments, Error,
                "a matrix type takes an element type, rows, columns and a use, as in 'matrix<int8, 16, 64, matrix_a>'");
WEFT_DIAGNOSTIC(MatrixUnknownUse, Error, "the use of a matrix must be 'matrix_a', 'matrix_b' or 'matrix_acc'");
WEFT_DIAGNOSTIC(MatrixElementType, Error, "a '{0}' cannot hold '{1}'; its elements may be {2}", StringRef, const Type *,
                StringRef);
WEFT_DIAGNOSTIC(MatrixHeight, Error, "a '{0}' cannot have {1} rows; it may have 1 to 256", StringRef, std::int64_t);
WEFT_DIAGNOSTIC(MatrixWidth, Error, "a '{0}' cannot have {1} columns; it may have a multiple of 16 up to 256",
                StringRef, std::int64_t);
WEFT_DIAGNOSTIC(MatrixDepth, Error, "a '{0}' of {1} cannot have {2} {3}; it may have {4}", StringRef, StringRef,
                std::int64_t, StringRef, std::string);
WEFT_DIAGNOSTIC(MatrixUnknownOperation, Error, "there is no matrix operation called '{0}'{1}", StringRef, std::string);
WEFT_DIAGNOSTIC(MatrixArgumentCount, Error, "wrong number of arguments: the call is '{0}({1})'", StringRef, StringRef);
WEFT_DIAGNOSTIC(MatrixExpected, Error, "'{0}' needs a matrix here, not '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(MatrixVaryingAddress, Error,
                "the gang shares one matrix, so it cannot be chosen by a varying index or pointer");
WEFT_DIAGNOSTIC(MatrixNotWritable, Error, "'{0}' changes this matrix, so it cannot be const or a temporary value",
                StringRef);
WEFT_DIAGNOSTIC(MatrixUniformArgument, Error, "the {0} of '{1}' must be a uniform {2}, not '{3}'", StringRef, StringRef,
                StringRef, const Type *);
WEFT_DIAGNOSTIC(MatrixPointer, Error,
                "'{0}' needs a uniform pointer to {1}uniform int8, uint8, int32, bfloat16, float16 or float, not '{2}'",
                StringRef, StringRef, const Type *);
WEFT_DIAGNOSTIC(MatrixResultShape, Error, "the result of '{0}' must have {1}, so it cannot be a '{2}'", StringRef,
                std::string, const Type *);
WEFT_DIAGNOSTIC(MatrixWrongReduction, Error, "a reduction may be 'matrix_sum', 'matrix_min' or 'matrix_max'");
WEFT_DIAGNOSTIC(MatrixWrongLayout, Error, "the layout of a '{0}' may be {1}", StringRef, StringRef);
WEFT_DIAGNOSTIC(MatrixWrongUse, Error, "'matrix_mad(c, a, b)' needs a '{0}' here, not '{1}'", StringRef, const Type *);
WEFT_DIAGNOSTIC(MatrixPairing, Error,
                "cannot add a product of {0} and {1} to sums of {2}; int32 sums take int8 and uint8 in any pairing, "
                "and float sums take two of bfloat16, two of float16 or two of float",
                StringRef, StringRef, StringRef);
WEFT_DIAGNOSTIC(MatrixShapesDiffer, Error,
                "cannot add a product of {0} x {1} and {2} x {3} to a sum of {4} x {5}; the shapes must be M x K, "
                "K x N and M x N",
                unsigned, unsigned, unsigned, unsigned, unsigned, unsigned);
WEFT_DIAGNOSTIC(MatrixLength, Error,
                "the elements of a {0} x {1} matrix cannot be shared equally by {2} program instances; rows times "
                "columns must be a multiple of programCount",
                unsigned, unsigned, unsigned);
WEFT_DIAGNOSTIC(MatrixIndex, Error, "each program instance has elements 0 to {0} of this matrix, so there is no {1}",
                unsigned, std::int64_t);

/// The most rows or columns.
constexpr std::int64_t kLongestSide = 256;
constexpr std::int64_t kColumnStep = 16;

StringRef nameOfUse(MatrixUse use) {
    constexpr std::array kNames{"matrix_a", "matrix_b", "matrix_acc"};
    return kNames[static_cast<unsigned>(use)];
}

std::int64_t numberIn(const Constant &constant) {
    const Scalar scalar = constant.type->scalar;
    return isSignedInteger(scalar) ? llvm::SignExtend64(constant.lanes.front(), 8 * bytesOf(scalar))
                                   : static_cast<std::int64_t>(constant.lanes.front());
}

/// Whether `type` is an integer, or the library's enum called `name`.
bool mayHoldEnumerator(const Type *type, StringRef name) {
    return type->kind == Type::Enum ? type->enumDecl->name == name : isIntegral(type);
}

bool checkElement(Checker &checker, const Type *element, MatrixUse use, SourceLocation location) {
    const bool isSum = use == MatrixUse::Accumulator;
    const Scalar scalar = element->scalar;
    if (element->kind == Type::Number && !element->isSoa() && isMatrixElement(scalar) &&
        (scalar == Scalar::Float || isSum == (scalar == Scalar::Int32)))
        return true;
    checker.report(location, MatrixElementType, nameOfUse(use), element,
                   isSum ? "int32 or float" : "int8, uint8, bfloat16, float16 or float");
    return false;
}

bool checkDepth(Checker &checker, std::int64_t depth, Scalar scalar, MatrixUse use, SourceLocation location) {
    const std::int64_t step = kGroupBytes / bytesOf(scalar);
    if (depth >= step && depth <= kLongestSide && depth % step == 0)
        return true;
    checker.report(location, MatrixDepth, nameOfUse(use), nameOf(scalar), depth,
                   use == MatrixUse::A ? "columns" : "rows",
                   step == 1 ? llvm::formatv("1 to {0}", kLongestSide).str()
                             : llvm::formatv("a multiple of {0} from {0} to {1}", step, kLongestSide).str());
    return false;
}

bool checkRows(Checker &checker, std::int64_t rows, Scalar scalar, MatrixUse use, SourceLocation location) {
    if (use == MatrixUse::B)
        return checkDepth(checker, rows, scalar, use, location);
    if (rows >= 1 && rows <= kLongestSide)
        return true;
    checker.report(location, MatrixHeight, nameOfUse(use), rows);
    return false;
}

bool checkColumns(Checker &checker, std::int64_t columns, Scalar scalar, MatrixUse use, SourceLocation location) {
    if (use == MatrixUse::A)
        return checkDepth(checker, columns, scalar, use, location);
    if (columns >= kColumnStep && columns <= kLongestSide && columns % kColumnStep == 0)
        return true;
    checker.report(location, MatrixWidth, nameOfUse(use), columns);
    return false;
}

struct Operation {
    llvm::StringLiteral name;
    /// Null for `matrix_length`, which is a constant.
    std::optional<Builtin> builtin;
    /// As the manual names them, which also says how each is checked. `layout` may be left out.
    llvm::StringLiteral parameters;
    bool changesMatrix = false;
};

constexpr Operation kOperations[] = {
    {"matrix_fill", Builtin::MatrixFill, "m, value", true},
    {"matrix_fill_checked", Builtin::MatrixFill, "m, value, height, width, row, col", true},
    {"matrix_load", Builtin::MatrixLoad, "m, pointer, stride, layout", true},
    {"matrix_load_checked", Builtin::MatrixLoad, "m, pointer, stride, height, width, row, col, layout", true},
    {"matrix_store", Builtin::MatrixStore, "m, pointer, stride, layout"},
    {"matrix_store_checked", Builtin::MatrixStore, "m, pointer, stride, height, width, row, col, layout"},
    {"matrix_prefetch", Builtin::MatrixPrefetch, "m, pointer, stride, layout"},
    {"matrix_mad", Builtin::MatrixMad, "c, a, b", true},
    {"matrix_convert", Builtin::MatrixMap, "to, from", true},
    {"matrix_transpose", Builtin::MatrixTranspose, "to, from", true},
    {"matrix_reduce_rows", Builtin::MatrixReduceRows, "to, from, how", true},
    {"matrix_reduce_cols", Builtin::MatrixReduceColumns, "to, from, how", true},
    {"matrix_length", std::nullopt, "m"},
    {"matrix_get", Builtin::MatrixGet, "m, index"},
    {"matrix_set", Builtin::MatrixSet, "m, index, value", true},
    {"matrix_row", Builtin::MatrixRow, "m, index"},
    {"matrix_col", Builtin::MatrixColumn, "m, index"},
};

/// Checks one call, and collects the builtin's operands.
class MatrixCall {
public:
    MatrixCall(Checker &checker, const Operation &operation, const syntax::Call &call)
        : checker(checker), operation(operation), written(call.arguments), location(call.callee->location) {
        operation.parameters.split(parameters, ", ");
    }

    const Expr *check() {
        const bool lacksLayout = parameters.back() == "layout" && written.size() + 1 == parameters.size();
        if (written.size() != parameters.size() && !lacksLayout)
            return checker.fail(location, MatrixArgumentCount, operation.name, operation.parameters);
        matrix = addMatrix(0, operation.changesMatrix);
        if (!matrix)
            return checker.invalid();
        if (operation.builtin == Builtin::MatrixMad)
            return checkProduct();
        if (parameters.front() == "to")
            return checkCopy();
        if ((!operation.builtin || is_contained(parameters, "index")) && elements() % checker.target.width != 0)
            return checker.fail(caretOf(0), MatrixLength, matrix->rows, matrix->columns, checker.target.width);
        if (!operation.builtin)
            return int32(length());

        for (unsigned index = 1; index < written.size(); ++index)
            operands.push_back(checkOperand(index));
        if (lacksLayout)
            operands.push_back(int32(static_cast<unsigned>(MatrixLayout::RowMajor)));
        // The builtins have the layout before the bounds.
        if (parameters.back() == "layout" && is_contained(parameters, "height"))
            std::rotate(operands.end() - 5, operands.end() - 1, operands.end());
        if (operation.builtin == Builtin::MatrixSet)
            operands.push_back(checker.make<GangValue>(location, varyingOf(Scalar::Bool)));
        return stored && stored != matrix->scalar ? finishConverting() : finish();
    }

private:
    unsigned elements() const { return matrix->rows * matrix->columns; }
    unsigned length() const { return elements() / checker.target.width; }
    Caret caretOf(unsigned index) const { return {written[index]->location, written[index]->range}; }
    const Type *varyingOf(Scalar scalar) { return checker.types.number(scalar, Variability::Varying); }
    const Expr *int32(unsigned value) {
        return checker.fold.constant(checker.uniformOf(Scalar::Int32), value, location);
    }

    const Type *resultType() {
        if (operation.builtin == Builtin::MatrixGet)
            return varyingOf(matrix->scalar);
        if (operation.builtin == Builtin::MatrixRow || operation.builtin == Builtin::MatrixColumn)
            return varyingOf(Scalar::Int32);
        return checker.types.voidType();
    }

    const Expr *finish() {
        if (llvm::any_of(operands, [](const Expr *operand) { return isError(operand); }))
            return checker.invalid();
        auto *call = checker.make<BuiltinCall>(location, resultType());
        call->builtin = *operation.builtin;
        call->arguments = std::move(operands);
        return call;
    }

    /// A load or a store through a pointer to another type goes by way of a matrix of that type.
    const Expr *finishConverting() {
        const Type *between = matrixLike(checker, matrix, *stored, matrix->use);
        const std::vector rest(operands.begin() + kMatrixOperands, operands.end());
        if (operation.builtin == Builtin::MatrixLoad)
            return assign(makeMatrix(checker, Builtin::MatrixLoad, between, rest, location));
        operands = {convertMatrix(checker, checker.fold.load(first), between)};
        // A prefetch does not read its matrix.
        if (operation.builtin == Builtin::MatrixPrefetch)
            operands = {checker.addressOf(first, checker.types.pointerTo(matrix, Variability::Uniform))};
        appendShape(checker, operands, between, location);
        llvm::append_range(operands, rest);
        return finish();
    }

    /// Sets the first matrix to `value`, converted.
    const Expr *assign(const Expr *value) {
        auto *assignment = checker.make<Assign>(location, matrix);
        assignment->target = first;
        assignment->value = convertMatrix(checker, value, matrix);
        return isError(value) ? value : checker.fold.convert(assignment, checker.types.voidType());
    }

    /// The operations that take `to` and `from`.
    const Expr *checkCopy() {
        const Expr *source = checkMatrix(1, false);
        if (!source)
            return checker.invalid();
        source = checker.value(source);
        const Type *from = source->type;
        if (parameters.back() == "how")
            return checkReduction(source);
        const bool transposes = operation.builtin == Builtin::MatrixTranspose;
        const auto [rows, columns] =
            transposes ? std::pair(from->columns, from->rows) : std::pair(from->rows, from->columns);
        if (matrix->rows != rows || matrix->columns != columns)
            return checker.fail(caretOf(0), MatrixResultShape, operation.name,
                                llvm::formatv("{0} rows and {1} columns", rows, columns).str(), matrix);
        if (transposes)
            source = makeMatrix(checker, Builtin::MatrixTranspose,
                                matrixLike(checker, matrix, from->scalar, matrix->use), source, location);
        return assign(source);
    }

    const Expr *checkReduction(const Expr *source) {
        const Type *from = source->type;
        const bool isOfRows = operation.builtin == Builtin::MatrixReduceRows;
        if (matrix->scalar != from->scalar ||
            (isOfRows ? matrix->rows != from->rows : matrix->columns != from->columns))
            return checker.fail(caretOf(0), MatrixResultShape, operation.name,
                                llvm::formatv("{0} {1} of {2}", isOfRows ? from->rows : from->columns,
                                              isOfRows ? "rows" : "columns", nameOf(from->scalar))
                                    .str(),
                                matrix);
        const Scalar working = isFloating(from->scalar) ? Scalar::Float : Scalar::Int32;
        const auto widened = [&](const Type *type) {
            return matrixLike(checker, type, working, MatrixUse::Accumulator);
        };
        return assign(makeMatrix(checker, *operation.builtin, widened(matrix),
                                 {convertMatrix(checker, source, widened(from)), checkOperand(2)}, location));
    }

    /// Adds a matrix's address and shape, and returns its type; or null after an error.
    const Type *addMatrix(unsigned index, bool isChanged) {
        const Expr *argument = checkMatrix(index, isChanged);
        if (!argument)
            return nullptr;
        const Place *place = checker.asPlace(argument);
        if (index == 0)
            first = place;
        operands.push_back(checker.addressOf(place, checker.types.pointerTo(place->type, Variability::Uniform)));
        appendShape(checker, operands, place->type, location);
        return place->type;
    }

    /// Null after an error.
    const Expr *checkMatrix(unsigned index, bool isChanged) {
        const Expr *argument = checker.checkExpr(*written[index]);
        const Type *type = argument->type;
        const auto *place = dyn_cast<Place>(argument);
        if (isError(type))
            return nullptr;
        if (type->kind != Type::Matrix) {
            checker.report(caretOf(index), MatrixExpected, operation.name, type);
            return nullptr;
        }
        if (place && place->hasVaryingAddress) {
            checker.report(caretOf(index), MatrixVaryingAddress);
            return nullptr;
        }
        if (isChanged && (!place || isa<Temporary>(place) || type->isConst)) {
            checker.report(caretOf(index), MatrixNotWritable, operation.name);
            return nullptr;
        }
        return argument;
    }

    const Expr *checkProduct() {
        const Type *a = addMatrix(1, false);
        const Type *b = addMatrix(2, false);
        if (!a || !b)
            return checker.invalid();
        const std::array given{matrix, a, b};
        for (const auto [index, use] : llvm::enumerate(std::array{MatrixUse::Accumulator, MatrixUse::A, MatrixUse::B}))
            if (given[index]->use != use)
                return checker.fail(caretOf(index), MatrixWrongUse, nameOfUse(use), given[index]);
        const bool pairs = matrix->scalar == Scalar::Int32 ? !isFloating(a->scalar) && !isFloating(b->scalar)
                                                           : isFloating(a->scalar) && a->scalar == b->scalar;
        if (!pairs)
            return checker.fail(location, MatrixPairing, nameOf(a->scalar), nameOf(b->scalar), nameOf(matrix->scalar));
        if (a->rows != matrix->rows || a->columns != b->rows || b->columns != matrix->columns)
            return checker.fail(location, MatrixShapesDiffer, a->rows, a->columns, b->rows, b->columns, matrix->rows,
                                matrix->columns);
        return finish();
    }

    const Expr *checkOperand(unsigned index) {
        const Expr *argument = checker.checkValue(*written[index]);
        const StringRef parameter = parameters[index];
        if (isError(argument))
            return argument;
        if (parameter == "value")
            return checkValue(argument, index);
        if (parameter == "pointer")
            return checkPointer(argument, index);
        if (!isIntegral(argument->type) || !argument->type->isUniform())
            return checker.fail(caretOf(index), MatrixUniformArgument, parameter, operation.name, "integer",
                                argument->type);
        const auto *constant = dyn_cast<Constant>(argument);
        if (parameter == "layout")
            return checkLayout(argument, index);
        if (parameter == "how")
            return checkHow(argument, index);
        if (parameter != "index")
            return convert(argument, checker.uniformOf(Scalar::Int64));
        if (constant && (numberIn(*constant) < 0 || numberIn(*constant) >= length()))
            return checker.fail(caretOf(index), MatrixIndex, length() - 1, numberIn(*constant));
        return convert(argument, checker.uniformOf(Scalar::Int32));
    }

    const Expr *convert(const Expr *argument, const Type *to) {
        return checker.convertExplicitly(argument, to, argument->location);
    }

    const Expr *checkValue(const Expr *argument, unsigned index) {
        const bool isFill = operation.builtin == Builtin::MatrixFill;
        if (isFill && (!isArithmetic(argument->type) || !argument->type->isUniform()))
            return checker.fail(caretOf(index), MatrixUniformArgument, "value", operation.name, "number",
                                argument->type);
        const Type *element = isFill ? checker.uniformOf(matrix->scalar) : varyingOf(matrix->scalar);
        return isArithmetic(argument->type) ? convert(argument, element) : checker.convert(argument, element);
    }

    const Expr *checkPointer(const Expr *argument, unsigned index) {
        const Type *type = argument->type;
        const bool isWritten = operation.builtin == Builtin::MatrixStore;
        const Type *element = type->kind == Type::Pointer ? type->element : type;
        const bool isNumber = element->kind == Type::Number && element->isUniform() && isMatrixElement(element->scalar);
        if (type->kind != Type::Pointer || !type->isUniform() || (isWritten && element->isConst) ||
            (!isNumber && element->kind != Type::Void))
            return checker.fail(caretOf(index), MatrixPointer, operation.name, isWritten ? "writable " : "", type);
        if (isNumber)
            stored = element->scalar;
        return argument;
    }

    const Expr *checkHow(const Expr *argument, unsigned index) {
        const auto *constant = dyn_cast<Constant>(argument);
        if (!mayHoldEnumerator(argument->type, "matrix_reduction") ||
            (constant && constant->lanes.front() > static_cast<unsigned>(MatrixReduction::Max)))
            return checker.fail(caretOf(index), MatrixWrongReduction);
        return convert(argument, checker.uniformOf(Scalar::Int32));
    }

    const Expr *checkLayout(const Expr *argument, unsigned index) {
        const bool canPack = matrix->use == MatrixUse::B;
        const auto last = static_cast<std::uint64_t>(canPack ? MatrixLayout::Packed : MatrixLayout::ColumnMajor);
        const auto *constant = dyn_cast<Constant>(argument);
        if (!mayHoldEnumerator(argument->type, "matrix_layout") || (constant && constant->lanes.front() > last))
            return checker.fail(caretOf(index), MatrixWrongLayout, nameOfUse(matrix->use),
                                canPack ? "'matrix_row_major', 'matrix_col_major' or 'matrix_packed'"
                                        : "'matrix_row_major' or 'matrix_col_major'; only a 'matrix_b' can be packed");
        return convert(argument, checker.uniformOf(Scalar::Int32));
    }

    Checker &checker;
    const Operation &operation;
    ArrayRef<const syntax::Expr *> written;
    SourceLocation location;
    llvm::SmallVector<StringRef, 8> parameters;
    /// The first argument and its type.
    const Place *first = nullptr;
    const Type *matrix = nullptr;
    /// What the pointer points to, if there is one and it has a type.
    std::optional<Scalar> stored;
    std::vector<const Expr *> operands;
};

/// A program may overload the name of an operation, or use it for something else.
bool isProgramsOwnCall(Checker &checker, StringRef name, const syntax::Call &call) {
    if (call.arguments.empty() || !checker.names.lookup(name, &Binding::isValue)->overloads ||
        cast<syntax::Name>(call.callee)->hasTemplateArguments)
        return true;
    Arguments arguments;
    for (const syntax::Expr *argument : call.arguments)
        arguments.push_back(checker.checkArgument(*argument));
    return arguments.front().expr->type->kind != Type::Matrix ||
           checker.resolve(checker.names.candidatesFor(name, call.callee->location), arguments, /*isRequired=*/false);
}

} // namespace

const Type *Checker::matrixType(const syntax::BaseType &base) {
    const ArrayRef<syntax::TemplateArgument> arguments = base.arguments;
    if (arguments.size() != 4 || !arguments[0].type ||
        any_of(arguments.drop_front(), [](const syntax::TemplateArgument &argument) { return !argument.value; })) {
        report(base.location, MatrixTypeArguments);
        return types.error();
    }
    const Type *element = resolveType(*arguments[0].type);
    const Constant *rows = integralConstant(*arguments[1].value, "the number of rows of a matrix");
    const Constant *columns = integralConstant(*arguments[2].value, "the number of columns of a matrix");
    const Constant *givenUse = integralConstant(*arguments[3].value, "the use of a matrix");
    if (isError(element) || !rows || !columns || !givenUse)
        return types.error();
    if (!mayHoldEnumerator(givenUse->type, "matrix_use") ||
        givenUse->lanes.front() > static_cast<unsigned>(MatrixUse::Accumulator)) {
        report(arguments[3].value->location, MatrixUnknownUse);
        return types.error();
    }

    const auto use = static_cast<MatrixUse>(givenUse->lanes.front());
    if (!checkElement(*this, element, use, base.location) ||
        !checkRows(*this, numberIn(*rows), element->scalar, use, arguments[1].value->location) ||
        !checkColumns(*this, numberIn(*columns), element->scalar, use, arguments[2].value->location))
        return types.error();
    return types.intern({.kind = Type::Matrix,
                         .scalar = element->scalar,
                         .rows = static_cast<unsigned>(numberIn(*rows)),
                         .columns = static_cast<unsigned>(numberIn(*columns)),
                         .use = use});
}

const Expr *Checker::checkMatrixCall(StringRef name, const syntax::Call &call) {
    const auto *operation = llvm::find_if(kOperations, [&](const Operation &known) { return known.name == name; });
    if (names.lookup(name, &Binding::isValue) &&
        (operation == std::end(kOperations) || isProgramsOwnCall(*this, name, call)))
        return nullptr;
    if (operation != std::end(kOperations))
        return MatrixCall(*this, *operation, call).check();

    Spelling spelling(name);
    for (const Operation &known : kOperations)
        spelling.consider(known.name);
    if (spelling.advice().empty())
        return nullptr;
    return fail(spelling.caret(call.callee->location), MatrixUnknownOperation, name, spelling.advice());
}

} // namespace weft::checking

std::vector<std::string> weft::matrixSignatures() {
    std::vector<std::string> signatures;
    for (const checking::Operation &operation : checking::kOperations)
        signatures.push_back((operation.name + "(" + operation.parameters + ")").str());
    return signatures;
}
